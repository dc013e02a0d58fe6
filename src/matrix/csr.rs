//! A sparse matrix on the host.

mod bucket;
mod build;
mod ranking;
mod triplets;

use std::fmt::{self, Debug};
use std::ops::Range;

pub(crate) use triplets::{Batches, Triplet};

use super::view::narrowed;
use super::{Array, CsrView, Index, Pattern};
use crate::allocate::{try_copy, try_with_capacity};
use crate::{Error, Result, Scalar};

/// A sparse matrix on the host, in compressed rows with sorted, distinct columns.
///
/// A matrix is a pattern plus values: an absent entry is not a zero, and stored zeros stay.
/// It has fewer than 2³² − 1 rows, and fewer than 2³² columns and entries. Clones share its arrays,
/// until one changes its [values](Csr::values_mut).
///
/// ```
/// use wgsparse::Csr;
///
/// let a = Csr::from_triplets(2, 3, [(1, 2, 5.0), (0, 1, 4.0)])?;
/// assert_eq!(a, Csr::new(2, 3, vec![0, 1, 2], vec![1, 2], vec![4.0, 5.0])?);
/// assert_eq!(a.row(1), Some((&[2][..], &[5.0][..])));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Csr<T> {
    pattern: Pattern,
    values: Array<T>,
}

/// The arrays of a matrix while it is being made.
struct Arrays<T> {
    row_offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T: Scalar> Arrays<T> {
    fn into_csr(self, cols: usize) -> Csr<T> {
        Csr::from_valid_parts(cols, self.row_offsets, self.columns, self.values)
    }
}

impl<T: Scalar> Csr<T> {
    /// A matrix whose row `i` has the entries `row_offsets[i]..row_offsets[i + 1]` of `columns`
    /// and `values`.
    ///
    /// Each row's columns must rise strictly; [`CsrView::to_csr`] and [`Csr::from_triplets`] take any
    /// order.
    pub fn new(
        rows: usize,
        cols: usize,
        row_offsets: Vec<u32>,
        columns: Vec<u32>,
        values: Vec<T>,
    ) -> Result<Self> {
        CsrView::new(rows, cols, &row_offsets, &columns, &values)?.check_canonical()?;
        Ok(Self::from_valid_parts(cols, row_offsets, columns, values))
    }

    /// The matrix that a [`CsrView`] of these arrays stands for. If its rows are sorted and have no
    /// repeats, it shares the values, and the indices too if they have 32 bits.
    pub fn from_arrays<I: Index>(
        rows: usize,
        cols: usize,
        row_offsets: Array<I>,
        columns: Array<I>,
        values: Array<T>,
    ) -> Result<Self> {
        let view = CsrView::new(rows, cols, &row_offsets, &columns, &values)?;
        if !view.is_canonical() {
            return view.to_csr();
        }
        let words = |indices: &Array<I>| match I::shared_words(indices) {
            Some(words) => Ok(words),
            None => narrowed(indices).map(Array::from),
        };
        let pattern =
            Pattern { cols, row_offsets: words(&row_offsets)?, columns: words(&columns)? };
        Ok(Self::from_pattern(pattern, values))
    }

    /// A matrix from arrays that are known to pass the checks of [`Csr::new`].
    pub(crate) fn from_valid_parts(
        cols: usize,
        row_offsets: Vec<u32>,
        columns: Vec<u32>,
        values: Vec<T>,
    ) -> Self {
        let pattern = Pattern { cols, row_offsets: row_offsets.into(), columns: columns.into() };
        Self::from_pattern(pattern, values.into())
    }

    /// A matrix with a value for each entry of the pattern.
    pub(crate) fn from_pattern(pattern: Pattern, values: Array<T>) -> Self {
        Self { pattern, values }
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub(crate) fn shared_values(&self) -> &Array<T> {
        &self.values
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.pattern.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.pattern.cols
    }

    /// The number of stored entries, zeros included.
    pub fn nnz(&self) -> usize {
        self.pattern.nnz()
    }

    /// Where each row starts in [`columns`](Self::columns) and [`values`](Self::values), and then
    /// where the last one ends.
    pub fn row_offsets(&self) -> &[u32] {
        &self.pattern.row_offsets
    }

    /// The column of each entry, row after row.
    pub fn columns(&self) -> &[u32] {
        &self.pattern.columns
    }

    /// The value of each entry, row after row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The values, to change in place. They are copied first if they are shared or lent, so no clone
    /// and no uploaded matrix changes.
    pub fn values_mut(&mut self) -> &mut [T] {
        self.values.make_mut()
    }

    /// The value of an entry, or `None` if there is none at that place.
    pub fn get(&self, row: usize, column: usize) -> Option<T> {
        let (columns, values) = self.row(row)?;
        Some(values[columns.binary_search(&u32::try_from(column).ok()?).ok()?])
    }

    /// The columns and values of one row, or `None` past the last.
    pub fn row(&self, row: usize) -> Option<(&[u32], &[T])> {
        (row < self.rows()).then(|| self.entries(row))
    }

    /// The row offsets, columns and values, as [`Csr::new`] takes them. An array is copied only
    /// if it is shared or lent.
    pub fn into_parts(self) -> (Vec<u32>, Vec<u32>, Vec<T>) {
        let Pattern { row_offsets, columns, .. } = self.pattern;
        (row_offsets.into_vec(), columns.into_vec(), self.values.into_vec())
    }

    /// A copy of some consecutive rows.
    pub fn slice_rows(&self, rows: Range<usize>) -> Result<Self> {
        Error::check_row_range(&rows, self.rows())?;
        if rows.len() == self.rows() {
            return Ok(self.clone());
        }
        let view = self.view_rows(rows);
        let mut row_offsets = try_copy(view.row_offsets)?;
        row_offsets.iter_mut().for_each(|offset| *offset -= view.row_offsets[0]);
        let (columns, values) = (try_copy(view.columns)?, try_copy(view.values)?);
        Ok(Self::from_valid_parts(self.cols(), row_offsets, columns, values))
    }

    /// Each entry's row, column and value, row after row.
    pub fn triplets(&self) -> impl Iterator<Item = (u32, u32, T)> {
        (0..self.rows()).flat_map(move |row| {
            self.span(row).map(move |entry| (row as u32, self.columns()[entry], self.values[entry]))
        })
    }

    /// The rows and the columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    /// The same pattern with other values, one for each entry.
    pub(crate) fn with_values<U>(&self, values: impl Iterator<Item = U>) -> Result<Csr<U>> {
        let mut list = try_with_capacity(self.nnz())?;
        list.extend(values);
        Ok(Csr { pattern: self.pattern.clone(), values: list.into() })
    }

    /// Where the entries of a row that exists lie in the columns and values.
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.pattern.span(row)
    }

    /// The columns and values of a row that exists.
    #[inline]
    pub(crate) fn entries(&self, row: usize) -> (&[u32], &[T]) {
        (self.pattern.row(row), &self.values[self.span(row)])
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
}

/// The shape and the first few entries.
impl<T: Debug> Debug for Csr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        let Pattern { cols, row_offsets, columns } = &self.pattern;
        write!(f, "Csr({}×{cols}, {} entries", self.pattern.rows(), columns.len())?;
        for (entry, (column, value)) in
            columns.iter().zip(self.values.iter()).take(SHOWN).enumerate()
        {
            let row = row_offsets.partition_point(|&start| start as usize <= entry) - 1;
            write!(f, "{} ({row}, {column}) = {value:?}", if entry == 0 { ':' } else { ',' })?;
        }
        f.write_str(if columns.len() > SHOWN { ", …)" } else { ")" })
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
    fn values_are_read_by_place_and_changed_in_one_clone_alone() {
        let mut a = Csr::<i32>::from_picture("1 .; . .; 2 3");
        assert_eq!(
            [(2, 1), (0, 1), (3, 0), (0, usize::MAX)].map(|(i, j)| a.get(i, j)),
            [Some(3), None, None, None]
        );
        let (clone, shared) = (a.clone(), a.values().as_ptr());
        a.values_mut()[0] = 7;
        let own = a.values().as_ptr();
        a.values_mut()[2] = 8;
        assert_eq!((a.values(), clone.values()), (&[7, 2, 8][..], &[1, 2, 3][..]));
        assert!(own != shared && own == a.values().as_ptr());
    }

    #[test]
    fn debug_is_short_whatever_the_size() {
        let a = Csr::<i32>::from_picture("1 .; . .; . 3");
        assert_eq!(format!("{a:?}"), "Csr(3×2, 2 entries: (0, 0) = 1, (2, 1) = 3)");
        let large = format!("{:?}", crate::reference::identity::<i32>(1000).unwrap());
        assert!(
            large.starts_with("Csr(1000×1000, 1000 entries") && large.ends_with("(11, 11) = 1, …)")
        );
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
