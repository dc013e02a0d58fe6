//! Each row's best entries.

use super::{Sieve, identity, matmul_sieved};
use crate::{Csr, Monoid, Operator, Result, Scalar, Semiring};

/// Each row's `k` largest values, as [`Sieve::top_k`] chooses them.
pub fn top_k<T: Scalar>(a: &Csr<T>, k: usize) -> Result<Csr<T>> {
    best(a, k, Monoid::Max)
}

/// [`top_k`] of the smallest values.
pub fn bottom_k<T: Scalar>(a: &Csr<T>, k: usize) -> Result<Csr<T>> {
    best(a, k, Monoid::Min)
}

/// The sieved product that gives each value of `a` as it is.
fn best<T: Scalar>(a: &Csr<T>, k: usize, monoid: Monoid) -> Result<Csr<T>> {
    T::KIND.check_order("top-k")?;
    let semiring = Semiring::new(monoid, Operator::Second);
    matmul_sieved(&identity(a.rows())?, a, &semiring, &Sieve::default().top_k(k))
}
