//! Reuses buffers, since making a large one costs more than most products.
//!
//! A device runs work in order, so a buffer may be lent again as soon as every command that names
//! it has been submitted; a job holds its leases until then. Nothing tells when a caller is done with
//! a buffer, so one that was handed out never comes back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::budget::Charge;
use crate::backend::{Backend, Buffer};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Pool(Mutex<State>);

#[derive(Default)]
struct State {
    /// With their sizes, the longest idle first.
    idle: VecDeque<(u64, Buffer)>,
    idle_bytes: u64,
    lent_bytes: u64,
    peak_lent_bytes: u64,
    peak_bytes: u64,
    /// Only buffers that were lent in this one come back.
    generation: u64,
}

impl State {
    fn trim(&mut self, idle_bytes: u64) {
        while self.idle_bytes > idle_bytes
            && let Some((bytes, _)) = self.idle.pop_front()
        {
            self.idle_bytes -= bytes;
        }
    }

    fn reuse(&mut self, bytes: u64) -> Option<Buffer> {
        let (_, buffer) = self.idle.remove(self.idle.iter().rposition(|idle| idle.0 == bytes)?)?;
        self.idle_bytes -= bytes;
        Some(buffer)
    }
}

/// A buffer with arbitrary contents, which returns to its pool when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Lease(Arc<Loan>);

/// The part that a buffer can have in transfers and clears. A caller's may be for kernels alone.
#[derive(Clone, Copy)]
pub(crate) struct Copies {
    pub is_source: bool,
    pub is_target: bool,
}

struct Loan {
    buffer: Buffer,
    bytes: u64,
    /// With its generation at the time; none for a caller's buffer.
    pool: Option<(Arc<Pool>, u64)>,
    copies: Copies,
    is_handed_out: AtomicBool,
    _charge: Option<Charge>,
}

impl Lease {
    fn own(buffer: Buffer, bytes: u64, pool: (Arc<Pool>, u64), _charge: Option<Charge>) -> Self {
        let (pool, copies) = (Some(pool), Copies { is_source: true, is_target: true });
        Self(Arc::new(Loan { buffer, bytes, pool, copies, is_handed_out: false.into(), _charge }))
    }

    /// A caller's buffer, which no pool or budget counts.
    pub(crate) fn foreign(buffer: Buffer, copies: Copies) -> Self {
        let (bytes, pool, is_handed_out, _charge) = Default::default();
        Self(Arc::new(Loan { buffer, bytes, pool, copies, is_handed_out, _charge }))
    }

    pub(crate) fn copies(&self) -> Copies {
        self.0.copies
    }

    /// Refuses a buffer that only a kernel can write.
    pub(super) fn check_target(&self) -> Result<()> {
        match self.0.copies.is_target {
            true => Ok(()),
            false => Err(Error::InvalidArgument("the buffer lacks the usage COPY_DST".into())),
        }
    }

    /// The buffer, for a caller who may use it after the last clone is dropped.
    pub(crate) fn hand_out(&self) -> &Buffer {
        self.0.is_handed_out.store(true, Ordering::Relaxed);
        self.buffer()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.bytes
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        &self.0.buffer
    }

    /// A number that only its clones share, for as long as it lives.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let Some((pool, generation)) = &self.pool else { return };
        let mut state = pool.0.lock();
        state.lent_bytes -= self.bytes;
        if !*self.is_handed_out.get_mut() && *generation == state.generation {
            state.idle_bytes += self.bytes;
            state.idle.push_back((self.bytes, self.buffer.clone()));
        }
    }
}

impl Pool {
    /// Lends a buffer of exactly `bytes`. Idle buffers are freed to fit `idle_room` and, whenever the
    /// pool grows, to fit twice the most that was ever lent at once.
    pub(super) fn lend(
        self: &Arc<Self>,
        backend: &dyn Backend,
        bytes: u64,
        charge: Option<Charge>,
        idle_room: Option<u64>,
    ) -> Result<Lease> {
        let mut state = self.0.lock();
        let reused = state.reuse(bytes);
        state.trim(idle_room.unwrap_or(u64::MAX));
        let buffer = match reused {
            Some(buffer) => buffer,
            None => {
                let working_set = 2 * state.peak_lent_bytes;
                state.trim(working_set);
                match backend.allocate(bytes) {
                    Err(Error::OutOfDeviceMemory { .. }) if state.idle_bytes > 0 => {
                        state.trim(0);
                        backend.allocate(bytes)?
                    }
                    fresh => fresh?,
                }
            }
        };
        state.lent_bytes += bytes;
        state.peak_lent_bytes = state.peak_lent_bytes.max(state.lent_bytes);
        state.peak_bytes = state.peak_bytes.max(state.lent_bytes + state.idle_bytes);
        Ok(Lease::own(buffer, bytes, (self.clone(), state.generation), charge))
    }

    pub(super) fn trim(&self) {
        let mut state = self.0.lock();
        state.trim(0);
        state.peak_lent_bytes = state.lent_bytes;
    }

    /// Frees the idle buffers now, and those that are lent when they are dropped.
    pub(super) fn forget(&self) {
        let mut state = self.0.lock();
        state.trim(0);
        state.generation += 1;
    }

    pub(super) fn peak_bytes(&self) -> u64 {
        self.0.lock().peak_bytes
    }
}
