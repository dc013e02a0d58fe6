//! Has the device prove that it ran all that it was given.
//!
//! wgpu counts a Metal command buffer that the watchdog killed as finished, and a reused buffer would
//! then come back with a plausible, stale result. Each pass is a command buffer, and so is each run of
//! clears and copies, and the queue's writes. The device counts them all, and a batch reads the count
//! back. It only grows, so a stale copy of it is too low as well.

use std::cell::Cell;

use parking_lot::ReentrantMutex;
use wgpu::BufferUsages;

use super::errors::ErrorTrap;
use crate::{Error, Result};

const SOURCE: &str = include_str!("../../../shaders/backend/ledger.wgsl");

/// The size of the count, and of the words after it.
pub(super) const WORD_BYTES: u64 = 4;
const CLEARED: u64 = WORD_BYTES;
const WRITTEN: u64 = 2 * WORD_BYTES;

pub(super) struct Ledger {
    buffer: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    /// A submit runs the app's wgpu callbacks, which may call this context in turn.
    owed: ReentrantMutex<Owed>,
}

#[derive(Default)]
struct Owed {
    /// The device's count once it has run all submits so far.
    count: Cell<u32>,
    /// The queue has had writes that no pass has counted.
    has_writes: Cell<bool>,
}

impl Ledger {
    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Self {
        let label = Some("wgsparse ledger");
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: 3 * WORD_BYTES,
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&[0u32, 1, 1]));
        let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        Self { buffer, pipeline, group, owed: ReentrantMutex::default() }
    }

    /// The last command of a pass.
    pub(super) fn mark_pass(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// The last command of a run of clears or copies. A marked pass must follow in the same submit.
    pub(super) fn mark_transfers(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.buffer, CLEARED, Some(WORD_BYTES));
    }

    /// Makes a write to the queue, for the next marked pass to count.
    pub(super) fn mark_write(&self, queue: &wgpu::Queue, write: impl FnOnce()) {
        let owed = self.owed.lock();
        write();
        queue.write_buffer(&self.buffer, WRITTEN, &[0; WORD_BYTES as usize]);
        owed.has_writes.set(true);
    }

    pub(super) fn copy_count(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        to: &wgpu::Buffer,
        at: u64,
    ) {
        encoder.copy_buffer_to_buffer(&self.buffer, 0, to, at, WORD_BYTES);
    }

    /// Makes a submit with so many marks, of which one at least is a pass's. Gives the count that the
    /// device will have after it.
    pub(super) fn submit<T>(
        &self,
        trap: &ErrorTrap,
        marks: u32,
        submit: impl FnOnce() -> T,
    ) -> Result<(T, u32)> {
        let Owed { count, has_writes } = &*self.owed.lock();
        let had_writes = has_writes.take();
        let marks = marks + u32::from(had_writes);
        let owed = count.get().wrapping_add(marks);
        count.set(owed);
        let index = trap.run(0, submit).inspect_err(|_| {
            count.set(count.get().wrapping_sub(marks));
            has_writes.set(has_writes.get() || had_writes);
        })?;
        Ok((index, owed))
    }
}

/// Holds the count that was read back against the one that was owed.
pub(super) fn check_count(read: &[u8], owed: u32) -> Result<()> {
    match read == owed.to_le_bytes() {
        true => Ok(()),
        false => {
            Err(Error::DeviceLost("it dropped some work, which a watchdog may have stopped".into()))
        }
    }
}

#[test]
fn a_dropped_pass_or_run_of_clears_leaves_the_count_short() {
    let (device, queue) = crate::tests::contexts::host_device(false);
    let trap = ErrorTrap::new(device.clone(), queue.clone());
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    for dropped in [None, Some(0), Some(1), Some(2)] {
        let (ledger, staging) =
            (Ledger::new(&device, &queue, None), device.create_buffer(&descriptor));
        let mut encoders = [(); 4].map(|()| device.create_command_encoder(&Default::default()));
        ledger.mark_write(&queue, || ());
        ledger.mark_pass(&mut encoders[0].begin_compute_pass(&Default::default()));
        ledger.mark_transfers(&mut encoders[1]);
        ledger.mark_pass(&mut encoders[2].begin_compute_pass(&Default::default()));
        ledger.copy_count(&mut encoders[3], &staging, 0);
        let kept = encoders.into_iter().zip(0..).filter(|(_, place)| Some(*place) != dropped);
        let submit = || queue.submit(kept.map(|(encoder, _)| encoder.finish()));
        let (index, owed) = ledger.submit(&trap, 3, submit).unwrap();
        staging.map_async(wgpu::MapMode::Read, .., |mapped| mapped.unwrap());
        super::wait::wait_for(&device, index).unwrap();
        let checked = check_count(&staging.get_mapped_range(..).unwrap(), owed);
        assert_eq!(checked.is_ok(), dropped.is_none(), "{dropped:?}");
    }
}
