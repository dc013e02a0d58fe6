//! The sparse product by Gustavson's method: each thread sums one row at a time in a dense accumulator.
//!
//! A symbolic phase counts each row, and a numeric phase fills it. A masked or pruned row has no
//! count but itself, so such a result is kept as it is counted, if it is small enough.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use rayon::prelude::*;

use super::accumulator::{Accumulator, filled};
use super::arithmetic::{Arithmetic, with_arithmetic};
use super::rules::Rules;
use crate::allocate::{try_copy, try_filled, try_reserve, try_with_capacity};
use crate::matrix::Pattern;
use crate::watch::Stage;
use crate::{Csr, Result, Scalar, Semiring};

/// What a search for one of a mask's columns costs, in products.
const SEARCH_STEPS: usize = 16;
/// The most rows that a thread counts before it looks for other work.
const MOST_RUN_ROWS: usize = 256;

pub(super) struct Gustavson<T: Scalar> {
    a: Csr<T>,
    /// Its columns, and the mask's, are the accumulator's slots. They are the product's own unless
    /// B has more columns than entries: then they number the columns in use, which bounds the memory.
    b: Csr<T>,
    cols: usize,
    /// Each slot's column, where the two differ.
    slot_columns: Option<Vec<u32>>,
    semiring: Semiring,
    rules: Rules<T>,
    /// One for each thread, made at its first use.
    workspaces: Vec<Mutex<Option<Workspace<T>>>>,
}

/// What a thread needs for one row at a time.
struct Workspace<T: Scalar> {
    accumulator: Accumulator<T>,
    entries: Vec<(u32, T)>,
    /// While rows are counted, the last that reached each slot.
    last_rows: Vec<u32>,
    /// The lengths of the last row that was filled, in A and in the result.
    last_lengths: [usize; 2],
}

impl<T: Scalar> Gustavson<T> {
    pub fn new(a: &Csr<T>, b: &Csr<T>, semiring: &Semiring, mut rules: Rules<T>) -> Result<Self> {
        let (cols, slot_columns, mut b) = (b.cols(), few_columns(b)?, b.clone());
        if let Some(used) = &slot_columns {
            let slot = |column: u32| used.binary_search(&column).ok().map(|slot| slot as u32);
            let mut slots = try_with_capacity(b.nnz())?;
            slots.par_extend(b.columns().par_iter().map(|&column| slot(column).unwrap_or(0)));
            let pattern =
                Pattern { cols: used.len(), columns: slots.into(), ..b.pattern().clone() };
            b = Csr::from_pattern(pattern, b.shared_values().clone());
            let narrowed = |mask: Pattern| mask.filter_map(used.len(), |_, column| slot(column));
            rules.mask = rules.mask.map(narrowed).transpose()?;
        }
        let workspaces = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let (a, semiring) = (a.clone(), semiring.clone());
        Ok(Self { a, b, cols, slot_columns, semiring, rules, workspaces })
    }

    /// The length of each row of the result. If counting had to compute the entries, and they take no
    /// more than `keep_bytes`, also the result itself.
    pub fn count(&self, keep_bytes: u64) -> Result<(Vec<u32>, Option<Csr<T>>)> {
        let mut lengths = try_filled(self.a.rows(), 0)?;
        let run_rows = (lengths.len() / self.workspaces.len() / 16).clamp(1, MOST_RUN_ROWS);
        let runs = lengths.par_chunks_mut(run_rows).enumerate().with_max_len(1);
        let name = if self.rules.keep_all() { "counting" } else { "multiplying" };
        let stage = Stage::begin(name, self.a.rows() as u64);
        if self.rules.keep_all() {
            runs.try_for_each(|(run, lengths)| -> Result<()> {
                let last_rows = &mut self.workspace()?.last_rows;
                if last_rows.is_empty() {
                    *last_rows = filled(self.b.cols(), u32::MAX)?;
                }
                for (row, length) in (run * run_rows..).zip(lengths) {
                    *length = self.count_row(last_rows, row);
                    stage.step(row)?;
                }
                Ok(())
            })?;
            for workspace in &self.workspaces {
                workspace.lock().iter_mut().for_each(|workspace| workspace.last_rows = vec![]);
            }
            return Ok((lengths, None));
        }

        let (total, most) =
            (AtomicU64::new(0), (keep_bytes / size_of::<(u32, T)>() as u64).min(u32::MAX.into()));
        let runs = runs.map(|(run, lengths)| {
            let (mut workspace, mut kept) = (self.workspace()?, Vec::new());
            for (row, length) in (run * run_rows..).zip(lengths) {
                stage.step(row)?;
                let entries = self.sifted_row(&mut workspace, row)?;
                *length = entries.len() as u32;
                if total.load(Relaxed) + (kept.len() as u64) <= most {
                    let more = entries.len().max(kept.len());
                    if kept.capacity() - kept.len() < entries.len() {
                        try_reserve(&mut kept, more)?;
                    }
                    kept.extend_from_slice(entries);
                }
            }
            total.fetch_add(kept.len() as u64, Relaxed);
            Ok(kept)
        });
        let runs: Vec<Vec<(u32, T)>> = runs.collect::<Result<_>>()?;
        if total.into_inner() > most {
            return Ok((lengths, None));
        }
        // A workspace is where the entries of the next row start in its run.
        let copy =
            |start: &mut Option<usize>, row: usize, columns: &mut [u32], values: &mut [T]| {
                let before =
                    || lengths[row - row % run_rows..row].iter().map(|&n| n as usize).sum();
                let first = start.filter(|_| !row.is_multiple_of(run_rows)).unwrap_or_else(before);
                *start = Some(first + columns.len());
                unzip(&runs[row / run_rows][first..], columns, values);
                Ok(())
            };
        let made = Csr::from_rows(self.cols, lengths.iter().copied(), || None, copy)?;
        Ok((lengths, Some(made)))
    }

    /// The rows from `first` on, which have these lengths.
    pub fn fill(&self, first: usize, lengths: &[u32]) -> Result<Csr<T>> {
        let stage = Stage::begin("multiplying", lengths.len() as u64);
        let fill = |slot: &mut Option<_>, row, columns: &mut [u32], values: &mut [T]| {
            let workspace: &mut MappedMutexGuard<Workspace<T>> = match slot {
                Some(workspace) => workspace,
                None => slot.insert(self.workspace()?),
            };
            match self.rules.keep_all() {
                true => self.fill_row(workspace, first + row, columns, values),
                false => unzip(self.sifted_row(workspace, first + row)?, columns, values),
            }
            stage.step(row)
        };
        Csr::from_rows(self.cols, lengths.iter().copied(), || None, fill)
    }

    fn workspace(&self) -> Result<MappedMutexGuard<'_, Workspace<T>>> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let mut slot = self.workspaces[thread % self.workspaces.len()].lock();
        let workspace = match slot.take() {
            Some(workspace) => workspace,
            None => Workspace {
                accumulator: Accumulator::new(self.b.cols())?,
                entries: vec![],
                last_rows: vec![],
                last_lengths: [0; 2],
            },
        };
        Ok(MutexGuard::map(slot, |slot| slot.insert(workspace)))
    }

    fn count_row(&self, last_rows: &mut [u32], row: usize) -> u32 {
        let (inners, b) = (self.a.pattern().row(row), self.b.pattern());
        if let &[inner] = inners {
            return b.span(inner as usize).len() as u32;
        }
        let (row, mut count) = (row as u32, 0);
        for &inner in inners {
            for &slot in b.row(inner as usize) {
                count += u32::from(std::mem::replace(&mut last_rows[slot as usize], row) != row);
            }
        }
        count
    }

    fn fill_row(
        &self,
        Workspace { accumulator, last_lengths, .. }: &mut Workspace<T>,
        row: usize,
        columns: &mut [u32],
        values: &mut [T],
    ) {
        // A row of the same lengths as the last one is likely to take its branches too.
        let lengths = [self.a.span(row).len(), columns.len()];
        let is_predictable = std::mem::replace(last_lengths, lengths) == lengths;
        with_arithmetic!(&self.semiring, |arithmetic| match is_predictable {
            true => self.sum_row::<true>(arithmetic, accumulator, row),
            false => self.sum_row::<false>(arithmetic, accumulator, row),
        });
        accumulator.sort();
        let mut place = 0;
        accumulator.drain(|slot, sum| {
            (columns[place], values[place]) = (slot, sum);
            place += 1;
        });
        if let Some(slot_columns) = &self.slot_columns {
            columns.iter_mut().for_each(|slot| *slot = slot_columns[*slot as usize]);
        }
    }

    /// The columns and values that the rules leave of a row.
    fn sifted_row<'w>(
        &self,
        Workspace { accumulator, entries, .. }: &'w mut Workspace<T>,
        row: usize,
    ) -> Result<&'w [(u32, T)]> {
        entries.clear();
        if self.rules.candidates(row).is_some_and(<[u32]>::is_empty) {
            return Ok(entries);
        }
        with_arithmetic!(&self.semiring, |arithmetic| self.sum_row::<false>(
            arithmetic,
            accumulator,
            row
        ));
        if let Some(slot) = self.rules.diagonal_of(row).and_then(|column| self.slot_of(column)) {
            accumulator.take(slot);
        }
        try_reserve(entries, accumulator.len()).inspect_err(|_| accumulator.drain(|_, _| ()))?;
        self.rules.sift((row, self.semiring.keeps_least()), accumulator, entries);
        if let Some(slot_columns) = &self.slot_columns {
            entries.iter_mut().for_each(|(slot, _)| *slot = slot_columns[*slot as usize]);
        }
        Ok(entries)
    }

    fn slot_of(&self, column: u32) -> Option<u32> {
        match &self.slot_columns {
            Some(columns) => columns.binary_search(&column).ok().map(|slot| slot as u32),
            None => ((column as usize) < self.cols).then_some(column),
        }
    }

    /// Adds up a row's products. Where a mask allows few of those with a row of B, only they are made.
    fn sum_row<const BRANCHES: bool>(
        &self,
        arithmetic: impl Arithmetic<T>,
        sums: &mut Accumulator<T>,
        row: usize,
    ) {
        let (inners, a_values) = self.a.entries(row);
        let candidates = self.rules.candidates(row);
        for (&inner, &a) in inners.iter().zip(a_values) {
            let (slots, values) = self.b.entries(inner as usize);
            let Some(few) = candidates.filter(|few| few.len() < slots.len() / SEARCH_STEPS) else {
                sums.add::<BRANCHES>(arithmetic, a, slots, values);
                continue;
            };
            let is_full = slots.len() == self.b.cols();
            let find = |&slot: &u32| match is_full {
                true => Some(slot as usize),
                false => slots.binary_search(&slot).ok(),
            };
            for entry in few.iter().filter_map(find) {
                sums.add::<BRANCHES>(arithmetic, a, &slots[entry..=entry], &values[entry..=entry]);
            }
        }
    }
}

fn unzip<T: Copy>(entries: &[(u32, T)], columns: &mut [u32], values: &mut [T]) {
    for ((column, value), &entry) in columns.iter_mut().zip(values).zip(entries) {
        (*column, *value) = entry;
    }
}

/// The columns in use, in order, if the matrix has more columns than entries.
pub(super) fn few_columns<T: Scalar>(matrix: &Csr<T>) -> Result<Option<Vec<u32>>> {
    if matrix.cols() <= matrix.nnz() {
        return Ok(None);
    }
    let mut columns = try_copy(matrix.columns())?;
    columns.par_sort_unstable();
    columns.dedup();
    Ok(Some(columns))
}
