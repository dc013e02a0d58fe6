//! Copies from the host, through a ring of pinned buffers that all cores fill.

use std::collections::VecDeque;
use std::sync::Arc;

use cudarc::driver::sys;
use parking_lot::Mutex;

use super::pinned::Pinned;
use super::stream::{Stamp, Stream};
use crate::Result;
use crate::backend::{PIECE_BYTES, PIECES_IN_FLIGHT};
use crate::copy::{SHARE_BYTES, copy_on_all_cores};

/// Buffers with the ends of their last copies, the oldest first.
#[derive(Default)]
pub(super) struct Uploads(Mutex<VecDeque<(Pinned, Stamp)>>);

impl Uploads {
    /// # Safety
    /// The bytes must fit the device's buffer at `address`.
    pub(super) unsafe fn write(
        &self,
        stream: &Arc<Stream>,
        address: sys::CUdeviceptr,
        bytes: &[u8],
    ) -> Result<()> {
        for (piece, address) in bytes.chunks(PIECE_BYTES).zip((address..).step_by(PIECE_BYTES)) {
            // The driver stages a small piece as fast as one core of ours would.
            let pinned = (piece.len() > SHARE_BYTES).then(|| self.filled(stream, piece));
            let pinned = pinned.transpose()?;
            let source = pinned.as_ref().map_or(piece.as_ptr(), |pinned| pinned.start());
            let entered = stream.enter()?;
            // SAFETY: both sides have the piece's length. The driver has taken pageable bytes by the
            // time it returns, and a pinned buffer is neither filled nor freed before the copy ends.
            unsafe {
                sys::cuMemcpyHtoDAsync_v2(address, source.cast(), piece.len(), entered.raw())
            }
            .result()
            .map_err(|error| entered.error(error))?;
            if let Some(pinned) = pinned {
                let end = Stamp::untimed(stream)?;
                let mut ring = self.0.lock();
                ring.push_back((pinned, end));
                ring.truncate(PIECES_IN_FLIGHT);
            }
        }
        Ok(())
    }

    /// A buffer that starts with the piece. The ring is unlocked while it is filled, since a thread
    /// that waits for the other cores may take up another upload.
    fn filled(&self, stream: &Arc<Stream>, piece: &[u8]) -> Result<Pinned> {
        let mut ring = self.0.lock();
        let oldest = if ring.len() == PIECES_IN_FLIGHT { ring.pop_front() } else { None };
        drop(ring);
        let mut pinned = match oldest.filter(|(pinned, _)| pinned.bytes() >= piece.len()) {
            Some((pinned, end)) => end.wait().map(|()| pinned)?,
            None => Pinned::new(stream, piece.len())?,
        };
        // SAFETY: the buffer is new, or its last copy has ended.
        copy_on_all_cores(unsafe { pinned.contents() }, piece);
        Ok(pinned)
    }

    pub(super) fn trim(&self) {
        self.0.lock().clear();
    }
}
