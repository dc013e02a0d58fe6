//! The element-wise union and intersection.

use crate::value::expression::checked;
use crate::{Csr, Error, IntoExpression, Result, Scalar};

/// An entry wherever either matrix has one, and `op` of the two values where both do.
pub fn union<T: Scalar>(a: &Csr<T>, b: &Csr<T>, op: impl IntoExpression) -> Result<Csr<T>> {
    check_shapes(a, b)?;
    super::matrix_from_triplets(a.rows(), a.cols(), a.triplets().chain(b.triplets()), op)
}

/// `op` of the two values wherever both matrices have an entry.
pub fn intersection<T: Scalar>(a: &Csr<T>, b: &Csr<T>, op: impl IntoExpression) -> Result<Csr<T>> {
    check_shapes(a, b)?;
    let op = checked(op, T::KIND)?;
    let shared = a.triplets().filter_map(|(row, column, value)| {
        let (columns, values) = b.entries(row as usize);
        Some((row, column, op.apply(value, values[columns.binary_search(&column).ok()?])))
    });
    Csr::from_triplets(a.rows(), a.cols(), shared)
}

fn check_shapes<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> Result<()> {
    Error::check_shape("second operand", b.shape(), a.shape())
}

#[test]
fn the_formula_applies_only_where_both_have_entries() {
    let (a, b) = (Csr::<i32>::from_picture("5 2 .; . . 1"), Csr::from_picture(". 2 7; . . 4"));
    assert_eq!(union(&a, &b, "a - b").unwrap(), Csr::from_picture("5 0 7; . . -3"));
    assert_eq!(intersection(&a, &b, "a - b").unwrap(), Csr::from_picture(". 0 .; . . -3"));
    assert!(matches!(union(&a, &Csr::from_picture("1"), "a"), Err(Error::WrongShape { .. })));
}
