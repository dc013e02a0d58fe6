//! Copies from the host, through a ring of mapped buffers that all cores fill.
//!
//! The queue's own `write_buffer` copies on one core into fresh memory, and loses the device when there
//! is none. It serves for small writes, and in a browser, which cannot wait for a mapping.

use std::sync::mpsc;

use rayon::prelude::*;
use wgpu::{BufferUsages, WriteOnly};

use super::Wgpu;
use super::wait::{lost, wait_for};
use crate::Result;
use crate::backend::{PIECE_BYTES, PIECES_IN_FLIGHT};
use crate::copy::SHARE_BYTES;

/// A buffer whose copy has been submitted, and which is mapped again after that.
pub(super) struct InFlight {
    buffer: wgpu::Buffer,
    index: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Wgpu {
    pub(super) fn upload(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        for (piece, offset) in bytes.chunks(PIECE_BYTES).zip((offset..).step_by(PIECE_BYTES)) {
            if piece.len() > SHARE_BYTES && !cfg!(target_arch = "wasm32") {
                self.upload_mapped(buffer, offset, piece)?;
                continue;
            }
            self.trap.run(piece.len() as u64, || {
                self.queue_write(buffer, offset, piece);
                let mut encoder = self.device.create_command_encoder(&Default::default());
                let marks = self.end_with_pass(&mut encoder);
                self.send(encoder, marks)
            })??;
        }
        Ok(())
    }

    pub(super) fn queue_write(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        let write = || self.queue.write_buffer(buffer, offset, bytes);
        match &self.ledger {
            Some(ledger) => ledger.mark_write(&self.queue, write),
            None => write(),
        }
    }

    fn upload_mapped(&self, target: &wgpu::Buffer, offset: u64, piece: &[u8]) -> Result<()> {
        let size = piece.len() as u64;
        let buffer = self.take_mapped(size)?;
        fill(buffer.get_mapped_range_mut(..size).map_err(lost)?.slice(..), piece);
        let (sender, mapped) = mpsc::channel();
        let index = self.trap.run(size, || {
            buffer.unmap();
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&buffer, 0, target, offset, size);
            self.ledger.as_ref().inspect(|ledger| ledger.mark_transfers(&mut encoder));
            let marks = 1 + self.end_with_pass(&mut encoder);
            let sent = self.send(encoder, marks)?;
            buffer.map_async(wgpu::MapMode::Write, .., move |result| drop(sender.send(result)));
            Ok(sent.index) as Result<_>
        })??;
        let mut ring = self.uploads.lock();
        ring.push_back(InFlight { buffer, index, mapped });
        ring.truncate(PIECES_IN_FLIGHT);
        Ok(())
    }

    /// A mapped buffer of at least this size.
    fn take_mapped(&self, bytes: u64) -> Result<wgpu::Buffer> {
        let mut ring = self.uploads.lock();
        let oldest = if ring.len() == PIECES_IN_FLIGHT { ring.pop_front() } else { None };
        drop(ring);
        if let Some(InFlight { buffer, index, mapped }) = oldest {
            wait_for(&self.device, index)?;
            mapped.recv().map_err(lost)?.map_err(lost)?;
            if buffer.size() >= bytes {
                return Ok(buffer);
            }
        }
        self.create_staging(bytes.next_power_of_two(), BufferUsages::MAP_WRITE)
    }
}

fn fill(mapped: WriteOnly<'_, [u8]>, bytes: &[u8]) {
    let (shares, mut rest) = mapped.into_chunks::<SHARE_BYTES>();
    rest.copy_from_slice(bytes.chunks_exact(SHARE_BYTES).remainder());
    let shares: Vec<_> = shares.into_iter().collect();
    (shares.into_par_iter().zip(bytes.par_chunks_exact(SHARE_BYTES)))
        .for_each(|(share, bytes)| WriteOnly::<[u8]>::from(share).copy_from_slice(bytes));
}
