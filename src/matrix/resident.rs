//! A sparse matrix on the device.

use std::marker::PhantomData;
use std::sync::Arc;

use super::stored::{Format, Stored};
use crate::Scalar;
use crate::runtime::Device;

/// A sparse matrix on a device, from [`Context::upload`](crate::Context::upload) or from an
/// operation. Clones share its memory, which returns to the context when the last is dropped.
///
/// Operations make new matrices. Only a [`Step`](crate::Step) or a caller's shader changes values in
/// place, and then every clone sees it; [`cast`](Matrix::cast) makes a copy.
///
/// ```
/// use wgsparse::{Context, Monoid, Select, io};
///
/// let gpu = Context::open().wait()?;
/// let a = gpu.upload(&io::generate::<f32>("gen:grid5:4")?)?.map("1", None).wait()?;
/// let walks = a.matmul(&a).wait()?.select(Select::Diagonal).wait()?;
/// assert_eq!(walks.reduce(Monoid::Plus).wait()?, Some(a.nnz() as f32));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone)]
pub struct Matrix<T> {
    pub(crate) device: Arc<Device>,
    pub(crate) stored: Stored,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Matrix<T> {
    pub(crate) fn new(device: &Arc<Device>, stored: impl Into<Stored>) -> Self {
        Self { device: device.clone(), stored: stored.into(), scalar: PhantomData }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.stored.shape().0 as usize
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.stored.shape().1 as usize
    }

    /// The number of stored entries, zeros among them.
    pub fn nnz(&self) -> usize {
        self.stored.nnz() as usize
    }

    /// How the entries are held.
    pub fn format(&self) -> Format {
        self.stored.format()
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }
}

impl<T> std::fmt::Debug for Matrix<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ((rows, cols), stored) = (self.stored.shape(), &self.stored);
        let (nnz, kind, format) = (stored.nnz(), stored.kind(), stored.format());
        write!(f, "Matrix({rows}×{cols}, {nnz} entries of {kind}, {format:?})")
    }
}
