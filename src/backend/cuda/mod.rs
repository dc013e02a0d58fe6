//! The CUDA back end: one stream, which keeps everything in order.

mod cache;
mod compile;
mod device;
mod driver;
mod generate;
mod nvrtc;
mod pinned;
mod read_back;
mod stream;
mod upload;

use std::sync::Arc;

#[cfg(test)]
pub(crate) use compile::{compile_cubin, kernel_source};
use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{DriverError, result};
#[cfg(test)]
pub(crate) use device::open_as;
pub(crate) use device::{devices, open};
use nvrtc::{Compiler, Version};
use read_back::{Idle, ReadBack};
use stream::{Entered, Stamp, Stream};
use upload::Uploads;

use super::{Backend, Batch, Buffer, Command, DeviceInfo, Launch, Outcome, Pipeline, Variant};
use crate::pending::unblock;
use crate::{Error, Pending, Result};

struct Cuda {
    stream: Arc<Stream>,
    info: DeviceInfo,
    compiler: Compiler,
    cache: Option<cache::Cache>,
    uploads: Uploads,
    read_backs: Idle,
}

struct Allocation {
    address: sys::CUdeviceptr,
    stream: Arc<Stream>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Ok(_entered) = self.stream.enter() {
            // SAFETY: the address came from `malloc_sync`, and the free waits for work that uses it.
            let _ = unsafe { result::free_sync(self.address) };
        }
    }
}

struct Compiled {
    module: sys::CUmodule,
    function: sys::CUfunction,
    lanes: u32,
    stream: Arc<Stream>,
}

// SAFETY: the driver's handles may be used from any thread on which their context is current.
unsafe impl Send for Compiled {}
// SAFETY: as for `Send`; the handles never change.
unsafe impl Sync for Compiled {}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Ok(entered) = self.stream.enter()
            && entered.wait().is_ok()
        {
            // SAFETY: the module came from `load_data`, and no launch from it is still running.
            let _ = unsafe { result::module::unload(self.module) };
        }
    }
}

fn start(entered: &Entered, launch: &Launch) -> Result<()> {
    let compiled = launch.pipeline.get::<Compiled>()?;
    let addresses = launch.buffers.iter().map(|buffer| Ok(buffer.get::<Allocation>()?.address));
    let mut arguments = addresses.collect::<Result<Vec<u64>>>()?;
    arguments.extend(bytemuck::pod_collect_to_vec::<u32, u64>(&launch.parameters));
    let (grid, block) = ((launch.workgroups, 1, 1), (compiled.lanes, 1, 1));
    let mut pointers = [arguments.as_mut_ptr().cast()];
    // SAFETY: `arguments` has the layout of the kernel's `Arguments`, since both come from one
    // declaration, and the kernels stay in bounds for valid matrices, the only kind there is.
    unsafe {
        result::launch_kernel(compiled.function, grid, block, 0, entered.raw(), &mut pointers)
    }
    .map_err(|error| entered.error(error))
}

impl Backend for Cuda {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, bytes: u64) -> Result<Buffer> {
        let entered = self.stream.enter()?;
        // SAFETY: the context is current, and kernels write a buffer before they read it.
        match unsafe { result::malloc_sync(bytes as usize) } {
            Ok(address) => Ok(Buffer::new(Allocation { address, stream: self.stream.clone() })),
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => {
                Err(Error::OutOfDeviceMemory { bytes })
            }
            Err(error) => Err(entered.error(error)),
        }
    }

    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        let address = buffer.get::<Allocation>()?.address + offset;
        // SAFETY: the bytes fit the buffer.
        unsafe { self.uploads.write(&self.stream, address, bytes) }
    }

    fn compile(&self, variant: &Variant) -> Result<Pipeline> {
        let image = compile::compile(&self.compiler, self.cache.as_ref(), variant)?;
        let entered = self.stream.enter()?;
        // SAFETY: the image is NVRTC's own output for this device, and PTX ends with a zero byte.
        let module = unsafe { result::module::load_data(image.as_ptr().cast()) }
            .map_err(|error| entered.error(error))?;
        let mut compiled = Compiled {
            module,
            function: std::ptr::null_mut(),
            lanes: variant.lanes,
            stream: self.stream.clone(),
        };
        // SAFETY: the module is loaded.
        compiled.function =
            unsafe { result::module::get_function(module, compile::ENTRY_POINT.into()) }
                .map_err(|error| entered.error(error))?;
        Ok(Pipeline::new(compiled))
    }

    fn trim(&self) {
        self.uploads.trim();
        self.read_backs.trim();
    }

    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        let entered = self.stream.enter()?;
        let read_back = ReadBack::new(&self.stream, &self.read_backs, &batch.reads)?;
        let mut clocks = Vec::new();
        for command in &batch.commands {
            match command {
                Command::Launch(launch) if batch.is_timed => {
                    let before = Stamp::timed(&self.stream)?;
                    start(&entered, launch)?;
                    clocks.push((before, Stamp::timed(&self.stream)?));
                }
                Command::Launch(launch) => start(&entered, launch)?,
                Command::Clear { buffer, bytes } => {
                    let address = buffer.get::<Allocation>()?.address;
                    // SAFETY: the bytes lie in the buffer.
                    unsafe { result::memset_d8_async(address, 0, *bytes as usize, entered.raw()) }
                        .map_err(|error| entered.error(error))?;
                }
                // A watchdog times each CUDA launch by itself.
                Command::Yield | Command::Alongside => {}
            }
        }
        let wait = read_back.enqueue(&entered)?;
        Ok(Pending::new(unblock(move || {
            let reads = wait()?;
            let times = clocks.into_iter().map(|(before, after)| before.until(&after));
            Ok(Outcome { reads, times: times.collect::<Result<_>>()? })
        })))
    }
}
