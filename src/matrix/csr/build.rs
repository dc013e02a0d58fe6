//! Allocates a matrix whose rows' lengths are known, and fills its rows on all cores.

use std::ops::Range;

use rayon::prelude::*;

use super::{Arrays, Csr};
use crate::allocate::{try_filled, try_with_capacity};
use crate::{Result, Scalar};

/// Rows plus entries that make a task worth handing to another thread.
const BLOCK: usize = 1 << 13;

impl<T: Scalar> Csr<T> {
    /// A matrix with rows of the given lengths. `fill` gets a row's number and writes its sorted,
    /// distinct columns and its values, with a workspace that serves a block of rows.
    pub(crate) fn from_rows<W>(
        cols: usize,
        lengths: impl ExactSizeIterator<Item = u32>,
        workspace: impl Fn() -> W + Sync,
        fill: impl Fn(&mut W, usize, &mut [u32], &mut [T]) -> Result<()> + Sync,
    ) -> Result<Self> {
        let mut row_offsets = try_with_capacity(lengths.len() + 1)?;
        let mut nnz = 0;
        row_offsets.push(0);
        row_offsets.extend(lengths.map(|length| {
            nnz += u64::from(length);
            nnz as u32
        }));
        let nnz = Self::check_nnz(nnz)?;
        let (columns, values) = (try_filled(nnz, 0)?, try_filled(nnz, T::ZERO)?);
        let mut matrix = Arrays { row_offsets, columns, values };
        matrix.for_each_row(workspace, fill)?;
        Ok(matrix.into_csr(cols))
    }

    /// The entries that `keeps`, given each one's row, column and value.
    pub(crate) fn filter(&self, keeps: impl Fn(usize, u32, T) -> bool + Sync) -> Result<Self> {
        let chosen = |row| {
            let ((columns, values), keeps) = (self.entries(row), &keeps);
            columns.iter().zip(values).filter(move |&(&column, &value)| keeps(row, column, value))
        };
        let mut lengths = try_with_capacity(self.rows())?;
        lengths.par_extend((0..self.rows()).into_par_iter().map(|row| chosen(row).count() as u32));
        Self::from_rows(
            self.cols(),
            lengths.into_iter(),
            || (),
            |(), row, columns, values| {
                for ((column, value), entry) in columns.iter_mut().zip(values).zip(chosen(row)) {
                    (*column, *value) = (*entry.0, *entry.1);
                }
                Ok(())
            },
        )
    }
}

impl<T: Scalar> Arrays<T> {
    /// Visits every row once, in parallel, with a workspace that serves a block of rows.
    pub(super) fn for_each_row<W>(
        &mut self,
        workspace: impl Fn() -> W + Sync,
        visit: impl Fn(&mut W, usize, &mut [u32], &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let offsets = &self.row_offsets;
        let blocks = blocks(offsets, &mut self.columns, &mut self.values);
        blocks.into_par_iter().with_max_len(1).try_for_each(|Block { rows, columns, values }| {
            let mut workspace = workspace();
            let start = offsets[rows.start];
            for row in rows {
                let span = (offsets[row] - start) as usize..(offsets[row + 1] - start) as usize;
                visit(&mut workspace, row, &mut columns[span.clone()], &mut values[span])?;
            }
            Ok(())
        })
    }
}

/// Consecutive rows with their entries.
struct Block<'a, T> {
    rows: Range<usize>,
    columns: &'a mut [u32],
    values: &'a mut [T],
}

/// Cuts a matrix into blocks of about [`BLOCK`] rows plus entries.
fn blocks<'a, T>(
    row_offsets: &[u32],
    mut columns: &'a mut [u32],
    mut values: &'a mut [T],
) -> Vec<Block<'a, T>> {
    let mut blocks = Vec::new();
    let mut first = 0;
    for end in 1..row_offsets.len() {
        let entries = (row_offsets[end] - row_offsets[first]) as usize;
        if entries + (end - first) >= BLOCK || end + 1 == row_offsets.len() {
            blocks.push(Block {
                rows: first..end,
                columns: columns.split_off_mut(..entries).expect("offsets lie within the columns"),
                values: values.split_off_mut(..entries).expect("offsets lie within the values"),
            });
            first = end;
        }
    }
    blocks
}
