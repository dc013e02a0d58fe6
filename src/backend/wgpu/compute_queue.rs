//! Opens an NVIDIA card on a Vulkan queue that has no graphics.
//!
//! There the driver gives a multiprocessor twice the workgroup memory. wgpu 30 always takes the graphics
//! queue, so the device is made here and handed to it. Its barriers name graphics stages, which this
//! queue forbids, so it gets a function table that takes them out.
//!
//! wgpu also puts a barrier between any two dispatches that write one buffer. The same table leaves
//! it out after a dispatch of the depth [`OVERLAPPED`], so that the next can start beside it.

use std::cell::Cell;
use std::sync::OnceLock;

use ash::vk;
use wgpu::hal::api::Vulkan;
use wgpu::hal::{OpenDevice, vulkan};

const NVIDIA: u32 = 0x10de;

/// What such a queue has on a multiprocessor of an H100 or H200.
pub(super) const MULTIPROCESSOR_BYTES: u32 = 100 << 10;

/// Stands for a depth of 1, in a dispatch that the next need not wait for.
pub(super) const OVERLAPPED: u32 = 2;

/// The loader's entries, which find the device from the command buffer and so serve them all.
static LOADER: OnceLock<ash::DeviceFnV1_0> = OnceLock::new();

thread_local! {
    /// Whether the last dispatch was [`OVERLAPPED`]. One thread records all of a pass.
    static IS_OVERLAPPING: Cell<bool> = const { Cell::new(false) };
}

/// The device, unless the adapter is another maker's or has no such queue, or opening it fails.
pub(super) fn open(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor,
) -> Option<(wgpu::Device, wgpu::Queue)> {
    if adapter.get_info().vendor != NVIDIA {
        return None;
    }
    // SAFETY: nothing destroys the adapter through the guard.
    let opened = open_raw(&*unsafe { adapter.as_hal::<Vulkan>() }?, descriptor)?;
    // SAFETY: the device is this adapter's, and was made with the descriptor's features.
    unsafe { adapter.create_device_from_hal(opened, descriptor) }.ok()
}

fn open_raw(
    adapter: &vulkan::Adapter,
    descriptor: &wgpu::DeviceDescriptor,
) -> Option<OpenDevice<Vulkan>> {
    let shared = adapter.shared_instance();
    let (instance, card) = (shared.raw_instance(), adapter.raw_physical_device());
    // SAFETY: the card is of this instance.
    let families = unsafe { instance.get_physical_device_queue_family_properties(card) };
    let kinds = vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS;
    let is_compute_only =
        |family: &vk::QueueFamilyProperties| family.queue_flags & kinds == vk::QueueFlags::COMPUTE;
    let family = families.iter().position(is_compute_only)? as u32;

    let features = descriptor.required_features;
    let extensions = adapter.required_device_extensions(features);
    let names = Vec::from_iter(extensions.iter().map(|name| name.as_ptr()));
    let mut enabled = adapter.physical_device_features(&extensions, features);
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let info =
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
    let info = enabled.add_to_device_create(info);

    // SAFETY: this asks for one queue of a family that exists, and for what wgpu found supported.
    let plain = unsafe { instance.create_device(card, &info, None) }.ok()?;
    LOADER.get_or_init(|| {
        // SAFETY: the instance is live.
        let find = |name: &std::ffi::CStr| unsafe {
            shared.entry().get_instance_proc_addr(instance.handle(), name.as_ptr())
        };
        ash::DeviceFnV1_0::load(|name| find(name).map_or(std::ptr::null(), |entry| entry as _))
    });
    let device = ash::Device::from_parts_1_3(
        plain.handle(),
        ash::DeviceFnV1_0 {
            cmd_pipeline_barrier: record_barrier,
            cmd_dispatch: record_dispatch,
            begin_command_buffer: begin_recording,
            ..plain.fp_v1_0().clone()
        },
        plain.fp_v1_1().clone(),
        plain.fp_v1_2().clone(),
        plain.fp_v1_3().clone(),
    );
    let (limits, hints) = (&descriptor.required_limits, &descriptor.memory_hints);
    // SAFETY: the device was made from this adapter with these extensions, features and queue. With
    // no callback, wgpu owns it. No caller gets the device, and this crate only computes and copies.
    unsafe {
        adapter.device_from_raw(device, None, &extensions, features, limits, hints, family, 0)
    }
    .ok()
}

/// `vkBeginCommandBuffer`. A recording that wgpu gave up must not cost this one a barrier.
unsafe extern "system" fn begin_recording(
    commands: vk::CommandBuffer,
    info: *const vk::CommandBufferBeginInfo<'_>,
) -> vk::Result {
    IS_OVERLAPPING.set(false);
    let Some(loader) = LOADER.get() else { return vk::Result::ERROR_UNKNOWN };
    // SAFETY: the caller's arguments are valid.
    unsafe { (loader.begin_command_buffer)(commands, info) }
}

/// `vkCmdPipelineBarrier`, less the graphics stages. wgpu names them only beside the compute stage.
unsafe extern "system" fn record_barrier(
    commands: vk::CommandBuffer,
    before: vk::PipelineStageFlags,
    after: vk::PipelineStageFlags,
    flags: vk::DependencyFlags,
    memory_count: u32,
    memory: *const vk::MemoryBarrier<'_>,
    buffer_count: u32,
    buffers: *const vk::BufferMemoryBarrier<'_>,
    image_count: u32,
    images: *const vk::ImageMemoryBarrier<'_>,
) {
    let kept = !(vk::PipelineStageFlags::VERTEX_SHADER | vk::PipelineStageFlags::FRAGMENT_SHADER);
    if let Some(loader) = LOADER.get().filter(|_| !IS_OVERLAPPING.get()) {
        // SAFETY: the caller's arguments are valid, and stay so without stages that the queue lacks.
        unsafe {
            (loader.cmd_pipeline_barrier)(
                commands,
                before & kept,
                after & kept,
                flags,
                memory_count,
                memory,
                buffer_count,
                buffers,
                image_count,
                images,
            );
        }
    }
}

/// `vkCmdDispatch`. Dispatches that overlap start after one barrier for all memory, which stands in
/// for those that are left out between them.
unsafe extern "system" fn record_dispatch(commands: vk::CommandBuffer, x: u32, y: u32, z: u32) {
    let Some(loader) = LOADER.get() else { return };
    let is_overlapped = z == OVERLAPPED;
    if !IS_OVERLAPPING.replace(is_overlapped) && is_overlapped {
        let all = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::SHADER_READ | vk::AccessFlags::SHADER_WRITE);
        let compute = vk::PipelineStageFlags::COMPUTE_SHADER;
        let (before, flags) = (compute | vk::PipelineStageFlags::TRANSFER, Default::default());
        let (buffers, images) = (std::ptr::null(), std::ptr::null());
        // SAFETY: the buffer is being recorded, and the barrier lives through the call.
        unsafe {
            (loader.cmd_pipeline_barrier)(
                commands, before, compute, flags, 1, &all, 0, buffers, 0, images,
            );
        }
    }
    // SAFETY: the caller's arguments are valid, and stay so with a smaller grid.
    unsafe { (loader.cmd_dispatch)(commands, x, y, if is_overlapped { 1 } else { z }) }
}
