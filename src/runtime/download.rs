//! Copies buffers of any size to the host, in pieces: all cores copy one out of staging memory while
//! the next are on their way.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::{Device, Job, Lease};
use crate::allocate::try_with_capacity;
use crate::backend::{Batch, Outcome, PIECE_BYTES, PIECES_IN_FLIGHT};
use crate::copy::touch;
use crate::watch::Stage;
use crate::{Pending, Result, Scalar};

/// Arrays share a submit up to this size. A larger piece has its own, and so starts aligned.
const SHARED_BYTES: u64 = 1 << 20;

/// Some bytes of a buffer.
pub(crate) struct Span {
    buffer: Lease,
    bytes: Range<u64>,
}

impl Span {
    /// `count` items, from `first` on.
    pub(crate) fn of<T: Scalar>(buffer: &Lease, first: u32, count: u32) -> Self {
        let start = u64::from(first) * T::KIND.bytes();
        Self { buffer: buffer.clone(), bytes: start..start + u64::from(count) * T::KIND.bytes() }
    }

    fn length(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Moves on to a copy, if only a kernel can read the buffer.
    async fn make_readable(&mut self, device: &Arc<Device>) -> Result<()> {
        if !self.buffer.copies().is_source && self.length() > 0 {
            let mut job = Job::new(device);
            let buffer = job.readable_copy(&self.buffer, self.bytes.clone())?;
            job.finish().await?;
            *self = Self { buffer, bytes: 0..self.length() };
        }
        Ok(())
    }
}

/// Several spans on their way, one after another. It lets go of each buffer once the last piece of
/// that has been submitted.
pub(crate) struct Download {
    device: Arc<Device>,
    /// What is left of each span, with its number.
    unsent: VecDeque<(usize, Span)>,
    /// Each piece, with the number of the span of each of its reads.
    in_flight: VecDeque<(Vec<usize>, Pending<'static, Outcome>)>,
    stage: Stage,
}

impl Download {
    /// Submits the first pieces.
    pub(crate) async fn start<const N: usize>(
        device: &Arc<Device>,
        mut spans: [Span; N],
    ) -> Result<Self> {
        for span in &mut spans {
            span.make_readable(device).await?;
        }
        let stage = Stage::begin("downloading", spans.iter().map(Span::length).sum());
        let unsent = spans.into_iter().enumerate().filter(|(_, span)| span.length() > 0).collect();
        let mut download = Self { device: device.clone(), unsent, in_flight: [].into(), stage };
        download.send().map(|()| download)
    }

    /// Whether every piece has been submitted, so that it holds no buffer.
    pub(crate) fn is_sent(&self) -> bool {
        self.unsent.is_empty()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Waits for the next piece, and gives `sink` its bytes with the number of their span.
    pub(crate) async fn receive(&mut self, mut sink: impl FnMut(usize, &[u8])) -> Result<()> {
        let Some((numbers, piece)) = self.in_flight.pop_front() else { return Ok(()) };
        let (mut numbers, mut received) = (numbers.into_iter(), 0);
        piece.await?.reads.visit(&mut |bytes| {
            sink(numbers.next().unwrap_or_default(), bytes);
            received += bytes.len() as u64;
        })?;
        self.stage.advance(received)?;
        self.send()
    }

    fn send(&mut self) -> Result<()> {
        while self.in_flight.len() < PIECES_IN_FLIGHT && !self.is_sent() {
            let (mut numbers, mut batch, mut total) = (Vec::new(), Batch::default(), 0);
            for (number, span) in &mut self.unsent {
                let (start, length) = (span.bytes.start, span.length().min(PIECE_BYTES as u64));
                total += length;
                if total > SHARED_BYTES && !numbers.is_empty() {
                    break;
                }
                numbers.push(*number);
                batch.reads.push((span.buffer.buffer().clone(), start..start + length));
                span.bytes.start += length;
            }
            self.in_flight.push_back((numbers, self.device.submit(&batch)?));
            self.unsent.retain(|(_, span)| span.length() > 0);
        }
        Ok(())
    }
}

/// `count` items of a buffer, from `first` on.
pub(crate) async fn download<T: Scalar>(
    device: &Arc<Device>,
    buffer: &Lease,
    first: u32,
    count: u32,
) -> Result<Vec<T>> {
    let mut items = try_with_capacity(count as usize)?;
    let mut download = Download::start(device, [Span::of::<T>(buffer, first, count)]).await?;
    touch(items.spare_capacity_mut());
    while !download.is_done() {
        download.receive(|_, bytes| T::extend_from_device(&mut items, bytes)).await?;
    }
    Ok(items)
}
