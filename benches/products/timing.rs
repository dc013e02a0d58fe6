//! Wall times.

use std::time::{Duration, Instant};

use crate::Result;

/// A contender that takes longer than this is timed on its checked call alone.
pub const SLOW: Duration = Duration::from_secs(2);

/// The time of a call, and its result, which is thus dropped outside that time.
pub fn timed<R>(call: impl FnOnce() -> Result<R>) -> Result<(Duration, R)> {
    let start = Instant::now();
    let result = call()?;
    Ok((start.elapsed(), result))
}

/// The median time of `run`, and the number of runs: as many as fit `budget`, but `at_least`.
pub fn median_within(
    budget: Duration,
    at_least: usize,
    mut run: impl FnMut() -> Result<Duration>,
) -> Result<(Duration, usize)> {
    let start = Instant::now();
    let mut times = Vec::new();
    while times.len() < at_least || start.elapsed() < budget {
        times.push(run()?);
    }
    times.sort_unstable();
    let runs = times.len();
    Ok(((times[(runs - 1) / 2] + times[runs / 2]) / 2, runs))
}

/// The time of a contender whose checked call took `checked`, and the number of runs: that call if it
/// is `slow`, and else the median of at least three more.
pub fn warm(
    checked: Duration,
    slow: bool,
    budget: Duration,
    run: impl FnMut() -> Result<Duration>,
) -> Result<(Duration, usize)> {
    if slow { Ok((checked, 1)) } else { median_within(budget, 3, run) }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
