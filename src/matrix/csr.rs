//! A sparse matrix on the host.

mod bucket;
mod build;
mod triplets;

use std::ops::Range;

use rayon::prelude::*;

use crate::allocate::{try_copy, try_with_capacity};
use crate::{Error, Result, Scalar};
pub(crate) use triplets::{Batches, Triplet};

/// A sparse matrix on the host, in compressed rows with sorted, distinct columns.
///
/// A matrix is a pattern plus values: an absent entry is not a zero, and stored zeros stay.
/// It has fewer than 2³² − 1 rows, and fewer than 2³² columns and entries.
///
/// ```
/// use wgsparse::Csr;
///
/// let a = Csr::from_triplets(2, 3, [(1, 2, 5.0), (0, 1, 4.0)])?;
/// assert_eq!(a, Csr::new(2, 3, vec![0, 1, 2], vec![1, 2], vec![4.0, 5.0])?);
/// assert_eq!(a.row(1), Some((&[2][..], &[5.0][..])));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Csr<T> {
    cols: usize,
    row_offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T: Scalar> Csr<T> {
    /// A matrix whose row `i` has the entries `row_offsets[i]..row_offsets[i + 1]` of `columns`
    /// and `values`.
    ///
    /// Each row's columns must rise strictly; [`Csr::from_triplets`] takes any order.
    pub fn new(
        rows: usize,
        cols: usize,
        row_offsets: Vec<u32>,
        columns: Vec<u32>,
        values: Vec<T>,
    ) -> Result<Self> {
        Self::check_shape(rows as u64, cols as u64)?;
        Self::check_nnz(columns.len() as u64)?;
        let matrix = Self { cols, row_offsets, columns, values };
        match matrix.fault(rows) {
            Some(fault) => Err(Error::InvalidMatrix(fault)),
            None => Ok(matrix),
        }
    }

    /// A matrix from arrays that are known to pass the checks of [`Csr::new`].
    pub(crate) fn from_valid_parts(
        cols: usize,
        row_offsets: Vec<u32>,
        columns: Vec<u32>,
        values: Vec<T>,
    ) -> Self {
        Self { cols, row_offsets, columns, values }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.row_offsets.len() - 1
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of stored entries, zeros included.
    pub fn nnz(&self) -> usize {
        self.columns.len()
    }

    /// Where each row starts in [`columns`](Self::columns) and [`values`](Self::values), and then
    /// where the last one ends.
    pub fn row_offsets(&self) -> &[u32] {
        &self.row_offsets
    }

    /// The column of each entry, row after row.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// The value of each entry, row after row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The columns and values of one row, or `None` past the last.
    pub fn row(&self, row: usize) -> Option<(&[u32], &[T])> {
        (row < self.rows()).then(|| self.entries(row))
    }

    /// The row offsets, columns and values, as [`Csr::new`] takes them.
    pub fn into_parts(self) -> (Vec<u32>, Vec<u32>, Vec<T>) {
        (self.row_offsets, self.columns, self.values)
    }

    /// A copy of some consecutive rows.
    pub fn slice_rows(&self, rows: Range<usize>) -> Result<Self> {
        if rows.start > rows.end || rows.end > self.rows() {
            return Err(Error::InvalidArgument(format!(
                "{rows:?} is not a range of the matrix's {} rows",
                self.rows()
            )));
        }
        let (start, end) = (self.row_offsets[rows.start], self.row_offsets[rows.end]);
        let mut row_offsets = try_copy(&self.row_offsets[rows.start..=rows.end])?;
        row_offsets.iter_mut().for_each(|offset| *offset -= start);
        let span = start as usize..end as usize;
        let columns = try_copy(&self.columns[span.clone()])?;
        Ok(Self { cols: self.cols, row_offsets, columns, values: try_copy(&self.values[span])? })
    }

    /// Each entry's row, column and value, row after row.
    pub fn triplets(&self) -> impl Iterator<Item = (u32, u32, T)> {
        (0..self.rows()).flat_map(move |row| {
            self.span(row).map(move |entry| (row as u32, self.columns[entry], self.values[entry]))
        })
    }

    /// The rows and the columns.
    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.rows(), self.cols)
    }

    /// The same pattern with other values, one for each entry.
    pub(crate) fn with_values<U>(&self, values: impl Iterator<Item = U>) -> Result<Csr<U>> {
        let (row_offsets, columns) = (try_copy(&self.row_offsets)?, try_copy(&self.columns)?);
        let mut copy =
            Csr { cols: self.cols, row_offsets, columns, values: try_with_capacity(self.nnz())? };
        copy.values.extend(values);
        Ok(copy)
    }

    /// Where the entries of a row that exists lie in the columns and values.
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.row_offsets[row] as usize..self.row_offsets[row + 1] as usize
    }

    /// The columns and values of a row that exists.
    #[inline]
    pub(crate) fn entries(&self, row: usize) -> (&[u32], &[T]) {
        (&self.columns[self.span(row)], &self.values[self.span(row)])
    }

    /// Refuses a shape that 32-bit indices cannot address.
    pub(crate) fn check_shape(rows: u64, cols: u64) -> Result<()> {
        // There is one more row offset than there are rows.
        let limit = u64::from(u32::MAX) - 1;
        if rows > limit {
            return Err(Error::Limit { what: "the number of rows", size: rows, limit });
        }
        Error::check_index("the number of columns", cols).map(drop)
    }

    /// Refuses more entries than a 32-bit offset can count.
    pub(crate) fn check_nnz(nnz: u64) -> Result<usize> {
        Ok(Error::check_index("the number of entries", nnz)? as usize)
    }

    /// The first thing that keeps these arrays from being a matrix of `rows` rows.
    fn fault(&self, rows: usize) -> Option<String> {
        let (offsets, nnz) = (&self.row_offsets, self.nnz());
        if offsets.len() != rows + 1 {
            Some(format!("{rows} rows need {} row offsets, not {}", rows + 1, offsets.len()))
        } else if self.values.len() != nnz {
            Some(format!("there are {nnz} column indices but {} values", self.values.len()))
        } else if offsets[0] != 0 {
            Some(format!("row 0 starts at offset {}, not at 0", offsets[0]))
        } else if offsets[rows] as usize != nnz {
            Some(format!("the row offsets end at {}, but there are {nnz} entries", offsets[rows]))
        } else {
            (0..rows).into_par_iter().with_min_len(4096).find_map_first(|row| self.row_fault(row))
        }
    }

    fn row_fault(&self, row: usize) -> Option<String> {
        let span = self.span(row);
        let Some(columns) = self.columns.get(span.clone()) else {
            return Some(format!(
                "row {row} spans {span:?}, not a range of {} entries",
                self.nnz()
            ));
        };
        if let Some(pair) = columns.windows(2).find(|pair| pair[0] >= pair[1]) {
            return Some(format!(
                "row {row} has column {} after column {}: columns must be sorted and distinct",
                pair[1], pair[0]
            ));
        }
        let column = columns.last().filter(|&&column| column as usize >= self.cols)?;
        Some(format!("row {row} has column {column}, but there are {} columns", self.cols))
    }
}

#[cfg(test)]
impl<T: Scalar + std::str::FromStr<Err: std::fmt::Debug>> Csr<T> {
    /// A matrix written as `"1 . 2; . 3 ."`, where `.` is an absent entry.
    pub(crate) fn from_picture(picture: &str) -> Self {
        let rows: Vec<Vec<&str>> =
            picture.split(';').map(|row| row.split_whitespace().collect()).collect();
        let triplets = rows.iter().zip(0..).flat_map(|(cells, row)| {
            let stored = cells.iter().zip(0..).filter(|(cell, _)| **cell != ".");
            stored.map(move |(cell, column)| (row, column, cell.parse().unwrap()))
        });
        Self::from_triplets(rows.len(), rows[0].len(), triplets).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(rows: usize, row_offsets: &[u32], columns: &[u32]) -> String {
        let values = vec![1; columns.len()];
        Csr::new(rows, 3, row_offsets.into(), columns.into(), values).unwrap_err().to_string()
    }

    #[test]
    fn bad_rows_are_refused_by_number() {
        assert!(refusal(1, &[0, 3], &[2, 0, 2]).contains("row 0 has column 0 after column 2"));
        assert!(refusal(2, &[0, 1, 3], &[0, 1, 1]).contains("row 1 has column 1 after column 1"));
        assert!(refusal(2, &[0, 0, 1], &[3]).contains("row 1 has column 3"));
        assert!(refusal(3, &[0, 2, 1, 2], &[0, 1]).contains("row 1 spans 2..1"));
        assert!(refusal(2, &[0, 9, 2], &[0, 1]).contains("row 0 spans 0..9"));
        assert!(refusal(1, &[1, 1], &[0]).contains("row 0 starts at offset 1"));
    }

    #[test]
    fn arrays_of_the_wrong_length_are_refused() {
        assert!(refusal(0, &[], &[]).contains("0 rows need 1 row offsets"));
        assert!(refusal(1, &[0, 1], &[0, 1]).contains("end at 1, but there are 2"));
        let error = Csr::<f32>::new(1, 1, vec![0, 1], vec![0], vec![]).unwrap_err();
        assert!(error.to_string().contains("1 column indices but 0 values"));
    }

    #[test]
    fn shapes_past_the_index_range_are_limits() {
        let max = u32::MAX as usize;
        assert!(matches!(Csr::<f32>::from_triplets(max, 1, []), Err(Error::Limit { .. })));
        assert!(matches!(Csr::<f32>::from_triplets(1, max + 1, []), Err(Error::Limit { .. })));
        assert_eq!(Csr::from_triplets(1, max, [(0, u32::MAX - 1, 1)]).unwrap().nnz(), 1);
    }

    #[test]
    fn rows_and_slices_stop_at_the_last_row() {
        let a = Csr::<i32>::from_picture("1 .; . .; 2 3");
        assert_eq!(a.row(2), Some((&[0, 1][..], &[2, 3][..])));
        assert_eq!(a.row(3), None);
        assert_eq!(a.slice_rows(1..3).unwrap(), Csr::from_picture(". .; 2 3"));
        assert_eq!(a.slice_rows(3..3).unwrap().into_parts(), (vec![0], vec![], vec![]));
        assert!(matches!(a.slice_rows(2..4), Err(Error::InvalidArgument(_))));
    }
}
