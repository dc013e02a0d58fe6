//! A dense matrix of a context.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Resident, ResidentDense};
use crate::host::HostDense;
use crate::matrix::device_dense::DeviceDense;
use crate::pending::on_host;
use crate::runtime::Device;
use crate::{Dense, Error, Pending, Result, Scalar, ScalarKind, Value, ValueType};

/// A dense matrix on a context's device, from [`Context::upload_dense`](crate::Context::upload_dense)
/// or from an operation. A dense vector is a matrix of one column.
///
/// Clones share its memory, so a [`Step`](crate::Step) that writes one writes them all.
#[derive(Clone)]
pub struct DenseMatrix<T> {
    pub(crate) resident: ResidentDense,
    scalar: PhantomData<T>,
}

impl<T> DenseMatrix<T> {
    /// A handle on a matrix whose scalar is `T`, unless that is [`Value`].
    pub(crate) fn of(resident: ResidentDense) -> Self {
        Self { resident, scalar: PhantomData }
    }

    pub(crate) fn new(device: &Arc<Device>, matrix: DeviceDense) -> Self {
        Self::of(Resident::Device(device.clone(), matrix))
    }

    /// The result of some work of the host context.
    pub(crate) async fn from_host(
        work: impl FnOnce() -> Result<HostDense> + Send + 'static,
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

    /// The scalar of its values.
    pub fn kind(&self) -> ScalarKind {
        match &self.resident {
            Resident::Host(matrix) => matrix.values.kind,
            Resident::Device(_, matrix) => matrix.kind,
        }
    }

    /// Refuses to write this matrix while using those, if it shares a buffer with one.
    pub(crate) fn check_apart<'a>(
        &'a self,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Result<()> {
        others.into_iter().try_for_each(|other| match self.resident.with(&other.resident)? {
            Resident::Host((own, other)) => own.values.check_apart([&other.values]),
            Resident::Device(device, (own, other)) => {
                device.check_apart([&other.values], &own.values)
            }
        })
    }

    /// Whether both are the same cells in the same memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match self.resident.with(&other.resident) {
            Ok(Resident::Host((own, other))) => {
                own.shape == other.shape && own.values.is_shared_with(&other.values)
            }
            Ok(Resident::Device(_, (own, other))) => own.is_same(&other),
            Err(_) => false,
        }
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        match &self.resident {
            Resident::Host(matrix) => matrix.shape,
            Resident::Device(_, matrix) => (matrix.rows as usize, matrix.cols as usize),
        }
    }
}

impl<T: ValueType> DenseMatrix<T> {
    /// The same matrix, in the same memory, with its scalar known only at run time.
    pub fn untyped(&self) -> DenseMatrix<Value> {
        DenseMatrix::of(self.resident.clone())
    }

    /// The reverse of [`DenseMatrix::untyped`]. Another scalar than its own is an [`Error::WrongScalar`].
    pub fn typed<U: Scalar>(&self) -> Result<DenseMatrix<U>> {
        Error::check_scalar("matrix", self.kind(), U::KIND)?;
        Ok(DenseMatrix::of(self.resident.clone()))
    }

    /// A column as a row, or a row as a column, in the same memory. Any other shape is refused, and
    /// so is a column with gaps in a caller's buffer.
    pub fn transpose_vector(&self) -> Result<Self> {
        let (rows, cols) = self.shape();
        Ok(Self::of(match self.resident.clone() {
            Resident::Host(x) if rows == 1 || cols == 1 => {
                Resident::Host(HostDense { shape: (cols, rows), ..x })
            }
            Resident::Device(device, x) if rows == 1 || (cols, x.stride) == (1, 1) => {
                let (rows, cols, stride) = (x.cols, x.rows, x.rows);
                Resident::Device(device, DeviceDense { rows, cols, stride, is_packed: false, ..x })
            }
            _ => return Err(Error::InvalidArgument(format!("{self:?} is not a gapless vector"))),
        }))
    }
}

impl<T: Scalar> DenseMatrix<T> {
    /// Copies the matrix to the host.
    pub fn download(&self) -> Pending<'_, Dense<T>> {
        Pending::new(async {
            match &self.resident {
                Resident::Host(matrix) => matrix.typed(),
                Resident::Device(device, matrix) => matrix.download(device).await,
            }
        })
    }
}

impl<T> std::fmt::Debug for DenseMatrix<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "DenseMatrix({}×{} of {})", self.rows(), self.cols(), self.kind())
    }
}
