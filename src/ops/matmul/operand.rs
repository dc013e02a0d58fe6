//! One side of a product: a matrix or its transpose.

use crate::matrix::stored::Stored;
use crate::ops::bands::Right;
use crate::ops::transpose::{hypersparse_transpose, transpose_stored};
use crate::runtime::{Job, Purpose};
use crate::{Matrix, Result, Scalar};

/// A matrix or its transpose, as one side of a product. It comes from `&matrix` or [`Matrix::t`].
#[derive(Clone, Copy, Debug)]
#[must_use = "this is an operand for a product, and the matrix is as it was"]
pub struct Operand<'a, T> {
    pub(super) matrix: &'a Matrix<T>,
    pub(super) is_transposed: bool,
}

impl<'a, T> From<&'a Matrix<T>> for Operand<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        Self { matrix, is_transposed: false }
    }
}

impl<T: Scalar> Matrix<T> {
    /// The transpose, as an operand. A product that needs it makes it on the device, and drops it
    /// afterwards.
    pub fn t(&self) -> Operand<'_, T> {
        Operand { matrix: self, is_transposed: true }
    }
}

impl<'a, T: Scalar> Operand<'a, T> {
    pub(super) fn shape(&self) -> (usize, usize) {
        let (rows, cols) = self.matrix.shape();
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    pub(super) fn flipped(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    /// The matrix as it is stored, if its format is sparse.
    pub(super) fn as_right(&self) -> Option<Right<'a>> {
        let stored = self.matrix.stored.as_sparse()?;
        Some(Right { stored, is_transposed: self.is_transposed })
    }

    /// By rows: in the matrix's own format, or hypersparse if it is a transpose that would be nearly
    /// all empty rows.
    pub(super) async fn by_rows(&self, job: &mut Job) -> Result<Stored> {
        match &self.matrix.stored {
            stored if !self.is_transposed => Ok(stored.clone()),
            Stored::Rows(rows) if rows.stored.is_very_wide() => {
                Ok(hypersparse_transpose(job, rows, Purpose::Operand).await?.into())
            }
            stored => transpose_stored(job, stored, Purpose::Operand).await,
        }
    }
}
