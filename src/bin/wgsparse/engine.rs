//! Chooses where to compute, and in which type.

use wgsparse::{BackendKind, Context, ScalarKind};

use crate::args::{Backend, Common};
use crate::console::notice;
use crate::failure::Result;

/// The size of a panel on the host, unless `--memory` gives one.
pub const HOST_PANEL_BYTES: u64 = 64 << 20;

pub enum Engine {
    Host,
    Device(Context),
}

impl Engine {
    /// The engine for work on values. Left to choose both it and the type, this keeps to f64.
    pub fn open(backend: Backend, options: &Common) -> Result<Self> {
        let engine = Self::open_for_patterns(backend, options)?;
        if backend == Backend::Auto && options.scalar.is_none() && !engine.has_f64() {
            notice(format_args!(
                "{} has no f64: computing on the host; --type f32 would use the GPU",
                place(options)
            ));
            return Ok(Self::Host);
        }
        Ok(engine)
    }

    /// The engine for work in which no value reaches a device.
    pub fn open_for_patterns(backend: Backend, options: &Common) -> Result<Self> {
        let kind = match backend {
            Backend::Host => return Ok(Self::Host),
            Backend::Auto if options.device.is_none() && !has_hardware_adapter() => {
                notice("no hardware GPU adapter was found: using the host reference");
                return Ok(Self::Host);
            }
            Backend::Auto | Backend::Wgpu => BackendKind::Wgpu,
            Backend::Cuda => BackendKind::Cuda,
        };
        let portable = options.portable && kind == BackendKind::Wgpu;
        let mut builder = Context::builder().backend(kind).portable(portable);
        if let Some(device) = options.device {
            builder = builder.device(device);
        }
        Ok(Self::Device(builder.open().wait()?))
    }

    pub fn context(&self) -> Option<&Context> {
        match self {
            Self::Host => None,
            Self::Device(gpu) => Some(gpu),
        }
    }

    fn has_f64(&self) -> bool {
        self.context().is_none_or(|gpu| gpu.device_info().has_f64())
    }

    pub fn backend_name(&self) -> String {
        self.context().map_or("host".into(), |gpu| gpu.device_info().backend().to_string())
    }

    /// The name of the method that runs here when `chosen` is asked for.
    pub fn method_name(&self, chosen: impl ToString) -> String {
        self.context().map_or("reference".into(), |_| chosen.to_string())
    }

    pub fn device_name(&self) -> String {
        match self {
            Self::Host => format!("{}-thread CPU", rayon::current_num_threads()),
            Self::Device(gpu) => gpu.device_info().name().into(),
        }
    }
}

fn has_hardware_adapter() -> bool {
    let adapters = wgsparse::devices(BackendKind::Wgpu).wait().unwrap_or_default();
    adapters.iter().any(|adapter| !adapter.is_software())
}

/// The type asked for, or else the widest float that all the engines have.
pub fn choose_scalar(options: &Common, engines: &[&Engine]) -> ScalarKind {
    options.scalar.unwrap_or_else(|| {
        if engines.iter().all(|engine| engine.has_f64()) {
            return ScalarKind::F64;
        }
        notice(format_args!("{} has no f64: using f32", place(options)));
        ScalarKind::F32
    })
}

fn place(options: &Common) -> &'static str {
    if options.portable { "the portable profile" } else { "the device" }
}
