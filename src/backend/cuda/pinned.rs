//! Pinned host memory, which a card copies to and from at the bus's rate while the host goes on.

use std::mem::MaybeUninit;
use std::sync::Arc;

use cudarc::driver::result;

use super::stream::Stream;
use crate::{Error, Result};

/// Smaller transfers share buffers of this size.
const LEAST_BYTES: usize = 64 << 10;

/// A buffer for copies on one stream. Dropping it waits for them.
pub(super) struct Pinned {
    start: *mut u8,
    bytes: usize,
    stream: Arc<Stream>,
}

// SAFETY: it owns its memory, which any thread may use and, with the context current, free.
unsafe impl Send for Pinned {}

impl Pinned {
    /// The size is rounded up to a power of two, so that similar transfers share buffers.
    pub(super) fn new(stream: &Arc<Stream>, bytes: usize) -> Result<Self> {
        let (entered, bytes) = (stream.enter()?, bytes.max(LEAST_BYTES).next_power_of_two());
        // SAFETY: the context is current.
        match unsafe { result::malloc_host(bytes, 0) }.map_err(|error| entered.error(error)) {
            Ok(start) => Ok(Self { start: start.cast(), bytes, stream: stream.clone() }),
            Err(lost @ Error::DeviceLost(_)) => Err(lost),
            // The driver has several codes for a system that will pin no more.
            Err(_) => Err(Error::OutOfStagingMemory { bytes: bytes as u64 }),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn start(&self) -> *mut u8 {
        self.start
    }

    /// # Safety
    /// No copy that uses the buffer may be in flight.
    pub(super) unsafe fn contents(&mut self) -> &mut [MaybeUninit<u8>] {
        // SAFETY: this is the whole allocation, and the caller vouches that the card is done with it.
        unsafe { std::slice::from_raw_parts_mut(self.start.cast(), self.bytes) }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // After a failed wait the context is lost, and the memory goes with it.
        if let Ok(entered) = self.stream.enter()
            && entered.wait().is_ok()
        {
            // SAFETY: the memory came from `malloc_host`, and the stream has finished every copy.
            let _ = unsafe { result::free_host(self.start.cast()) };
        }
    }
}
