//! Submits a batch, waits for it, and reads its results back.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_channel::oneshot;
use parking_lot::Mutex;
use wgpu::BufferUsages;

use super::ledger::{WORD_BYTES, check_count};
use super::record::launches;
use super::wait::{End, SPIN, lost};
use super::{Wgpu, Window};
use crate::backend::{Batch, Command, Outcome, Reads};
use crate::{Pending, Result};

/// Two timestamps.
const CLOCK_BYTES: u64 = 16;

/// Read-backs up to this size share one size of staging buffer.
const LEAST_STAGING_BYTES: u64 = 64 << 10;

/// The number of idle staging buffers that are kept.
const KEPT_STAGING: usize = 6;

/// The most commands in a submit. Each may take two of Metal's 4,096 command buffers, and two of a
/// query set's 4,096 timestamps.
const SUBMIT_COMMANDS: usize = 1024;

pub(super) struct Sent {
    pub index: wgpu::SubmissionIndex,
    /// The ledger's count after the submit.
    owed: Option<u32>,
}

/// The one query set of a timed batch, since Metal has only 32. Each submit empties it into staging.
struct Clock {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// The place of the next times in the staging buffer.
    offset: u64,
}

impl Wgpu {
    /// The staging buffer gets the reads, the times and the ledger's count, in that order.
    pub(super) fn submit_batch(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        let is_timed =
            batch.is_timed && self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let timed = if is_timed { launches(&batch.commands).count() } else { 0 };
        let reads = batch.reads.iter().map(|(_, range)| range.end - range.start);
        let sizes: Vec<u64> = reads.collect();
        let read_bytes = sizes.iter().sum();
        let mut clock = self.create_clock(timed, read_bytes)?;
        let mapped = 0..read_bytes + timed as u64 * CLOCK_BYTES + WORD_BYTES;
        let staging = self.take_staging(mapped.end)?;

        let is_yield = |command: &Command| matches!(command, Command::Yield);
        let pieces = batch.commands.split_inclusive(is_yield);
        let mut pieces: Vec<_> = pieces.flat_map(|piece| piece.chunks(SUBMIT_COMMANDS)).collect();
        let last = pieces.pop().unwrap_or_default();
        for piece in pieces {
            // No later piece may run on memory that this one failed to write. A browser tells of errors
            // too late for that, but it checks every index.
            self.trap.run(0, || {
                let (encoder, marks) = self.encode(piece, clock.as_mut(), &staging)?;
                self.send(encoder, marks)
            })??;
        }
        let (mut encoder, marks) = self.encode(last, clock.as_mut(), &staging)?;
        self.copy_out(&mut encoder, batch, &staging, mapped.end - WORD_BYTES)?;
        let Sent { index, owed } = self.send(encoder, marks)?;

        // Even a batch with nothing to read maps something, which marks its end and reports a lost device.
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
            let reads = Box::new(Mapped { staging, sizes, idle });
            // A browser copies all of a view, so this one starts as late as it can.
            let skipped = read_bytes % wgpu::MAP_ALIGNMENT;
            let end =
                reads.staging.get_mapped_range(read_bytes - skipped..mapped.end).map_err(lost)?;
            let (stamps, count) = end[skipped as usize..].split_at(timed * CLOCK_BYTES as usize);
            owed.map_or(Ok(()), |owed| check_count(count, owed))?;
            let stamps: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(stamps);
            let elapsed = |[start, end]: [u64; 2]| (end.saturating_sub(start) as f64 * tick) as u64;
            Ok(Outcome {
                reads,
                times: stamps.into_iter().map(elapsed).map(Duration::from_nanos).collect(),
            })
        }))
    }

    /// Submits an encoder with so many of the ledger's marks.
    pub(super) fn send(&self, encoder: wgpu::CommandEncoder, marks: u32) -> Result<Sent> {
        let commands = Some(encoder.finish());
        #[cfg(test)]
        let commands = commands.filter(|_| !self.rig.lock().drops_this_submit());
        let submit = || self.queue.submit(commands);
        let Some(ledger) = &self.ledger else { return Ok(Sent { index: submit(), owed: None }) };
        let (index, owed) = ledger.submit(&self.trap, marks, submit)?;
        Ok(Sent { index, owed: Some(owed) })
    }

    fn encode(
        &self,
        commands: &[Command],
        clock: Option<&mut Clock>,
        staging: &wgpu::Buffer,
    ) -> Result<(wgpu::CommandEncoder, u32)> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let queries = clock.as_ref().map(|clock| &clock.queries);
        let marks = self.record_own(&mut encoder, commands, queries)?;
        let timed = launches(commands).count() as u32;
        if let Some(Clock { queries, resolved, offset }) = clock.filter(|_| timed > 0) {
            let bytes = u64::from(timed) * CLOCK_BYTES;
            encoder.resolve_query_set(queries, 0..2 * timed, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, staging, *offset, bytes);
            *offset += bytes;
        }
        Ok((encoder, marks))
    }

    fn copy_out(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch,
        staging: &wgpu::Buffer,
        count_offset: u64,
    ) -> Result<()> {
        let mut offset = 0;
        for (buffer, range) in &batch.reads {
            let (Window { buffer, bytes, .. }, size) = (buffer.get()?, range.end - range.start);
            encoder.copy_buffer_to_buffer(buffer, bytes.start + range.start, staging, offset, size);
            offset += size;
        }
        match &self.ledger {
            Some(ledger) => ledger.copy_count(encoder, staging, count_offset),
            // A mapping waits only for the submits that use its buffer.
            None if offset == 0 => encoder.clear_buffer(staging, count_offset, Some(WORD_BYTES)),
            None => {}
        }
        Ok(())
    }

    fn take_staging(&self, bytes: u64) -> Result<wgpu::Buffer> {
        // A download's pieces are powers of two, and the count must not double their buffers.
        let size = (bytes - WORD_BYTES).max(LEAST_STAGING_BYTES).next_power_of_two() + WORD_BYTES;
        let mut idle = self.staging.lock();
        match idle.iter().position(|buffer| buffer.size() == size) {
            Some(index) => Ok(idle.remove(index)),
            None => self.create_staging(size, BufferUsages::MAP_READ),
        }
    }

    fn create_clock(&self, launches: usize, offset: u64) -> Result<Option<Clock>> {
        let launches = launches.min(SUBMIT_COMMANDS) as u32;
        if launches == 0 {
            return Ok(None);
        }
        let ty = wgpu::QueryType::Timestamp;
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty, count: 2 * launches };
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let resolved = self.create_buffer(u64::from(launches) * CLOCK_BYTES, usage)?;
        Ok(Some(Clock { queries: self.device.create_query_set(&descriptor), resolved, offset }))
    }
}

/// A staging buffer that starts with reads of these sizes, and goes back to the idle ones.
struct Mapped {
    staging: wgpu::Buffer,
    sizes: Vec<u64>,
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Reads for Mapped {
    fn visit(&self, visitor: &mut dyn FnMut(&[u8])) -> Result<()> {
        let total = self.sizes.iter().sum::<u64>().max(WORD_BYTES);
        let view = self.staging.get_mapped_range(..total).map_err(lost)?;
        let mut bytes = &view[..];
        for &size in &self.sizes {
            visitor(bytes.split_off(..size as usize).unwrap_or_default());
        }
        Ok(())
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        // A lost device has unmapped it, and doing that again would be an error for the app's handler.
        if self.staging.get_mapped_range(..WORD_BYTES).is_ok() {
            self.staging.unmap();
            let mut idle = self.idle.lock();
            idle.insert(0, self.staging.clone());
            idle.truncate(KEPT_STAGING);
        }
    }
}
