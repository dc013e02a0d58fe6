//! One side of a product: a matrix or its transpose.

use crate::host::HostOperand;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::ops::transpose::{hypersparse_transpose, transpose_any};
use crate::primitives::bands::Right;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{Matrix, Result};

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

impl<T> Matrix<T> {
    /// The transpose, as an operand. A product that needs it makes it on the device, and drops it
    /// afterwards.
    pub fn t(&self) -> Operand<'_, T> {
        Operand { matrix: self, is_transposed: true }
    }
}

impl<T> Operand<'_, T> {
    pub(super) fn shape(&self) -> (usize, usize) {
        let (rows, cols) = self.matrix.shape();
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    pub(super) fn resident(&self) -> Resident<HostOperand, DeviceOperand> {
        let is_transposed = self.is_transposed;
        match self.matrix.resident.clone() {
            Resident::Host(matrix) => Resident::Host(HostOperand { matrix, is_transposed }),
            Resident::Device(device, matrix) => {
                Resident::Device(device, DeviceOperand { matrix, is_transposed })
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct DeviceOperand {
    pub matrix: DeviceMatrix,
    pub is_transposed: bool,
}

impl DeviceOperand {
    pub(super) fn cols(&self) -> u32 {
        let (rows, cols) = self.matrix.shape();
        if self.is_transposed { rows } else { cols }
    }

    pub(super) fn flipped(&self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self.clone() }
    }

    /// The matrix as it is stored, if its format is sparse.
    pub(super) fn as_right(&self) -> Option<Right<'_>> {
        let csr = self.matrix.as_sparse()?;
        Some(Right { csr, is_transposed: self.is_transposed })
    }

    /// By rows: in the matrix's own format, or hypersparse if it is a transpose that would be nearly
    /// all empty rows.
    pub(super) async fn by_rows(&self, job: &mut Job) -> Result<DeviceMatrix> {
        match &self.matrix {
            csr if !self.is_transposed => Ok(csr.clone()),
            DeviceMatrix::Rows(rows) if rows.csr.is_very_wide() => {
                Ok(hypersparse_transpose(job, rows, Purpose::Operand).await?.into())
            }
            csr => transpose_any(job, csr, Purpose::Operand).await,
        }
    }
}
