//! The sparse product by Gustavson's method: count every row, then sum each in a dense workspace.

use std::fmt;
use std::ops::Range;

use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;

use super::Sieve;
use super::accumulator::{Accumulator, Slots};
use crate::allocate::try_filled;
use crate::{Csr, Error, Result, Scalar, Semiring};

/// What a search for one of a mask's columns costs, in products.
const SEARCH_STEPS: usize = 16;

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
    check_arguments(a, b, semiring, sieve)?;
    if sieve.keeps_all() {
        Error::check_index("a lower bound on the number of entries", fewest_entries(a, b))?;
    }
    matmul_panels(a, b, semiring, sieve, u64::MAX)?.fill(0..a.rows())
}

/// A row of `a · b` is no shorter than any row of `b` that it uses.
fn fewest_entries<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> u64 {
    let longest = |row| a.entries(row).0.iter().map(|&inner| b.span(inner as usize).len()).max();
    (0..a.rows()).into_par_iter().filter_map(longest).map(|length| length as u64).sum()
}

fn check_arguments<T: Scalar>(
    a: &Csr<T>,
    b: &Csr<T>,
    semiring: &Semiring,
    sieve: &Sieve<T>,
) -> Result<()> {
    Error::check_product(a.shape(), b.shape())?;
    semiring.check(T::KIND)?;
    sieve.check((a.rows(), b.cols()))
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
    check_arguments(a, b, semiring, sieve)?;
    let slots = Slots::of(b)?;
    let accumulators = (0..rayon::current_num_threads())
        .map(|_| Accumulator::new(slots.count).map(Mutex::new))
        .collect::<Result<_>>()?;
    let (semiring, sieve, lengths) = (semiring.clone(), *sieve, vec![]);
    let mut panels =
        Panels { a, b, semiring, sieve, slots, accumulators, lengths, panel_bytes, next_row: 0 };
    panels.lengths = panels.count_rows()?;
    Ok(panels)
}

/// How many scalar products `a · b` takes.
pub fn count_products<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> Result<u64> {
    Error::check_product(a.shape(), b.shape())?;
    Ok(a.columns().par_iter().map(|&inner| b.span(inner as usize).len() as u64).sum())
}

/// The row panels of a product on the host, from [`matmul_panels`].
#[must_use = "no panel is computed until it is asked for"]
pub struct Panels<'a, T: Scalar> {
    a: &'a Csr<T>,
    b: &'a Csr<T>,
    semiring: Semiring,
    sieve: Sieve<'a, T>,
    slots: Slots<'a>,
    /// One for each thread.
    accumulators: Vec<Mutex<Accumulator<T>>>,
    /// The length of each row of the product.
    lengths: Vec<u32>,
    panel_bytes: u64,
    next_row: usize,
}

impl<T: Scalar> Panels<'_, T> {
    /// The number of entries in all the panels together.
    pub fn nnz(&self) -> u64 {
        self.lengths.iter().map(|&length| u64::from(length)).sum()
    }

    fn workspace(&self) -> Workspace<'_, T> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let accumulator = self.accumulators[thread % self.accumulators.len()].lock();
        Workspace { accumulator, entries: Vec::new() }
    }

    fn count_rows(&self) -> Result<Vec<u32>> {
        let mut lengths = try_filled(self.a.rows(), 0)?;
        let rows = lengths.par_iter_mut().enumerate().with_max_len(256);
        let count =
            |workspace: &mut Workspace<T>, (row, length): (usize, &mut u32)| -> Result<()> {
                *length = match self.sieve.keeps_all() {
                    true => self.count_row(&mut workspace.accumulator, row),
                    false => self.compute_row(workspace, row)?.len() as u32,
                };
                Ok(())
            };
        rows.try_for_each_init(|| self.workspace(), count)?;
        Ok(lengths)
    }

    /// The length of a row before the sieve.
    fn count_row(&self, accumulator: &mut Accumulator<T>, row: usize) -> u32 {
        let inners = self.a.entries(row).0;
        if let &[inner] = inners {
            return self.b.span(inner as usize).len() as u32;
        }
        for &inner in inners {
            for &slot in &self.slots.of_entry[self.b.span(inner as usize)] {
                accumulator.mark(slot);
            }
        }
        accumulator.clear()
    }

    fn fill(&self, rows: Range<usize>) -> Result<Csr<T>> {
        Csr::from_rows(
            self.b.cols(),
            self.lengths[rows.clone()].iter().copied(),
            || self.workspace(),
            |workspace, row, columns, values| {
                let entries = self.compute_row(workspace, rows.start + row)?;
                for ((column, value), &entry) in columns.iter_mut().zip(values).zip(entries) {
                    (*column, *value) = entry;
                }
                Ok(())
            },
        )
    }

    /// The columns and values of a row, after the sieve.
    fn compute_row<'w>(
        &self,
        workspace: &'w mut Workspace<T>,
        row: usize,
    ) -> Result<&'w [(u32, T)]> {
        let Workspace { accumulator, entries } = workspace;
        let (inners, a_values) = self.a.entries(row);
        let candidates = self.sieve.candidates(row);
        for (&inner, &a) in inners.iter().zip(a_values) {
            let (columns, values) = self.b.entries(inner as usize);
            let slots = &self.slots.of_entry[self.b.span(inner as usize)];
            let mut add =
                |slot, b| accumulator.add(&self.semiring, slot, self.semiring.multiply(a, b));
            match candidates.filter(|few| few.len() < columns.len() / SEARCH_STEPS) {
                Some(few) => (few.iter().filter_map(|column| columns.binary_search(column).ok()))
                    .for_each(|entry| add(slots[entry], values[entry])),
                None => slots.iter().zip(values).for_each(|(&slot, &b)| add(slot, b)),
            }
        }
        accumulator.drain(entries)?;
        if let Some(column_of) = &self.slots.columns {
            entries.iter_mut().for_each(|(slot, _)| *slot = column_of[*slot as usize]);
        }
        if !self.sieve.keeps_all() {
            self.sieve.sift(&self.semiring, row, entries);
        }
        Ok(entries)
    }
}

/// What a thread needs for one row at a time.
struct Workspace<'a, T: Scalar> {
    accumulator: MutexGuard<'a, Accumulator<T>>,
    entries: Vec<(u32, T)>,
}

impl<T: Scalar> Iterator for Panels<'_, T> {
    type Item = Result<Csr<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next_row;
        if start == self.lengths.len() {
            return None;
        }
        let (index_bytes, value_bytes) = (size_of::<u32>() as u64, size_of::<T>() as u64);
        let (mut offsets, mut nnz) = (1, 0);
        let fitting = self.lengths[start..].iter().take_while(|&&length| {
            offsets += 1;
            nnz += u64::from(length);
            let bytes = (offsets + nnz) * index_bytes + nnz * value_bytes;
            bytes <= self.panel_bytes && nnz <= u32::MAX.into()
        });
        self.next_row += fitting.count().max(1);
        Some(self.fill(start..self.next_row))
    }
}

impl<T: Scalar> fmt::Debug for Panels<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Panels").field("next_row", &self.next_row).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
