//! Sums of a matrix's values, from the first to the last.

use crate::{Csr, Dense, Monoid, Operator, Result, Scalar, Semiring};

/// The sum of all the values in a monoid, or `None` if there are no entries.
pub fn reduce<T: Scalar>(a: &Csr<T>, monoid: Monoid) -> Result<Option<T>> {
    let semiring = Semiring::new(monoid, Operator::First);
    semiring.check(T::KIND)?;
    Ok(semiring.sum(a.values().iter().copied()))
}

/// The vector of each row's sum. An empty row gives the monoid's identity.
pub fn reduce_rows<T: Scalar>(a: &Csr<T>, monoid: Monoid) -> Result<Dense<T>> {
    let semiring = Semiring::new(monoid, Operator::First);
    semiring.check(T::KIND)?;
    let mut sums = Dense::filled(a.rows(), 1, semiring.identity())?;
    sums.for_each_row(|row, cell| {
        cell[0] = semiring.sum(a.entries(row).1.iter().copied()).unwrap_or(cell[0]);
    });
    Ok(sums)
}

/// The vector of each column's sum.
pub fn reduce_columns<T: Scalar>(a: &Csr<T>, monoid: Monoid) -> Result<Dense<T>> {
    reduce_rows(&super::transpose(a)?, monoid)
}

/// The sum of the values, which does not wrap.
pub fn exact_sum(a: &Csr<u32>) -> Result<u64> {
    Ok(a.values().iter().copied().map(u64::from).sum())
}

#[test]
fn empty_sums_are_absent_or_the_identity_and_totals_do_not_wrap() {
    let a = Csr::<u32>::from_picture("4294967295 2; . .; . 3");
    assert_eq!(
        (reduce(&a, Monoid::Plus).unwrap(), exact_sum(&a).unwrap()),
        (Some(4), (1 << 32) + 4)
    );
    assert_eq!(reduce_rows(&a, Monoid::Min).unwrap().values(), [2, u32::MAX, 3]);
    assert_eq!(reduce_columns(&a, Monoid::Min).unwrap().values(), [u32::MAX, 2]);
    assert_eq!(reduce(&Csr::<f32>::from_picture("."), Monoid::Plus).unwrap(), None);
}
