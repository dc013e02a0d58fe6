//! Submits a batch, waits for it, and reads its results back.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_channel::oneshot;
use wgpu::BufferUsages;

use super::wait::{End, SPIN, lost};
use super::{Wgpu, Window};
use crate::backend::{Batch, Command, Outcome};
use crate::{Pending, Result};

/// Two timestamps.
const CLOCK_BYTES: u64 = 16;

/// Read-backs up to this size share one size of staging buffer.
const LEAST_STAGING_BYTES: u64 = 64 << 10;

/// The number of idle staging buffers that are kept.
const KEPT_STAGING: usize = 6;

impl Wgpu {
    pub(super) fn submit_batch(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        let is_timed =
            batch.is_timed && self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let mut clocks = Vec::new();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for commands in batch.commands.split_inclusive(|command| matches!(command, Command::Yield))
        {
            let clocks = is_timed.then_some(&mut clocks);
            match commands.last() {
                Some(Command::Yield) => self.submit_piece(commands, clocks)?,
                _ => self.record(&mut encoder, commands, clocks)?,
            }
        }

        let mut sizes: Vec<u64> =
            batch.reads.iter().map(|(_, range)| range.end - range.start).collect();
        sizes.push(clocks.len() as u64 * CLOCK_BYTES);
        let total: u64 = sizes.iter().sum();
        let staging = self.take_staging(total)?;
        if total == 0 {
            // A mapping waits only for the submits that use its buffer.
            encoder.clear_buffer(&staging, 0, Some(4));
        }
        let mut offset = 0;
        for ((buffer, range), &size) in batch.reads.iter().zip(&sizes) {
            let Window { buffer, bytes } = buffer.get()?;
            encoder.copy_buffer_to_buffer(
                buffer,
                bytes.start + range.start,
                &staging,
                offset,
                size,
            );
            offset += size;
        }
        self.resolve_clocks(&mut encoder, &clocks, &staging, offset)?;
        let index = self.queue.submit([encoder.finish()]);

        // Even a batch with nothing to read maps something, which marks its end and reports a lost device.
        let mapped = 0..total.max(4);
        let (sender, receiver) = oneshot::channel();
        // A software device needs the core.
        let spin = if self.info.is_software { Duration::ZERO } else { SPIN };
        let end = End { device: self.device.clone(), index, is_mapped: Arc::default(), spin };
        let is_mapped = end.is_mapped.clone();
        staging.map_async(wgpu::MapMode::Read, mapped.clone(), move |result| {
            let _ = sender.send(result);
            is_mapped.store(true, Ordering::Relaxed);
        });
        let (idle, verdicts) = (self.staging.clone(), self.trap.settle());
        let tick = f64::from(self.queue.get_timestamp_period());
        Ok(Pending::new(async move {
            verdicts.await?;
            end.drive().await?;
            receiver.await.map_err(lost)?.map_err(lost)?;
            let mut reads = split(&staging.get_mapped_range(mapped).map_err(lost)?, &sizes);
            staging.unmap();
            let mut idle = idle.lock();
            idle.insert(0, staging);
            idle.truncate(KEPT_STAGING);
            let stamps: Vec<[u64; 2]> =
                bytemuck::pod_collect_to_vec(&reads.pop().unwrap_or_default());
            let elapsed = |[start, end]: [u64; 2]| (end.saturating_sub(start) as f64 * tick) as u64;
            Ok(Outcome {
                reads,
                times: stamps.into_iter().map(elapsed).map(Duration::from_nanos).collect(),
            })
        }))
    }

    /// Catches its own errors, so that no later piece runs on memory that this one failed to write.
    /// A browser tells of them too late for that, but it checks every index.
    fn submit_piece(
        &self,
        commands: &[Command],
        clocks: Option<&mut Vec<wgpu::QuerySet>>,
    ) -> Result<()> {
        self.trap.run(0, || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.record(&mut encoder, commands, clocks)?;
            self.queue.submit([encoder.finish()]);
            Ok(())
        })?
    }

    fn take_staging(&self, bytes: u64) -> Result<wgpu::Buffer> {
        let size = bytes.max(LEAST_STAGING_BYTES).next_power_of_two();
        let mut idle = self.staging.lock();
        match idle.iter().position(|buffer| buffer.size() == size) {
            Some(index) => Ok(idle.remove(index)),
            None => self.create_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        }
    }

    fn resolve_clocks(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        clocks: &[wgpu::QuerySet],
        staging: &wgpu::Buffer,
        offset: u64,
    ) -> Result<()> {
        if clocks.is_empty() {
            return Ok(());
        }
        let resolved =
            self.create_buffer(CLOCK_BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)?;
        for (clock, offset) in clocks.iter().zip((offset..).step_by(CLOCK_BYTES as usize)) {
            encoder.resolve_query_set(clock, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, offset, CLOCK_BYTES);
        }
        Ok(())
    }
}

fn split(mut bytes: &[u8], sizes: &[u64]) -> Vec<Vec<u8>> {
    sizes
        .iter()
        .map(|&size| bytes.split_off(..size as usize).unwrap_or_default().to_vec())
        .collect()
}
