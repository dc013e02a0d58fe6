//! A matrix on the host that stores only the rows that have entries.

use rayon::prelude::*;

use super::Batches;
use crate::allocate::try_with_capacity;
use crate::value::scalar::sum;
use crate::{Csr, Result, Scalar};

/// A sparse matrix on the host that stores only its rows with entries, so that its memory does not
/// depend on its shape.
///
/// ```
/// use wgsparse::Hypersparse;
///
/// let a = Hypersparse::from_triplets(1 << 31, 1 << 31, [(2_000_000_000, 7, 1.5), (3, 9, 2.5)])?;
/// assert_eq!(a.row_numbers(), [3, 2_000_000_000]);
/// assert_eq!(a.stored_rows().row(1), Some((&[7][..], &[1.5][..])));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Hypersparse<T> {
    rows: usize,
    row_numbers: Vec<u32>,
    stored_rows: Csr<T>,
}

impl<T: Scalar> Hypersparse<T> {
    /// A matrix from `(row, column, value)` triplets, as [`Csr::from_triplets`] takes them.
    pub fn from_triplets(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, T)>,
    ) -> Result<Self> {
        let batches = Csr::gather(rows, cols, triplets)?;
        Self::assemble(rows, cols, batches, |_, _, first, later| Ok(sum(first, later)))
    }

    /// A matrix from what [`Csr::assemble`] takes.
    pub(crate) fn assemble(
        rows: usize,
        cols: usize,
        mut batches: Batches<T>,
        merge: impl Fn(usize, u32, T, &[T]) -> Result<T>,
    ) -> Result<Self> {
        let mut row_numbers = try_with_capacity(batches.iter().map(Vec::len).sum())?;
        row_numbers.extend(batches.iter().flatten().map(|triplet| triplet.0));
        row_numbers.par_sort_unstable();
        row_numbers.dedup();
        row_numbers.shrink_to_fit();
        batches.par_iter_mut().flatten().for_each(|(row, ..)| {
            *row = row_numbers.partition_point(|other| other < row) as u32;
        });
        let stored_rows = Csr::assemble(row_numbers.len(), cols, batches, |row, column, a, b| {
            merge(row_numbers[row] as usize, column, a, b)
        })?;
        Ok(Self { rows, row_numbers, stored_rows })
    }

    /// A matrix from rising row numbers and as many rows, none of them empty.
    pub(crate) fn from_valid_parts(
        rows: usize,
        row_numbers: Vec<u32>,
        stored_rows: Csr<T>,
    ) -> Self {
        Self { rows, row_numbers, stored_rows }
    }

    /// The number of rows, stored or not.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.stored_rows.cols()
    }

    /// The number of stored entries, zeros included.
    pub fn nnz(&self) -> usize {
        self.stored_rows.nnz()
    }

    /// The numbers of the rows that have entries, in order.
    pub fn row_numbers(&self) -> &[u32] {
        &self.row_numbers
    }

    /// The rows that have entries: its row `i` is row `row_numbers()[i]` of this matrix.
    pub fn stored_rows(&self) -> &Csr<T> {
        &self.stored_rows
    }

    /// The same matrix with an offset for every row.
    pub(crate) fn into_csr(self) -> Result<Csr<T>> {
        let cols = self.cols();
        let (starts, columns, values) = self.stored_rows.into_parts();
        let mut row_offsets = try_with_capacity(self.rows + 1)?;
        for (&row, &start) in self.row_numbers.iter().zip(&starts) {
            row_offsets.resize(row as usize + 1, start);
        }
        row_offsets.resize(self.rows + 1, columns.len() as u32);
        Ok(Csr::from_valid_parts(cols, row_offsets, columns, values))
    }
}

#[test]
fn repeats_are_summed_and_strays_refused() {
    let a = Hypersparse::from_triplets(9, 2, [(8, 1, 1), (2, 0, 2), (8, 1, 3)]).unwrap();
    assert_eq!((a.row_numbers(), a.stored_rows()), (&[2, 8][..], &Csr::from_picture("2 .; . 4")));
    let error = Hypersparse::from_triplets(9, 2, [(9, 1, 1)]).unwrap_err();
    assert!(error.to_string().contains("row 9, column 1 is outside a 9×2 matrix"));
}
