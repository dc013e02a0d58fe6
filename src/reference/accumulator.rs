//! The dense workspace in which one thread sums one row of a product.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::allocate::{try_copy, try_filled, try_reserve, try_with_capacity};
use crate::{Csr, Result, Scalar, Semiring};

/// A row is put in order by scanning the marks when it has an entry for this many of their words.
const WORDS_PER_ENTRY_TO_SCAN: usize = 16;

/// A sum for each slot, of which few are in use. It is empty between rows.
pub(super) struct Accumulator<T: Scalar> {
    /// A bit for each slot in use.
    marks: Vec<u64>,
    /// The slots in use, in order of arrival.
    used: Vec<u32>,
    sums: Vec<T::Sum>,
}

impl<T: Scalar> Accumulator<T> {
    pub fn new(slots: usize) -> Result<Self> {
        let (marks, sums) =
            (try_filled(slots.div_ceil(64), 0)?, try_filled(slots, T::ZERO.widen())?);
        Ok(Self { marks, used: try_with_capacity(slots)?, sums })
    }

    /// Puts a slot in use, and says whether it was free.
    #[inline]
    pub fn mark(&mut self, slot: u32) -> bool {
        let (word, bit) = (&mut self.marks[slot as usize / 64], 1 << (slot % 64));
        let free = *word & bit == 0;
        if free {
            *word |= bit;
            self.used.push(slot);
        }
        free
    }

    #[inline]
    pub fn add(&mut self, semiring: &Semiring, slot: u32, product: T) {
        let sum = (!self.mark(slot)).then(|| self.sums[slot as usize]);
        self.sums[slot as usize] = semiring.extend(sum, product);
    }

    /// Frees the slots in use, and counts them.
    pub fn clear(&mut self) -> u32 {
        let count = self.used.len() as u32;
        self.used.drain(..).for_each(|slot| self.marks[slot as usize / 64] = 0);
        count
    }

    /// Replaces `entries` by the slots in use, in order, with their sums, and frees the slots.
    pub fn drain(&mut self, entries: &mut Vec<(u32, T)>) -> Result<()> {
        if self.used.len() >= self.marks.len() / WORDS_PER_ENTRY_TO_SCAN {
            self.used.clear();
            for (index, mut word) in self.marks.iter().copied().enumerate() {
                while word != 0 {
                    self.used.push(index as u32 * 64 + word.trailing_zeros());
                    word &= word - 1;
                }
            }
        } else {
            self.used.sort_unstable();
        }
        entries.clear();
        let room = try_reserve(entries, self.used.len());
        if room.is_ok() {
            entries
                .extend(self.used.iter().map(|&slot| (slot, T::narrow(self.sums[slot as usize]))));
        }
        self.clear();
        room
    }
}

/// Where the right operand's entries fall in an accumulator. Slots are columns, unless there are
/// more columns than entries: then they number the columns in use, which bounds the memory.
pub(super) struct Slots<'a> {
    pub count: usize,
    pub of_entry: Cow<'a, [u32]>,
    /// Each slot's column, where the two differ.
    pub columns: Option<Vec<u32>>,
}

impl<'a> Slots<'a> {
    pub fn of<T: Scalar>(b: &'a Csr<T>) -> Result<Self> {
        let Some(columns) = few_columns(b)? else {
            return Ok(Self { count: b.cols(), of_entry: b.columns().into(), columns: None });
        };
        let slot = |column| columns.partition_point(|other| other < column) as u32;
        let mut of_entry = try_with_capacity(b.nnz())?;
        of_entry.par_extend(b.columns().par_iter().map(slot));
        Ok(Self { count: columns.len(), of_entry: of_entry.into(), columns: Some(columns) })
    }
}

/// The columns in use, in order, if the matrix has more columns than entries.
pub(super) fn few_columns<T: Scalar>(matrix: &Csr<T>) -> Result<Option<Vec<u32>>> {
    if matrix.cols() <= matrix.nnz() {
        return Ok(None);
    }
    let mut columns = try_copy(matrix.columns())?;
    columns.par_sort_unstable();
    columns.dedup();
    Ok(Some(columns))
}
