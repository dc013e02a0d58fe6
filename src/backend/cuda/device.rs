//! Finds CUDA devices. Nothing here is linked: the driver is loaded when it is first asked for.

use cudarc::driver::sys::{CUdevice, CUdevice_attribute};
use cudarc::driver::{DriverError, result};

use super::cache::Cache;
use super::driver::{self, Driver, driver_error, unavailable};
use super::{Compiler, Cuda, Stream};
use crate::backend::{Backend, BackendKind, DeviceInfo, Settings, no_such_device};
use crate::{Error, Result};

pub(crate) fn devices() -> Result<Vec<DeviceInfo>> {
    list(&Driver::load()?)
}

fn list(driver: &Driver) -> Result<Vec<DeviceInfo>> {
    result::device::get_count()
        .and_then(|count| (0..count).map(|ordinal| describe(driver, ordinal)).collect())
        .map_err(|error| unavailable(driver::describe(error)))
}

pub(crate) fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    open_as(settings, None)
}

/// Compiles for the given compute capability, or else for the card's own.
pub(crate) fn open_as(settings: &Settings, capability: Option<i32>) -> Result<Box<dyn Backend>> {
    if settings.is_portable {
        return Err(Error::InvalidArgument(
            "the portable profile is for wgpu, not for CUDA".into(),
        ));
    }
    let driver = Driver::load()?;
    let devices = list(&driver)?;
    let mut info = (devices.get(settings.device).cloned())
        .ok_or_else(|| no_such_device(BackendKind::Cuda, settings.device, devices.len()))?;
    let device = result::device::get(settings.device as i32).map_err(driver_error)?;
    let capability = capability.unwrap_or(capability_of(device).map_err(driver_error)?);
    let compiler = Compiler::find(driver.version, capability)?;
    info.driver = format!("{}, {compiler}", info.driver);
    Ok(Box::new(Cuda {
        stream: Stream::open(driver, device)?,
        info,
        compiler,
        cache: Cache::of_user(),
        uploads: Default::default(),
        read_backs: Default::default(),
    }))
}

fn attribute(device: CUdevice, which: CUdevice_attribute) -> Result<i32, DriverError> {
    // SAFETY: the driver checks the device's number.
    unsafe { result::device::get_attribute(device, which) }
}

/// The compute capability, as 90 for 9.0.
fn capability_of(device: CUdevice) -> Result<i32, DriverError> {
    let major =
        attribute(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor =
        attribute(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    Ok(10 * major + minor)
}

fn describe(driver: &Driver, ordinal: i32) -> Result<DeviceInfo, DriverError> {
    let device = result::device::get(ordinal)?;
    let attribute = |which| attribute(device, which).map(|value| value as u32);
    let warp = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE)?;
    let domain = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)?;
    let bus = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?;
    let slot = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?;
    Ok(DeviceInfo {
        name: result::device::get_name(device)?,
        driver: format!("CUDA {}", driver.version),
        backend: BackendKind::Cuda,
        number: Some(ordinal as usize),
        pci_address: Some(format!("{domain:04x}:{bus:02x}:{slot:02x}.0")),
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
