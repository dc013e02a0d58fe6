//! Lets no work be inside a driver when the process ends, as the driver's exit handlers would crash it.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

use crate::fork::{claim_drivers, has_foreign_drivers};

/// Interrupted work ends after its submit or its compilation. This is for a driver that hangs.
const PATIENCE: Duration = Duration::from_secs(30);

static USES: AtomicUsize = AtomicUsize::new(0);
static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// Lives as long as some work may be inside a driver.
pub struct DriverUse(());

impl DriverUse {
    pub fn begin() -> PyResult<Self> {
        claim_drivers()?;
        USES.fetch_add(1, SeqCst);
        let counted = Self(());
        check_exit().map(|()| counted)
    }
}

impl Drop for DriverUse {
    fn drop(&mut self) {
        USES.fetch_sub(1, SeqCst);
    }
}

/// Ends a daemon thread quietly once Python exits. Other exit handlers can still compute.
pub fn check_exit() -> PyResult<()> {
    match EXITING_THREAD.get() {
        Some(&exiting) if exiting != thread::current().id() => Err(PySystemExit::new_err(())),
        _ => Ok(()),
    }
}

/// An exit handler, which waits for the work of daemon threads and what Ctrl-C left, to stop.
#[pyfunction]
pub fn leave_drivers(py: Python<'_>) -> PyResult<()> {
    EXITING_THREAD.get_or_init(|| thread::current().id());
    let start = Instant::now();
    while USES.load(SeqCst) > 0 && !has_foreign_drivers() && start.elapsed() < PATIENCE {
        py.detach(|| thread::sleep(Duration::from_millis(5)));
        py.check_signals()?;
    }
    Ok(())
}
