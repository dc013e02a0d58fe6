//! From a matrix's diagonal to a vector, and back.

use std::sync::Arc;

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::HostDense;
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::roles::{A, Y};
use crate::primitives::cast::copy_cells;
use crate::primitives::convert::{self, fill};
use crate::primitives::copy::copy;
use crate::primitives::origins::numbers;
use crate::primitives::{INTEGERS, LANES};
use crate::resident::Resident;
use crate::runtime::{Device, Job, Purpose};
use crate::value::by_kind;
use crate::{
    Context, Csr, DenseMatrix, Error, Matrix, Pending, Result, Scalar, ScalarKind, Step, ValueType,
    reference,
};

static EXTRACT: Kernel = Kernel {
    name: "diagonal_extract",
    parameters: &[&Y.parameters(), &[A.columns, "rows"]],
    bindings: &[&A.read(), &[Binding::write(Y.values, Item::Value)]],
    constants: &[],
    sources: &[INTEGERS, source!("diagonal/extract")],
};

fn variant(kind: ScalarKind) -> Variant {
    Variant::new(&EXTRACT, LANES).scalar(kind)
}

impl<T: ValueType> Matrix<T> {
    /// The diagonal as a vector, with a zero where it has no entry.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let a = Context::open().wait()?.upload(&Csr::from_triplets(2, 3, [(0, 1, 4), (1, 1, 5)])?)?;
    /// assert_eq!(a.diagonal().wait()?.download().wait()?.values(), [0, 5]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn diagonal(&self) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async {
            let (context, length) = (self.resident.context(), self.rows().min(self.cols()));
            let mut y = DenseMatrix::of(context.room_for(self.kind(), (length, 1)).await?.resident);
            let step = self.diagonal_step(&mut y).await?;
            context.run([&step]).await.map(|()| y)
        })
    }

    /// A [`Step`] that writes the [`diagonal`](Matrix::diagonal) to `y`.
    pub fn diagonal_step(&self, y: &mut DenseMatrix<T>) -> Pending<'_, Step> {
        let y = y.clone();
        Pending::new(async move {
            let both = self.resident.with(&y.resident)?;
            Error::check_scalar("output", y.kind(), self.kind())?;
            Error::check_shape("output", y.shape(), (self.rows().min(self.cols()), 1))?;
            match both {
                Resident::Host((a, y)) => {
                    y.values.check_apart([&a.values])?;
                    let a = a.to_sparse()?;
                    Ok(Step::on_host(move || {
                        let diagonal: HostDense = by_kind!(a.kind(), U => (&reference::diagonal(&a.stored_rows::<U>()?)?).into());
                        y.values.assign(&diagonal.values);
                        Ok(())
                    }))
                }
                Resident::Device(device, (a, y)) => {
                    let mut job = Job::new(&device);
                    let a = convert::sparse_view(&mut job, &a).await?;
                    let arguments = y.bind(&Y, a.arguments()).word("rows", y.rows);
                    job.launch_lanes(&variant(a.kind), y.rows, &arguments)?;
                    Step::of_job(job).await
                }
            }
        })
    }
}

impl<T: ValueType> DenseMatrix<T> {
    /// The square, sparse matrix with a copy of each of this vector's values on its diagonal, zeros too.
    pub fn to_diagonal(&self) -> Pending<'_, Matrix<T>> {
        Pending::new(async {
            Error::check_shape("vector", self.shape(), (self.rows(), 1))?;
            match self.resident.clone() {
                Resident::Host(x) => {
                    let matrix = move || by_kind!(x.values.kind, U => Ok((&reference::to_diagonal(&x.typed::<U>()?)?).into()));
                    Matrix::from_host(matrix).await
                }
                Resident::Device(device, x) => {
                    diagonal_matrix(&device, x.kind, x.rows, |job, values| {
                        copy_cells(job, &x, values)
                    })
                    .await
                }
            }
        })
    }
}

impl Context {
    /// The sparse identity matrix of so many rows.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 1, 5)])?)?;
    /// let shifted = gpu.identity(2).wait()?.subtract(&a).wait()?;
    /// assert_eq!(shifted.download().wait()?.values(), [1, -5, 1]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "eye")]
    pub fn identity<T: Scalar>(&self, rows: usize) -> Pending<'_, Matrix<T>> {
        Pending::new(async move {
            Csr::<T>::check_shape(rows as u64, rows as u64)?;
            let Resident::Device(device, ()) = &self.engine else {
                return Matrix::from_host(move || Ok((&reference::identity::<T>(rows)?).into()))
                    .await;
            };
            device.check_scalar(T::KIND)?;
            diagonal_matrix(device, T::KIND, rows as u32, |job, values| {
                fill(job, values, T::ONE.to_value())
            })
            .await
        })
    }
}

/// A finished diagonal matrix, whose values `write` launches the work for.
async fn diagonal_matrix<T>(
    device: &Arc<Device>,
    kind: ScalarKind,
    rows: u32,
    write: impl FnOnce(&mut Job, &DeviceDense) -> Result<()>,
) -> Result<Matrix<T>> {
    let (job, entries) =
        (&mut Job::new(device), Extent { total: rows.into(), greatest: rows.min(1) });
    let a = DeviceCsr::allocate(job, kind, (rows, rows), entries, Purpose::Result)?;
    let numbers = numbers(job, rows + 1, Purpose::Scratch)?.values;
    copy(job, (&numbers, 0), (&a.pattern, 0), rows + 1, 0)?;
    copy(job, (&numbers, 0), (&a.pattern, a.first_column()), rows, 0)?;
    write(job, &DeviceDense::vector(kind, &a.values, rows))?;
    job.finish().await?;
    Ok(Matrix::new(device, a))
}

pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![variant(kind)]
}
