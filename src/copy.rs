//! Moves host memory on all cores. One core copies, or first touches pages, at a fraction of the rate
//! at which a device sends or takes them.

use std::mem::MaybeUninit;

use bytemuck::Pod;
use rayon::prelude::*;

use crate::allocate::HUGE_PAGE;

/// One core copies this much.
pub(crate) const SHARE_BYTES: usize = 1 << 20;

/// Copies to the start of `target`, as much as fits.
pub(crate) fn copy_on_all_cores(target: &mut [MaybeUninit<u8>], source: &[u8]) {
    let copy = |(target, source): (&mut [MaybeUninit<u8>], &[u8])| {
        let bytes = source.len().min(target.len());
        // SAFETY: both slices have this many bytes, and a mutable one overlaps no other.
        unsafe { source.as_ptr().copy_to_nonoverlapping(target.as_mut_ptr().cast(), bytes) };
    };
    match source.len() > SHARE_BYTES {
        true => {
            target.par_chunks_mut(SHARE_BYTES).zip(source.par_chunks(SHARE_BYTES)).for_each(copy)
        }
        false => copy((target, source)),
    }
}

/// Appends the whole items in `bytes`, which need not be aligned.
pub(crate) fn extend_from_bytes<T: Pod>(items: &mut Vec<T>, bytes: &[u8]) {
    let count = bytes.len() / size_of::<T>();
    items.reserve(count);
    copy_on_all_cores(as_bytes(&mut items.spare_capacity_mut()[..count]), bytes);
    // SAFETY: every byte of `count` more items has been written, and any bytes are a valid `Pod`.
    unsafe { items.set_len(items.len() + count) };
}

/// Has the system map fresh memory now. That is faster than during a copy, in which the cores wait for
/// each other after every piece, and two of them may clear the same huge page.
pub(crate) fn touch<T>(memory: &mut [MaybeUninit<T>]) {
    const PAGE: usize = 4 << 10;
    let memory = as_bytes(memory);
    let skipped = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let Some(aligned) = memory.get_mut(skipped..).filter(|rest| rest.len() > HUGE_PAGE) else {
        return;
    };
    aligned.par_chunks_mut(HUGE_PAGE).for_each(|share| {
        share.iter_mut().step_by(PAGE).for_each(|byte| *byte = MaybeUninit::new(0));
        std::hint::black_box(share);
    });
}

fn as_bytes<T>(memory: &mut [MaybeUninit<T>]) -> &mut [MaybeUninit<u8>] {
    // SAFETY: it is the same memory, and both types allow any contents.
    unsafe { std::slice::from_raw_parts_mut(memory.as_mut_ptr().cast(), size_of_val(memory)) }
}

#[test]
fn touching_and_extending_keep_what_a_list_has() {
    let bytes = [1, 2, 3, 4, 5, 6, 7].repeat(SHARE_BYTES / 3);
    let mut items = Vec::<u32>::with_capacity(2 * HUGE_PAGE);
    extend_from_bytes(&mut items, &bytes[1..9]);
    touch(items.spare_capacity_mut());
    extend_from_bytes(&mut items, &bytes[9..]);
    assert_eq!(items.len(), (bytes.len() - 1) / 4);
    assert!(bytemuck::cast_slice::<_, u8>(&items) == &bytes[1..][..4 * items.len()]);
}
