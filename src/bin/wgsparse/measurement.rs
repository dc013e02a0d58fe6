//! What an operation cost, in one run or as the median of many.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use wgsparse::{Context, Report};

use crate::cli::failure::{Failure, Result};
use crate::cli::progress::Progress;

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

/// The last of `count` runs with their median time, after one that has already compiled the kernels.
pub fn median(
    context: &Context,
    count: NonZeroU32,
    run: &dyn Fn() -> Result<Measurement>,
) -> Result<Measurement> {
    let mut times = Vec::new();
    (times.try_reserve_exact(count.get() as usize))
        .map_err(|_| Failure::NoRoom("the times of --repeat"))?;
    let progress = Progress::new("timing");
    progress.measure(count.get().into());
    if !context.device_info().is_software() {
        let started = Instant::now();
        while started.elapsed() < HARDWARE_WARM_UP {
            run()?;
        }
    }
    loop {
        let last = run()?;
        times.push(last.time);
        progress.inc(1);
        if times.len() == count.get() as usize {
            times.sort_unstable();
            let time = (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2;
            return Ok(Measurement { time, ..last });
        }
    }
}
