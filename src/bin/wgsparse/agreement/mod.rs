//! Whether two results of one product agree: exactly in pattern, integers and booleans, and for
//! floats within a bound. Pruning by value may keep other entries, within that bound of the cut.

mod cursor;
mod standard;
#[cfg(test)]
mod tests;
mod tolerance;

use std::cmp::Ordering;

use cursor::{Cursor, Row};
pub use standard::Standard;
use tolerance::Tolerance;
use wgsparse::{Csr, Scalar};

use crate::failure::Result;
use crate::product::Problem;

/// The places where the results are unequal are judged about this many at a time.
const BATCH: usize = 1 << 20;

/// A place where the results are unequal, with the value in each that has it.
struct Mismatch<T> {
    place: (u32, u32),
    values: [Option<T>; 2],
    /// If one result lacks the place and its row has all of top-k's entries, the worst of them.
    last_kept: Option<f64>,
}

/// Where two streams of row panels first differ, in words. They may be cut at different rows.
/// `counts` are the entries that each said it has.
pub fn first_difference<T: Scalar + Into<f64>>(
    problem: &Problem<T>,
    standard: &Standard,
    counts: [u64; 2],
    first: impl Iterator<Item = Result<Csr<T>>>,
    second: impl Iterator<Item = Result<Csr<T>>>,
) -> Result<Option<String>> {
    let judge = Judge { problem, standard, tolerance: Tolerance::of(problem, standard)? };
    let (mut first, mut second) = (Cursor::new(first), Cursor::new(second));
    let (mut mismatches, mut entries) = (Vec::new(), [0; 2]);
    for row in 0.. {
        let rows = match (first.row(row)?, second.row(row)?) {
            (Some(first), Some(second)) => [first, second],
            (None, None) => break,
            _ => return Ok(Some(format!("one result ends after {row} rows"))),
        };
        entries = [0, 1].map(|side| entries[side] + rows[side].0.len() as u64);
        judge.note_mismatches(row as u32, rows, &mut mismatches);
        if mismatches.len() >= BATCH
            && let Some(difference) = judge.first_fault(&std::mem::take(&mut mismatches))?
        {
            return Ok(Some(difference));
        }
    }
    let miscount = || format!("they count {counts:?} entries, but have {entries:?}");
    Ok(judge.first_fault(&mismatches)?.or((counts != entries).then(miscount)))
}

struct Judge<'a, T> {
    problem: &'a Problem<'a, T>,
    standard: &'a Standard,
    tolerance: Option<Tolerance<'a>>,
}

impl<T: Scalar + Into<f64>> Judge<'_, T> {
    fn note_mismatches(&self, row: u32, rows: [Row<T>; 2], mismatches: &mut Vec<Mismatch<T>>) {
        if rows[0] == rows[1] {
            return;
        }
        let last_kept = rows.map(|(_, values)| {
            let worst = values.iter().map(|&value| self.merit(value)).fold(f64::INFINITY, f64::min);
            (self.problem.args.top_k == Some(values.len())).then_some(worst)
        });
        let mut next = [0, 0];
        while let Some(&column) = (0..2).filter_map(|side| rows[side].0.get(next[side])).min() {
            let values = [0, 1].map(|side| {
                let (columns, values) = rows[side];
                let value = (columns.get(next[side]) == Some(&column)).then(|| values[next[side]]);
                next[side] += usize::from(value.is_some());
                value
            });
            if values[0] != values[1] {
                let last_kept = last_kept[usize::from(values[0].is_some())];
                mismatches.push(Mismatch { place: (row, column), values, last_kept });
            }
        }
    }

    /// Pruning keeps the values of the greatest merit.
    fn merit(&self, value: T) -> f64 {
        if self.standard.keeps_least() { -value.into() } else { value.into() }
    }

    fn first_fault(&self, mismatches: &[Mismatch<T>]) -> Result<Option<String>> {
        let places: Vec<_> = mismatches.iter().map(|mismatch| mismatch.place).collect();
        let bounds =
            self.tolerance.as_ref().map(|tolerance| tolerance.bounds(&places)).transpose()?;
        let bound = |index: usize| bounds.as_ref().and_then(|bounds| bounds[index]);
        Ok(mismatches
            .iter()
            .enumerate()
            .find_map(|(index, mismatch)| self.fault(mismatch, bound(index))))
    }

    /// With no bound, the entry has to be exact.
    fn fault(&self, mismatch: &Mismatch<T>, bound: Option<f64>) -> Option<String> {
        let &Mismatch { place: (row, column), values, last_kept } = mismatch;
        let within = |gap: f64| {
            bound.is_some_and(|bound| {
                bound.is_infinite() || gap.partial_cmp(&bound).is_some_and(Ordering::is_le)
            })
        };
        let [row, column] =
            [row, column].map(|index| self.problem.numbering.original(index as usize) + 1);
        match values {
            [Some(_), Some(_)] if matches!(self.standard, Standard::PatternOnly) => None,
            [Some(x), Some(y)] => (!within((x.into() - y.into()).abs())).then(|| {
                let apart =
                    bound.map_or(String::new(), |bound| format!(", over {bound:.1e} apart"));
                format!("entry ({row}, {column}) is {x:?} and {y:?}{apart}")
            }),
            [x, y] => {
                let (value, threshold) = (x.or(y)?, self.problem.threshold.map(|x| self.merit(x)));
                let cut = threshold.into_iter().chain(last_kept).fold(f64::NEG_INFINITY, f64::max);
                let is_near_the_cut =
                    self.problem.args.prunes_by_value() && within(self.merit(value) - cut);
                (!is_near_the_cut)
                    .then(|| format!("the patterns first differ at ({row}, {column})"))
            }
        }
    }
}
