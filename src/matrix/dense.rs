//! A dense matrix on the host.

use rayon::prelude::*;

use crate::allocate::try_filled;
use crate::{Array, Csr, Error, Result, Scalar};

/// A dense matrix on the host, row after row. A dense vector is a matrix of one column. It never
/// changes, so clones share its values.
///
/// ```
/// use wgsparse::Dense;
///
/// let x = Dense::new(2, 3, vec![1, 2, 3, 4, 5, 6])?;
/// assert_eq!(x.row(1), Some(&[4, 5, 6][..]));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Dense<T> {
    rows: usize,
    cols: usize,
    values: Array<T>,
}

impl<T: Scalar> Dense<T> {
    /// A matrix whose row `i` starts at `values[i * cols]`.
    pub fn new(rows: usize, cols: usize, values: Vec<T>) -> Result<Self> {
        Self::from_array(rows, cols, values.into())
    }

    /// As [`Dense::new`], with values that may be [lent](Array::lent).
    pub fn from_array(rows: usize, cols: usize, values: Array<T>) -> Result<Self> {
        Csr::<T>::check_shape(rows as u64, cols as u64)?;
        let (cells, found) = (rows as u64 * cols as u64, values.len() as u64);
        if cells != found {
            return Err(Error::InvalidMatrix(format!(
                "a dense {rows}×{cols} matrix has {cells} values, not {found}"
            )));
        }
        Ok(Self { rows, cols, values })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Every value, row after row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The values of one row, or `None` past the last.
    pub fn row(&self, row: usize) -> Option<&[T]> {
        (row < self.rows).then(|| &self.values[row * self.cols..][..self.cols])
    }

    /// The values, as [`Dense::new`] takes them. They are copied only if they are shared or lent.
    pub fn into_values(self) -> Vec<T> {
        self.values.into_vec()
    }

    /// A matrix of a valid shape, which the values fill.
    pub(crate) fn from_shared((rows, cols): (usize, usize), values: Array<T>) -> Self {
        Self { rows, cols, values }
    }

    pub(crate) fn shared_values(&self) -> &Array<T> {
        &self.values
    }

    /// The rows and the columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// A matrix with `value` everywhere.
    pub(crate) fn filled(rows: usize, cols: usize, value: T) -> Result<Self> {
        Self::new(rows, cols, try_filled(rows.saturating_mul(cols), value)?)
    }

    /// Visits each row in parallel, with its number.
    pub(crate) fn for_each_row(&mut self, visit: impl Fn(usize, &mut [T]) + Sync) {
        let mut values = std::mem::replace(&mut self.values, Vec::new().into()).into_vec();
        let least = ((1 << 10) / self.cols.max(1)).min(self.rows >> 8);
        let rows = values.par_chunks_mut(self.cols.max(1)).enumerate().with_min_len(least);
        rows.for_each(|(row, values)| visit(row, values));
        self.values = values.into();
    }
}

#[test]
fn values_must_fill_the_shape() {
    let error = Dense::new(2, 3, vec![1.0; 5]).unwrap_err();
    assert!(error.to_string().contains("2×3 matrix has 6 values, not 5"));
    let no_columns = Dense::<f32>::new(2, 0, vec![]).unwrap();
    assert_eq!([no_columns.row(1), no_columns.row(2)], [Some(&[][..]), None]);
}
