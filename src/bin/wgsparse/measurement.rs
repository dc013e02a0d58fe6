//! What an operation cost, in one run or as the median of many.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use wgsparse::{Context, Report};

use crate::failure::Result;
use crate::progress::Progress;

/// An idle GPU lowers its clocks, and needs this much work to raise them.
const HARDWARE_WARM_UP: Duration = Duration::from_secs(1);

/// Rows, columns and entries.
pub type Size = (usize, usize, u64);

pub struct Measurement {
    pub size: Size,
    pub time: Duration,
    pub report: Report,
}

/// What a call gives, and how long it took.
pub fn timed<R>(call: impl FnOnce() -> Result<R>) -> Result<(R, Duration)> {
    let started = Instant::now();
    Ok((call()?, started.elapsed()))
}

/// The median of `count` runs, after one that has already compiled the kernels.
pub fn median(
    context: &Context,
    count: NonZeroU32,
    run: &dyn Fn() -> Result<Measurement>,
) -> Result<Measurement> {
    let mut runs = Vec::new();
    let progress = Progress::new("timing");
    progress.measure(count.get().into());
    if !context.device_info().is_software() {
        let started = Instant::now();
        while started.elapsed() < HARDWARE_WARM_UP {
            run()?;
        }
    }
    for _ in progress.wrap_iter(0..count.get()) {
        runs.push(run()?);
    }
    runs.sort_unstable_by_key(|run| run.time);
    let time = (runs[(runs.len() - 1) / 2].time + runs[runs.len() / 2].time) / 2;
    Ok(Measurement { time, ..runs.swap_remove(runs.len() / 2) })
}
