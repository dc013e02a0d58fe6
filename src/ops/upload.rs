//! Copies a matrix from the host to a context.

use crate::host::{HostDense, HostMatrix};
use crate::io::AnyMatrix;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::{RowNumbers, Rows};
use crate::resident::Resident;
use crate::runtime::Job;
use crate::value::by_kind;
use crate::{
    Context, Csr, CsrView, Dense, DenseMatrix, Hypersparse, Index, Matrix, Result, Scalar,
};

impl Context {
    /// Copies a matrix to the device. One that does not fit a binding is an
    /// [`Error::Limit`], which a [`Product`](crate::Product) avoids. A scalar that
    /// the device [lacks](crate::DeviceInfo::has_scalar) is [`Error::Unsupported`].
    pub fn upload<T: Scalar>(&self, matrix: &Csr<T>) -> Result<Matrix<T>> {
        self.upload_untyped(matrix.into())
    }

    /// As [`Context::upload`], in [`Format::Hypersparse`](crate::Format::Hypersparse).
    pub fn upload_hypersparse<T: Scalar>(&self, matrix: &Hypersparse<T>) -> Result<Matrix<T>> {
        self.upload_untyped(matrix.into())
    }

    /// As [`Context::upload`], for what a file held. Every cell of a dense matrix is an entry.
    pub fn upload_any<T: Scalar>(&self, matrix: &AnyMatrix<T>) -> Result<Matrix<T>> {
        match matrix {
            AnyMatrix::Sparse(matrix) => self.upload(matrix),
            AnyMatrix::Hypersparse(matrix) => self.upload_hypersparse(matrix),
            AnyMatrix::Dense(_) => self.upload(&matrix.clone().into_csr()?),
        }
    }

    /// As [`Context::upload`], from borrowed arrays. A device reads a
    /// [canonical](CsrView::is_canonical) view where it lies.
    pub fn upload_view<T: Scalar, I: Index>(&self, view: CsrView<T, I>) -> Result<Matrix<T>> {
        match &self.engine {
            Resident::Device(device, ()) if view.is_canonical() => {
                Ok(Matrix::new(device, DeviceCsr::upload_view(&Job::new(device), view)?))
            }
            _ => self.upload(&view.to_csr()?),
        }
    }

    /// As [`Context::upload`], for a dense matrix or vector.
    pub fn upload_dense<T: Scalar>(&self, matrix: &Dense<T>) -> Result<DenseMatrix<T>> {
        self.upload_untyped_dense(matrix.into())
    }

    /// On a device the matrix is hypersparse if it is so here, and else sparse.
    pub(crate) fn upload_untyped<T>(&self, matrix: HostMatrix) -> Result<Matrix<T>> {
        let Resident::Device(device, ()) = &self.engine else {
            return Ok(Matrix::of(Resident::Host(matrix)));
        };
        let job = &Job::new(device);
        let csr = upload_rows(job, &matrix, 0..matrix.pattern.rows() as u32)?;
        let numbers = |numbers: &Vec<u32>| RowNumbers::upload(job, matrix.rows as u32, numbers);
        let numbering = matrix.row_numbers.as_deref().map(numbers).transpose()?;
        Ok(Matrix::new(device, Rows { csr, numbering }))
    }

    pub(crate) fn upload_untyped_dense<T>(&self, matrix: HostDense) -> Result<DenseMatrix<T>> {
        let Resident::Device(device, ()) = &self.engine else {
            return Ok(DenseMatrix::of(Resident::Host(matrix)));
        };
        let job = &Job::new(device);
        let dense =
            by_kind!(matrix.values.kind, U => DeviceDense::upload(job, &matrix.typed::<U>()?));
        Ok(DenseMatrix::new(device, dense?))
    }
}

/// Uploads some of the stored rows of a matrix.
pub(super) fn upload_rows(
    job: &Job,
    matrix: &HostMatrix,
    rows: std::ops::Range<u32>,
) -> Result<DeviceCsr> {
    let rows = rows.start as usize..rows.end as usize;
    by_kind!(matrix.kind(), T => DeviceCsr::upload_view(job, matrix.stored_rows::<T>()?.view_rows(rows)))
}
