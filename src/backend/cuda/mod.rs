//! The CUDA back end: one stream, which keeps everything in order.

mod compile;
mod device;
mod generate;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use compile::compile_cubin;
#[cfg(test)]
pub(crate) use compile::kernel_source;
use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{CudaContext, CudaEvent, CudaStream, DriverError, result};
pub(crate) use device::{devices, open};

use super::{Backend, Batch, Buffer, Command, DeviceInfo, Launch, Outcome, Pipeline, Variant};
use crate::pending::unblock;
use crate::{Error, Pending, Result};

struct Cuda {
    stream: Arc<CudaStream>,
    info: DeviceInfo,
    capability: i32,
}

struct Allocation {
    address: sys::CUdeviceptr,
    context: Arc<CudaContext>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if self.context.bind_to_thread().is_ok() {
            // SAFETY: the address came from `malloc_sync`, and the free waits for work that uses it.
            let _ = unsafe { result::free_sync(self.address) };
        }
    }
}

struct Compiled {
    module: sys::CUmodule,
    function: sys::CUfunction,
    lanes: u32,
    context: Arc<CudaContext>,
}

// SAFETY: the driver's handles may be used from any thread that has bound their context.
unsafe impl Send for Compiled {}
// SAFETY: as for `Send`; the handles never change.
unsafe impl Sync for Compiled {}

impl Drop for Compiled {
    fn drop(&mut self) {
        if self.context.synchronize().is_ok() {
            // SAFETY: the module came from `load_data`, and no launch from it is still running.
            let _ = unsafe { result::module::unload(self.module) };
        }
    }
}

fn driver_error(error: DriverError) -> Error {
    match error.0 {
        // These stick to the context for good.
        CUresult::CUDA_ERROR_LAUNCH_FAILED
        | CUresult::CUDA_ERROR_LAUNCH_TIMEOUT
        | CUresult::CUDA_ERROR_ILLEGAL_ADDRESS
        | CUresult::CUDA_ERROR_ECC_UNCORRECTABLE
        | CUresult::CUDA_ERROR_CONTEXT_IS_DESTROYED => Error::DeviceLost(error.to_string()),
        _ => Error::Device(error.to_string()),
    }
}

impl Cuda {
    fn bind(&self) -> Result<Arc<CudaContext>> {
        let context = self.stream.context();
        context.bind_to_thread().map_err(driver_error)?;
        Ok(context.clone())
    }

    fn launch(&self, launch: &Launch) -> Result<()> {
        let compiled = launch.pipeline.get::<Compiled>()?;
        let addresses = launch.buffers.iter().map(|buffer| Ok(buffer.get::<Allocation>()?.address));
        let mut arguments = addresses.collect::<Result<Vec<u64>>>()?;
        arguments.extend(bytemuck::pod_collect_to_vec::<u32, u64>(&launch.parameters));
        let (grid, block) = ((launch.workgroups, 1, 1), (compiled.lanes, 1, 1));
        let mut pointers = [arguments.as_mut_ptr().cast()];
        // SAFETY: `arguments` has the layout of the kernel's `Arguments`, since both come from one
        // declaration, and the kernels stay in bounds for valid matrices, the only kind there is.
        unsafe {
            result::launch_kernel(
                compiled.function,
                grid,
                block,
                0,
                self.stream.cu_stream(),
                &mut pointers,
            )
        }
        .map_err(driver_error)
    }

    fn stamp(&self) -> Result<CudaEvent> {
        self.stream.record_event(Some(sys::CUevent_flags::CU_EVENT_DEFAULT)).map_err(driver_error)
    }
}

/// Waits for the stream, and copies a range of a buffer to the host.
fn read(stream: &CudaStream, buffer: &Buffer, range: &Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = vec![0u8; (range.end - range.start) as usize];
    let address = buffer.get::<Allocation>()?.address + range.start;
    // SAFETY: the range lies in the buffer, and a copy to pageable memory is done when it returns.
    unsafe { result::memcpy_dtoh_async(&mut bytes, address, stream.cu_stream()) }
        .map_err(driver_error)?;
    Ok(bytes)
}

impl Backend for Cuda {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, bytes: u64) -> Result<Buffer> {
        let context = self.bind()?;
        // SAFETY: the context is bound, and kernels write a buffer before they read it.
        match unsafe { result::malloc_sync(bytes as usize) } {
            Ok(address) => Ok(Buffer::new(Allocation { address, context })),
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => {
                Err(Error::OutOfDeviceMemory { bytes })
            }
            Err(error) => Err(driver_error(error)),
        }
    }

    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.bind()?;
        let address = buffer.get::<Allocation>()?.address + offset;
        // SAFETY: the bytes fit the buffer, and the driver has taken them from pageable memory by the
        // time it returns.
        unsafe { result::memcpy_htod_async(address, bytes, self.stream.cu_stream()) }
            .map_err(driver_error)
    }

    fn compile(&self, variant: &Variant) -> Result<Pipeline> {
        let cubin = compile_cubin(variant, self.capability)?;
        let context = self.bind()?;
        // SAFETY: the image is NVRTC's own output for this device.
        let module =
            unsafe { result::module::load_data(cubin.as_ptr().cast()) }.map_err(driver_error)?;
        let mut compiled =
            Compiled { module, function: std::ptr::null_mut(), lanes: variant.lanes, context };
        // SAFETY: the module is loaded.
        compiled.function =
            unsafe { result::module::get_function(module, compile::ENTRY_POINT.into()) }
                .map_err(driver_error)?;
        Ok(Pipeline::new(compiled))
    }

    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        self.bind()?;
        let mut clocks = Vec::new();
        for command in &batch.commands {
            match command {
                Command::Launch(launch) if batch.is_timed => {
                    let start = self.stamp()?;
                    self.launch(launch)?;
                    clocks.push((start, self.stamp()?));
                }
                Command::Launch(launch) => self.launch(launch)?,
                Command::Clear { buffer, bytes } => {
                    let address = buffer.get::<Allocation>()?.address;
                    // SAFETY: the bytes lie in the buffer.
                    unsafe {
                        result::memset_d8_async(
                            address,
                            0,
                            *bytes as usize,
                            self.stream.cu_stream(),
                        )
                    }
                    .map_err(driver_error)?;
                }
                // A watchdog times each CUDA launch by itself.
                Command::Yield => {}
            }
        }
        let (stream, reads) = (self.stream.clone(), batch.reads.clone());
        Ok(Pending::new(unblock(move || {
            stream.context().bind_to_thread().map_err(driver_error)?;
            let reads = reads
                .iter()
                .map(|(buffer, range)| read(&stream, buffer, range))
                .collect::<Result<_>>()?;
            stream.synchronize().map_err(driver_error)?;
            let times = clocks.iter().map(|(start, end)| {
                Ok(Duration::from_secs_f32(
                    start.elapsed_ms(end).map_err(driver_error)?.max(0.0) / 1e3,
                ))
            });
            Ok(Outcome { reads, times: times.collect::<Result<_>>()? })
        })))
    }
}
