//! Assembles a matrix from entries in any order: bucket by row, sort each row, merge repeats.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Csr;
use super::build::{Block, blocks};
use crate::allocate::{try_filled, try_reserve, try_with_capacity};
use crate::{Error, Result, Scalar};

/// Triplets that `from_triplets` gathers in one allocation.
const BATCH: usize = 1 << 16;
/// Every thread of the scatter reads all the triplets, so more than this many gain nothing.
const SCATTER_THREADS: usize = 8;

impl<T: Scalar> Csr<T> {
    /// A matrix from `(row, column, value)` triplets in any order.
    ///
    /// Repeats are summed in the order given: integers wrap, and for `bool` the sum is *or*.
    pub fn from_triplets(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
    ) -> Result<Self> {
        Self::from_triplets_by(rows, cols, triplets, T::plus)
    }

    /// [`Csr::from_triplets`], where `combine` gets the value so far and that of each repeat.
    pub(crate) fn from_triplets_by(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
        combine: impl Fn(T, T) -> T,
    ) -> Result<Self> {
        let batches = Self::gather(rows, cols, triplets)?;
        Self::assemble(rows, cols, batches, |_, _, sum, value| Ok(combine(sum, value)))
    }

    /// Checks a shape and its triplets, and gives them as [`Csr::assemble`] takes them.
    pub(crate) fn gather(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
    ) -> Result<Vec<Vec<(u32, u32, T)>>> {
        Self::check_shape(rows as u64, cols as u64)?;
        let mut triplets = triplets.into_iter().peekable();
        let mut batches = Vec::new();
        while triplets.peek().is_some() {
            let mut batch = try_with_capacity(BATCH)?;
            for (row, column, value) in triplets.by_ref().take(BATCH) {
                Error::check_place((row, column), (rows, cols))?;
                batch.push((row, column, value));
            }
            batches.push(batch);
        }
        Ok(batches)
    }

    /// A matrix from triplets that lie inside a valid shape. `merge` gets the row, the column, the
    /// sum so far and the value of each repeat, in the order given.
    pub(crate) fn assemble(
        rows: usize,
        cols: usize,
        batches: Vec<Vec<(u32, u32, T)>>,
        merge: impl Fn(usize, u32, T, T) -> Result<T>,
    ) -> Result<Self> {
        let mut matrix = Self::bucket(rows, cols, &batches)?;
        drop(batches);
        if matrix.sort_rows()? {
            matrix.merge_repeats(merge)?;
        }
        Ok(matrix)
    }

    /// Puts each triplet in its row, keeping their order.
    fn bucket(rows: usize, cols: usize, batches: &[Vec<(u32, u32, T)>]) -> Result<Self> {
        let nnz = Self::check_nnz(batches.iter().map(|batch| batch.len() as u64).sum())?;
        let mut row_offsets = try_filled(rows + 1, 0)?;
        batches.iter().flatten().for_each(|&(row, ..)| row_offsets[row as usize + 1] += 1);
        for row in 0..rows {
            row_offsets[row + 1] += row_offsets[row];
        }

        let (mut columns, mut values) = (try_filled(nnz, 0)?, try_filled(nnz, T::ZERO)?);
        let threads = rayon::current_num_threads().min(SCATTER_THREADS);
        let size = (rows + nnz).div_ceil(threads).max(BATCH);
        let mut cursors = row_offsets.as_mut_slice();
        let tasks: Vec<_> = blocks(cursors, &mut columns, &mut values, size)
            .into_iter()
            .map(|block| (cursors.split_off_mut(..block.rows.len()).expect("one a row"), block))
            .collect();
        tasks.into_par_iter().for_each(|(cursors, Block { rows, columns, values })| {
            let start = cursors[0];
            batches.iter().flatten().for_each(|&(row, column, value)| {
                if let Some(cursor) = cursors.get_mut((row as usize).wrapping_sub(rows.start)) {
                    let place = (*cursor - start) as usize;
                    (columns[place], values[place]) = (column, value);
                    *cursor += 1;
                }
            });
        });
        // Each cursor has run from its row's start to the next row's.
        row_offsets.copy_within(..rows, 1);
        row_offsets[0] = 0;
        Ok(Self { cols, row_offsets, columns, values })
    }

    /// Sorts each row by column, stably. Says whether any row has repeats.
    fn sort_rows(&mut self) -> Result<bool> {
        let repeats = AtomicBool::new(false);
        self.for_each_row(Vec::new, |entries, _, columns, values| {
            if !columns.is_sorted() {
                entries.clear();
                try_reserve(entries, columns.len())?;
                // A stable sort would allocate, so each key ends in its entry's place.
                let keys =
                    columns.iter().zip(0..).map(|(&column, place)| u64::from(column) << 32 | place);
                entries.extend(keys.zip(values.iter().copied()));
                entries.sort_unstable_by_key(|&(key, _)| key);
                for (place, &(key, value)) in entries.iter().enumerate() {
                    (columns[place], values[place]) = ((key >> 32) as u32, value);
                }
            }
            if !repeats.load(Relaxed) && columns.windows(2).any(|pair| pair[0] == pair[1]) {
                repeats.store(true, Relaxed);
            }
            Ok(())
        })?;
        Ok(repeats.into_inner())
    }

    fn merge_repeats(&mut self, merge: impl Fn(usize, u32, T, T) -> Result<T>) -> Result<()> {
        let (mut start, mut kept) = (0, 0);
        for row in 0..self.rows() {
            let end = self.row_offsets[row + 1] as usize;
            for place in start..end {
                let (column, value) = (self.columns[place], self.values[place]);
                if place > start && self.columns[kept - 1] == column {
                    self.values[kept - 1] = merge(row, column, self.values[kept - 1], value)?;
                } else {
                    (self.columns[kept], self.values[kept]) = (column, value);
                    kept += 1;
                }
            }
            self.row_offsets[row + 1] = kept as u32;
            start = end;
        }
        self.columns.truncate(kept);
        self.values.truncate(kept);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn unsorted_and_repeated_triplets_are_sorted_and_summed() {
        let a = Csr::from_triplets(1, 3, [(0, 2, 1), (0, 0, 2), (0, 2, 3)]).unwrap();
        assert_eq!(a.into_parts(), (vec![0, 2], vec![0, 2], vec![2, 4]));
    }

    #[test]
    fn repeats_are_summed_in_input_order_and_zeros_stay() {
        let triplets = [(0, 1, 1e8f32), (0, 0, 7.0), (0, 1, 1.0), (0, 1, -1e8)];
        assert_eq!(Csr::from_triplets(1, 2, triplets).unwrap().values(), [7.0, 0.0]);
    }

    #[test]
    fn a_triplet_outside_the_shape_is_named() {
        for (row, column) in [(2, 0), (0, 3)] {
            let error = Csr::from_triplets(2, 3, [(row, column, true)]).unwrap_err().to_string();
            assert!(error.contains(&format!("row {row}, column {column} is outside a 2×3")));
        }
    }

    #[test]
    fn many_batches_give_the_same_sums_as_a_map() {
        let triplets = (0..3 * BATCH as u32).map(|index| {
            let hash = index.wrapping_mul(0x9e37_79b9);
            (hash % 997 * 2, hash / 997 % 61, 1.0 / (index + 1) as f32)
        });
        let mut sums = BTreeMap::new();
        for (row, column, value) in triplets.clone() {
            *sums.entry((row as usize, column)).or_insert(0.0) += value;
        }
        let a = &Csr::from_triplets(2000, 61, triplets).unwrap();
        let entries = (0..a.rows()).flat_map(|row| {
            a.span(row).map(move |place| ((row, a.columns[place]), a.values[place]))
        });
        assert!(entries.eq(sums));
    }
}
