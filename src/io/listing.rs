//! The entries that a file lists, and how they become a matrix.

use super::any::suits_compressed_rows;
use super::values::{Values, truth};
use super::{AnyMatrix, Reading};
use crate::matrix::Batches;
use crate::{Csr, Dense, Error, Hypersparse, Result, Scalar, Semiring};

/// What the reader of a format finds.
pub(super) enum Content<T> {
    Dense(Dense<T>),
    Listed(Listing<T>),
}

/// Entries in the file's order, all inside the shape.
pub(super) struct Listing<T> {
    pub rows: usize,
    pub cols: usize,
    pub batches: Batches<T>,
}

impl<T: Scalar> Listing<T> {
    pub fn len(&self) -> u64 {
        self.batches.iter().map(|batch| batch.len() as u64).sum()
    }

    /// Combines repeated entries by the semiring's add, and counts them in `reading`.
    pub fn assemble(self, semiring: &Semiring, reading: &mut Reading) -> Result<AnyMatrix<T>> {
        let (listed, is_sum) = (self.len(), semiring.adds_by_plus());
        let Self { rows, cols, batches } = self;
        Csr::<T>::check_shape(rows as u64, cols as u64)?;
        let merge = |row: usize, column: u32, first: T, later: &[T]| match reading.values {
            Values::Absent => Ok(first),
            values if values == Values::Truths || values == Values::Booleans && is_sum => {
                Ok(truth(first != T::ZERO || later.iter().any(|&value| value != T::ZERO)))
            }
            values if is_sum => values.sum(first, later).map_err(|remedy| {
                let [row, column] = [row, column as usize].map(|index| reading.labels.text(index));
                Error::InvalidMatrix(format!(
                    "the type {} cannot hold the sum of the repeated entries at ({row}, {column}): \
                     {remedy}",
                    T::KIND
                ))
            }),
            _ => Ok(T::narrow(
                later.iter().fold(first.widen(), |sum, &value| semiring.extend(Some(sum), value)),
            )),
        };
        let matrix = match suits_compressed_rows(rows as u64, listed) {
            true => AnyMatrix::Sparse(Csr::assemble(rows, cols, batches, merge)?),
            false => AnyMatrix::Hypersparse(Hypersparse::assemble(rows, cols, batches, merge)?),
        };
        reading.merged_repeats = listed - matrix.values().len() as u64;
        Ok(matrix)
    }
}
