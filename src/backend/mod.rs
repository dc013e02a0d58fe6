//! The one interface to a GPU: buffers, kernels and lists of commands. It knows no algorithm.

#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod dump;
mod info;
mod kernel;
mod link;
mod preprocess;
mod shader;
mod source;
pub(crate) mod wgpu;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub use info::{BackendKind, DeviceInfo};
pub(crate) use kernel::{Access, Binding, Item, Kernel, Variant};
pub(crate) use shader::shader_source;
pub(crate) use source::{Constants, Source, source};

use crate::{Error, Pending, Result};

/// Transfers go through staging memory in pieces of this size. With a quarter of it they measured half as fast.
pub(crate) const PIECE_BYTES: usize = 32 << 20;

/// The staging buffers of a transfer: the host copies into or out of one while the others are on their way.
pub(crate) const PIECES_IN_FLIGHT: usize = 3;

/// A device that runs kernels. Everything given to one device happens in the order it was given.
pub(crate) trait Backend: Any + Send + Sync {
    fn info(&self) -> &DeviceInfo;

    /// A buffer with arbitrary contents. `bytes` is a multiple of 4 within the binding limit.
    fn allocate(&self, bytes: u64) -> Result<Buffer>;

    /// Whether the two are parts of one allocation, which a launch cannot both read and write.
    fn is_same_memory(&self, one: &Buffer, other: &Buffer) -> bool {
        one.is_same(other)
    }

    /// Copies from the host, ahead of every later submit.
    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()>;

    fn compile(&self, variant: &Variant) -> Result<Pipeline>;

    /// Makes, once, what a launch that will run many times would otherwise need made for each run.
    fn prepare(&self, _: &Launch) -> Result<Option<Handle>> {
        Ok(None)
    }

    /// Frees the buffers that it keeps for its own reuse.
    fn trim(&self) {}

    /// Starts the batch at once, and returns the wait for its end.
    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>>;
}

/// An object of one back end, which only that back end looks into.
#[derive(Clone)]
pub(crate) struct Handle(Arc<dyn Any + Send + Sync>);

pub(crate) type Buffer = Handle;
pub(crate) type Pipeline = Handle;

impl Handle {
    fn new(object: impl Any + Send + Sync) -> Self {
        Self(Arc::new(object))
    }

    /// What a launch has for a pipeline until its variant is compiled. No back end takes it.
    pub(crate) fn placeholder(variant: &Variant) -> Self {
        Self::new(variant.clone())
    }

    /// The variant of a [placeholder](Self::placeholder).
    pub(crate) fn stands_for(&self) -> Option<&Variant> {
        self.0.downcast_ref()
    }

    /// What tells whether the object is still alive.
    #[cfg(test)]
    pub(crate) fn watch(&self) -> std::sync::Weak<dyn Any + Send + Sync> {
        Arc::downgrade(&self.0)
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn get<T: Any>(&self) -> Result<&T> {
        self.0.downcast_ref().ok_or(Error::WrongContext)
    }
}

/// One step of work, as data.
#[derive(Clone)]
pub(crate) enum Command {
    Launch(Launch),
    /// Zeroes the first `bytes`.
    Clear {
        buffer: Buffer,
        bytes: u64,
    },
    /// The launch after it needs nothing of the launches back to the last one that did not follow
    /// such a command, and may run beside them.
    Alongside,
    /// Ends a submit, so that a watchdog sees the device answer.
    Yield,
}

/// One run of a kernel.
#[derive(Clone)]
pub(crate) struct Launch {
    pub pipeline: Pipeline,
    pub workgroups: u32,
    /// In the order of [`Variant::bindings`].
    pub buffers: Vec<Buffer>,
    /// In the order of [`Variant::parameters`].
    pub parameters: Vec<u32>,
    /// From [`Backend::prepare`].
    pub prepared: Option<Handle>,
}

impl Launch {
    /// Whether it is one of several that share the workgroups of a long launch.
    pub(crate) fn is_slice(&self) -> bool {
        matches!(self.parameters[..], [_workgroups, slices, ..] if slices > 1)
    }
}

/// Commands, and the bytes to read back after the last of them.
#[derive(Default)]
pub(crate) struct Batch {
    pub commands: Vec<Command>,
    /// Past [`PIECE_BYTES`] in all they may be read as late as the wait, and must not change until then.
    pub reads: Vec<(Buffer, Range<u64>)>,
    pub is_timed: bool,
}

/// The bytes that a batch read, where the device left them. Dropping this frees that memory for others.
pub(crate) trait Reads: Send {
    /// Shows the bytes of each read in turn.
    fn visit(&self, visitor: &mut dyn FnMut(&[u8])) -> Result<()>;

    fn copied(&self) -> Result<Vec<Vec<u8>>> {
        let mut copies = Vec::new();
        self.visit(&mut |bytes| copies.push(bytes.to_vec()))?;
        Ok(copies)
    }
}

impl Reads for Vec<Vec<u8>> {
    fn visit(&self, visitor: &mut dyn FnMut(&[u8])) -> Result<()> {
        self.iter().for_each(|bytes| visitor(bytes));
        Ok(())
    }
}

/// What a finished batch gives back.
pub(crate) struct Outcome {
    pub reads: Box<dyn Reads>,
    /// The time of each launch, if the batch was timed and the device has a clock.
    pub times: Vec<Duration>,
}

/// How a back end is to be opened.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The position in [`devices`].
    pub device: usize,
    /// Keep to WebGPU's default limits, with no optional feature.
    pub is_portable: bool,
    /// Keep the shader compiler's bounds checks, and have any device prove that each pass ran.
    pub is_checked: bool,
}

/// Lists the devices of a back end, best first. A device's position is its number for
/// [`ContextBuilder::device`](crate::ContextBuilder::device).
///
/// Fails with [`Error::Unavailable`] where the back end itself is missing.
pub fn devices(backend: BackendKind) -> Pending<'static, Vec<DeviceInfo>> {
    Pending::new(async move {
        match backend {
            BackendKind::Wgpu => Ok(wgpu::devices().await),
            BackendKind::Cuda => cuda::devices(),
            BackendKind::Host => Ok(vec![DeviceInfo::host()]),
        }
    })
}

pub(crate) async fn open(backend: BackendKind, settings: &Settings) -> Result<Box<dyn Backend>> {
    match backend {
        BackendKind::Wgpu => wgpu::open(settings).await,
        BackendKind::Cuda => cuda::open(settings),
        BackendKind::Host => Err(Error::Unsupported("the host runs no kernels".into())),
    }
}

pub(crate) fn no_such_device(backend: BackendKind, wanted: usize, count: usize) -> Error {
    Error::Unavailable(match count {
        0 if cfg!(target_arch = "wasm32") => {
            "this browser offers no WebGPU adapter, or the page is not on HTTPS or localhost".into()
        }
        0 => format!("no {backend} device was found"),
        _ => format!("there is no {backend} device {wanted}: the last is {}", count - 1),
    })
}

#[cfg(not(feature = "cuda"))]
mod cuda {
    use super::{Backend, DeviceInfo, Error, Result, Settings};

    fn missing() -> Error {
        Error::Unavailable("CUDA is not available: this build lacks the `cuda` feature".into())
    }

    pub(super) fn devices() -> Result<Vec<DeviceInfo>> {
        Err(missing())
    }

    pub(super) fn open(_: &Settings) -> Result<Box<dyn Backend>> {
        Err(missing())
    }
}
