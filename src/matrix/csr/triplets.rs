//! Assembles a matrix from entries in any order: bucket by row, sort each row, merge repeats.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Arrays, Csr};
use crate::allocate::{try_reserve, try_with_capacity};
use crate::value::scalar::sum;
use crate::{Error, Result, Scalar, watch};

/// A row and a column, counted from 0, with a value.
pub(crate) type Triplet<T> = (u32, u32, T);
pub(crate) type Batches<T> = Vec<Vec<Triplet<T>>>;

/// Triplets that `from_triplets` gathers in one allocation.
const BATCH: usize = 1 << 16;
/// A row of up to this many entries is sorted by counting the columns below each.
const SHORT_ROW: usize = 32;

impl<T: Scalar> Csr<T> {
    /// A matrix from `(row, column, value)` triplets in any order.
    ///
    /// Repeats are summed in the order given: integers wrap, and for `bool` the sum is *or*.
    pub fn from_triplets(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
    ) -> Result<Self> {
        let batches = Self::gather(rows, cols, triplets)?;
        Self::assemble(rows, cols, batches, |_, _, first, later| Ok(sum(first, later)))
    }

    /// [`Csr::from_triplets`], where `combine` gets the value so far and that of each repeat.
    pub(crate) fn from_triplets_by(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
        combine: impl Fn(T, T) -> T,
    ) -> Result<Self> {
        let batches = Self::gather(rows, cols, triplets)?;
        Self::assemble(rows, cols, batches, |_, _, first, later| {
            Ok(later.iter().copied().fold(first, &combine))
        })
    }

    /// Checks a shape and its triplets, and gives them as [`Csr::assemble`] takes them.
    pub(crate) fn gather(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
    ) -> Result<Batches<T>> {
        Self::check_shape(rows as u64, cols as u64)?;
        let mut triplets = triplets.into_iter().fuse().peekable();
        let mut batches = Vec::new();
        while triplets.peek().is_some() {
            watch::check()?;
            let mut batch = try_with_capacity(BATCH)?;
            for (row, column, value) in triplets.by_ref().take(BATCH) {
                Error::check_place((row, column), (rows, cols))?;
                batch.push((row, column, value));
            }
            batches.push(batch);
        }
        Ok(batches)
    }

    /// A matrix from triplets that lie inside a valid shape. `merge` gets the row and the column of
    /// each repeated place, its first value, and its later ones in the order given.
    pub(crate) fn assemble(
        rows: usize,
        cols: usize,
        batches: Batches<T>,
        merge: impl Fn(usize, u32, T, &[T]) -> Result<T>,
    ) -> Result<Self> {
        Ok(Arrays::bucket(rows, batches)?.sorted_and_merged(merge)?.into_csr(cols))
    }

    /// A matrix from arrays that are valid but for the order of each row, whose repeats are summed.
    pub(crate) fn from_unsorted_parts(
        cols: usize,
        row_offsets: Vec<u32>,
        columns: Vec<u32>,
        values: Vec<T>,
    ) -> Result<Self> {
        let arrays = Arrays { row_offsets, columns, values };
        Ok(arrays.sorted_and_merged(|_, _, first, later| Ok(sum(first, later)))?.into_csr(cols))
    }
}

impl<T: Scalar> Arrays<T> {
    fn sorted_and_merged(
        mut self,
        merge: impl Fn(usize, u32, T, &[T]) -> Result<T>,
    ) -> Result<Self> {
        if self.sort_rows()? {
            self.merge_repeats(merge)?;
        }
        Ok(self)
    }

    /// Sorts each row by column, stably. Says whether any row has repeats.
    fn sort_rows(&mut self) -> Result<bool> {
        let repeats = AtomicBool::new(false);
        self.for_each_row(Vec::new, |entries, _, columns, values| {
            if !columns.is_sorted() {
                match columns.len() <= SHORT_ROW {
                    true => sort_short_row(columns, values),
                    false => sort_long_row(columns, values, entries)?,
                }
            }
            if !repeats.load(Relaxed) && columns.windows(2).any(|pair| pair[0] == pair[1]) {
                repeats.store(true, Relaxed);
            }
            Ok(())
        })?;
        Ok(repeats.into_inner())
    }

    fn merge_repeats(&mut self, merge: impl Fn(usize, u32, T, &[T]) -> Result<T>) -> Result<()> {
        let (mut place, mut distinct) = (0, 0);
        for row in 0..self.row_offsets.len() - 1 {
            let end = self.row_offsets[row + 1] as usize;
            while place < end {
                let (column, mut value) = (self.columns[place], self.values[place]);
                let count = self.columns[place..end].iter().take_while(|&&c| c == column).count();
                if count > 1 {
                    value = merge(row, column, value, &self.values[place + 1..place + count])?;
                }
                (self.columns[distinct], self.values[distinct]) = (column, value);
                (place, distinct) = (place + count, distinct + 1);
            }
            self.row_offsets[row + 1] = distinct as u32;
        }
        self.columns.truncate(distinct);
        self.columns.shrink_to_fit();
        self.values.truncate(distinct);
        self.values.shrink_to_fit();
        Ok(())
    }
}

/// No branch depends on the columns, whose order a processor cannot predict.
fn sort_short_row<T: Scalar>(columns: &mut [u32], values: &mut [T]) {
    let (mut old_columns, mut old_values) = ([u32::MAX; SHORT_ROW], [T::ZERO; SHORT_ROW]);
    old_columns[..columns.len()].copy_from_slice(columns);
    old_values[..values.len()].copy_from_slice(values);
    let mut repeats = [0u8; SHORT_ROW];
    for (&column, &value) in old_columns.iter().zip(&old_values).take(columns.len()) {
        let below =
            old_columns.iter().map(|&other| u32::from(other < column)).sum::<u32>() as usize;
        let place = below + usize::from(repeats[below]);
        repeats[below] += 1;
        (columns[place], values[place]) = (column, value);
    }
}

fn sort_long_row<T: Scalar>(
    columns: &mut [u32],
    values: &mut [T],
    entries: &mut Vec<(u64, T)>,
) -> Result<()> {
    entries.clear();
    try_reserve(entries, columns.len())?;
    // A stable sort would allocate, so each key ends in its entry's place.
    let keys = columns.iter().zip(0..).map(|(&column, place)| u64::from(column) << 32 | place);
    entries.extend(keys.zip(values.iter().copied()));
    entries.sort_unstable_by_key(|&(key, _)| key);
    for (place, &(key, value)) in entries.iter().enumerate() {
        (columns[place], values[place]) = ((key >> 32) as u32, value);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unsorted_and_repeated_triplets_are_sorted_and_summed() {
        let a = Csr::from_triplets(1, 3, [(0, 2, 1), (0, 0, 2), (0, 2, 3)]).unwrap();
        assert_eq!(a.into_parts(), (vec![0, 2], vec![0, 2], vec![2, 4]));
    }

    #[test]
    fn repeats_are_summed_in_input_order_and_zeros_stay() {
        let triplets = [(0, 1, 1e17f64), (0, 0, 7.0), (0, 1, 1.0), (0, 1, -1e17)];
        assert_eq!(Csr::from_triplets(1, 2, triplets).unwrap().values(), [7.0, 0.0]);
    }

    #[test]
    fn nothing_is_taken_after_the_first_end_of_an_iterator() {
        let triplets = [Some((0, 0, 1)), None, Some((0, 1, 2))].into_iter().map_while(|item| item);
        assert_eq!(Csr::from_triplets(1, 2, triplets).unwrap().values(), [1]);
    }

    #[test]
    fn a_triplet_outside_the_shape_is_named() {
        for (row, column) in [(2, 0), (0, 3)] {
            let error = Csr::from_triplets(2, 3, [(row, column, true)]).unwrap_err().to_string();
            assert!(error.contains(&format!("row {row}, column {column} is outside a 2×3")));
        }
    }

    #[test]
    fn many_batches_in_any_order_give_the_same_sums_as_a_map() {
        // Rows that are long, short, or listed in order.
        for (rows, is_sorted) in [(997, false), (19_997, false), (997, true)] {
            let mut triplets = Vec::from_iter((0..3 * BATCH as u32).map(|index| {
                let hash = index.wrapping_mul(0x9e37_79b9);
                (hash % rows * 2, hash / rows % 7, 1.0 / f64::from(index + 1))
            }));
            if is_sorted {
                triplets.sort_by_key(|triplet| triplet.0);
            }
            let mut sums = vec![None; rows as usize * 2 * 7];
            for &(row, column, value) in &triplets {
                *sums[(row * 7 + column) as usize].get_or_insert(0.0) += value;
            }
            let sums = (0..).zip(sums).filter_map(|(at, sum)| Some((at / 7, at % 7, sum?)));
            assert!(
                Csr::from_triplets(rows as usize * 2, 7, triplets).unwrap().triplets().eq(sums)
            );
        }
    }
}
