//! Facts about a matrix that say whether it was read as it was meant.

use std::fmt::{self, Display};

use num_complex::Complex;
use rayon::prelude::*;

use super::AnyMatrix;
use crate::value::Exact;
use crate::value::scalar::convert;
use crate::{Csr, Dense, Scalar};

/// The symmetry and the lengths of the rows of a matrix, from [`AnyMatrix::structure`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Structure {
    /// How it compares with its transpose.
    pub symmetry: Symmetry,
    /// The fewest entries in a row. It is 0 if there are no rows, as are the next two.
    pub shortest_row: usize,
    /// The mean number of entries in a row.
    pub mean_row: f64,
    /// The most entries in a row.
    pub longest_row: usize,
    /// The number of rows with no entry.
    pub empty_rows: usize,
}

/// How a matrix compares with its transpose. A NaN counts as equal to a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// They are equal.
    Symmetric,
    /// One is the negative of the other.
    SkewSymmetric,
    /// They have entries in the same places.
    PatternSymmetric,
    /// None of those, as for any matrix that is not square.
    General,
    /// One is the complex conjugate of the other, and they are not equal.
    Hermitian,
}

impl Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Symmetric => "symmetric",
            Self::SkewSymmetric => "skew-symmetric",
            Self::PatternSymmetric => "pattern-symmetric",
            Self::General => "general",
            Self::Hermitian => "hermitian",
        })
    }
}

impl<T: Scalar> AnyMatrix<T> {
    /// Finds its symmetry and the lengths of its rows, with no copy of it.
    pub fn structure(&self) -> Structure {
        let (rows, cols) = self.shape();
        let (stored, numbers) = match self {
            Self::Dense(matrix) => return of_dense(matrix),
            Self::Sparse(matrix) => (matrix, None),
            Self::Hypersparse(matrix) => (matrix.stored_rows(), Some(matrix.row_numbers())),
        };
        let lengths = || (0..stored.rows()).map(|row| stored.span(row).len());
        let empty_rows = rows - lengths().filter(|&length| length > 0).count();
        Structure {
            symmetry: if rows == cols { of_sparse(stored, numbers) } else { Symmetry::General },
            shortest_row: lengths().min().filter(|_| empty_rows == 0).unwrap_or(0),
            mean_row: stored.nnz() as f64 / rows.max(1) as f64,
            longest_row: lengths().max().unwrap_or(0),
            empty_rows,
        }
    }
}

fn of_dense<T: Scalar>(matrix: &Dense<T>) -> Structure {
    let ((rows, cols), values) = (matrix.shape(), matrix.values());
    let image = |place: usize| Some(values[place % cols * cols + place / cols]);
    let pairs = (0..values.len()).into_par_iter().map(|place| (values[place], image(place)));
    let length = if rows == 0 { 0 } else { cols };
    Structure {
        symmetry: if rows == cols { compare(pairs) } else { Symmetry::General },
        shortest_row: length,
        mean_row: length as f64,
        longest_row: length,
        empty_rows: if cols == 0 { rows } else { 0 },
    }
}

/// `numbers` are those of the stored rows, if some rows are left out.
fn of_sparse<T: Scalar>(stored: &Csr<T>, numbers: Option<&[u32]>) -> Symmetry {
    let value_at = move |row: u32, column: u32| {
        let place = numbers.map_or(Ok(row as usize), |numbers| numbers.binary_search(&row)).ok()?;
        let (columns, values) = stored.entries(place);
        Some(values[columns.binary_search(&column).ok()?])
    };
    compare((0..stored.rows()).into_par_iter().flat_map_iter(|place| {
        let row = numbers.map_or(place as u32, |numbers| numbers[place]);
        let (columns, values) = stored.entries(place);
        columns.iter().zip(values).map(move |(&column, &value)| (value, value_at(column, row)))
    }))
}

/// Takes each value with the one across the diagonal, if there is one.
fn compare<T: Scalar>(pairs: impl ParallelIterator<Item = (T, Option<T>)>) -> Symmetry {
    let likeness = |(value, image): (T, Option<T>)| {
        let image = image?;
        let [a, b] = [value, image].map(convert::<T, Complex<f64>>);
        let are_opposite = match value.to_exact() {
            Exact::Whole(whole) => whole.checked_neg() == Some(convert(image)),
            Exact::Real(_) | Exact::Complex(_) => a == -b,
        };
        let are_nans = a.is_nan() && b.is_nan();
        Some([value == image, value == image.conjugate(), are_opposite].map(|is| is || are_nans))
    };
    let both = |x: [bool; 3], y: [bool; 3]| Some([0, 1, 2].map(|test| x[test] && y[test]));
    match pairs.map(likeness).try_reduce(|| [true; 3], both) {
        Some([true, ..]) => Symmetry::Symmetric,
        Some([false, true, _]) => Symmetry::Hermitian,
        Some([false, false, true]) => Symmetry::SkewSymmetric,
        Some([false, false, false]) => Symmetry::PatternSymmetric,
        None => Symmetry::General,
    }
}
