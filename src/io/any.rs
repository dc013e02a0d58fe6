//! What a file holds.

use crate::allocate::try_copy;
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
    /// A Matrix Market `array`, an `.npy` or a table.
    Dense(Dense<T>),
    /// A list of entries with so many empty rows that an offset for each would outweigh them. Which
    /// lists come as this and which as [`Sparse`](Self::Sparse) may change.
    Hypersparse(Hypersparse<T>),
}

impl<T: Scalar> AnyMatrix<T> {
    /// The numbers of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Sparse(matrix) => matrix.shape(),
            Self::Dense(matrix) => matrix.shape(),
            Self::Hypersparse(matrix) => (matrix.rows(), matrix.cols()),
        }
    }

    /// The value of each entry, row after row. Every cell of a dense matrix is an entry.
    pub fn values(&self) -> &[T] {
        match self {
            Self::Sparse(matrix) => matrix.values(),
            Self::Dense(matrix) => matrix.values(),
            Self::Hypersparse(matrix) => matrix.stored_rows().values(),
        }
    }

    /// The matrix without the rows and columns past a shape, such as [`fit_product`](super::fit_product)
    /// gives. It is an error if they have an entry.
    pub fn cut_to(&self, (rows, cols): (usize, usize)) -> Result<Self> {
        let narrowed = |matrix: &Csr<T>, rows| {
            let (offsets, columns, values) = matrix.slice_rows(0..rows)?.into_parts();
            Csr::new(rows, cols, offsets, columns, values)
        };
        let cut = match self {
            _ if (rows, cols) == self.shape() => Some(self.clone()),
            Self::Sparse(matrix) => Some(Self::Sparse(narrowed(matrix, rows)?)),
            Self::Hypersparse(matrix) => {
                let numbers = matrix.row_numbers();
                let numbers = &numbers[..numbers.partition_point(|&row| (row as usize) < rows)];
                let stored = narrowed(matrix.stored_rows(), numbers.len())?;
                let numbers = try_copy(numbers)?;
                Some(Self::Hypersparse(Hypersparse::from_valid_parts(rows, numbers, stored)))
            }
            Self::Dense(_) => None,
        };
        cut.filter(|cut| cut.values().len() == self.values().len()).ok_or_else(|| {
            Error::InvalidArgument(format!("the matrix has entries outside {rows}×{cols}"))
        })
    }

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
pub(crate) fn check_rows(rows: u64, entries: u64) -> Result<()> {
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

/// Whether a list of entries is read as a [`Csr`], and not as a [`Hypersparse`].
pub(super) fn suits_compressed_rows(rows: u64, entries: u64) -> bool {
    rows <= MOST_ROWS_BY_DEFAULT.max(entries * ROWS_PER_ENTRY)
}
