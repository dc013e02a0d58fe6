//! Where a sparse matrix on the host has its entries.

use std::ops::Range;

use rayon::prelude::*;

use crate::allocate::{try_copy, try_with_capacity};
use crate::{Array, Result, Scalar};

/// Valid row offsets and columns, with no values. Clones share the arrays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub cols: usize,
    pub row_offsets: Array<u32>,
    pub columns: Array<u32>,
}

impl Pattern {
    pub(crate) fn rows(&self) -> usize {
        self.row_offsets.len() - 1
    }

    pub(crate) fn nnz(&self) -> usize {
        self.columns.len()
    }

    /// Where the entries of a row that exists lie in the columns.
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.row_offsets[row] as usize..self.row_offsets[row + 1] as usize
    }

    /// The columns of a row that exists.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    /// How many scalar products the product with `right` takes.
    pub(crate) fn products_with(&self, right: &Self) -> u64 {
        let columns = self.columns.par_iter().with_min_len(1 << 14);
        columns.map(|&inner| right.span(inner as usize).len() as u64).sum()
    }

    /// The pattern of `cols` columns in which each entry has the column that `place` gives for its
    /// number and its old column, or is dropped. The columns of a row must keep their order.
    pub(crate) fn filter_map(
        &self,
        cols: usize,
        place: impl Fn(usize, u32) -> Option<u32>,
    ) -> Result<Self> {
        let mut row_offsets = try_copy(&self.row_offsets)?;
        let mut columns = try_with_capacity(self.nnz())?;
        for row in 0..self.rows() {
            columns.extend(self.span(row).filter_map(|entry| place(entry, self.columns[entry])));
            row_offsets[row + 1] = columns.len() as u32;
        }
        Ok(Self { cols, row_offsets: row_offsets.into(), columns: columns.into() })
    }

    /// The entries whose values are not zero.
    pub(crate) fn nonzero<T: Scalar>(&self, values: &[T]) -> Result<Self> {
        self.filter_map(self.cols, |entry, column| (values[entry] != T::ZERO).then_some(column))
    }
}
