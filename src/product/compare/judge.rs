//! Finds the first place where two results differ by more than they may.

use std::cmp::Ordering;

use num_complex::Complex;

use super::bound::Standard;
use crate::host::HostMatrix;
use crate::product::sparse::Problem;
use crate::value::{Erase, by_kind};
use crate::{Csr, Result, Scalar, Value};

/// The places where the results are unequal are judged about this many at a time.
const BATCH: usize = 1 << 20;

/// A place where the results are unequal, with the value in each that has it.
struct Mismatch {
    place: (u32, u32),
    values: [Option<Value>; 2],
    /// If one result lacks the place and its row has all of top-k's entries, the merit of the worst.
    last_kept: Option<f64>,
}

pub(super) struct Judge<'a> {
    problem: &'a Problem,
    pub standard: Standard,
}

impl<'a> Judge<'a> {
    pub(super) fn new(problem: &'a Problem) -> Result<Self> {
        Ok(Self { problem, standard: Standard::of(problem)? })
    }

    /// The first difference in words, among `count` rows from `first_row` on. Each result has them in
    /// a panel, from the row that comes with it.
    pub(super) fn first_difference(
        &self,
        [(x, x_first), (y, y_first)]: [(&HostMatrix, usize); 2],
        first_row: usize,
        count: usize,
    ) -> Result<Option<String>> {
        by_kind!(x.kind(), T => {
            let (x, y, mut mismatches): (Csr<T>, Csr<T>, _) = (x.stored_rows()?, y.stored_rows()?, vec![]);
            for row in 0..count {
                let rows = [x.entries(x_first + row), y.entries(y_first + row)];
                self.note_mismatches((first_row + row) as u32, rows, &mut mismatches);
                if (mismatches.len() >= BATCH || row + 1 == count)
                    && let Some(fault) = self.first_fault(&std::mem::take(&mut mismatches))?
                {
                    return Ok(Some(fault));
                }
            }
        });
        Ok(None)
    }

    fn note_mismatches<T: Scalar>(
        &self,
        row: u32,
        rows: [(&[u32], &[T]); 2],
        mismatches: &mut Vec<Mismatch>,
    ) {
        if rows[0] == rows[1] {
            return;
        }
        let last_kept = rows.map(|(_, values)| {
            let worst = values
                .iter()
                .map(|value| self.merit(value.to_value()))
                .fold(f64::INFINITY, f64::min);
            (self.problem.options.pruning.top_k == Some(values.len() as u32)).then_some(worst)
        });
        let mut next = [0, 0];
        while let Some(&column) = (0..2).filter_map(|side| rows[side].0.get(next[side])).min() {
            let values = [0, 1].map(|side| {
                let (columns, values) = rows[side];
                let value = (columns.get(next[side]) == Some(&column)).then(|| values[next[side]]);
                next[side] += usize::from(value.is_some());
                value.map(T::to_value)
            });
            if values[0] != values[1] {
                let last_kept = last_kept[usize::from(values[0].is_some())];
                mismatches.push(Mismatch { place: (row, column), values, last_kept });
            }
        }
    }

    /// Pruning keeps the values of the greatest merit.
    fn merit(&self, value: Value) -> f64 {
        let value = f64::from_value(value);
        if self.problem.options.semiring.keeps_least() { -value } else { value }
    }

    fn first_fault(&self, mismatches: &[Mismatch]) -> Result<Option<String>> {
        let places: Vec<_> = mismatches.iter().map(|mismatch| mismatch.place).collect();
        let bounds = match &self.standard {
            Standard::Bounded(bound) => bound.at(&places)?,
            Standard::Exact | Standard::PatternOnly => vec![None; places.len()],
        };
        Ok(mismatches.iter().zip(bounds).find_map(|(mismatch, bound)| self.fault(mismatch, bound)))
    }

    /// With no bound, the entry has to be exact.
    fn fault(&self, mismatch: &Mismatch, bound: Option<f64>) -> Option<String> {
        let &Mismatch { place: (row, column), values, last_kept } = mismatch;
        let Problem { axes, options, .. } = self.problem;
        let within = |gap: f64| {
            bound.is_some_and(|bound| {
                bound.is_infinite() || gap.partial_cmp(&bound).is_some_and(Ordering::is_le)
            })
        };
        let (row, column) =
            (axes.rows.original(row as usize) + 1, axes.cols.original(column as usize) + 1);
        match values {
            [Some(_), Some(_)] if matches!(self.standard, Standard::PatternOnly) => None,
            [Some(x), Some(y)] => (!within(distance(x, y))).then(|| {
                let apart =
                    bound.map_or(String::new(), |bound| format!(", over {bound:.1e} apart"));
                format!("entry ({row}, {column}) is {x} and {y}{apart}")
            }),
            [x, y] => {
                let (value, threshold) =
                    (x.or(y)?, options.pruning.threshold.map(|x| self.merit(x)));
                let cut = threshold.into_iter().chain(last_kept).fold(f64::NEG_INFINITY, f64::max);
                let is_near_the_cut =
                    options.pruning.is_by_value() && within(self.merit(value) - cut);
                (!is_near_the_cut)
                    .then(|| format!("the patterns first differ at ({row}, {column})"))
            }
        }
    }
}

fn distance(x: Value, y: Value) -> f64 {
    (Complex::<f64>::from_value(x) - Complex::from_value(y)).norm()
}
