//! Runs the library's work on other threads, while the caller waits without the GIL and heeds Ctrl-C.
//!
//! Each Python thread has a pool of its own. rayon's global one would not survive a fork, and in a
//! shared one a call could take up another's work while it holds a lock that the other needs.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use wgsparse::{Progress, Result, Watch};

use crate::exit::{DriverUse, check_exit};
use crate::fork::Guarded;

/// The caller polls for this long before it sleeps, since waking costs more than a small product.
const SPIN: Duration = Duration::from_millis(1);
/// It looks for signals, and reports progress, this often.
const TICK: Duration = Duration::from_millis(50);
/// Interrupted work has this long to stop. After that it is left to stop by itself.
const GRACE: Duration = Duration::from_millis(400);
/// Drivers compile shaders on these threads.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static IDLE_POOL: Cell<Option<Guarded<ThreadPool>>> = const { Cell::new(None) };
}

/// What is called with a stage's name and the fraction of it that is done.
pub type Reporter<'py> = Option<Bound<'py, PyAny>>;

/// The outer error is Python's own, from a signal's handler, from `reporter` or for an exit.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    driver: Option<DriverUse>,
    reporter: Reporter<'_>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<Result<T>> {
    let pool = match IDLE_POOL.take().filter(|pool| !pool.is_inherited()) {
        Some(pool) => pool,
        None => (ThreadPoolBuilder::new().stack_size(STACK_BYTES).build())
            .map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?
            .into(),
    };
    let (watch, (sender, mut receiver)) = (Watch::default(), mpsc::channel());
    let watched = watch.clone();
    let heed_exit = if driver.is_some() { check_exit } else { || Ok(()) };
    pool.spawn(move || {
        // The send fails only if the caller has left, and the result is then freed here.
        drop(sender.send(catch_unwind(AssertUnwindSafe(|| watched.during(work)))));
        drop(driver);
    });

    let mut spin = SPIN;
    loop {
        match wait(py, &mut receiver, std::mem::take(&mut spin), TICK) {
            Ok(outcome) => {
                IDLE_POOL.set(Some(pool));
                return Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(error) => return Err(PyRuntimeError::new_err(error.to_string())),
        }
        let report = || match (&reporter, watch.progress()) {
            (Some(reporter), Some(Progress { stage, fraction, .. })) => {
                reporter.call1((stage, fraction)).map(drop)
            }
            _ => Ok(()),
        };
        if let Err(error) = py.check_signals().and_then(|()| heed_exit()).and_then(|()| report()) {
            watch.interrupt();
            drop(wait(py, &mut receiver, Duration::ZERO, GRACE));
            return Err(error);
        }
    }
}

fn wait<T: Send>(
    py: Python<'_>,
    receiver: &mut Receiver<T>,
    spin: Duration,
    sleep: Duration,
) -> Result<T, RecvTimeoutError> {
    py.detach(move || {
        let start = Instant::now();
        while start.elapsed() < spin {
            match receiver.try_recv() {
                Ok(outcome) => return Ok(outcome),
                Err(_) => std::thread::yield_now(),
            }
        }
        receiver.recv_timeout(sleep)
    })
}
