//! cuSPARSE as a contender: each algorithm gets a short trial, and the fastest or the leanest is
//! measured.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::input::Input;
use super::measure::{Effort, Multiplier, Outcome, Sink, measure};
use crate::Result;
use crate::check::{Expected, Rows};
use crate::cusparse::{Algorithm, Cusparse, Sparse, Trials};
use crate::failure::Failure;
use crate::float::Float;
use crate::table::rounded;
use crate::timing::median_within;

struct Trial {
    cold: Duration,
    scratch_bytes: u64,
}

/// The times of the fastest algorithm, with the scratch of the default one.
pub fn measure_best<T: Float>(
    cusparse: &Cusparse,
    input: &Input<T>,
    expected: &Expected<T>,
    effort: Effort,
) -> Outcome {
    let run = |algorithm| Run { cusparse, input, algorithm, scratch_bytes: Cell::new(0) };
    let Trials { ranked, notes } = Trials::run(Algorithm::ALL, |algorithm| {
        cusparse.pool.trimmed_after(|| run(algorithm).trial(effort.budget / 10))
    });
    let Some((winner, trial)) = ranked.first() else { return Err(Failure::Failed(notes)) };

    let mut measured = cusparse.pool.trimmed_after(|| measure(&run(*winner), expected, effort))?;
    let default = ranked.iter().find(|(algorithm, _)| *algorithm == Algorithm::Default);
    measured.cold = trial.cold;
    measured.details.scratch_bytes = default.map(|(_, trial)| trial.scratch_bytes);
    measured.details.kernels = format!("{winner}, from trials of {notes}");
    Ok(measured)
}

/// The times and the scratch of the algorithm that takes the least scratch.
pub fn measure_leanest<T: Float>(
    cusparse: &Cusparse,
    input: &Input<T>,
    expected: &Expected<T>,
    effort: Effort,
) -> Outcome {
    let run = |algorithm| Run { cusparse, input, algorithm, scratch_bytes: Cell::new(0) };
    let Trials { ranked, notes } = Trials::run(Algorithm::LEAN, |algorithm| {
        cusparse.pool.trimmed_after(|| run(algorithm).trial(Duration::ZERO))
    });
    let leanest = ranked.iter().min_by_key(|(_, trial)| trial.scratch_bytes);
    let Some((winner, trial)) = leanest else { return Err(Failure::Failed(notes)) };

    let mut measured = cusparse.pool.trimmed_after(|| measure(&run(*winner), expected, effort))?;
    let sizes = ranked.iter().map(|(algorithm, trial)| {
        format!("{algorithm} {}", rounded(trial.scratch_bytes as f64 / 1e6))
    });
    let sizes = Vec::from_iter(sizes).join(", ");
    measured.cold = trial.cold;
    measured.details.scratch_bytes = Some(trial.scratch_bytes);
    measured.details.kernels = format!("{winner}, from trials of {notes}; in MB, {sizes}");
    Ok(measured)
}

/// One algorithm on one input.
struct Run<'a, T> {
    cusparse: &'a Cusparse,
    input: &'a Input<T>,
    algorithm: Algorithm,
    /// Of the latest product.
    scratch_bytes: Cell<u64>,
}

impl<T: Float> Run<'_, T> {
    fn trial(&self, budget: Duration) -> Result<(Duration, Trial)> {
        let operands = self.upload()?;
        let cold = self.multiply(&operands, None)?;
        let (warm, _) = median_within(budget, 1, || self.multiply(&operands, None))?;
        Ok((warm, Trial { cold, scratch_bytes: self.scratch_bytes.get() }))
    }
}

impl<'a, T: Float> Multiplier<T> for Run<'a, T> {
    const ON_DEVICE: bool = true;
    type Operands = (Sparse<'a, T>, Option<Sparse<'a, T>>);

    fn upload(&self) -> Result<Self::Operands> {
        let upload = |matrix| Sparse::upload(&self.cusparse.pool, matrix);
        Ok((upload(&self.input.a)?, self.input.distinct_b.as_ref().map(upload).transpose()?))
    }

    fn multiply(&self, (a, b): &Self::Operands, sink: Option<Sink<T>>) -> Result<Duration> {
        let start = Instant::now();
        let (product, scratch) =
            self.cusparse.spgemm(self.algorithm, a, b.as_ref().unwrap_or(a))?;
        let time = start.elapsed();
        self.scratch_bytes.set(scratch as u64);
        if let Some(sink) = sink {
            let (row_offsets, columns, values) = &product.download()?;
            sink(Rows { row_offsets, columns, values });
        }
        Ok(time)
    }
}
