//! Copies values, and converts them to another scalar.

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::dense_storage::DenseStorage;
use crate::matrix::roles::{X, Y};
use crate::matrix::stored::Stored;
use crate::primitives::LANES;
use crate::runtime::{Arguments, Job, Purpose};
use crate::{DenseMatrix, Error, Matrix, Pending, Result, Scalar, ScalarKind, Step};

static CAST: Kernel = Kernel {
    name: "cast",
    parameters: &[&X.parameters(), &Y.parameters(), &["rows", "cols"]],
    bindings: &[&[Binding::read(X.values, Item::Value), Binding::write(Y.values, Item::Target)]],
    constants: &[],
    sources: &[source!("cast/cast")],
};

fn variant(from: ScalarKind, to: ScalarKind) -> Variant {
    let (least, greatest) = match to {
        ScalarKind::I32 => (i32::MIN as u32, i32::MAX as u32),
        _ => (u32::MIN, u32::MAX),
    };
    (Variant::new(&CAST, LANES).scalar(from).target(to))
        .constant("TO_BOOL", (to == ScalarKind::Bool).into())
        .constant("SATURATES", (from.is_float() && !to.is_float()).into())
        .constant("LEAST_WORD", least)
        .constant("GREATEST_WORD", greatest)
}

impl<T: Scalar> Matrix<T> {
    /// The same pattern and format, with each value converted as Rust's `as` does: a float
    /// saturates as an integer, and NaN becomes 0. As a `bool`, a value is whether it is not zero.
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
        Pending::new(async {
            let job = &mut Job::new(&self.device);
            let converted = cast(job, &self.stored, U::KIND, Purpose::Result)?;
            job.finish().await?;
            Ok(Matrix::new(&self.device, converted))
        })
    }
}

impl<T: Scalar> DenseMatrix<T> {
    /// A copy with each value converted as [`Matrix::cast`] does.
    pub fn cast<U: Scalar>(&self) -> Pending<'_, DenseMatrix<U>> {
        Pending::new(async {
            let job = &mut Job::new(&self.device);
            let converted = cast_dense(job, &self.storage, U::KIND, Purpose::Result)?;
            job.finish().await?;
            Ok(DenseMatrix::new(&self.device, converted))
        })
    }

    /// A [`Step`] that overwrites this matrix with one of the same shape in another buffer, cast as
    /// [`Matrix::cast`] does. On [`Matrix::values`], it loads a matrix's values from any offset and
    /// stride.
    pub fn copy_step<U: Scalar>(&mut self, source: &DenseMatrix<U>) -> Pending<'static, Step> {
        let (target, source) = (self.clone(), source.clone());
        Pending::new(async move {
            target.device.check_same(&source.device)?;
            Error::check_shape("source", source.shape(), target.shape())?;
            let mut job = Job::new(&target.device);
            copy_cells(&mut job, &source.storage, &target.storage)?;
            job.into_step()
        })
    }
}

/// The same pattern with values of its own, even if the scalar is the same. Nothing is read back.
pub(crate) fn cast(job: &mut Job, a: &Stored, to: ScalarKind, purpose: Purpose) -> Result<Stored> {
    Ok(a.with_values(cast_dense(job, &a.values(), to, purpose)?))
}

fn cast_dense(
    job: &mut Job,
    x: &DenseStorage,
    to: ScalarKind,
    purpose: Purpose,
) -> Result<DenseStorage> {
    job.device.check_scalar(to)?;
    let y = DenseStorage::allocate(job, to, (x.rows, x.cols), purpose)?;
    copy_cells(job, x, &y)?;
    Ok(y)
}

/// Writes each cell of `x` to `y`, which has its shape and any scalar.
pub(crate) fn copy_cells(job: &mut Job, x: &DenseStorage, y: &DenseStorage) -> Result<()> {
    let arguments =
        y.bind(&Y, x.bind(&X, Arguments::default())).word("rows", x.rows).word("cols", x.cols);
    job.launch_lanes(&variant(x.kind, y.kind), x.rows * x.cols, &arguments)
}

#[cfg(test)]
pub(crate) fn variants(device: &crate::DeviceInfo, from: ScalarKind) -> Vec<Variant> {
    let targets = ScalarKind::ALL.into_iter().filter(|&to| device.has_f64 || to != ScalarKind::F64);
    targets.map(|to| variant(from, to)).collect()
}
