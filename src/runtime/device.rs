//! A back end with its pool, its caches and its tuning.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::pipelines::Pipelines;
use super::pool::{Lease, Pool};
use super::tuning::Tuned;
use crate::backend::{Backend, Batch, Command, DeviceInfo, Outcome, Variant};
use crate::watch::Stage;
use crate::{Error, Pending, Result, Scalar, ScalarKind, watch};

/// The widest team. It is also the least workgroup.
const MAX_TEAM: u32 = 32;

/// The bytes of four `c128`. Even a buffer with nothing in it must be bound with room for one item.
const LARGEST_ITEM: u64 = 64;

pub(crate) struct Device {
    pub(super) backend: Arc<dyn Backend>,
    /// What kernels use of the device, which may be less than it has.
    pub info: DeviceInfo,
    pub tuning: Tuned,
    pub(super) pool: Arc<Pool>,
    pub(super) pipelines: Arc<Pipelines>,
    tables: Mutex<HashMap<Vec<u32>, Lease>>,
}

impl Device {
    pub(crate) fn new(backend: Arc<dyn Backend>, info: DeviceInfo, tuning: Tuned) -> Arc<Self> {
        let (pool, pipelines, tables) = Default::default();
        Arc::new(Self { backend, info, tuning, pool, pipelines, tables })
    }

    /// One with the same kernels and a pool of its own, on a wrapper of this one's back end.
    #[cfg(test)]
    pub(crate) fn on(&self, backend: Arc<dyn Backend>) -> Arc<Self> {
        let (info, tuning, pipelines) =
            (self.info.clone(), self.tuning.clone(), self.pipelines.clone());
        let (pool, tables) = Default::default();
        Arc::new(Self { backend, info, tuning, pool, pipelines, tables })
    }

    pub(crate) fn backend(&self) -> &Arc<dyn Backend> {
        &self.backend
    }

    /// The widest team that shuffles can serve.
    pub(crate) fn team_width(&self) -> u32 {
        team_width(&self.info)
    }

    /// The variant with the constants that choose its team operations, and its forms for FXC.
    pub(crate) fn specialise(info: &DeviceInfo, variant: &Variant) -> Variant {
        let (least, greatest) = info.subgroup_width().map_or((0, 0), |range| range.into_inner());
        let (lanes, variant) = (variant.lanes, variant.clone());
        let variant = if info.uses_fxc { variant.constant("FXC", 1) } else { variant };
        (variant.constant("TEAM", team_width(info)))
            .constant("SUBGROUPS", (least != 0).into())
            .constant("LEAST_SUBGROUP", least)
            .constant("FIXED_SUBGROUP", (least == greatest).into())
            .constant("ONE_SUBGROUP", (lanes <= least).into())
    }

    /// A small read-only buffer with these words, uploaded once.
    pub(crate) fn table(&self, words: Vec<u32>) -> Result<Lease> {
        let mut tables = self.tables.lock();
        if let Some(table) = tables.get(&words) {
            return Ok(table.clone());
        }
        let bytes = self.buffer_size(4 * words.len() as u64)?;
        let table = self.pool.lend(&*self.backend, bytes, None, None)?;
        self.write(&table, 0, bytemuck::cast_slice(&words))?;
        tables.insert(words, table.clone());
        Ok(table)
    }

    /// Starts the batch, and returns the wait for its end.
    pub(super) fn submit(self: &Arc<Self>, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        watch::check()?;
        let outcome = self.backend.submit(batch).inspect_err(|_| self.forget_buffers())?;
        let device = self.clone();
        Ok(Pending::new(async move { outcome.await.inspect_err(|_| device.forget_buffers()) }))
    }

    /// Runs a batch to its end. Under a watch it waits after each slice of a long launch, so that an
    /// interruption leaves little work on the device.
    pub(super) async fn run(self: &Arc<Self>, mut batch: Batch) -> Result<Outcome> {
        let is_slice = |command: &Command| matches!(command, Command::Launch(it) if it.is_slice());
        if !watch::is_watched() || !batch.commands.iter().any(is_slice) {
            return self.submit(&batch)?.await;
        }
        let (commands, mut times) = (std::mem::take(&mut batch.commands), Vec::new());
        let stage = Stage::begin("multiplying", commands.len() as u64);
        for part in commands.split_inclusive(is_slice) {
            let part = Batch { commands: part.into(), reads: Vec::new(), is_timed: batch.is_timed };
            times.extend(self.submit(&part)?.await?.times);
            stage.advance(part.commands.len() as u64)?;
        }
        Ok(Outcome { times, ..self.submit(&batch)?.await? })
    }

    /// A submit may fail for want of the memory that idle buffers hold. And a browser tells only then
    /// that it refused an allocation, so any buffer so far may be invalid.
    pub(crate) fn forget_buffers(&self) {
        self.pool.forget();
        self.tables.lock().clear();
        self.backend.trim();
    }

    /// Copies from the host, ahead of every command that has not been submitted.
    pub(crate) fn write(&self, buffer: &Lease, offset: u64, bytes: &[u8]) -> Result<()> {
        buffer.check_target()?;
        if bytes.is_empty() { Ok(()) } else { self.backend.write(buffer.buffer(), offset, bytes) }
    }

    /// The same for values from the buffer's start, some at a time, since `bool`s widen on the way.
    pub(crate) fn write_values<T: Scalar>(&self, buffer: &Lease, values: &[T]) -> Result<()> {
        const PIECE: usize = 1 << 24;
        values.chunks(PIECE).zip(0..).try_for_each(|(piece, number)| {
            self.write(buffer, number * PIECE as u64 * T::KIND.bytes(), &T::to_device(piece))
        })
    }

    pub(crate) fn check_scalar(&self, kind: ScalarKind) -> Result<()> {
        if !self.info.has_scalar(kind) {
            return Err(Error::Unsupported(format!(
                "{} has no {kind} as it was opened",
                self.info.name
            )));
        }
        Ok(())
    }

    /// Refuses to write a buffer that is also read, even through another view of it.
    pub(crate) fn check_apart<'a>(
        &self,
        read: impl IntoIterator<Item = &'a Lease>,
        written: &Lease,
    ) -> Result<()> {
        if read.into_iter().any(|read| self.backend.is_same_memory(read.buffer(), written.buffer()))
        {
            return Err(Error::shared_output());
        }
        Ok(())
    }

    pub(crate) fn check_binding(&self, what: &'static str, size: u64) -> Result<()> {
        let limit = self.info.max_binding_bytes;
        if size > limit { Err(Error::Limit { what, size, limit }) } else { Ok(()) }
    }

    /// The size of the buffer that serves a request: one of a few in each doubling, so that
    /// requests of about the same size share buffers.
    pub(crate) fn buffer_size(&self, bytes: u64) -> Result<u64> {
        self.check_binding("the size in bytes of a scratch buffer", bytes)?;
        let step = (bytes.next_power_of_two() / 2 / self.tuning.buffer_sizes).max(LARGEST_ITEM);
        Ok(bytes.max(1).next_multiple_of(step).min(self.info.max_binding_bytes))
    }

    pub(crate) fn trim(&self) {
        self.pool.trim();
        self.backend.trim();
    }

    pub(crate) fn peak_bytes(&self) -> u64 {
        self.pool.peak_bytes()
    }
}

fn team_width(info: &DeviceInfo) -> u32 {
    info.subgroup_width().map_or(MAX_TEAM, |range| MAX_TEAM.min(*range.start()))
}
