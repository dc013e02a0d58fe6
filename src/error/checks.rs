//! The checks of arguments that the host and the devices share.

use std::ops::Range;

use super::{Error, Result};
use crate::{Csr, ScalarKind};

impl Error {
    /// Refuses an entry outside a matrix of this shape.
    #[inline]
    pub(crate) fn check_place(
        (row, column): (u32, u32),
        (rows, cols): (usize, usize),
    ) -> Result<()> {
        if (row as usize) < rows && (column as usize) < cols {
            return Ok(());
        }
        Err(Self::outside((row, column), (rows, cols)))
    }

    /// The error of [`Error::check_place`].
    pub(crate) fn outside((row, column): (u32, u32), (rows, cols): (usize, usize)) -> Self {
        Error::InvalidMatrix(format!(
            "row {row}, column {column} is outside a {rows}×{cols} matrix"
        ))
    }

    /// Refuses the shapes of a product's operands if their inner sizes differ.
    pub(crate) fn check_product(left: (usize, usize), right: (usize, usize)) -> Result<()> {
        if left.1 == right.0 { Ok(()) } else { Err(Error::InnerSizes { left, right }) }
    }

    /// Refuses an operand, such as "mask", whose shape is not the one that the others call for.
    pub(crate) fn check_shape(
        what: &'static str,
        found: (usize, usize),
        wanted: (usize, usize),
    ) -> Result<()> {
        if found == wanted { Ok(()) } else { Err(Error::WrongShape { what, found, wanted }) }
    }

    /// Refuses a vector that has neither a value for each of so many rows or columns, nor one for all.
    pub(crate) fn check_factors(found: (usize, usize), length: usize) -> Result<()> {
        if found == (1, 1) { Ok(()) } else { Self::check_shape("vector", found, (length, 1)) }
    }

    /// Refuses an operand, such as "threshold", whose scalar is not the one that the others call for.
    pub(crate) fn check_scalar(
        what: &'static str,
        found: ScalarKind,
        wanted: ScalarKind,
    ) -> Result<()> {
        if found == wanted { Ok(()) } else { Err(Error::WrongScalar { what, found, wanted }) }
    }

    /// Refuses the format `Full` for a matrix that lacks so many entries.
    pub(crate) fn check_full(absent: u64) -> Result<()> {
        if absent == 0 {
            return Ok(());
        }
        Err(Error::InvalidArgument(format!(
            "a full matrix has an entry in every cell, but this one lacks {absent}"
        )))
    }

    /// The error for work that would write what it reads.
    pub(crate) fn shared_output() -> Self {
        Error::InvalidArgument("the output shares its buffer with an operand".into())
    }

    /// Refuses a shape that is no vector's. Else says whether it is a column, and not a row.
    pub(crate) fn check_vector((rows, cols): (usize, usize)) -> Result<bool> {
        if rows == 1 || cols == 1 {
            return Ok(rows != 1);
        }
        Err(Error::InvalidArgument(format!(
            "a {rows}×{cols} matrix is not a vector: it needs one row or one column"
        )))
    }

    /// Refuses a pair that names a row which its matrix does not have.
    pub(crate) fn check_pairs(pairs: &[(u32, u32)], [x_rows, y_rows]: [usize; 2]) -> Result<()> {
        let outside = |&(i, j): &(u32, u32)| i as usize >= x_rows || j as usize >= y_rows;
        let Some(index) = pairs.iter().position(outside) else { return Ok(()) };
        Err(Error::InvalidArgument(format!(
            "pair {index} is {:?}, but the matrices have {x_rows} and {y_rows} rows",
            pairs[index]
        )))
    }

    /// Refuses a range that does not lie within so many rows.
    pub(crate) fn check_row_range(range: &Range<usize>, rows: usize) -> Result<()> {
        if range.start <= range.end && range.end <= rows {
            return Ok(());
        }
        Err(Error::InvalidArgument(format!("{range:?} is not a range of the matrix's {rows} rows")))
    }

    /// Refuses a list that names a row which the matrix does not have, or has more than a matrix can.
    pub(crate) fn check_listed_rows(list: &[u32], rows: usize) -> Result<()> {
        Csr::<bool>::check_shape(list.len() as u64, 0)?;
        let Some(index) = list.iter().position(|&row| row as usize >= rows) else { return Ok(()) };
        Err(Error::InvalidArgument(format!(
            "item {index} of the list is row {}, but the matrix has {rows} rows",
            list[index]
        )))
    }

    /// `size` as a 32-bit index, or the error that names `what` is too large.
    pub(crate) fn check_index(what: &'static str, size: u64) -> Result<u32> {
        let limit = u32::MAX.into();
        u32::try_from(size).map_err(|_| Error::Limit { what, size, limit })
    }
}
