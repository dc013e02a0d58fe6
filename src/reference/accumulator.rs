//! The dense workspace in which one thread sums one row of a product.

use super::arithmetic::{Arithmetic, empty_sum};
use crate::allocate::try_with_capacity;
use crate::{Result, Scalar};

/// So few slots are sorted by comparing them.
const FEW_SLOTS: usize = 20;
/// Putting a slot in order by comparing costs about as much as scanning this many words of a bitmap.
const WORDS_PER_SLOT: usize = 8;

/// A sum for each slot, of which few are in use. It is empty between rows.
pub(super) struct Accumulator<T: Scalar> {
    is_used: Vec<bool>,
    /// The first `count` are the slots that have been put in use, in order of arrival. Some may have
    /// been freed since.
    arrivals: Vec<u32>,
    count: usize,
    sums: Vec<T::Sum>,
    /// A bit for each slot, and one for each word of those. They are set only while sorting.
    bitmaps: [Vec<u64>; 2],
}

impl<T: Scalar> Accumulator<T> {
    pub fn new(slots: usize) -> Result<Self> {
        Ok(Self {
            is_used: filled(slots, false)?,
            arrivals: filled(slots + 1, 0)?,
            count: 0,
            sums: filled(slots, empty_sum::<T>())?,
            bitmaps: [filled(slots.div_ceil(64), 0)?, filled(slots.div_ceil(64 * 64), 0)?],
        })
    }

    /// Adds `a` times each value to its slot. A branch on whether a slot is new is quicker only where
    /// the processor can predict it, and the caller says whether to take one.
    #[inline]
    pub fn add<const BRANCHES: bool>(
        &mut self,
        arithmetic: impl Arithmetic<T>,
        a: T,
        slots: &[u32],
        values: &[T],
    ) {
        let sums = &mut self.sums[..];
        let (is_used, arrivals, mut count) =
            (&mut self.is_used[..sums.len()], &mut self.arrivals[..], self.count);
        for (&slot, &b) in slots.iter().zip(values) {
            let sum = &mut sums[slot as usize];
            let is_first = !is_used[slot as usize];
            *sum = arithmetic.add_product(*sum, is_first, a, b);
            if is_first || !BRANCHES {
                (is_used[slot as usize], arrivals[count]) = (true, slot);
                count += usize::from(is_first);
            }
        }
        self.count = count;
    }

    /// Frees a slot, and gives its sum if it was in use.
    #[inline]
    pub fn take(&mut self, slot: u32) -> Option<T> {
        let sum = std::mem::replace(&mut self.sums[slot as usize], empty_sum::<T>());
        std::mem::take(&mut self.is_used[slot as usize]).then(|| T::narrow(sum))
    }

    /// No more slots than this are in use.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Frees all slots, and visits those that were in use: in order of arrival, or after
    /// [`Accumulator::sort`] in their own.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(u32, T)) {
        for arrival in 0..std::mem::take(&mut self.count) {
            let slot = self.arrivals[arrival];
            self.take(slot).into_iter().for_each(|sum| visit(slot, sum));
        }
    }

    pub fn sort(&mut self) {
        let slots = &mut self.arrivals[..self.count];
        if slots.len() <= FEW_SLOTS {
            return slots.sort_unstable();
        }
        let (least, greatest) = (slots.iter())
            .fold((u32::MAX, 0), |(least, greatest), &slot| (least.min(slot), greatest.max(slot)));
        let groups = least as usize >> 12..(greatest as usize >> 12) + 1;
        if groups.len() > WORDS_PER_SLOT * slots.len() {
            return slots.sort_unstable();
        }
        let [words, summaries] = &mut self.bitmaps;
        for slot in slots.iter().map(|&slot| slot as usize) {
            words[slot >> 6] |= 1 << (slot % 64);
            summaries[slot >> 12] |= 1 << (slot / 64 % 64);
        }
        let mut place = 0;
        for group in groups {
            for word in set_bits(&mut summaries[group]).map(|bit| 64 * group + bit) {
                for bit in set_bits(&mut words[word]) {
                    slots[place] = (64 * word + bit) as u32;
                    place += 1;
                }
            }
        }
    }
}

/// Clears a word, and gives the places of its bits in order.
#[inline]
fn set_bits(word: &mut u64) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(word);
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Written by this thread alone. One that waited for others could take up a row meanwhile, and
/// would find its own accumulator locked.
pub(super) fn filled<U: Copy>(length: usize, item: U) -> Result<Vec<U>> {
    let mut items = try_with_capacity(length)?;
    items.resize(length, item);
    Ok(items)
}
