//! One side of a product: a matrix or its transpose.

use crate::host::HostOperand;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::ops::transpose::{hypersparse_transpose, transpose_any};
use crate::primitives::bands::Right;
use crate::primitives::formula::conjugated;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{Matrix, Result, ValueType};

/// A matrix, its transpose or its conjugate transpose, as one side of a product. It comes from
/// `&matrix`, [`Matrix::t`] or [`Matrix::h`].
#[derive(Clone, Copy, Debug)]
#[must_use = "this is an operand for a product, and the matrix is as it was"]
pub struct Operand<'a, T> {
    pub(super) matrix: &'a Matrix<T>,
    pub(super) is_transposed: bool,
    /// It is set only for complex values.
    pub(super) is_conjugated: bool,
}

impl<'a, T> From<&'a Matrix<T>> for Operand<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        Self { matrix, is_transposed: false, is_conjugated: false }
    }
}

impl<T> Matrix<T> {
    /// The transpose, as an operand. A product that needs it makes it on the device, and drops it
    /// afterwards.
    pub fn t(&self) -> Operand<'_, T> {
        Operand { matrix: self, is_transposed: true, is_conjugated: false }
    }
}

impl<T: ValueType> Matrix<T> {
    /// The conjugate transpose, as an operand. Unless the values are complex, it is [`Matrix::t`].
    ///
    /// ```
    /// use wgsparse::num_complex::Complex;
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 1, [(0, 0, Complex::new(3f32, 4.0))])?)?;
    /// assert_eq!(a.h().matmul(&a).wait()?.download().wait()?.values(), [Complex::new(25.0, 0.0)]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "adjoint", alias = "hermitian")]
    pub fn h(&self) -> Operand<'_, T> {
        Operand { is_conjugated: self.kind().is_complex(), ..self.t() }
    }
}

impl<T> Operand<'_, T> {
    pub(super) fn shape(&self) -> (usize, usize) {
        let (rows, cols) = self.matrix.shape();
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    pub(super) fn resident(&self) -> Resident<HostOperand, DeviceOperand> {
        let Self { is_transposed, is_conjugated, .. } = *self;
        match self.matrix.resident.clone() {
            Resident::Host(matrix) => {
                Resident::Host(HostOperand { matrix, is_transposed, is_conjugated })
            }
            Resident::Device(device, matrix) => {
                Resident::Device(device, DeviceOperand { matrix, is_transposed, is_conjugated })
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct DeviceOperand {
    pub matrix: DeviceMatrix,
    pub is_transposed: bool,
    /// Only [`DeviceOperand::conjugate`] heeds it, which comes before any other use of the values.
    pub is_conjugated: bool,
}

impl DeviceOperand {
    pub(super) fn cols(&self) -> u32 {
        let (rows, cols) = self.matrix.shape();
        if self.is_transposed { rows } else { cols }
    }

    /// Takes the conjugates of the values, if it stands for those.
    pub(super) fn conjugate(&mut self, job: &mut Job) -> Result<()> {
        if std::mem::take(&mut self.is_conjugated) {
            self.matrix = conjugated(job, &self.matrix, Purpose::Operand)?;
        }
        Ok(())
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
