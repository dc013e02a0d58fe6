//! A dense matrix on the host.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::allocate::try_filled;
use crate::{Csr, Error, Result, Scalar};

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
    values: Arc<Vec<T>>,
}

impl<T: Scalar> Dense<T> {
    /// A matrix whose row `i` starts at `values[i * cols]`.
    pub fn new(rows: usize, cols: usize, values: Vec<T>) -> Result<Self> {
        Csr::<T>::check_shape(rows as u64, cols as u64)?;
        let (cells, found) = (rows as u64 * cols as u64, values.len() as u64);
        if cells != found {
            return Err(Error::InvalidMatrix(format!(
                "a dense {rows}×{cols} matrix has {cells} values, not {found}"
            )));
        }
        Ok(Self { rows, cols, values: values.into() })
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

    /// The values, as [`Dense::new`] takes them. They are copied only if another matrix shares them.
    pub fn into_values(self) -> Vec<T> {
        Arc::unwrap_or_clone(self.values)
    }

    /// A matrix of a valid shape, which the values fill.
    pub(crate) fn from_shared((rows, cols): (usize, usize), values: Arc<Vec<T>>) -> Self {
        Self { rows, cols, values }
    }

    pub(crate) fn shared_values(&self) -> &Arc<Vec<T>> {
        &self.values
    }

    /// The rows and the columns.
    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// A matrix with `value` everywhere.
    pub(crate) fn filled(rows: usize, cols: usize, value: T) -> Result<Self> {
        Self::new(rows, cols, try_filled(rows.saturating_mul(cols), value)?)
    }

    /// Visits some rows that exist, in parallel, each with its number.
    pub(crate) fn for_each_row(
        &mut self,
        rows: Range<usize>,
        visit: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let values =
            &mut Arc::make_mut(&mut self.values)[rows.start * self.cols..rows.end * self.cols];
        let chunks = values.par_chunks_mut(self.cols.max(1));
        let least = ((1 << 10) / self.cols.max(1)).min(rows.len() >> 8);
        chunks.zip(rows).with_min_len(least).for_each(|(values, row)| visit(row, values));
    }
}

#[test]
fn values_must_fill_the_shape() {
    let error = Dense::new(2, 3, vec![1.0; 5]).unwrap_err();
    assert!(error.to_string().contains("2×3 matrix has 6 values, not 5"));
    let no_columns = Dense::<f32>::new(2, 0, vec![]).unwrap();
    assert_eq!([no_columns.row(1), no_columns.row(2)], [Some(&[][..]), None]);
}
