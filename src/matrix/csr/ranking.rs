//! Orders each row's entries by their values.

use rayon::prelude::*;

use super::Csr;
use crate::allocate::try_filled;
use crate::{Result, Scalar, Semiring};

/// The rows that one thread sorts in turn.
const RUN_ROWS: usize = 256;

impl<T: Scalar> Csr<T> {
    /// The entries' places in [`values`](Self::values), row after row, with each row's best first: as a
    /// [top-k](crate::Matmul::top_k) under this semiring ranks them. A NaN comes last.
    ///
    /// ```
    /// use wgsparse::{Csr, Semiring};
    ///
    /// let a = Csr::from_triplets(2, 3, [(0, 0, 1), (0, 2, 5), (1, 0, 2), (1, 1, 2)])?;
    /// assert_eq!(a.ranking(&Semiring::PLUS_TIMES)?, [1, 0, 2, 3]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn ranking(&self, semiring: &Semiring) -> Result<Vec<u32>> {
        let least_first = semiring.keeps_least();
        let compare = |&first: &u32, &second: &u32| {
            let [a, b] = [first, second].map(|place| self.values[place as usize]);
            let by_value = if least_first { a.order(b) } else { b.order(a) };
            let is_nan = |value: T| value.order(value).is_none();
            by_value.unwrap_or_else(|| is_nan(a).cmp(&is_nan(b))).then(first.cmp(&second))
        };
        let (offsets, mut places) = (self.row_offsets(), try_filled(self.nnz(), 0)?);
        let mut rest = &mut places[..];
        let runs = (0..self.rows()).step_by(RUN_ROWS).map(|first| {
            let rows = first..self.rows().min(first + RUN_ROWS);
            let (run, later) = std::mem::take(&mut rest)
                .split_at_mut((offsets[rows.end] - offsets[first]) as usize);
            rest = later;
            (rows, run)
        });
        Vec::from_iter(runs).into_par_iter().for_each(|(rows, run)| {
            let start = offsets[rows.start];
            run.iter_mut().zip(start..).for_each(|(place, number)| *place = number);
            for span in rows.map(|row| self.span(row)) {
                run[span.start - start as usize..][..span.len()].sort_unstable_by(compare);
            }
        });
        Ok(places)
    }
}
