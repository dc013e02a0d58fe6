//! What an operation cost, in one run or as the median of many.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use wgsparse::Report;

use crate::allocate::try_with_capacity;
use crate::engine::Engine;
use crate::failure::Result;
use crate::progress::Progress;

/// An idle GPU lowers its clocks, and needs this much work to raise them.
const HARDWARE_WARM_UP: Duration = Duration::from_secs(1);

/// Rows, columns and entries.
pub type Size = (usize, usize, u64);

pub struct Measurement {
    pub size: Size,
    pub time: Duration,
    pub work: Work,
}

/// The sum of the library's reports. On the host there are only the products.
#[derive(Default)]
pub struct Work {
    pub products: u64,
    pub scratch_bytes: u64,
    pub kernels: Vec<Kernel>,
    pub buckets: Vec<(String, u64)>,
}

pub struct Kernel {
    pub name: String,
    pub launches: u64,
    pub time: Option<Duration>,
}

impl Work {
    pub fn on_host(products: u64) -> Self {
        Self { products, ..Self::default() }
    }

    /// Takes in the report of one more call.
    pub fn add(&mut self, report: &Report) {
        self.products += report.products().unwrap_or(0);
        self.scratch_bytes = self.scratch_bytes.max(report.scratch_bytes());
        self.buckets.extend(report.buckets().map(|(name, entries)| (name.into(), entries)));
        for kernel in report.kernels() {
            let (name, launches, time) = (kernel.name(), kernel.launches(), kernel.time());
            match self.kernels.iter_mut().find(|known| known.name == name) {
                Some(known) => {
                    known.launches += launches;
                    known.time = known.time.zip(time).map(|(before, time)| before + time);
                }
                None => self.kernels.push(Kernel { name: name.into(), launches, time }),
            }
        }
    }
}

impl From<Report> for Work {
    fn from(report: Report) -> Self {
        let mut work = Self::default();
        work.add(&report);
        work
    }
}

/// What a call gives, and how long it took.
pub fn timed<R>(call: impl FnOnce() -> Result<R>) -> Result<(R, Duration)> {
    let started = Instant::now();
    Ok((call()?, started.elapsed()))
}

/// The median of `count` runs, after one that has already compiled the kernels.
pub fn median(
    engine: &Engine,
    count: NonZeroU32,
    run: &dyn Fn() -> Result<Measurement>,
) -> Result<Measurement> {
    let mut runs = try_with_capacity(count.get() as usize)?;
    let progress = Progress::new("timing");
    progress.measure(count.get().into());
    if engine.context().is_some_and(|gpu| !gpu.device_info().is_software()) {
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
