//! Copies a batch's reads to the host, through pooled pinned buffers.

use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::{result, sys};
use parking_lot::Mutex;

use super::Allocation;
use super::pinned::Pinned;
use super::stream::{Entered, Stamp, Stream};
use crate::Result;
use crate::allocate::try_filled;
use crate::backend::{Buffer, PIECE_BYTES, Reads};

/// The number of idle buffers that are kept.
const KEPT: usize = 6;

/// Idle buffers, the largest first. One whose wait was dropped may still be being written. That does
/// no harm, since the stream puts its next copy after that one.
#[derive(Clone, Default)]
pub(super) struct Idle(Arc<Mutex<Vec<Pinned>>>);

impl Idle {
    /// The smallest that has this many bytes.
    fn take(&self, bytes: usize) -> Option<Pinned> {
        let mut idle = self.0.lock();
        idle.iter().rposition(|pinned| pinned.bytes() >= bytes).map(|index| idle.remove(index))
    }

    fn put(&self, pinned: Pinned) {
        let mut idle = self.0.lock();
        let place = idle.partition_point(|other| other.bytes() >= pinned.bytes());
        idle.insert(place, pinned);
        idle.truncate(KEPT);
    }

    pub(super) fn trim(&self) {
        self.0.lock().clear();
    }
}

/// The reads of one batch.
pub(super) struct ReadBack {
    stream: Arc<Stream>,
    /// Those that have not been enqueued.
    reads: Vec<(Buffer, Range<u64>)>,
    lengths: Vec<usize>,
    /// None if there is nothing to read, or more than a piece, which goes to pageable memory.
    pinned: Option<Pinned>,
    idle: Idle,
}

fn length(range: &Range<u64>) -> usize {
    (range.end - range.start) as usize
}

impl ReadBack {
    /// Takes the memory for the reads, so that a lack of it shows before the batch starts.
    pub(super) fn new(
        stream: &Arc<Stream>,
        idle: &Idle,
        reads: &[(Buffer, Range<u64>)],
    ) -> Result<Self> {
        let lengths = Vec::from_iter(reads.iter().map(|(_, range)| length(range)));
        let bytes = lengths.iter().sum();
        let take = || idle.take(bytes).map_or_else(|| Pinned::new(stream, bytes), Ok);
        let pinned = (1..=PIECE_BYTES).contains(&bytes).then(take).transpose()?;
        Ok(Self {
            stream: stream.clone(),
            reads: reads.into(),
            lengths,
            pinned,
            idle: idle.clone(),
        })
    }

    /// Puts the copies after the work so far. Returns the call that waits for all of that.
    pub(super) fn enqueue(
        mut self,
        entered: &Entered,
    ) -> Result<impl FnOnce() -> Result<Box<dyn Reads>> + Send + use<>> {
        if let Some(pinned) = &self.pinned {
            let mut target = pinned.start();
            for (buffer, range) in self.reads.drain(..).filter(|(_, range)| !range.is_empty()) {
                let (source, bytes) = (address(&buffer, &range)?, length(&range));
                // SAFETY: the range lies in the buffer, and all the ranges together fit the pinned
                // memory, which is neither read nor freed before the copy ends.
                unsafe { sys::cuMemcpyDtoHAsync_v2(target.cast(), source, bytes, entered.raw()) }
                    .result()
                    .map_err(|error| entered.error(error))?;
                target = target.wrapping_add(bytes);
            }
        }
        let end = Stamp::untimed(&self.stream)?;
        Ok(move || end.wait().and_then(|()| self.arrived()))
    }

    /// The bytes, once the stream has passed the copies.
    fn arrived(self) -> Result<Box<dyn Reads>> {
        if self.pinned.is_some() {
            return Ok(Box::new(Arrived(self)));
        }
        let copies =
            self.reads.iter().map(|(buffer, range)| read_pageable(&self.stream, buffer, range));
        Ok(Box::new(copies.collect::<Result<Vec<_>>>()?))
    }
}

impl Drop for ReadBack {
    fn drop(&mut self) {
        if let Some(pinned) = self.pinned.take() {
            self.idle.put(pinned);
        }
    }
}

/// Reads that have arrived in pinned memory.
struct Arrived(ReadBack);

impl Reads for Arrived {
    fn visit(&self, visitor: &mut dyn FnMut(&[u8])) -> Result<()> {
        let ReadBack { pinned: Some(pinned), lengths, .. } = &self.0 else { return Ok(()) };
        // SAFETY: the copies that wrote these bytes have ended, and no other starts while this lives.
        let mut bytes = unsafe { std::slice::from_raw_parts(pinned.start(), lengths.iter().sum()) };
        for &length in lengths {
            visitor(bytes.split_off(..length).unwrap_or_default());
        }
        Ok(())
    }
}

fn address(buffer: &Buffer, range: &Range<u64>) -> Result<sys::CUdeviceptr> {
    Ok(buffer.get::<Allocation>()?.address + range.start)
}

fn read_pageable(stream: &Stream, buffer: &Buffer, range: &Range<u64>) -> Result<Vec<u8>> {
    let (mut bytes, entered) = (try_filled(length(range), 0u8)?, stream.enter()?);
    // SAFETY: the range lies in the buffer, and a copy to pageable memory is done when it returns.
    unsafe { result::memcpy_dtoh_async(&mut bytes, address(buffer, range)?, entered.raw()) }
        .map_err(|error| entered.error(error))?;
    entered.wait().map(|()| bytes)
}
