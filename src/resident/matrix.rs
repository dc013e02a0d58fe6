//! A sparse matrix of a context.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Resident, ResidentMatrix};
use crate::host::HostMatrix;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::pending::on_host;
use crate::runtime::Device;
use crate::{Error, Format, Result, Scalar, ScalarKind, Value, ValueType};

/// A sparse matrix on a context's device, from [`Context::upload`](crate::Context::upload) or from an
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
    pub(crate) resident: ResidentMatrix,
    scalar: PhantomData<T>,
}

impl<T> Matrix<T> {
    /// A handle on a matrix whose scalar is `T`, unless that is [`Value`].
    pub(crate) fn of(resident: ResidentMatrix) -> Self {
        Self { resident, scalar: PhantomData }
    }

    pub(crate) fn new(device: &Arc<Device>, matrix: impl Into<DeviceMatrix>) -> Self {
        Self::of(Resident::Device(device.clone(), matrix.into()))
    }

    /// The result of some work of the host context.
    pub(crate) async fn from_host(
        work: impl FnOnce() -> Result<HostMatrix> + Send + 'static,
    ) -> Result<Self> {
        Ok(Self::of(Resident::Host(on_host(work).await?)))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape().0
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.shape().1
    }

    /// The number of stored entries, zeros among them.
    pub fn nnz(&self) -> usize {
        match &self.resident {
            Resident::Host(matrix) => matrix.pattern.nnz(),
            Resident::Device(_, matrix) => matrix.nnz() as usize,
        }
    }

    /// How the entries are held.
    pub fn format(&self) -> Format {
        match &self.resident {
            Resident::Host(matrix) => matrix.format,
            Resident::Device(_, matrix) => matrix.format(),
        }
    }

    /// The scalar of its values.
    pub fn kind(&self) -> ScalarKind {
        self.resident.kind()
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        self.resident.shape()
    }
}

impl<T: ValueType> Matrix<T> {
    /// The same matrix, in the same memory, with its scalar known only at run time.
    pub fn untyped(&self) -> Matrix<Value> {
        Matrix::of(self.resident.clone())
    }

    /// The reverse of [`Matrix::untyped`]. Another scalar than its own is an [`Error::WrongScalar`].
    pub fn typed<U: Scalar>(&self) -> Result<Matrix<U>> {
        Error::check_scalar("matrix", self.kind(), U::KIND)?;
        Ok(Matrix::of(self.resident.clone()))
    }
}

impl<T> std::fmt::Debug for Matrix<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ((rows, cols), nnz, kind, format) =
            (self.shape(), self.nnz(), self.kind(), self.format());
        write!(f, "Matrix({rows}×{cols}, {nnz} entries of {kind}, {format:?})")
    }
}
