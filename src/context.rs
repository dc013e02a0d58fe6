//! An open device, or the host in its place.

use std::sync::Arc;

use crate::backend::{self, Backend, BackendKind, DeviceInfo, Settings};
use crate::primitives::self_test::{self, Fault};
use crate::resident::Resident;
use crate::runtime::Device;
use crate::runtime::tuning::{Tuned, Tuning};
use crate::{Error, Pending, Result, ScalarKind};

/// Narrower subgroups are not used.
const LEAST_TEAM: u32 = 4;

/// An open device, with its buffer pool and compiled kernels, or the [host](Context::host). Clones
/// share it, across threads too.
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
    pub(crate) engine: Resident<DeviceInfo, ()>,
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
    has_chosen_device: bool,
    tuning: Tuning,
}

impl ContextBuilder {
    /// The back end; wgpu unless set.
    pub fn backend(mut self, backend: BackendKind) -> Self {
        self.backend = backend;
        self
    }

    /// The device's position in [`devices`](crate::devices); the best unless set.
    pub fn device(mut self, device: usize) -> Self {
        (self.settings.device, self.has_chosen_device) = (device, true);
        self
    }

    /// Keeps to WebGPU's default limits with no optional feature, as in a browser: no subgroups, no
    /// `f64`, 128 MiB a binding. With CUDA, opening is then an [`Error::InvalidArgument`].
    pub fn portable(mut self, portable: bool) -> Self {
        self.settings.is_portable = portable;
        self
    }

    /// Changes fields of the device's stock tuning table. If kernels cannot run with them, opening is
    /// an [`Error::Tuning`]. The host has no table, and ignores this.
    pub fn tuning(mut self, tuning: Tuning) -> Self {
        self.tuning = tuning;
        self
    }

    /// Opens the device and tests its driver. A device that is not there is [`Error::Unavailable`], and
    /// a driver that computes wrongly [`Error::FaultyDriver`].
    ///
    /// Unless a [`device`](Self::device) has been chosen, the next is tried when one fails, and the error
    /// is the best one's. A software adapter never stands in for a GPU.
    pub fn open(self) -> Pending<'static, Context> {
        Pending::new(async move {
            let error = match self.open_device(self.settings.device).await {
                Err(error @ Error::Tuning { .. }) => return Err(error),
                Err(error) if !self.has_chosen_device => error,
                opened => return opened,
            };
            let devices = backend::devices(self.backend).await.unwrap_or_default();
            let alike =
                devices.iter().take_while(|next| next.is_software == devices[0].is_software);
            for (number, next) in alike.enumerate().skip(1) {
                if let Ok(context) = self.open_device(number).await {
                    log::warn!("{error}; using {} instead", next.name);
                    return Ok(context);
                }
            }
            Err(error)
        })
    }

    async fn open_device(&self, device: usize) -> Result<Context> {
        match (self.backend, device) {
            (BackendKind::Host, 0) => Ok(Context::host()),
            (BackendKind::Host, _) => Err(backend::no_such_device(self.backend, device, 1)),
            (kind, _) => {
                let backend = backend::open(kind, &Settings { device, ..self.settings }).await?;
                Context::on_backend(backend.into(), &self.tuning).await
            }
        }
    }

    /// Opens the device if it can compute in `kind`, and else gives the host, with the reason. Unless a
    /// [`device`](Self::device) has been chosen, it must be a GPU, since the host is faster than a
    /// software adapter. A device that is there and fails to open is an error.
    pub fn open_or_host(self, kind: ScalarKind) -> Pending<'static, (Context, Option<Fallback>)> {
        Pending::new(async move {
            if !self.has_chosen_device {
                let devices = backend::devices(self.backend).await.unwrap_or_default();
                if devices.iter().all(DeviceInfo::is_software) {
                    return Ok((Context::host(), Some(Fallback::NoGpu)));
                }
            }
            let gpu = self.open().await?;
            Ok(match gpu.device_info().has_scalar(kind) {
                true => (gpu, None),
                false => (Context::host(), Some(Fallback::Lacks(kind))),
            })
        })
    }
}

/// Why [`Context::best`] gave the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fallback {
    /// There is no hardware adapter.
    NoGpu,
    /// The GPU, as it was opened, does not have this scalar.
    Lacks(ScalarKind),
}

impl std::fmt::Display for Fallback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoGpu => f.write_str("no hardware GPU adapter was found"),
            Self::Lacks(kind) => write!(f, "the GPU has no {kind}"),
        }
    }
}

impl Context {
    /// Opens the best wgpu adapter, which is a software one where there is no other. It fails as
    /// [`ContextBuilder::open`] does.
    pub fn open() -> Pending<'static, Self> {
        Self::builder().open()
    }

    /// The processor as a context, on which every operation, plan and step runs through the same
    /// methods. It has every scalar and no bindings, and works on rayon's threads.
    ///
    /// Uploads and downloads share the arrays, so they cost nothing. A method is checked and then
    /// ignored, and a cap on memory only sets the size of panels. All host contexts are one.
    ///
    /// ```
    /// use wgsparse::{Context, io};
    ///
    /// let a = Context::host().upload(&io::generate::<f64>("gen:grid5:16")?)?;
    /// assert_eq!(a.matmul(&a).wait()?.nnz(), 3012);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn host() -> Self {
        Self { engine: Resident::Host(DeviceInfo::host()) }
    }

    /// The best GPU if it can compute in `kind`, and else the host, with the reason. Where wgpu reaches
    /// no GPU, as in a container with no Vulkan driver, it tries CUDA.
    ///
    /// ```
    /// use wgsparse::{Context, ScalarKind};
    ///
    /// let (context, fallback) = Context::best(ScalarKind::F64).wait()?;
    /// if let Some(reason) = fallback {
    ///     eprintln!("{reason}: computing on the {}", context.device_info().name());
    /// }
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn best(kind: ScalarKind) -> Pending<'static, (Self, Option<Fallback>)> {
        Pending::new(async move {
            let best = Self::builder().open_or_host(kind).await?;
            if best.1 != Some(Fallback::NoGpu) {
                return Ok(best);
            }
            match Self::builder().backend(BackendKind::Cuda).open().await {
                Err(Error::Unavailable(_)) => Ok(best),
                cuda => Ok((cuda?, None)),
            }
        })
    }

    /// Opens a CUDA device. Without the driver, NVRTC or the feature `cuda` this is [`Error::Unavailable`].
    pub fn cuda(device: usize) -> Pending<'static, Self> {
        Self::builder().backend(BackendKind::Cuda).device(device).open()
    }

    /// Starts a choice of back end, device and profile.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    pub(crate) async fn on_backend(backend: Arc<dyn Backend>, tuning: &Tuning) -> Result<Self> {
        let info = backend.info().clone();
        Self::tested(backend, tuning.applied_to(Tuned::for_device(&info))?, info).await
    }

    /// Checks the table and the driver. Of the subgroups that pass the self-test it takes the best: those
    /// that it measures, those that the driver reports, or none.
    pub(crate) async fn tested(
        backend: Arc<dyn Backend>,
        tuning: Tuned,
        info: DeviceInfo,
    ) -> Result<Self> {
        tuning.validate(&info)?;
        let with = |subgroup_width| {
            let info = DeviceInfo { subgroup_width, ..info.clone() };
            Device::new(backend.clone(), info, tuning.clone())
        };
        let mut widths: Vec<_> = info.subgroup_width().into_iter().collect();
        // wgpu says 4 to 64 of every Metal device. A narrower range is the driver's own.
        if widths.iter().any(|range| *range.start() <= LEAST_TEAM && range.start() != range.end()) {
            let measured = self_test::measure_width(&with(info.subgroup_width())).await;
            widths.splice(..0, measured.ok().flatten());
        }
        widths.retain(|range| *range.start() >= LEAST_TEAM);
        let mut fault = Fault::Teams;
        for subgroup_width in widths.into_iter().map(Some).chain([None]) {
            let device = with(subgroup_width);
            let found = match self_test::find_fault(&device).await {
                // A compiler that refuses a shuffle may take the kernels without them.
                Err(Error::Device(_)) if device.info.subgroup_width.is_some() => Some(Fault::Teams),
                found => found?,
            };
            match found {
                None => return Ok(Self { engine: Resident::Device(device, ()) }),
                Some(Fault::Loops) => {
                    fault = Fault::Loops;
                    break;
                }
                Some(Fault::Teams) => {
                    let widths = &device.info.subgroup_width;
                    log::warn!("{} failed the self-test with subgroups of {widths:?}", info.name);
                }
            }
        }
        let driver = format!("{} of {}", info.driver, info.name);
        Err(Error::FaultyDriver { driver, fault: fault.describe() })
    }

    /// The device, with the capabilities that this context uses.
    pub fn device_info(&self) -> &DeviceInfo {
        match &self.engine {
            Resident::Host(info) => info,
            Resident::Device(device, ()) => &device.info,
        }
    }

    /// The table in use, with every field, or `None` for the host. Printed, it is a file to start from.
    pub fn tuning(&self) -> Option<Tuning> {
        match &self.engine {
            Resident::Host(_) => None,
            // TOML can hold every number that passed validation.
            Resident::Device(device, ()) => Tuning::whole(&device.tuning).ok(),
        }
    }

    /// Frees the buffers that are kept for reuse, on the device and in staging memory.
    pub fn trim(&self) {
        if let Resident::Device(device, ()) = &self.engine {
            device.trim();
        }
    }

    /// The most device memory that this context has held at once, in bytes: operands, results,
    /// scratch and buffers kept for reuse. It is 0 for the host.
    pub fn peak_bytes(&self) -> u64 {
        match &self.engine {
            Resident::Host(_) => 0,
            Resident::Device(device, ()) => device.peak_bytes(),
        }
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Context").field(self.device_info()).finish()
    }
}
