//! Converts values to another scalar.

use crate::host::HostDense;
use crate::primitives::cast::{cast, cast_dense, copy_cells};
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{
    DenseMatrix, Error, Matrix, Pending, Result, Scalar, ScalarKind, Step, Value, ValueType,
};

impl<T: ValueType> Matrix<T> {
    /// The same pattern and format, with each value converted as Rust's `as` does: a float
    /// saturates as an integer, and NaN becomes 0. As a `bool`, a value is whether it is not zero.
    /// As any other real scalar, a complex value is its real part, as in NumPy.
    /// The values are a copy even in the same scalar, unlike a clone's.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 2, [(0, 0, 2.9f32), (0, 1, -1.0)])?)?;
    /// assert_eq!(a.cast::<u32>().wait()?.download().wait()?.values(), [2, 0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn cast<U: Scalar>(&self) -> Pending<'_, Matrix<U>> {
        Pending::new(self.converted(U::KIND))
    }

    /// [`Matrix::cast`] to a scalar that is chosen at run time.
    pub fn cast_to(&self, kind: ScalarKind) -> Pending<'_, Matrix<Value>> {
        Pending::new(self.converted(kind))
    }

    async fn converted<U>(&self, kind: ScalarKind) -> Result<Matrix<U>> {
        match self.resident.clone() {
            Resident::Host(a) => {
                Matrix::from_host(move || Ok(a.with_values(a.values.cast(kind)?))).await
            }
            Resident::Device(device, a) => {
                let job = &mut Job::new(&device);
                let converted = cast(job, &a, kind, Purpose::Result)?;
                job.finish().await?;
                Ok(Matrix::new(&device, converted))
            }
        }
    }
}

impl<T: ValueType> DenseMatrix<T> {
    /// A copy with each value converted as [`Matrix::cast`] does.
    pub fn cast<U: Scalar>(&self) -> Pending<'_, DenseMatrix<U>> {
        Pending::new(self.converted(U::KIND))
    }

    /// [`DenseMatrix::cast`] to a scalar that is chosen at run time.
    pub fn cast_to(&self, kind: ScalarKind) -> Pending<'_, DenseMatrix<Value>> {
        Pending::new(self.converted(kind))
    }

    async fn converted<U>(&self, kind: ScalarKind) -> Result<DenseMatrix<U>> {
        match self.resident.clone() {
            Resident::Host(x) => {
                DenseMatrix::from_host(move || Ok(HostDense { values: x.values.cast(kind)?, ..x }))
                    .await
            }
            Resident::Device(device, x) => {
                let job = &mut Job::new(&device);
                let converted = cast_dense(job, &x, kind, Purpose::Result)?;
                job.finish().await?;
                Ok(DenseMatrix::new(&device, converted))
            }
        }
    }

    /// A [`Step`] that overwrites this matrix with one of the same shape in another buffer, cast as
    /// [`Matrix::cast`] does. On [`Matrix::values`], it loads a matrix's values from any offset and
    /// stride.
    pub fn copy_step<U: ValueType>(&mut self, source: &DenseMatrix<U>) -> Pending<'static, Step> {
        let (target, source) = (self.clone(), source.clone());
        Pending::new(async move {
            let both = target.resident.with(&source.resident)?;
            Error::check_shape("source", source.shape(), target.shape())?;
            match both {
                Resident::Host((HostDense { values: target, .. }, source)) => {
                    target.check_apart([&source.values])?;
                    Ok(Step::on_host(move || {
                        source.values.cast(target.kind).map(|values| target.assign(&values))
                    }))
                }
                Resident::Device(device, (target, source)) => {
                    let mut job = Job::new(&device);
                    copy_cells(&mut job, &source, &target)?;
                    Step::of_job(job).await
                }
            }
        })
    }
}
