//! What a file holds, and how a file's entries become that.

use super::text::number;
use crate::matrix::Batches;
use crate::{Csr, Dense, Error, Hypersparse, Result, Scalar};

/// A matrix is nearly empty if it has more than this many rows for each entry.
const ROWS_PER_ENTRY: u64 = 16;
/// A nearly empty file of more rows is read as hypersparse.
const MOST_ROWS_BY_DEFAULT: u64 = 1 << 20;
/// A nearly empty matrix of more rows is never given an offset for each: these take 512 MiB.
const MOST_ROWS_ON_REQUEST: u64 = 1 << 27;

/// A matrix in the form that suits its file, from [`read_any`](super::read_any).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AnyMatrix<T> {
    /// A list of entries.
    Sparse(Csr<T>),
    /// A Matrix Market `array`.
    Dense(Dense<T>),
    /// A list of entries with so many empty rows that an offset for each would outweigh them. Which
    /// lists come as this and which as [`Sparse`](Self::Sparse) may change.
    Hypersparse(Hypersparse<T>),
}

impl<T: Scalar> AnyMatrix<T> {
    /// The matrix in compressed rows. Every value of a dense one is stored, zeros too.
    ///
    /// One that would need over 512 MiB of offsets for rows that are nearly all empty is an
    /// [`Error::Limit`], so that a few lines of text cannot cost so much.
    pub fn into_csr(self) -> Result<Csr<T>> {
        match self {
            Self::Sparse(matrix) => Ok(matrix),
            Self::Dense(matrix) => {
                let (rows, cols, values) = (matrix.rows(), matrix.cols(), matrix.values());
                check_rows(rows as u64, values.len() as u64)?;
                let lengths = std::iter::repeat_n(cols as u32, rows);
                let fill = |_: &mut (), row: usize, columns: &mut [u32], stored: &mut [T]| {
                    columns.iter_mut().zip(0..).for_each(|(column, number)| *column = number);
                    stored.copy_from_slice(&values[row * cols..][..cols]);
                    Ok(())
                };
                Csr::from_rows(cols, lengths, || (), fill)
            }
            Self::Hypersparse(matrix) => {
                check_rows(matrix.rows() as u64, matrix.nnz() as u64)?;
                matrix.into_csr()
            }
        }
    }
}

/// Refuses a [`Csr`] whose row offsets would be vast, and out of proportion to its entries.
pub(super) fn check_rows(rows: u64, entries: u64) -> Result<()> {
    let limit = MOST_ROWS_ON_REQUEST.max(entries * ROWS_PER_ENTRY);
    if rows > limit {
        return Err(Error::Limit {
            what: "the number of rows, nearly all empty,",
            size: rows,
            limit,
        });
    }
    Ok(())
}

/// The entries that a file lists, all inside a valid shape.
pub(super) struct Listing<T> {
    pub rows: usize,
    pub cols: usize,
    pub batches: Batches<T>,
    /// The values are truths, so repeats do not add up.
    pub logical: bool,
    /// What the file calls its first row and column.
    pub origin: usize,
}

impl<T: Scalar> Listing<T> {
    pub fn assemble(self) -> Result<AnyMatrix<T>> {
        let Self { rows, cols, batches, logical, origin } = self;
        let merge = |row: usize, column: u32, first: T, later: &[T]| {
            if logical {
                return Ok(later.iter().fold(first, |a, &b| if a == T::ZERO { b } else { a }));
            }
            number::sum(first, later).ok_or_else(|| {
                Error::InvalidMatrix(format!(
                    "the type {} cannot hold the sum of the repeated entries at ({}, {})",
                    T::KIND,
                    row + origin,
                    column as usize + origin
                ))
            })
        };
        let entries: u64 = batches.iter().map(|batch| batch.len() as u64).sum();
        if rows as u64 <= MOST_ROWS_BY_DEFAULT.max(entries * ROWS_PER_ENTRY) {
            Csr::assemble(rows, cols, batches, merge).map(AnyMatrix::Sparse)
        } else {
            Hypersparse::assemble(rows, cols, batches, merge).map(AnyMatrix::Hypersparse)
        }
    }
}
