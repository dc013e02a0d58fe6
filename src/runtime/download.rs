//! Copies a buffer of any size to the host.

use std::sync::Arc;

use super::{Device, Lease};
use crate::allocate::try_with_capacity;
use crate::backend::Batch;
use crate::watch::Stage;
use crate::{Result, Scalar};

/// Downloads go in pieces of this size: all cores copy one out while the next is on its way.
const DOWNLOAD_BYTES: u64 = 32 << 20;

/// `count` items of a buffer, from `first` on.
pub(crate) async fn download<T: Scalar>(
    device: &Arc<Device>,
    buffer: &Lease,
    first: u32,
    count: u32,
) -> Result<Vec<T>> {
    let mut items = try_with_capacity(count as usize)?;
    let start = u64::from(first) * T::KIND.bytes();
    let end = start + u64::from(count) * T::KIND.bytes();
    let read = |bytes| {
        device.submit(&Batch { reads: vec![(buffer.buffer().clone(), bytes)], ..Batch::default() })
    };
    let mut starts = (start..end).step_by(DOWNLOAD_BYTES as usize);
    let mut start_next =
        || starts.next().map(|start| read(start..end.min(start + DOWNLOAD_BYTES))).transpose();
    let (stage, mut next) = (Stage::begin("downloading", end - start), start_next()?);
    while let Some(piece) = next {
        next = start_next()?;
        piece.await?.reads.visit(&mut |bytes| T::extend_from_device(&mut items, bytes))?;
        stage.advance(DOWNLOAD_BYTES)?;
    }
    Ok(items)
}
