//! The element-wise union and intersection.

use crate::value::expression::checked;
use crate::{Csr, Error, IntoExpression, Operator, Result, Scalar, ScalarKind};

/// The sum, where an absent entry is a zero.
pub fn add<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> Result<Csr<T>> {
    union(a, b, Operator::Plus)
}

/// The difference, where an absent entry is a zero.
pub fn subtract<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> Result<Csr<T>> {
    union(a, &super::map(b, "-a", None)?, plus_negated(T::KIND))
}

/// The difference of `a` and a value whose negation is `b`. A `bool` is its own, and its sum is no inverse.
pub(crate) fn plus_negated(kind: ScalarKind) -> &'static str {
    if kind == ScalarKind::Bool { "a - b" } else { "a + b" }
}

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

#[test]
fn an_absent_entry_is_a_zero_in_sums_and_differences() {
    let (a, b) = (Csr::<i32>::from_picture("5 2 .; . . 1"), Csr::from_picture(". 2 7; . . 4"));
    assert_eq!(add(&a, &b).unwrap(), Csr::from_picture("5 4 7; . . 5"));
    assert_eq!(subtract(&a, &b).unwrap(), Csr::from_picture("5 0 -7; . . -3"));
    let (a, b) = (Csr::<bool>::from_picture("true true ."), Csr::from_picture(". true true"));
    assert_eq!(subtract(&a, &b).unwrap().values(), [true, false, true]);
}
