//! Host allocations that give [`Error::OutOfHostMemory`] where the ordinary ones would abort.

use rayon::prelude::*;

use crate::{Error, Result};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Makes room for `more` items.
pub(crate) fn try_reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    items.try_reserve_exact(more).map_err(|_| Error::OutOfHostMemory {
        bytes: (items.len().saturating_add(more) as u64).saturating_mul(size_of::<T>() as u64),
    })?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(items.spare_capacity_mut());
    Ok(())
}

/// The first touch of a large array is otherwise a fault for every few thousand bytes, which takes longer
/// than reading or downloading them.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies in `memory`, and this advice changes no contents. It may be refused.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// An empty vector with room for `capacity` items.
pub(crate) fn try_with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    try_reserve(&mut items, capacity)?;
    Ok(items)
}

/// `length` copies of `item`, written by all cores because first touching the pages is slow.
pub(crate) fn try_filled<T: Copy + Send>(length: usize, item: T) -> Result<Vec<T>> {
    let mut items = try_with_capacity(length)?;
    items.par_extend(rayon::iter::repeat_n(item, length).with_min_len(1 << 16));
    Ok(items)
}

pub(crate) fn try_copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = try_with_capacity(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// Refuses now what would otherwise be refused only after long work.
pub(crate) fn check_room(bytes: u64) -> Result<()> {
    let length = usize::try_from(bytes).map_err(|_| Error::OutOfHostMemory { bytes })?;
    // The compiler may take an unused allocation to succeed.
    std::hint::black_box(try_with_capacity::<u8>(length)?);
    Ok(())
}
