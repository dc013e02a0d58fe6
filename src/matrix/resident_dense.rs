//! A dense matrix on the device.

use std::marker::PhantomData;
use std::sync::Arc;

use super::dense_storage::DenseStorage;
use crate::runtime::Device;
use crate::{Dense, Pending, Scalar};

/// A dense matrix on a device, from [`Context::upload_dense`](crate::Context::upload_dense) or from
/// an operation. A dense vector is a matrix of one column.
///
/// Clones share its memory, so a [`Step`](crate::Step) that writes one writes them all.
#[derive(Clone)]
pub struct DenseMatrix<T> {
    pub(crate) device: Arc<Device>,
    pub(crate) storage: DenseStorage,
    scalar: PhantomData<T>,
}

impl<T: Scalar> DenseMatrix<T> {
    pub(crate) fn new(device: &Arc<Device>, storage: DenseStorage) -> Self {
        Self { device: device.clone(), storage, scalar: PhantomData }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.storage.rows as usize
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.storage.cols as usize
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    /// Copies the matrix to the host.
    pub fn download(&self) -> Pending<'_, Dense<T>> {
        Pending::new(self.storage.download(&self.device))
    }
}

impl<T> std::fmt::Debug for DenseMatrix<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let DenseStorage { rows, cols, kind, .. } = self.storage;
        write!(f, "DenseMatrix({rows}×{cols} of {kind})")
    }
}
