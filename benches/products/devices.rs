//! The contenders, and the devices that they run on.

use std::fmt::{self, Display};
use std::sync::Arc;

use clap::ValueEnum;
use cudarc::driver::{CudaContext, CudaStream};
use wgsparse::{BackendKind, Context, Tuning};

use crate::cusparse::Cusparse;
use crate::{Result, app, bandwidth};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Contender {
    Wgsl,
    Cuda,
    WgslRowMerge,
    CudaRowMerge,
    WgslRefill,
    CudaRefill,
    Embedded,
    Portable,
    Cusparse,
    CusparseLean,
    Host,
    Sprs,
}

impl Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// Something opened for the whole run, or why it is unavailable.
type Opened<T> = Result<T, String>;

pub struct Devices {
    wgsl: Opened<Context>,
    cuda: Opened<Context>,
    embedded: Opened<Context>,
    portable: Opened<Context>,
    cusparse: Opened<Cusparse>,
    wgpu_bandwidth: Option<f64>,
    cuda_bandwidth: Option<f64>,
    /// An open CUDA context keeps an NVIDIA card's clocks up, for Vulkan too.
    _cuda_stream: Opened<Arc<CudaStream>>,
}

impl Devices {
    /// Opens what `contenders` need, and warms the clocks.
    pub fn open(contenders: &[Contender], tuning: &Tuning) -> Self {
        use Contender::*;
        let stream = open_cuda_stream().map_err(|error| error.to_string());
        let tuned = || Context::builder().tuning(tuning.clone());
        let wgsl = open_for(contenders, &[Wgsl, WgslRowMerge, WgslRefill], || {
            Ok(tuned().open().wait()?)
        });
        let cuda = open_for(contenders, &[Cuda, CudaRowMerge, CudaRefill], || {
            Ok(tuned().backend(BackendKind::Cuda).open().wait()?)
        });
        let embedded = open_for(contenders, &[Embedded], || {
            let (device, queue) = app::open_device()?;
            Ok(Context::from_wgpu_tuned(device, queue, tuning.clone()).wait()?)
        });
        let portable =
            open_for(contenders, &[Portable], || Ok(tuned().portable(true).open().wait()?));
        let cusparse = open_for(contenders, &[Cusparse, CusparseLean], || {
            crate::cusparse::Cusparse::open(stream.clone()?)
        });

        let noted = |measured: Result<f64>| {
            measured.inspect_err(|error| eprintln!("no copy bandwidth: {error}")).ok()
        };
        let cuda_name = stream.as_ref().ok().and_then(|stream| stream.context().name().ok());
        let cuda_bandwidth = stream.as_ref().ok().and_then(|s| noted(bandwidth::of_cuda(s)));
        let wgpu_bandwidth =
            [&wgsl, &embedded, &portable].into_iter().flatten().next().and_then(|gpu| {
                match gpu.device_info().name() {
                    name if Some(name) == cuda_name.as_deref() => cuda_bandwidth,
                    name => noted(bandwidth::of_wgpu(name)),
                }
            });
        Self {
            wgsl,
            cuda,
            embedded,
            portable,
            cusparse,
            wgpu_bandwidth,
            cuda_bandwidth,
            _cuda_stream: stream,
        }
    }

    /// What `contender` runs on, or why it cannot run.
    pub fn describe(&self, contender: Contender) -> Result<String> {
        let (device, bandwidth) = match contender {
            Contender::Host | Contender::Sprs => {
                (format!("{} threads", rayon::current_num_threads()), None)
            }
            Contender::Cusparse | Contender::CusparseLean => {
                (opened(&self.cusparse)?.describe()?, self.cuda_bandwidth)
            }
            _ => {
                let (gpu, bandwidth) = self.context(contender)?;
                (format!("{}, {}", gpu.device_info().name(), gpu.device_info().driver()), bandwidth)
            }
        };
        Ok(match bandwidth {
            Some(bandwidth) => format!("{device}; a copy moves {:.0} GB/s", bandwidth / 1e9),
            None => device,
        })
    }

    /// cuSPARSE, with its device's copy bandwidth.
    pub fn cusparse(&self) -> Result<(&Cusparse, Option<f64>)> {
        Ok((opened(&self.cusparse)?, self.cuda_bandwidth))
    }

    /// The context of one of wgsparse's own contenders, with its device's copy bandwidth.
    pub fn context(&self, contender: Contender) -> Result<(&Context, Option<f64>)> {
        Ok(match contender {
            Contender::Cuda | Contender::CudaRowMerge | Contender::CudaRefill => {
                (opened(&self.cuda)?, self.cuda_bandwidth)
            }
            Contender::Embedded => (opened(&self.embedded)?, self.wgpu_bandwidth),
            Contender::Portable => (opened(&self.portable)?, self.wgpu_bandwidth),
            _ => (opened(&self.wgsl)?, self.wgpu_bandwidth),
        })
    }
}

fn open_for<T>(
    contenders: &[Contender],
    users: &[Contender],
    open: impl FnOnce() -> Result<T>,
) -> Opened<T> {
    if !users.iter().any(|user| contenders.contains(user)) {
        return Err("not selected".into());
    }
    open().map_err(|error| error.to_string())
}

fn opened<T>(device: &Opened<T>) -> Result<&T> {
    Ok(device.as_ref().map_err(String::as_str)?)
}

fn open_cuda_stream() -> Result<Arc<CudaStream>> {
    // SAFETY: this only loads the CUDA driver, whose initialisers have no preconditions.
    if !unsafe { cudarc::driver::sys::is_culib_present() } {
        return Err("the CUDA driver is not installed".into());
    }
    let context = CudaContext::new(0)?;
    // SAFETY: all work of this context goes to its default stream, which orders it.
    unsafe { context.disable_event_tracking() };
    Ok(context.default_stream())
}
