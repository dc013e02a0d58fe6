//! Finds adapters and opens a device on one.

use std::sync::LazyLock;

use wgpu::{DeviceType, Features, Limits};

use super::{IMMEDIATE_BYTES, Wgpu};
use crate::backend::{Backend, BackendKind, DeviceInfo, Settings, no_such_device};
use crate::{Error, Result};

/// Kernels test an `f64` by its bits, which WGSL gives only as a 64-bit integer.
const F64_FEATURES: Features = Features::SHADER_F64.union(Features::SHADER_INT64);

/// What the tuned path uses where a device has it.
const WANTED_FEATURES: Features = Features::SUBGROUP
    .union(F64_FEATURES)
    .union(Features::IMMEDIATES)
    .union(Features::TIMESTAMP_QUERY);

pub(crate) fn wanted_features(adapter: &wgpu::Adapter) -> Features {
    adapter.features() & WANTED_FEATURES
}

/// The defaults, with those raised that the tuned path gains from, as far as the adapter goes.
pub(crate) fn wanted_limits(adapter: &wgpu::Adapter) -> Limits {
    let wanted = Limits {
        max_buffer_size: u64::MAX,
        max_storage_buffer_binding_size: u64::MAX,
        max_compute_workgroup_storage_size: u32::MAX,
        max_immediate_size: IMMEDIATE_BYTES,
        ..Limits::default()
    };
    wanted.or_worse_values_from(&adapter.limits())
}

/// It lasts as long as the process. With the last one gone, the loader would unload drivers that
/// still have work to do when a thread that used them ends.
static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let mut descriptor = descriptor.with_env();
    // `Auto` takes DXC if it is linked in or can be loaded, and else FXC. `StaticDxc`, which the
    // environment can ask for, panics unless it is linked in.
    let compiler = &mut descriptor.backend_options.dx12.shader_compiler;
    if matches!(compiler, wgpu::Dx12Compiler::StaticDxc) {
        *compiler = wgpu::Dx12Compiler::Auto;
    }
    wgpu::Instance::new(descriptor)
});

async fn adapters() -> Vec<wgpu::Adapter> {
    if cfg!(target_arch = "wasm32") {
        // A browser gives a single adapter, which on a laptop is the slower unless asked.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return INSTANCE.request_adapter(&options).await.into_iter().collect();
    }
    let mut adapters = INSTANCE.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters
}

pub(crate) async fn devices() -> Vec<DeviceInfo> {
    let describe = |(number, found): (usize, &wgpu::Adapter)| DeviceInfo {
        number: Some(number),
        ..describe(found.get_info(), found.features(), &found.limits())
    };
    adapters().await.iter().enumerate().map(describe).collect()
}

pub(crate) async fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    let adapters = adapters().await;
    let adapter = adapters
        .get(settings.device)
        .ok_or_else(|| no_such_device(BackendKind::Wgpu, settings.device, adapters.len()))?;
    let (required_features, required_limits) = match settings.is_portable {
        true => (Features::empty(), Limits::default()),
        false => (wanted_features(adapter), wanted_limits(adapter)),
    };
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("wgsparse"),
        required_features,
        required_limits,
        // The pool keeps the buffers, so large blocks under it would only hide memory from a cap.
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    let mut backend = open_device(adapter, &descriptor, settings).await?;
    backend.info.number = Some(settings.device);
    // A portable device has none of the features that tell the compiler, but its adapter does.
    backend.info.uses_fxc = uses_fxc(adapter.get_info().backend, adapter.features());
    Ok(Box::new(backend))
}

async fn open_device(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
    settings: &Settings,
) -> Result<Wgpu> {
    let is_checked = settings.is_checked;
    #[cfg(any(windows, target_os = "linux"))]
    if !settings.is_portable
        && let Some(opened) = super::compute_queue::open(adapter, descriptor)
    {
        let mut backend = Wgpu::new(opened, None, is_checked).await?;
        backend.info.multiprocessor_bytes = super::compute_queue::MULTIPROCESSOR_BYTES;
        backend.overlapped_depth = super::compute_queue::OVERLAPPED;
        return Ok(backend);
    }
    let opened = adapter.request_device(descriptor).await.map_err(|error| {
        Error::Unavailable(format!("cannot open {}: {error}", adapter.get_info().name))
    })?;
    Wgpu::new(opened, None, is_checked).await
}

/// Refuses a device that lacks the parts of WebGPU's default limits that kernels count on.
pub(super) fn check_limits(limits: &Limits) -> Result<()> {
    macro_rules! at_least_default {
        ($($name:ident),*) => {$(
            if limits.$name < Limits::default().$name {
                return Err(Error::Unsupported(format!(
                    "the device's {} is {}, below WebGPU's default of {}",
                    stringify!($name), limits.$name, Limits::default().$name
                )));
            }
        )*};
    }
    at_least_default!(
        max_storage_buffers_per_shader_stage,
        max_compute_workgroup_storage_size,
        max_compute_invocations_per_workgroup,
        max_compute_workgroup_size_x,
        max_compute_workgroups_per_dimension
    );
    Ok(())
}

pub(super) fn describe(
    adapter: wgpu::AdapterInfo,
    features: Features,
    limits: &Limits,
) -> DeviceInfo {
    let binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    DeviceInfo {
        driver: format!("{} {} ({})", adapter.driver, adapter.driver_info, adapter.backend),
        backend: BackendKind::Wgpu,
        number: None,
        // For Direct3D, wgpu gives the address of the first card of the same model.
        pci_address: Some(adapter.device_pci_bus_id)
            .filter(|address| adapter.backend == wgpu::Backend::Vulkan && !address.is_empty()),
        is_software: adapter.device_type == DeviceType::Cpu,
        is_discrete: adapter.device_type == DeviceType::DiscreteGpu,
        has_f64: features.contains(F64_FEATURES),
        has_i64: features.contains(Features::SHADER_INT64),
        subgroup_width: features
            .contains(Features::SUBGROUP)
            .then_some(adapter.subgroup_min_size..=adapter.subgroup_max_size),
        max_binding_bytes: binding.min(DeviceInfo::BINDING_CEILING) / 4 * 4,
        workgroup_bytes: limits.max_compute_workgroup_storage_size,
        multiprocessor_bytes: limits.max_compute_workgroup_storage_size,
        uses_fxc: uses_fxc(adapter.backend, features),
        // Browsers withhold the name.
        name: if adapter.name.is_empty() { "an unnamed adapter".into() } else { adapter.name },
    }
}

/// wgpu does not say which compiler it has loaded for Direct3D, but only DXC gives these features.
fn uses_fxc(backend: wgpu::Backend, features: Features) -> bool {
    let of_dxc = Features::SUBGROUP | Features::SHADER_INT64 | Features::SHADER_F16;
    backend == wgpu::Backend::Dx12 && !features.intersects(of_dxc)
}
