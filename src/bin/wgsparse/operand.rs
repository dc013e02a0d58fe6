//! A matrix on the host that is ready for an operation, and its way to a device.

use std::ops::Range;
use std::rc::Rc;

use wgsparse::{Context, Csr, Dense, Matrix, Scalar, reference};

use crate::allocate::try_copy;
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::progress::Progress;

/// An [`Input`] under a [`Numbering`](crate::numbering::Numbering). Clones share it.
#[derive(Clone)]
pub struct Operand<T> {
    pub name: String,
    pub matrix: Rc<Csr<T>>,
    /// Every cell is an entry.
    pub is_dense: bool,
}

impl<T: Scalar> Operand<T> {
    pub fn new(input: &Input<T>, matrix: Rc<Csr<T>>) -> Self {
        Self { name: input.name.clone(), matrix, is_dense: input.is_dense }
    }

    pub fn slice_rows(&self, rows: Range<usize>) -> Result<Self> {
        Ok(Self { matrix: shared_rows(&self.matrix, rows)?, ..self.clone() })
    }

    /// The matrix or its transpose.
    pub fn oriented(&self, is_transposed: bool) -> Result<Rc<Csr<T>>> {
        Ok(if is_transposed {
            reference::transpose(&self.matrix)?.into()
        } else {
            self.matrix.clone()
        })
    }
}

/// Some rows of a matrix, which are copied unless they are all.
pub fn shared_rows<T: Scalar>(matrix: &Rc<Csr<T>>, rows: Range<usize>) -> Result<Rc<Csr<T>>> {
    Ok(if rows.len() == matrix.rows() { matrix.clone() } else { matrix.slice_rows(rows)?.into() })
}

/// Copies operands to a device, each only once.
pub struct Uploader<'a, T> {
    gpu: &'a Context,
    /// Dense operands go as `Format::Full`, and not as sparse ones.
    keeps_dense: bool,
    done: Vec<(Rc<Csr<T>>, Matrix<T>)>,
    _progress: Progress,
}

impl<'a, T: Scalar> Uploader<'a, T> {
    pub fn new(gpu: &'a Context, keeps_dense: bool) -> Self {
        Self { gpu, keeps_dense, done: Vec::new(), _progress: Progress::new("uploading") }
    }

    pub fn upload(&mut self, operand: &Operand<T>) -> Result<Matrix<T>> {
        let matrix = &operand.matrix;
        if let Some((_, resident)) = self.done.iter().find(|done| Rc::ptr_eq(&done.0, matrix)) {
            return Ok(resident.clone());
        }
        let resident = match operand.is_dense && self.keeps_dense {
            true => self.upload_full(matrix),
            false => self.gpu.upload(matrix),
        };
        let resident = resident.map_err(|cause| Failure::named(&operand.name, cause))?;
        self.done.push((matrix.clone(), resident.clone()));
        Ok(resident)
    }

    fn upload_full(&self, matrix: &Csr<T>) -> wgsparse::Result<Matrix<T>> {
        let cells = Dense::new(matrix.rows(), matrix.cols(), try_copy(matrix.values())?)?;
        self.gpu.upload_dense(&cells)?.to_matrix().wait()
    }
}
