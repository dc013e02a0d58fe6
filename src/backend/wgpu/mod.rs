//! The wgpu back end.

mod adapter;
#[cfg(any(windows, target_os = "linux"))]
mod compute_queue;
mod errors;
mod groups;
mod ledger;
mod prune;
mod record;
// A browser has no subgroups, and cannot wait.
#[cfg(not(target_arch = "wasm32"))]
mod subgroups;
mod submit;
mod upload;
mod wait;
mod window;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use adapter::{devices, open, wanted_features, wanted_limits};
use errors::ErrorTrap;
use groups::Groups;
use ledger::Ledger;
use parking_lot::Mutex;
use wgpu::{BufferUsages, Features};
pub(crate) use window::Window;

use super::dump::dump;
use super::{
    Access, Backend, Batch, Buffer, DeviceInfo, Handle, Launch, Outcome, Pipeline, Variant,
    shader_source,
};
use crate::pending::on_host;
use crate::{Error, Pending, Result};

/// Immediates are used where there is room for any kernel's parameters.
const IMMEDIATE_BYTES: u32 = 128;

pub(crate) struct Wgpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: DeviceInfo,
    has_immediates: bool,
    is_checked: bool,
    /// The depth of a dispatch that the next may overlap. Only a queue of our own knows another than 1.
    overlapped_depth: u32,
    /// The device is a caller's, who can have buffers and encoders of it.
    pub is_shared: bool,
    /// A caller's, for every pipeline.
    cache: Option<wgpu::PipelineCache>,
    trap: ErrorTrap,
    groups: Arc<Groups>,
    /// Idle buffers for read-backs.
    staging: Arc<Mutex<Vec<wgpu::Buffer>>>,
    /// The buffers of the last uploads, oldest first.
    uploads: Mutex<VecDeque<upload::InFlight>>,
    /// A word of staging memory. The upload buffers could otherwise fill all of wgpu's blocks of it, and
    /// each small write would then have the driver allocate a block and free it.
    _anchor: Option<wgpu::Buffer>,
    /// On Metal, whose lost work wgpu does not report.
    ledger: Option<Ledger>,
    #[cfg(test)]
    pub rig: Mutex<crate::tests::rig::Rig>,
}

struct Compiled {
    name: &'static str,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// Of each buffer. Kernels that agree in these have one layout.
    accesses: Vec<Access>,
}

impl Wgpu {
    async fn new(
        (device, queue): (wgpu::Device, wgpu::Queue),
        cache: Option<wgpu::PipelineCache>,
        is_checked: bool,
    ) -> Result<Self> {
        let (features, limits) = (device.features(), device.limits());
        adapter::check_limits(&limits)?;
        let trap = ErrorTrap::new(device.clone(), queue.clone());
        let needs_proof = is_checked || device.adapter_info().backend == wgpu::Backend::Metal;
        let backend = Self {
            info: adapter::describe(device.adapter_info(), features, &limits),
            has_immediates: features.contains(Features::IMMEDIATES)
                && limits.max_immediate_size >= IMMEDIATE_BYTES,
            is_checked,
            overlapped_depth: 1,
            is_shared: false,
            cache,
            trap,
            groups: Arc::default(),
            staging: Arc::default(),
            uploads: Mutex::default(),
            _anchor: None,
            ledger: None,
            #[cfg(test)]
            rig: Mutex::default(),
            device,
            queue,
        };
        let _anchor = Some(backend.create_staging(4, BufferUsages::MAP_WRITE)?);
        let backend = Self { _anchor, ..backend };
        if needs_proof { on_host(|| backend.with_ledger()).await } else { Ok(backend) }
    }

    /// Compiles the ledger's shader.
    fn with_ledger(self) -> Result<Self> {
        let ledger = || Ledger::new(&self.device, &self.queue, self.cache.as_ref());
        Ok(Self { ledger: Some(self.trap.run(0, ledger)?), ..self })
    }

    pub(crate) async fn shared(
        device: wgpu::Device,
        queue: wgpu::Queue,
        cache: Option<wgpu::PipelineCache>,
    ) -> Result<Self> {
        Ok(Self { is_shared: true, ..Self::new((device, queue), cache, false).await? })
    }

    #[cfg(test)]
    pub(crate) fn kept_groups(&self) -> usize {
        self.groups.len()
    }

    /// A [`Window`] starts at a multiple of this.
    pub(crate) fn binding_alignment(&self) -> u64 {
        self.device.limits().min_storage_buffer_offset_alignment.into()
    }

    fn create_buffer(&self, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("wgsparse"),
            size,
            usage,
            mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
        };
        self.trap.run(size, || self.device.create_buffer(&descriptor))
    }

    /// A buffer that the host maps, to read or to write. One to write is mapped already.
    fn create_staging(&self, size: u64, map: BufferUsages) -> Result<wgpu::Buffer> {
        let is_read = map == BufferUsages::MAP_READ;
        let copy = if is_read { BufferUsages::COPY_DST } else { BufferUsages::COPY_SRC };
        let created = self.create_buffer(size, map | copy);
        #[cfg(test)]
        let created = match self.rig.lock().has_no_staging {
            true => Err(Error::OutOfDeviceMemory { bytes: size }),
            false => created,
        };
        created.map_err(|error| match error {
            Error::OutOfDeviceMemory { bytes } => Error::OutOfStagingMemory { bytes },
            error => error,
        })
    }

    fn create_module(&self, variant: &Variant, source: &str) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(variant.kernel.name),
            source: wgpu::ShaderSource::Wgsl(prune::pruned(source).into()),
        };
        if self.is_checked {
            return self.device.create_shader_module(descriptor);
        }
        let checks = wgpu::ShaderRuntimeChecks::unchecked();
        // SAFETY: the sources are this crate's own. Their loops end, their divisors are not zero and
        // their indices stay in bounds for valid matrices and a validated tuning table. This crate's
        // safe calls make no other matrix or table, and hand out no pattern.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }

    fn create_layout(&self, variant: &Variant) -> wgpu::BindGroupLayout {
        let entries: Vec<_> = variant
            .bindings()
            .map(|binding| wgpu::BufferBindingType::Storage {
                read_only: binding.access == Access::Read,
            })
            .chain((!self.has_immediates).then_some(wgpu::BufferBindingType::Uniform))
            .zip(0..)
            .map(|(ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            })
            .collect();
        let label = Some(variant.kernel.name);
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries })
    }

    fn create_pipeline(&self, variant: &Variant, source: &str) -> Compiled {
        let name = variant.kernel.name;
        let layout = self.create_layout(variant);
        let parameter_bytes = 4 * variant.parameters().count() as u32;
        let pipeline_layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(name),
            bind_group_layouts: &[Some(&layout)],
            immediate_size: if self.has_immediates { parameter_bytes } else { 0 },
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&pipeline_layout),
            module: &self.create_module(variant, source),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: self.cache.as_ref(),
        });
        let accesses = variant.bindings().map(|binding| binding.access).collect();
        Compiled { name, pipeline, layout, accesses }
    }
}

impl Backend for Wgpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, bytes: u64) -> Result<Buffer> {
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let usage = copies | BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::INDEX;
        Ok(self.window(self.create_buffer(bytes, usage)?, 0..bytes))
    }

    fn is_same_memory(&self, one: &Buffer, other: &Buffer) -> bool {
        matches!([one, other].map(Buffer::get::<Window>), [Ok(one), Ok(other)] if one.buffer == other.buffer)
    }

    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        let window = buffer.get::<Window>()?;
        self.upload(&window.buffer, window.bytes.start + offset, bytes)
    }

    fn compile(&self, variant: &Variant) -> Result<Pipeline> {
        let source = shader_source(variant, self.has_immediates)?;
        dump(variant, "wgsl", &source)?;
        #[cfg(test)]
        let source = self.rig.lock().rewrite(variant, source);
        let pipeline = Pipeline::new(self.trap.run(0, || self.create_pipeline(variant, &source))?);
        #[cfg(not(target_arch = "wasm32"))]
        let pipeline = self.verified(variant, pipeline)?;
        Ok(pipeline)
    }

    fn prepare(&self, launch: &Launch) -> Result<Option<Handle>> {
        let group = || self.bind_group(launch, self.create_uniforms(&[launch])?.as_ref(), 0);
        Ok(Some(Handle::new(self.trap.run(0, group)??)))
    }

    fn trim(&self) {
        self.groups.clear();
        self.staging.lock().clear();
        self.uploads.lock().clear();
    }

    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        self.trap.run(0, || self.submit_batch(batch))?
    }
}
