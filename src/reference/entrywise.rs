//! The operations that look at one entry at a time.

use crate::value::expression::{checked, checked_with};
use crate::{Csr, Dense, Error, Expression, IntoExpression, Result, Scalar, Select};

/// `op` of each value and the scalar `b`.
pub fn map<T: Scalar>(
    a: &Csr<T>,
    op: impl IntoExpression,
    b: impl Into<Option<T>>,
) -> Result<Csr<T>> {
    let (op, b) = checked_with(op, b.into(), T::KIND, a.shape())?;
    mapped(a, &op, T::from_value(b), |row| row as u32)
}

/// [`map`] for a checked expression, on stored rows whose numbers `number_of` gives.
pub(crate) fn mapped<T: Scalar>(
    a: &Csr<T>,
    op: &Expression,
    b: T,
    number_of: impl Fn(usize) -> u32,
) -> Result<Csr<T>> {
    a.with_values(
        a.triplets()
            .map(|(row, column, value)| op.apply_at(value, b, (number_of(row as usize), column))),
    )
}

/// The entries in a triangle, on the diagonal or off it.
pub fn select<T: Scalar>(a: &Csr<T>, part: Select) -> Result<Csr<T>> {
    a.filter(|row, column, _| part.keeps(row as u32, column))
}

/// The entries for which `test` of their value and the scalar `b` is not zero.
pub fn select_values<T: Scalar>(
    a: &Csr<T>,
    test: impl IntoExpression,
    b: impl Into<Option<T>>,
) -> Result<Csr<T>> {
    let (test, b) = checked_with(test, b.into(), T::KIND, a.shape())?;
    passing(a, &test, T::from_value(b), |row| row as u32)
}

/// [`select_values`] as [`mapped`] is [`map`].
pub(crate) fn passing<T: Scalar>(
    a: &Csr<T>,
    test: &Expression,
    b: T,
    number_of: impl Fn(usize) -> u32 + Sync,
) -> Result<Csr<T>> {
    a.filter(|row, column, value| test.apply_at(value, b, (number_of(row), column)) != T::ZERO)
}

/// `op` of each value and the one that `vector` has for its row.
pub fn scale_rows<T: Scalar>(
    a: &Csr<T>,
    vector: &Dense<T>,
    op: impl IntoExpression,
) -> Result<Csr<T>> {
    scale(a, vector, op, false)
}

/// `op` of each value and the one that `vector` has for its column.
pub fn scale_columns<T: Scalar>(
    a: &Csr<T>,
    vector: &Dense<T>,
    op: impl IntoExpression,
) -> Result<Csr<T>> {
    scale(a, vector, op, true)
}

fn scale<T: Scalar>(
    a: &Csr<T>,
    vector: &Dense<T>,
    op: impl IntoExpression,
    by_column: bool,
) -> Result<Csr<T>> {
    let op = checked(op, T::KIND)?;
    let length = if by_column { a.cols() } else { a.rows() };
    Error::check_factors(vector.shape(), length)?;
    a.with_values(a.triplets().map(|(row, column, value)| {
        let index = if by_column { column } else { row } as usize;
        op.apply(value, vector.values()[index.min(vector.rows() - 1)])
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(text: &str) -> Csr<i32> {
        Csr::from_picture(text)
    }

    #[test]
    fn each_part_lies_on_its_side_of_the_diagonal() {
        for (part, expected) in [
            (Select::Lower, "1 .; 3 4"),
            (Select::StrictlyLower, ". .; 3 ."),
            (Select::Upper, "1 2; . 4"),
            (Select::StrictlyUpper, ". 2; . ."),
            (Select::Diagonal, "1 .; . 4"),
            (Select::OffDiagonal, ". 2; 3 ."),
        ] {
            assert_eq!(select(&picture("1 2; 3 4"), part).unwrap(), picture(expected));
        }
    }

    #[test]
    fn b_is_the_scalar_or_the_vectors_value() {
        let (a, vector) = (picture("0 2; . 4"), Dense::new(2, 1, vec![10, 20]).unwrap());
        assert_eq!(map(&a, "a - b", 2).unwrap(), picture("-2 0; . 2"));
        assert_eq!(select_values(&a, "a > b", 2).unwrap(), picture(". .; . 4"));
        assert_eq!(map(&a, "10 * row + column", None).unwrap(), picture("0 1; . 11"));
        assert_eq!(select_values(&a, "column - row == b", 1).unwrap(), picture(". 2; . ."));
        assert_eq!(select_values(&a, "a", None).unwrap(), picture(". 2; . 4"));
        assert_eq!(scale_rows(&a, &vector, "b - a").unwrap(), picture("10 8; . 16"));
        assert_eq!(scale_columns(&a, &vector, "b - a").unwrap(), picture("10 18; . 16"));
    }
}
