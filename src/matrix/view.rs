//! Compressed rows in a caller's arrays.

use std::fmt::Display;

use rayon::prelude::*;

use crate::allocate::{try_copy, try_with_capacity};
use crate::{Array, Csr, Error, Result, Scalar};

/// A type of row offsets and columns: `u32`, `i32`, `u64`, `i64` or `usize`. The trait is sealed.
#[expect(private_bounds, reason = "the supertrait seals this one and hides its methods")]
pub trait Index: Narrow + Copy + Display + Send + Sync {}

pub(crate) trait Narrow: Sized {
    /// A negative index comes out greater than any that is valid.
    fn position(self) -> u64;
    /// The same memory as words, if the type has 32 bits.
    fn as_words(indices: &[Self]) -> Option<&[u32]>;
    /// [`Narrow::as_words`], for a list that is kept.
    fn shared_words(indices: &Array<Self>) -> Option<Array<u32>>;
}

macro_rules! index {
    ($($type:ty),*) => {$(
        impl Index for $type {}

        impl Narrow for $type {
            #[inline]
            fn position(self) -> u64 {
                u64::try_from(self).unwrap_or(u64::MAX)
            }
            fn as_words(indices: &[Self]) -> Option<&[u32]> {
                (size_of::<Self>() == 4).then(|| bytemuck::cast_slice(indices))
            }
            fn shared_words(indices: &Array<Self>) -> Option<Array<u32>> {
                indices.to_words()
            }
        }
    )*};
}

index!(u32, i32, u64, i64, usize);

/// A sparse matrix in borrowed arrays, as SciPy, sprs and faer keep one. Its rows may be unsorted
/// and have repeats, which stand for their sum.
///
/// ```
/// use wgsparse::{Context, CsrView};
///
/// let view = CsrView::new(1, 3, &[0i64, 3], &[2, 0, 2], &[1.0f32, 2.0, 3.0])?;
/// let a = view.to_csr()?;
/// assert_eq!(a.row(0), Some((&[0, 2][..], &[2.0, 4.0][..])));
/// assert_eq!(Context::host().upload_view(view)?.download().wait()?, a);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CsrView<'a, T, I = u32> {
    pub(crate) cols: usize,
    /// Only a view that the crate makes of some rows starts anywhere but at 0.
    pub(crate) row_offsets: &'a [I],
    pub(crate) columns: &'a [I],
    pub(crate) values: &'a [T],
    /// The first row whose columns do not rise strictly.
    first_unsorted: Option<usize>,
}

impl<'a, T: Scalar, I: Index> CsrView<'a, T, I> {
    /// A matrix whose row `i` has the entries `row_offsets[i]..row_offsets[i + 1]` of `columns` and
    /// `values`. Every index is checked here, on all cores.
    pub fn new(
        rows: usize,
        cols: usize,
        row_offsets: &'a [I],
        columns: &'a [I],
        values: &'a [T],
    ) -> Result<Self> {
        Csr::<T>::check_shape(rows as u64, cols as u64)?;
        Csr::<T>::check_nnz(columns.len() as u64)?;
        let mut view = Self { cols, row_offsets, columns, values, first_unsorted: None };
        let all_rows = || (0..rows).into_par_iter().with_min_len(4096);
        if let Some(fault) = view.length_fault(rows) {
            return Err(Error::InvalidMatrix(fault));
        }
        view.first_unsorted = all_rows().find_first(|&row| !view.is_in_order(row));
        let doubtful = all_rows().skip(view.first_unsorted.unwrap_or(rows));
        match doubtful.find_map_first(|row| view.row_fault(row)) {
            Some(fault) => Err(Error::InvalidMatrix(fault)),
            None => Ok(view),
        }
    }

    /// Whether every row's columns rise strictly. Only then is an upload made with no copy on the host.
    pub fn is_canonical(&self) -> bool {
        self.first_unsorted.is_none()
    }

    /// A copy with each row sorted, and its repeats summed as [`Csr::from_triplets`] sums them.
    pub fn to_csr(&self) -> Result<Csr<T>> {
        let [row_offsets, columns] = [narrowed(self.row_offsets)?, narrowed(self.columns)?];
        let values = try_copy(self.values)?;
        match self.is_canonical() {
            true => Ok(Csr::from_valid_parts(self.cols, row_offsets, columns, values)),
            false => Csr::from_unsorted_parts(self.cols, row_offsets, columns, values),
        }
    }

    /// Refuses a row whose columns do not rise strictly.
    pub(crate) fn check_canonical(&self) -> Result<()> {
        let Some(row) = self.first_unsorted else { return Ok(()) };
        let pairs = self.row(row).unwrap_or_default().windows(2);
        pairs.into_iter().try_for_each(|pair| match pair[0].position() < pair[1].position() {
            true => Ok(()),
            false => Err(Error::InvalidMatrix(format!(
                "row {row} has column {} after column {}: columns must be sorted and distinct",
                pair[1], pair[0]
            ))),
        })
    }

    fn length_fault(&self, rows: usize) -> Option<String> {
        let (offsets, nnz) = (self.row_offsets, self.columns.len());
        if offsets.len() != rows + 1 {
            Some(format!("{rows} rows need {} row offsets, not {}", rows + 1, offsets.len()))
        } else if self.values.len() != nnz {
            Some(format!("there are {nnz} column indices but {} values", self.values.len()))
        } else if offsets[0].position() != 0 {
            Some(format!("row 0 starts at offset {}, not at 0", offsets[0]))
        } else if offsets[rows].position() != nnz as u64 {
            Some(format!("the row offsets end at {}, but there are {nnz} entries", offsets[rows]))
        } else {
            None
        }
    }

    /// The columns of a row, if its offsets are a range of them.
    fn row(&self, row: usize) -> Option<&'a [I]> {
        let offset = |row: usize| usize::try_from(self.row_offsets[row].position()).ok();
        self.columns.get(offset(row)?..offset(row + 1)?)
    }

    /// Whether a row is valid, and its columns rise strictly.
    fn is_in_order(&self, row: usize) -> bool {
        self.row(row).is_some_and(|columns| {
            columns.is_sorted_by(|one, next| one.position() < next.position())
                && columns.last().is_none_or(|last| last.position() < self.cols as u64)
        })
    }

    fn row_fault(&self, row: usize) -> Option<String> {
        let Some(columns) = self.row(row) else {
            let (start, end, nnz) =
                (self.row_offsets[row], self.row_offsets[row + 1], self.columns.len());
            return Some(format!("row {row} spans {start}..{end}, not a range of {nnz} entries"));
        };
        let column = columns.iter().find(|column| column.position() >= self.cols as u64)?;
        Some(format!("row {row} has column {column}, but there are {} columns", self.cols))
    }
}

impl<T: Scalar> Csr<T> {
    /// These rows, which exist.
    pub(crate) fn view_rows(&self, rows: std::ops::Range<usize>) -> CsrView<'_, T> {
        let offsets = &self.row_offsets()[rows.start..=rows.end];
        let entries = offsets[0] as usize..offsets[rows.len()] as usize;
        CsrView {
            cols: self.cols(),
            row_offsets: offsets,
            columns: &self.columns()[entries.clone()],
            values: &self.values()[entries],
            first_unsorted: None,
        }
    }
}

/// Valid indices as words.
pub(crate) fn narrowed<I: Index>(indices: &[I]) -> Result<Vec<u32>> {
    let mut words = try_with_capacity(indices.len())?;
    words.par_extend(indices.par_iter().with_min_len(1 << 16).map(|index| index.position() as u32));
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_sorted_and_merged_in_every_index_type() {
        fn check<I: Index + From<u8>>() {
            let [offsets, columns] = [[0, 1, 1, 4], [1, 2, 0, 2]].map(|list| list.map(I::from));
            let view = CsrView::new(3, 3, &offsets, &columns, &[7, 1, 2, 3]).unwrap();
            assert!(!view.is_canonical());
            assert_eq!(view.to_csr().unwrap(), Csr::from_picture(". 7 .; . . .; 2 . 4"));
            let lend = |columns: [u8; 4]| {
                let [offsets, columns] = [offsets, columns.map(I::from)].map(Vec::from);
                Csr::from_arrays(3, 3, offsets.into(), columns.into(), Array::lent([7, 1, 2, 3]))
            };
            assert_eq!(lend([1, 2, 0, 2]).unwrap(), view.to_csr().unwrap());
            assert_eq!(lend([1, 0, 1, 2]).unwrap(), Csr::from_picture(". 7 .; . . .; 1 2 3"));
            assert!(lend([1, 0, 1, 3]).is_err());
        }
        let checks = [check::<u32>, check::<i32>, check::<u64>, check::<i64>, check::<usize>];
        checks.iter().for_each(|check| check());
    }

    #[test]
    fn indices_that_are_negative_or_past_32_bits_are_refused_by_row() {
        let refusal = |offsets: [i64; 3], columns: [i64; 3]| {
            CsrView::new(2, 9, &offsets, &columns, &[1; 3]).unwrap_err().to_string()
        };
        assert!(refusal([0, 2, 3], [1, 0, -1]).contains("row 1 has column -1"));
        assert!(refusal([0, 2, 3], [1 << 32, 0, 1]).contains("row 0 has column 4294967296"));
        assert!(refusal([0, -1, 3], [0, 1, 2]).contains("row 0 spans 0..-1"));
    }
}
