//! An open device.

use std::sync::Arc;

use crate::backend::{self, Backend, BackendKind, DeviceInfo, Settings};
use crate::matrix::dense_storage::DenseStorage;
use crate::matrix::storage::Storage;
use crate::matrix::stored::{Numbering, Rows};
use crate::primitives::self_test::{self, Fault};
use crate::runtime::tuning::Tuning;
use crate::runtime::{Device, Job, Step};
use crate::{Csr, Dense, DenseMatrix, Error, Hypersparse, Matrix, Pending, Result, Scalar};

/// An open device, with its buffer pool and compiled kernels. Clones share it, across threads too.
///
/// Opening one takes time, and so does the first use of each kernel, so keep it.
///
/// ```
/// use wgsparse::{Context, Csr};
///
/// let gpu = Context::open().wait()?;
/// let host = Csr::from_triplets(2, 2, [(0, 1, 5.0f32)])?;
/// assert_eq!(gpu.upload(&host)?.download().wait()?, host);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    pub(crate) device: Arc<Device>,
}

/// The choice of device for a [`Context`].
///
/// ```
/// use wgsparse::{BackendKind, Context};
///
/// assert!(!wgsparse::devices(BackendKind::Wgpu).wait()?.is_empty());
/// let gpu = Context::builder().device(0).portable(true).open().wait()?;
/// assert!(!gpu.device_info().has_f64());
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ContextBuilder {
    backend: BackendKind,
    settings: Settings,
}

impl ContextBuilder {
    /// The back end; wgpu unless set.
    pub fn backend(mut self, backend: BackendKind) -> Self {
        self.backend = backend;
        self
    }

    /// The device's position in [`devices`](crate::devices); the best unless set.
    pub fn device(mut self, device: usize) -> Self {
        self.settings.device = device;
        self
    }

    /// Keeps to WebGPU's default limits with no optional feature, as in a browser: no subgroups, no
    /// `f64`, 128 MiB a binding. With CUDA, opening is then an [`Error::InvalidArgument`].
    pub fn portable(mut self, portable: bool) -> Self {
        self.settings.is_portable = portable;
        self
    }

    /// Opens the device and tests its driver. A device that is not there is [`Error::Unavailable`], and
    /// a driver that computes wrongly [`Error::FaultyDriver`].
    pub fn open(self) -> Pending<'static, Context> {
        Pending::new(async move {
            let backend = backend::open(self.backend, &self.settings).await?;
            Context::on_backend(backend.into()).await
        })
    }
}

impl Context {
    /// Opens the best wgpu adapter, which is a software one where there is no other. It fails as
    /// [`ContextBuilder::open`] does.
    pub fn open() -> Pending<'static, Self> {
        Self::builder().open()
    }

    /// Opens a CUDA device. Without the driver, NVRTC or the feature `cuda` this is [`Error::Unavailable`].
    pub fn cuda(device: usize) -> Pending<'static, Self> {
        Self::builder().backend(BackendKind::Cuda).device(device).open()
    }

    /// Starts a choice of back end, device and profile.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    pub(crate) async fn on_backend(backend: Arc<dyn Backend>) -> Result<Self> {
        let info = backend.info().clone();
        Self::tested(backend, Tuning::for_device(&info), info).await
    }

    /// Steps down to team operations in workgroup memory if those on subgroups fail the self-test.
    pub(crate) async fn tested(
        backend: Arc<dyn Backend>,
        tuning: Tuning,
        mut info: DeviceInfo,
    ) -> Result<Self> {
        loop {
            let device = Device::new(backend.clone(), info.clone(), tuning.clone());
            let Some(fault) = self_test::find_fault(&device).await? else {
                return Ok(Self { device });
            };
            if fault == Fault::Loops || info.subgroup_width.take().is_none() {
                return Err(Error::FaultyDriver {
                    driver: format!("{} of {}", info.driver, info.name),
                    fault: fault.describe(),
                });
            }
            log::warn!("the subgroups of {} failed the self-test; trying without them", info.name);
        }
    }

    /// The device, with the capabilities that this context uses.
    pub fn device_info(&self) -> &DeviceInfo {
        &self.device.info
    }

    /// Copies a matrix to the device. One that does not fit a binding is an [`Error::Limit`], and
    /// one of `f64` is [`Error::Unsupported`] unless the device [has it](DeviceInfo::has_f64).
    pub fn upload<T: Scalar>(&self, matrix: &Csr<T>) -> Result<Matrix<T>> {
        let job = Job::new(&self.device);
        Ok(Matrix::new(&self.device, Storage::upload(&job, matrix, 0..matrix.rows() as u32)?))
    }

    /// As [`Context::upload`], in [`Format::Hypersparse`](crate::Format::Hypersparse).
    pub fn upload_hypersparse<T: Scalar>(&self, matrix: &Hypersparse<T>) -> Result<Matrix<T>> {
        let (job, stored) = (Job::new(&self.device), matrix.stored_rows());
        let stored = Storage::upload(&job, stored, 0..stored.rows() as u32)?;
        let numbering = Numbering::upload(&job, matrix.rows() as u32, matrix.row_numbers())?;
        Ok(Matrix::new(&self.device, Rows { stored, numbering: Some(numbering) }))
    }

    /// As [`Context::upload`], for a dense matrix or vector.
    pub fn upload_dense<T: Scalar>(&self, matrix: &Dense<T>) -> Result<DenseMatrix<T>> {
        let job = Job::new(&self.device);
        Ok(DenseMatrix::new(&self.device, DenseStorage::upload(&job, matrix)?))
    }

    /// Runs the steps in order, and ends when they have. They share a submit unless their work is long.
    /// A step of another context is [`Error::WrongContext`].
    pub fn run<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Pending<'static, ()> {
        Step::run(&self.device, steps.into_iter().cloned().collect())
    }

    /// Frees the buffers that are kept for reuse.
    pub fn trim(&self) {
        self.device.trim();
    }

    /// The most device memory that this context has held at once, in bytes: operands, results,
    /// scratch and buffers kept for reuse.
    pub fn peak_bytes(&self) -> u64 {
        self.device.peak_bytes()
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Context").field(self.device_info()).finish()
    }
}
