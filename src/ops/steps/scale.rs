//! Combines each value with a vector's value for its row or its column.

use crate::backend::{Binding, Item, Kernel, source};
use crate::expression::checked;
use crate::matrix::roles::{
    A, C, NUMBERS, ROW_NUMBER, ROW_NUMBERS, ROW_SEARCH, SEARCH_PARAMETERS, X,
};
use crate::matrix::stored::Stored;
use crate::ops::formula::with_formula;
use crate::primitives::INTEGERS;
use crate::runtime::{Arguments, Job, Purpose};
use crate::{DenseMatrix, Error, Expression, IntoExpression, Matrix, Pending, Result, Scalar};

static SCALE: Kernel = Kernel {
    name: "scale",
    parameters: &[
        SEARCH_PARAMETERS,
        &X.parameters(),
        &[A.columns, ROW_NUMBERS.1, "cols", "has_pattern", "by_column"],
    ],
    bindings: &[&A.read(), &[NUMBERS, Binding::read(X.values, Item::Value), C.write()[1]]],
    constants: &[],
    sources: &[INTEGERS, ROW_SEARCH, ROW_NUMBER, source!("steps/scale")],
};

impl<T: Scalar> Matrix<T> {
    /// The same pattern and format, with `op` of each value `a` and the value `b` that `vector` has
    /// for its row. [`Operator::Times`](crate::Operator::Times) is the plain scaling.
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
        Pending::new(self.scaled(vector, checked::<T>(op), false))
    }

    /// As [`Matrix::scale_rows`], with the value that `vector` has for the entry's column. The
    /// vector is one column here too.
    pub fn scale_columns<'a>(
        &'a self,
        vector: &'a DenseMatrix<T>,
        op: impl IntoExpression,
    ) -> Pending<'a, Matrix<T>> {
        Pending::new(self.scaled(vector, checked::<T>(op), true))
    }

    async fn scaled(
        &self,
        vector: &DenseMatrix<T>,
        op: Result<Expression>,
        by_column: bool,
    ) -> Result<Self> {
        let variant = with_formula(&SCALE, T::KIND, &op?);
        self.device.check_same(&vector.device)?;
        let length = if by_column { self.cols() } else { self.rows() };
        Error::check_shape("vector", vector.shape(), (length, 1))?;
        let job = &mut Job::new(&self.device);
        let values = self.stored.values();
        let scaled = values.like(job, Purpose::Result)?;
        let arguments = match &self.stored {
            Stored::Rows(a) => a.arguments().word("has_pattern", 1),
            Stored::Cells(a) => (Arguments::default().buffer(A.values, &a.values))
                .optional((A.pattern, "has_pattern"), None, &a.values)
                .optional(ROW_NUMBERS, None, &a.values)
                .word(A.columns, 0)
                .word("rows", a.rows)
                .word("entries", values.rows),
        };
        let arguments = (vector.storage.bind(&X, arguments).buffer(C.values, &scaled.values))
            .word("cols", self.cols() as u32)
            .word("by_column", by_column.into());
        job.launch_lanes(&variant, values.rows, &arguments)?;
        job.finish().await?;
        Ok(Matrix::new(&self.device, self.stored.with_values(scaled)))
    }
}

#[cfg(test)]
pub(super) fn variants(kind: crate::ScalarKind, op: &Expression) -> Vec<crate::backend::Variant> {
    vec![with_formula(&SCALE, kind, op)]
}
