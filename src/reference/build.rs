//! Builds a matrix from triplets.

use crate::value::expression::checked;
use crate::{Csr, IntoExpression, Result, Scalar};

/// A matrix from `(row, column, value)` triplets, whose repeats `op` combines in the order given.
pub fn matrix_from_triplets<T: Scalar>(
    rows: usize,
    cols: usize,
    triplets: impl IntoIterator<Item = (u32, u32, T)>,
    op: impl IntoExpression,
) -> Result<Csr<T>> {
    let op = checked(op, T::KIND)?;
    Csr::from_triplets_by(rows, cols, triplets, |a, b| op.apply(a, b))
}

#[test]
fn repeats_fold_from_the_left() {
    let triplets = [(0, 2, 1), (0, 0, 7), (0, 2, 2), (0, 2, 3)];
    assert_eq!(
        matrix_from_triplets(1, 3, triplets, "10 * a + b").unwrap(),
        Csr::from_picture("7 . 123")
    );
}
