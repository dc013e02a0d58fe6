//! The calls for a sparse product, whole or in panels.

use std::fmt;
use std::marker::PhantomData;

use rayon::prelude::*;

use super::Sieve;
use super::gustavson::Gustavson;
use super::rules::Rules;
use crate::{Csr, Error, Result, Scalar, Semiring};

/// The product `a · b`. Each entry adds its products in the order of `a`'s row.
///
/// A result with 2³² entries or more is an [`Error::Limit`] that gives their number, or a lower
/// bound on it; [`matmul_panels`] has no such limit.
///
/// ```
/// use wgsparse::{Csr, Semiring, reference};
///
/// let a = Csr::from_triplets(2, 2, [(0, 0, 1), (0, 1, 1), (1, 1, 1)])?;
/// assert_eq!(reference::matmul(&a, &a, &Semiring::PLUS_TIMES)?.values(), [1, 2, 1]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn matmul<T: Scalar>(a: &Csr<T>, b: &Csr<T>, semiring: &Semiring) -> Result<Csr<T>> {
    matmul_sieved(a, b, semiring, &Sieve::default())
}

/// The entries of `a · b` that the sieve keeps. Each thread holds one whole row at a time.
///
/// ```
/// use wgsparse::reference::{self, Sieve};
/// use wgsparse::{Csr, Semiring};
///
/// let a = Csr::from_triplets(2, 2, [(0, 0, 1), (0, 1, 1), (1, 1, 1)])?;
/// let best = reference::matmul_sieved(&a, &a, &Semiring::PLUS_TIMES, &Sieve::default().top_k(1))?;
/// assert_eq!(best.values(), [2, 1]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn matmul_sieved<T: Scalar>(
    a: &Csr<T>,
    b: &Csr<T>,
    semiring: &Semiring,
    sieve: &Sieve<T>,
) -> Result<Csr<T>> {
    whole(a, b, semiring, checked_rules(a, b, semiring, sieve)?)
}

/// [`matmul_sieved`] for arguments that have been checked.
pub(crate) fn whole<T: Scalar>(
    a: &Csr<T>,
    b: &Csr<T>,
    semiring: &Semiring,
    rules: Rules<T>,
) -> Result<Csr<T>> {
    if rules.keep_all() {
        Error::check_index("a lower bound on the number of entries", fewest_entries(a, b))?;
    }
    let product = Gustavson::new(a, b, semiring, rules)?;
    match product.count(u64::MAX)? {
        (_, Some(made)) => Ok(made),
        (lengths, None) => product.fill(0, &lengths),
    }
}

/// A row of `a · b` is no shorter than any row of `b` that it uses.
fn fewest_entries<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> u64 {
    let longest = |row| a.entries(row).0.iter().map(|&inner| b.span(inner as usize).len()).max();
    (0..a.rows()).into_par_iter().filter_map(longest).map(|length| length as u64).sum()
}

fn checked_rules<T: Scalar>(
    a: &Csr<T>,
    b: &Csr<T>,
    semiring: &Semiring,
    sieve: &Sieve<T>,
) -> Result<Rules<T>> {
    Error::check_product(a.shape(), b.shape())?;
    semiring.check(T::KIND)?;
    sieve.rules((a.rows(), b.cols()))
}

/// [`matmul_sieved`] as consecutive row panels of at most `panel_bytes` each, except that a
/// larger row is a panel by itself. This call counts the entries; each panel is computed on demand.
pub fn matmul_panels<'a, T: Scalar>(
    a: &'a Csr<T>,
    b: &'a Csr<T>,
    semiring: &Semiring,
    sieve: &Sieve<'a, T>,
    panel_bytes: u64,
) -> Result<Panels<'a, T>> {
    Panels::new(a, b, semiring, checked_rules(a, b, semiring, sieve)?, panel_bytes)
}

/// How many scalar products `a · b` takes.
pub fn count_products<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> Result<u64> {
    Error::check_product(a.shape(), b.shape())?;
    Ok(a.pattern().products_with(b.pattern()))
}

/// The row panels of a product on the host, from [`matmul_panels`].
#[must_use = "no panel is computed until it is asked for"]
pub struct Panels<'a, T> {
    nnz: u64,
    to_come: Box<dyn Iterator<Item = Result<Csr<T>>> + Send + Sync>,
    operands: PhantomData<&'a Csr<T>>,
}

impl<T: Scalar> Panels<'_, T> {
    /// [`matmul_panels`] for arguments that have been checked.
    pub(crate) fn new(
        a: &Csr<T>,
        b: &Csr<T>,
        semiring: &Semiring,
        rules: Rules<T>,
        panel_bytes: u64,
    ) -> Result<Self> {
        let product = Gustavson::new(a, b, semiring, rules)?;
        let (lengths, mut made) = product.count(panel_bytes)?;
        let (nnz, mut next_row) = (lengths.iter().copied().map(u64::from).sum(), 0);
        let to_come = std::iter::from_fn(move || {
            let first = Some(next_row).filter(|&first| first < lengths.len())?;
            next_row += fitting_rows::<T>(&lengths[first..], panel_bytes).max(1);
            Some(match made.take().filter(|_| next_row == lengths.len()) {
                Some(made) => Ok(made),
                None => product.fill(first, &lengths[first..next_row]),
            })
        });
        Ok(Self { nnz, to_come: Box::new(to_come), operands: PhantomData })
    }

    /// The number of entries in all the panels together.
    pub fn nnz(&self) -> u64 {
        self.nnz
    }
}

/// How many of the rows of these lengths make a panel.
fn fitting_rows<T>(lengths: &[u32], panel_bytes: u64) -> usize {
    let (index_bytes, value_bytes) = (size_of::<u32>() as u64, size_of::<T>() as u64);
    let (mut offsets, mut nnz) = (1, 0);
    let fitting = lengths.iter().take_while(|&&length| {
        offsets += 1;
        nnz += u64::from(length);
        let bytes = (offsets + nnz) * index_bytes + nnz * value_bytes;
        bytes <= panel_bytes && nnz <= u32::MAX.into()
    });
    fitting.count()
}

impl<T: Scalar> Iterator for Panels<'_, T> {
    type Item = Result<Csr<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.to_come.next()
    }
}

impl<T> fmt::Debug for Panels<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Panels").field("nnz", &self.nnz).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
