//! Makes vast, nearly empty matrices small, by leaving out the rows and columns that are not in use.
//!
//! The indices keep their order, so products, masks and ties in top-k are all as they would be without it.

use std::sync::Arc;

use rayon::prelude::*;

use super::{HostMatrix, HostOperand};
use crate::allocate::{try_reserve, try_with_capacity};
use crate::matrix::Pattern;
use crate::{Array, Format, Result};

/// A side is vast if it is longer than this, and has this many indices for each entry.
const SHORT: usize = 1 << 20;
const INDICES_PER_ENTRY: usize = 16;

/// One side of some matrices, whole or cut down to the indices in use. An index's *rank* is its number
/// among those that remain.
#[derive(Clone)]
pub(crate) struct Axis {
    pub length: usize,
    used: Option<Arc<Vec<u32>>>,
}

/// The rows of a matrix or, with `true`, its columns.
pub(crate) type Side<'a> = (&'a HostMatrix, bool);

fn indices((matrix, is_columns): Side<'_>) -> Box<dyn Iterator<Item = u32> + '_> {
    match is_columns {
        true => Box::new(matrix.pattern.columns.iter().copied()),
        false => Box::new(matrix.used_rows().map(|(row, _)| row)),
    }
}

fn is_vast(length: usize, sides: &[Side]) -> bool {
    let entries = sides.iter().map(|(matrix, _)| matrix.pattern.nnz()).max().unwrap_or(0);
    length > SHORT.max(entries.saturating_mul(INDICES_PER_ENTRY))
}

fn sorted_set<T: Ord + Send>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut set = Vec::new();
    for item in items {
        if set.len() == set.capacity() {
            let more = set.len().max(16);
            try_reserve(&mut set, more)?;
        }
        set.push(item);
    }
    set.par_sort_unstable();
    set.dedup();
    Ok(set)
}

impl Axis {
    pub(crate) fn whole(length: usize) -> Self {
        Self { length, used: None }
    }

    /// Just these indices, which may repeat.
    pub(crate) fn of_indices(length: usize, indices: impl Iterator<Item = u32>) -> Result<Self> {
        Ok(Self { length, used: Some(sorted_set(indices)?.into()) })
    }

    /// The indices that any of these sides uses if they are vast, and else all. Index 0 always stays, so
    /// that a result with rows has a panel.
    pub(crate) fn of(length: usize, sides: &[Side]) -> Result<Self> {
        match is_vast(length, sides) {
            true => Self::of_indices(length, sides.iter().copied().flat_map(indices).chain([0])),
            false => Ok(Self::whole(length)),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.used.is_none()
    }

    /// How many indices below this one remain.
    pub(crate) fn rank(&self, index: usize) -> usize {
        let below = |used: &Arc<Vec<u32>>| used.partition_point(|&used| (used as usize) < index);
        self.used.as_ref().map_or(index, below)
    }

    /// The index of a rank. The rank after the last gives the length.
    pub(crate) fn original(&self, rank: usize) -> usize {
        let index = |used: &Arc<Vec<u32>>| used.get(rank).map_or(self.length, |&at| at as usize);
        self.used.as_ref().map_or(rank, index)
    }

    /// The columns of a pattern with `new` of each in its place, unless the axis is whole.
    fn renumber(
        &self,
        pattern: &Pattern,
        new: impl Fn(usize) -> usize + Sync,
    ) -> Result<Array<u32>> {
        if self.is_whole() {
            return Ok(pattern.columns.clone());
        }
        let mut columns = try_with_capacity(pattern.nnz())?;
        columns.par_extend(pattern.columns.par_iter().map(|&column| new(column as usize) as u32));
        Ok(columns.into())
    }
}

impl HostMatrix {
    /// The same values with ranks for indices, in a format with an offset for every row. The axes
    /// must have all the indices that this matrix uses.
    pub(crate) fn squeezed(&self, [rows, cols]: [&Axis; 2]) -> Result<Self> {
        let mut row_offsets = self.pattern.row_offsets.clone();
        if self.row_numbers.is_some() || !rows.is_whole() {
            let mut offsets = try_with_capacity(rows.rank(rows.length) + 1)?;
            for (row, entries) in self.used_rows() {
                offsets.resize(rows.rank(row as usize) + 1, entries.start as u32);
            }
            offsets.resize(rows.rank(rows.length) + 1, self.pattern.nnz() as u32);
            row_offsets = offsets.into();
        } else if cols.is_whole() {
            return Ok(self.clone());
        }
        let columns = cols.renumber(&self.pattern, |column| cols.rank(column))?;
        let pattern = Pattern { cols: cols.rank(cols.length), row_offsets, columns };
        Ok(Self::sparse(pattern, self.values.clone()))
    }

    /// The reverse, for the rows of a squeezed matrix from the rank `first` on. The result reaches
    /// down to the next rank's row, and is hypersparse unless the rows' axis is whole.
    pub(crate) fn expanded(&self, [rows, cols]: [&Axis; 2], first: usize) -> Result<Self> {
        let columns = cols.renumber(&self.pattern, |rank| cols.original(rank))?;
        let pattern = Pattern { cols: cols.length, columns, ..self.pattern.clone() };
        if rows.is_whole() {
            return Ok(Self { pattern, ..self.clone() });
        }
        let start = if first == 0 { 0 } else { rows.original(first) };
        let ranks = (0..self.pattern.rows()).map(|row| first + self.row_number(row) as usize);
        let mut numbers = try_with_capacity(ranks.len())?;
        numbers.extend(ranks.map(|rank| (rows.original(rank) - start) as u32));
        Ok(Self {
            format: Format::Hypersparse,
            rows: rows.original(first + self.rows) - start,
            row_numbers: Some(numbers.into()),
            pattern,
            values: self.values.clone(),
        })
    }
}

/// The three sides of a product.
#[derive(Clone)]
pub(crate) struct Axes {
    pub rows: Axis,
    pub inner: Axis,
    pub cols: Axis,
    /// The offset of the diagonal to drop, in ranks.
    pub diagonal: Option<i64>,
}

impl Axes {
    pub(crate) fn of(
        [a, b]: [&HostOperand; 2],
        mask: Option<&HostMatrix>,
        diagonal: Option<i64>,
    ) -> Result<Self> {
        let ((row_count, inner), (_, col_count)) = (a.shape(), b.shape());
        let inner = Axis::of(inner, &[a.side(true), b.side(false)])?;
        let [row_sides, col_sides] = [(a, false), (b, true)].map(|(operand, is_columns)| {
            Vec::from_iter(
                mask.map(|mask| (mask, is_columns)).into_iter().chain([operand.side(is_columns)]),
            )
        });
        let is_any_vast = is_vast(row_count, &row_sides) || is_vast(col_count, &col_sides);
        let Some(offset) = diagonal.filter(|_| is_any_vast) else {
            let (rows, cols) = (Axis::of(row_count, &row_sides)?, Axis::of(col_count, &col_sides)?);
            return Ok(Self { rows, inner, cols, diagonal });
        };

        // The diagonal stays one if both axes are runs of one list, in which a row stands for the
        // column that it drops.
        let offset = offset.clamp(-1 << 32, 1 << 32);
        let rows =
            row_sides.into_iter().flat_map(indices).chain([0]).map(|row| i64::from(row) + offset);
        let list = sorted_set(rows.chain(col_sides.into_iter().flat_map(indices).map(i64::from)))?;
        let run = |origin: i64, length: usize| -> Result<_> {
            let [start, end] = [origin, origin + length as i64]
                .map(|bound| list.partition_point(|&column| column < bound));
            let indices = list[start..end].iter().map(|column| (column - origin) as u32);
            Ok((start as i64, Axis::of_indices(length, indices)?))
        };
        let ((first_row, rows), (first_col, cols)) = (run(offset, row_count)?, run(0, col_count)?);
        Ok(Self { rows, inner, cols, diagonal: Some(first_row - first_col) })
    }

    /// For a dense result, which has every row and column and drops no diagonal.
    pub(crate) fn with_whole_result(self) -> Self {
        Self { rows: Axis::whole(self.rows.length), cols: Axis::whole(self.cols.length), ..self }
    }
}
