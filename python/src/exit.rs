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

/// Whether Python has begun to exit.
pub fn is_exiting() -> bool {
    EXITING_THREAD.get().is_some()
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
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if has_foreign_drivers() {
        skip_earlier_handlers();
    }
    let start = Instant::now();
    while USES.load(SeqCst) > 0 && !has_foreign_drivers() && start.elapsed() < PATIENCE {
        py.detach(|| thread::sleep(Duration::from_millis(5)));
        py.check_signals()?;
    }
    Ok(())
}

/// Ends a forked process, with its status, before the exit handlers of its parent's drivers can look
/// for threads that it lacks. Python's own handlers run first.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn skip_earlier_handlers() {
    use std::ffi::{c_int, c_void};
    use std::ptr::null_mut;

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn end(status: c_int, _: *mut c_void) {
        // SAFETY: a null stream stands for all, and the process may end at any time.
        unsafe {
            libc::fflush(null_mut());
            libc::_exit(status)
        }
    }
    // SAFETY: Python never unloads a module, so the handler stays.
    unsafe { on_exit(end, null_mut()) };
}
