//! Combines each value with a vector's value for its row or its column.

use super::plan::check_output;
use crate::backend::{Binding, Item, Kernel, source};
use crate::host::{HostDense, HostMatrix};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{A, C, ENTRY_PLACE, X};
use crate::primitives::formula::with_formula;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::by_kind;
use crate::value::expression::checked;
use crate::{
    DenseMatrix, Error, Expression, IntoExpression, Matrix, Pending, Result, Step, ValueType,
};

static SCALE: Kernel = Kernel {
    name: "scale",
    parameters: &[&X.parameters(), &["by_column", "last_index"]],
    bindings: &[&A.read(), &[Binding::read(X.values, Item::Value), C.write()[1]]],
    constants: &[],
    sources: &[ENTRY_PLACE, source!("scale/apply")],
};

impl<T: ValueType> Matrix<T> {
    /// The same pattern and format, with `op` of each value `a` and the value `b` that `vector` has
    /// for its row. [`Operator::Times`](crate::Operator::Times) is the plain scaling. A 1×1 `vector`
    /// is the `b` of every value, so a coefficient can stay on the device.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 6), (0, 1, 8), (1, 1, 9)])?)?;
    /// let divisors = gpu.upload_dense(&Dense::new(2, 1, vec![2, 3])?)?;
    /// let scaled = a.scale_rows(&divisors, "a / b").wait()?;
    /// assert_eq!(scaled.download().wait()?.values(), [3, 4, 3]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn scale_rows<'a>(
        &'a self,
        vector: &'a DenseMatrix<T>,
        op: impl IntoExpression,
    ) -> Pending<'a, Matrix<T>> {
        Pending::new(self.scaled(vector, checked(op, self.kind()), false))
    }

    /// As [`Matrix::scale_rows`], with the value that `vector` has for the entry's column. The
    /// vector is one column here too.
    pub fn scale_columns<'a>(
        &'a self,
        vector: &'a DenseMatrix<T>,
        op: impl IntoExpression,
    ) -> Pending<'a, Matrix<T>> {
        Pending::new(self.scaled(vector, checked(op, self.kind()), true))
    }

    /// A [`Step`] that writes the values of [`scale_rows`](Matrix::scale_rows) to `c`, which is as for
    /// [`map_step`](Matrix::map_step). It sees new values in the matrix and in the vector.
    pub fn scale_rows_step(
        &self,
        vector: &DenseMatrix<T>,
        op: impl IntoExpression,
        c: &mut Self,
    ) -> Pending<'_, Step> {
        Pending::new(self.scaling(vector.clone(), checked(op, self.kind()), false, c.clone()))
    }

    /// The same for [`scale_columns`](Matrix::scale_columns).
    pub fn scale_columns_step(
        &self,
        vector: &DenseMatrix<T>,
        op: impl IntoExpression,
        c: &mut Self,
    ) -> Pending<'_, Step> {
        Pending::new(self.scaling(vector.clone(), checked(op, self.kind()), true, c.clone()))
    }

    fn check_vector(&self, vector: &DenseMatrix<T>, by_column: bool) -> Result<()> {
        Error::check_scalar("vector", vector.kind(), self.kind())?;
        let length = if by_column { self.cols() } else { self.rows() };
        Error::check_factors(vector.shape(), length)
    }

    async fn scaled(
        &self,
        vector: &DenseMatrix<T>,
        op: Result<Expression>,
        by_column: bool,
    ) -> Result<Self> {
        let (op, both) = (op?, self.resident.with(&vector.resident)?);
        self.check_vector(vector, by_column)?;
        match both {
            Resident::Host((a, x)) => {
                Matrix::from_host(move || on_host(&a, &x, &op, by_column)).await
            }
            Resident::Device(device, (a, x)) => {
                let job = &mut Job::new(&device);
                let scaled = a.values().like(job, Purpose::Result)?;
                launch(job, (&a, &x), &op, by_column, &scaled)?;
                job.finish().await?;
                Ok(Matrix::new(&device, a.with_values(scaled)))
            }
        }
    }

    async fn scaling(
        &self,
        vector: DenseMatrix<T>,
        op: Result<Expression>,
        by_column: bool,
        c: Self,
    ) -> Result<Step> {
        let (op, both) = (op?, self.resident.with(&vector.resident)?);
        self.check_vector(&vector, by_column)?;
        check_output(self, &c).await?;
        match both {
            Resident::Host((a, x)) => {
                let values = c.resident.on_host()?.values.clone();
                values.check_apart([&x.values])?;
                Ok(Step::on_host(move || {
                    on_host(&a, &x, &op, by_column).map(|new| values.assign(&new.values))
                }))
            }
            Resident::Device(device, (a, x)) => {
                let mut job = Job::new(&device);
                launch(&mut job, (&a, &x), &op, by_column, &c.resident.on(&device)?.values())?;
                Step::of_job(job).await
            }
        }
    }
}

fn on_host(a: &HostMatrix, x: &HostDense, op: &Expression, by_column: bool) -> Result<HostMatrix> {
    by_kind!(a.kind(), T => {
        let (stored, x) = (a.stored_rows::<T>()?, x.values.get::<T>()?);
        let c = stored.with_values(stored.triplets().map(|(row, column, value)| {
            let index = if by_column { column } else { a.row_number(row as usize) };
            op.apply(value, x[(index as usize).min(x.len() - 1)])
        }))?;
        Ok(a.with_values(HostMatrix::from(&c).values))
    })
}

fn launch(
    job: &mut Job,
    (a, x): (&DeviceMatrix, &DeviceDense),
    op: &Expression,
    by_column: bool,
    scaled: &DeviceDense,
) -> Result<()> {
    let arguments = (x.bind(&X, a.place_arguments()).buffer(C.values, &scaled.values))
        .word("by_column", by_column.into())
        .word("last_index", x.rows.saturating_sub(1));
    job.launch_lanes(&with_formula(&SCALE, a.kind(), op), scaled.rows, &arguments)
}

#[cfg(test)]
pub(super) fn variants(kind: crate::ScalarKind, op: &Expression) -> Vec<crate::backend::Variant> {
    vec![with_formula(&SCALE, kind, op)]
}
