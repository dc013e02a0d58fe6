//! A stream on a card's primary context, which other libraries in the process may share.
//!
//! The context is current on a thread only while an [`Entered`] lives there. cudarc's own contexts,
//! streams and events leave theirs current, even when they are dropped, so they are not used.

use std::ptr::null_mut;
use std::sync::Arc;
use std::time::Duration;

use cudarc::driver::result::stream::StreamKind;
use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{DriverError, result};

use super::driver::{Driver, describe, driver_error};
use crate::{Error, Result};

pub(super) struct Stream {
    driver: Driver,
    device: sys::CUdevice,
    context: sys::CUcontext,
    raw: sys::CUstream,
}

// SAFETY: the driver's handles may be used from any thread on which their context is current.
unsafe impl Send for Stream {}
// SAFETY: as for `Send`; the driver does its own locking.
unsafe impl Sync for Stream {}

impl Stream {
    /// A stream that neither waits for the default stream nor holds it up.
    pub(super) fn open(driver: Driver, device: sys::CUdevice) -> Result<Arc<Self>> {
        // SAFETY: the driver checks the device's number. This makes no context current.
        let context = unsafe { result::primary_ctx::retain(device) }.map_err(driver_error)?;
        let mut stream = Self { driver, device, context, raw: null_mut() };
        stream.raw = {
            let _entered = stream.enter()?;
            result::stream::create(StreamKind::NonBlocking).map_err(driver_error)?
        };
        Ok(Arc::new(stream))
    }

    /// Makes the context current on this thread, until the result is dropped.
    pub(super) fn enter(&self) -> Result<Entered<'_>> {
        let callers = result::ctx::get_current().map_err(driver_error)?.unwrap_or(null_mut());
        let entered = Entered { stream: self, callers };
        if callers != self.context {
            // SAFETY: the context is retained.
            unsafe { result::ctx::set_current(self.context) }.map_err(driver_error)?;
        }
        Ok(entered)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if !self.raw.is_null()
            && let Ok(_entered) = self.enter()
        {
            // SAFETY: this is the stream's last use, and the driver lets its work finish.
            let _ = unsafe { result::stream::destroy(self.raw) };
        }
        // SAFETY: `open` retained the context once, and all that was made in it holds the stream.
        let _ = unsafe { result::primary_ctx::release(self.device) };
    }
}

/// Proof that a stream's context is current. Dropping it brings back the caller's, or none.
pub(super) struct Entered<'a> {
    stream: &'a Stream,
    /// As a raw pointer, it also keeps the proof on its own thread.
    callers: sys::CUcontext,
}

impl Entered<'_> {
    pub(super) fn raw(&self) -> sys::CUstream {
        self.stream.raw
    }

    /// Waits for all the work so far.
    pub(super) fn wait(&self) -> Result<()> {
        // SAFETY: the stream is live.
        unsafe { result::stream::synchronize(self.raw()) }.map_err(|error| self.error(error))
    }

    /// The error of a call in this context. Some codes, such as the unknown error, may or may not
    /// have ended it, so the stream is asked whether it still works.
    #[cold]
    pub(super) fn error(&self, error: DriverError) -> Error {
        // SAFETY: the stream is live.
        match unsafe { sys::cuStreamQuery(self.raw()) } {
            CUresult::CUDA_SUCCESS | CUresult::CUDA_ERROR_NOT_READY => driver_error(error),
            _ => Error::DeviceLost(describe(error)),
        }
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        if self.callers != self.stream.context {
            // SAFETY: this context was current a moment ago. A null one leaves none current.
            let _ = unsafe { result::ctx::set_current(self.callers) };
        }
    }
}

/// The moment at which a stream reaches a point in its work.
pub(super) struct Stamp {
    event: sys::CUevent,
    stream: Arc<Stream>,
}

// SAFETY: as for `Stream`.
unsafe impl Send for Stamp {}

impl Stamp {
    /// One for [`Stamp::until`].
    pub(super) fn timed(stream: &Arc<Stream>) -> Result<Self> {
        Self::new(stream, sys::CUevent_flags::CU_EVENT_DEFAULT)
    }

    /// One that is only waited for, which costs less.
    pub(super) fn untimed(stream: &Arc<Stream>) -> Result<Self> {
        Self::new(stream, sys::CUevent_flags::CU_EVENT_DISABLE_TIMING)
    }

    fn new(stream: &Arc<Stream>, flags: sys::CUevent_flags) -> Result<Self> {
        let entered = stream.enter()?;
        let event = result::event::create(flags);
        let stamp =
            Self { event: event.map_err(|error| entered.error(error))?, stream: stream.clone() };
        // SAFETY: the event and the stream are live, and of one context.
        unsafe { result::event::record(stamp.event, stream.raw) }
            .map_err(|error| entered.error(error))?;
        Ok(stamp)
    }

    /// Waits until the stream has passed it, and for no later work.
    pub(super) fn wait(&self) -> Result<()> {
        let entered = self.stream.enter()?;
        // SAFETY: the event is live, and has been recorded.
        unsafe { result::event::synchronize(self.event) }.map_err(|error| entered.error(error))
    }

    /// The time up to a later stamp, which the stream must have passed.
    pub(super) fn until(&self, end: &Self) -> Result<Duration> {
        let (entered, mut ms) = (self.stream.enter()?, 0.0);
        // SAFETY: the events are live, and the call writes one float.
        let status = unsafe { (self.stream.driver.elapsed_time)(&mut ms, self.event, end.event) };
        status.result().map_err(|error| entered.error(error))?;
        Ok(Duration::try_from_secs_f32(ms / 1e3).unwrap_or_default())
    }
}

impl Drop for Stamp {
    fn drop(&mut self) {
        if let Ok(_entered) = self.stream.enter() {
            // SAFETY: this is the event's last use, and the driver frees it once it has passed.
            let _ = unsafe { result::event::destroy(self.event) };
        }
    }
}
