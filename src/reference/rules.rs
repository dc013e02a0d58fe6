//! Takes out of an accumulator the entries of a row that stay.

use std::cmp::Ordering;

use super::accumulator::Accumulator;
use crate::Scalar;
use crate::matrix::Pattern;

/// What a [`Sieve`](super::Sieve) asks for, once it has been checked.
#[derive(Clone)]
pub(crate) struct Rules<T> {
    /// It has none of the zeros that do not count.
    pub mask: Option<Pattern>,
    pub complement: bool,
    /// The entry of row r in column r plus this is dropped.
    pub diagonal: Option<i64>,
    pub threshold: Option<T>,
    pub top_k: Option<usize>,
}

impl<T: Scalar> Rules<T> {
    pub(super) fn keep_all(&self) -> bool {
        let Self { mask, diagonal, threshold, top_k, .. } = self;
        mask.is_none() && diagonal.is_none() && threshold.is_none() && top_k.is_none()
    }

    /// The only slots that can stay in a row, if the mask says so.
    pub(super) fn candidates(&self, row: usize) -> Option<&[u32]> {
        self.mask.as_ref().filter(|_| !self.complement).map(|mask| mask.row(row))
    }

    /// The column to drop in a row, if there is one.
    pub(super) fn diagonal_of(&self, row: usize) -> Option<u32> {
        self.diagonal?.checked_add(row as i64)?.try_into().ok()
    }

    /// Empties the accumulator, and puts what the mask, the threshold and top-k leave of the row in
    /// `entries`, in order. That must be empty, with room for the whole row.
    pub(super) fn sift(
        &self,
        (row, keeps_least): (usize, bool),
        accumulator: &mut Accumulator<T>,
        entries: &mut Vec<(u32, T)>,
    ) {
        let prunes = self.threshold.is_some() || self.top_k.is_some();
        let mut best = Best { entries, keeps_least, k: self.top_k, cut: self.threshold, prunes };
        if let Some(allowed) = self.candidates(row) {
            for &slot in allowed {
                accumulator.take(slot).into_iter().for_each(|sum| best.offer(slot, sum));
            }
            accumulator.drain(|_, _| ());
        } else {
            for &slot in self.mask.iter().flat_map(|mask| mask.row(row)) {
                accumulator.take(slot);
            }
            if !prunes {
                accumulator.sort();
            }
            accumulator.drain(|slot, sum| best.offer(slot, sum));
        }
        best.drop_worst();
        entries.sort_unstable_by_key(|&(slot, _)| slot);
    }
}

/// The entries so far that may be among the k best.
struct Best<'a, T> {
    entries: &'a mut Vec<(u32, T)>,
    keeps_least: bool,
    k: Option<usize>,
    /// No worse value can stay.
    cut: Option<T>,
    prunes: bool,
}

impl<T: Scalar> Best<'_, T> {
    #[inline]
    fn offer(&mut self, slot: u32, value: T) {
        // A NaN has no order, even with itself.
        let order = || better_first(self.keeps_least, value, self.cut.unwrap_or(value));
        if !self.prunes || order().is_some_and(Ordering::is_le) {
            self.entries.push((slot, value));
            if self.k.is_some_and(|k| self.entries.len() / 2 > k.saturating_add(8)) {
                self.drop_worst();
            }
        }
    }

    #[inline(never)]
    fn drop_worst(&mut self) {
        let Some(k) = self.k.filter(|&k| k < self.entries.len()) else { return };
        let (_, &mut (_, first_dropped), _) = self.entries.select_nth_unstable_by(k, |a, b| {
            better_first(self.keeps_least, a.1, b.1).unwrap_or(Ordering::Equal).then(a.0.cmp(&b.0))
        });
        self.entries.truncate(k);
        self.cut = Some(first_dropped);
    }
}

#[inline]
fn better_first<T: Scalar>(keeps_least: bool, a: T, b: T) -> Option<Ordering> {
    if keeps_least { a.order(b) } else { b.order(a) }
}
