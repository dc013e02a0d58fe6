//! Finds CUDA devices. Nothing here is linked: the driver is loaded when it is first asked for.

use cudarc::driver::sys::{self, CUdevice_attribute};
use cudarc::driver::{CudaContext, DriverError, result};

use super::compile::require_nvrtc;
use super::{Cuda, driver_error};
use crate::backend::{Backend, BackendKind, DeviceInfo, Settings, no_such_device};
use crate::{Error, Result};

pub(crate) fn devices() -> Result<Vec<DeviceInfo>> {
    // SAFETY: this loads NVIDIA's library, whose initialisers have no conditions.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::Unavailable(
            "CUDA is not available: no NVIDIA driver (libcuda) was found".into(),
        ));
    }
    CudaContext::device_count()
        .and_then(|count| (0..count).map(describe).collect())
        .map_err(|error| Error::Unavailable(format!("CUDA is not available: {error}")))
}

pub(crate) fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    if settings.is_portable {
        return Err(Error::InvalidArgument(
            "the portable profile is for wgpu, not for CUDA".into(),
        ));
    }
    let devices = devices()?;
    let info = devices
        .get(settings.device)
        .ok_or_else(|| no_such_device(BackendKind::Cuda, settings.device, devices.len()))?;
    require_nvrtc()?;
    let context = CudaContext::new(settings.device).map_err(driver_error)?;
    let (major, minor) = context.compute_capability().map_err(driver_error)?;
    let stream = context.new_stream().map_err(driver_error)?;
    Ok(Box::new(Cuda { stream, info: info.clone(), capability: 10 * major + minor }))
}

fn describe(ordinal: i32) -> Result<DeviceInfo, DriverError> {
    let device = result::device::get(ordinal)?;
    // SAFETY: the device came from `get`.
    let attribute =
        |which| unsafe { result::device::get_attribute(device, which) }.map(|value| value as u32);
    let warp = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE)?;
    let mut version = 0;
    // SAFETY: the call writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    Ok(DeviceInfo {
        name: result::device::get_name(device)?,
        driver: format!("CUDA {}.{}", version / 1000, version % 1000 / 10),
        backend: BackendKind::Cuda,
        is_software: false,
        is_discrete: attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_INTEGRATED)? == 0,
        has_f64: true,
        has_i64: true,
        subgroup_width: Some(warp..=warp),
        multiprocessor_bytes: attribute(
            CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
        )?,
        uses_fxc: false,
        max_binding_bytes: DeviceInfo::BINDING_CEILING,
        workgroup_bytes: attribute(
            CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
        )?,
    })
}
