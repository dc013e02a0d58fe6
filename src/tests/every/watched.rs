//! A back end that counts what another holds and does, and makes its calls fail.

use std::any::Any;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::backend::{Backend, Batch, Buffer, Command, Handle, Launch, Outcome, Pipeline, Variant};
use crate::{Context, DeviceInfo, Error, Pending, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// One allocation runs out of memory.
    Allocation,
    /// One does, and all that follow it.
    Exhaustion,
    /// One write or submit does, and what it was given is lost.
    Transfer,
    /// One submit does, and tells only when it is waited for, as in a browser.
    LateSubmit,
}

pub struct Watched {
    inner: Arc<dyn Backend>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    buffers: Vec<(Weak<dyn Any + Send + Sync>, u64)>,
    /// With the number of the calls of its kind that are to pass first.
    fault: Option<(Fault, i64)>,
    submits: usize,
    before_submit: Option<Box<dyn FnMut() + Send>>,
}

/// A context with the kernels of `gpu` and a pool of its own, and the back end that it is on.
pub fn watch(gpu: &Context) -> (Context, Arc<Watched>) {
    let watched =
        Arc::new(Watched { inner: gpu.device().backend().clone(), state: Mutex::default() });
    (
        Context { engine: crate::resident::Resident::Device(gpu.device().on(watched.clone()), ()) },
        watched,
    )
}

impl Watched {
    /// The bytes of all buffers that have not been freed.
    pub fn held_bytes(&self) -> u64 {
        let buffers = &mut self.state.lock().buffers;
        buffers.retain(|buffer| buffer.0.strong_count() > 0);
        buffers.iter().map(|buffer| buffer.1).sum()
    }

    /// Those that a watchdog would see.
    pub fn submits(&self) -> usize {
        self.state.lock().submits
    }

    pub fn before_each_submit(&self, call: impl FnMut() + Send + 'static) {
        self.state.lock().before_submit = Some(Box::new(call));
    }

    /// The outcome of `work` with a fault after so many good calls, or none if it made no more.
    pub fn failing<R>(&self, fault: Fault, after: i64, work: impl FnOnce() -> R) -> Option<R> {
        self.state.lock().fault = Some((fault, after));
        let outcome = work();
        self.state.lock().fault.take().is_some_and(|(_, left)| left < 0).then_some(outcome)
    }

    /// A call that these faults can strike.
    fn pass(&self, faults: &[Fault], bytes: u64) -> Result<()> {
        let mut state = self.state.lock();
        let Some((fault, left)) = &mut state.fault else { return Ok(()) };
        if faults.contains(fault) {
            *left -= 1;
            if *left == -1 || (*left < 0 && *fault == Fault::Exhaustion) {
                return Err(Error::OutOfDeviceMemory { bytes });
            }
        }
        Ok(())
    }
}

impl Backend for Watched {
    fn info(&self) -> &DeviceInfo {
        self.inner.info()
    }

    fn allocate(&self, bytes: u64) -> Result<Buffer> {
        self.pass(&[Fault::Allocation, Fault::Exhaustion], bytes)?;
        let buffer = self.inner.allocate(bytes)?;
        self.state.lock().buffers.push((buffer.watch(), bytes));
        Ok(buffer)
    }

    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.pass(&[Fault::Transfer], bytes.len() as u64)?;
        self.inner.write(buffer, offset, bytes)
    }

    fn compile(&self, variant: &Variant) -> Result<Pipeline> {
        self.inner.compile(variant)
    }

    fn prepare(&self, launch: &Launch) -> Result<Option<Handle>> {
        self.inner.prepare(launch)
    }

    fn trim(&self) {
        self.inner.trim();
    }

    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        self.pass(&[Fault::Transfer], 0)?;
        if let Err(error) = self.pass(&[Fault::LateSubmit], 0) {
            return Ok(Pending::new(async { Err(error) }));
        }
        let mut state = self.state.lock();
        state.submits += batch.commands.split(|command| matches!(command, Command::Yield)).count();
        state.before_submit.iter_mut().for_each(|call| call());
        drop(state);
        self.inner.submit(batch)
    }
}
