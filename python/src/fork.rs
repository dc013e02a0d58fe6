//! Keeps a forked process away from the GPU drivers that its parent started, whose threads it lacks.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::PyResult;

use crate::errors::DeviceError;
use crate::exit::is_exiting;

/// The process that first used a driver, or 0.
static DRIVERS_PROCESS: AtomicU32 = AtomicU32::new(0);

/// Whether a parent of this process has used a driver.
pub fn has_foreign_drivers() -> bool {
    ![0, std::process::id()].contains(&DRIVERS_PROCESS.load(Relaxed))
}

/// Comes before each use of a driver.
pub fn claim_drivers() -> PyResult<()> {
    if has_foreign_drivers() {
        return Err(DeviceError::new_err(
            "GPU drivers do not survive a fork, and the parent of this process has used them: start \
             workers with multiprocessing.get_context(\"spawn\"), or give device=\"cpu\"",
        ));
    }
    DRIVERS_PROCESS.store(std::process::id(), Relaxed);
    Ok(())
}

/// Something that may hold a driver's objects. A forked process leaks it, since even freeing them can hang.
/// So does one that exits, where threads that end would race with the driver's exit handlers.
pub struct Guarded<T> {
    inner: ManuallyDrop<T>,
    process: u32,
}

impl<T> From<T> for Guarded<T> {
    fn from(inner: T) -> Self {
        Self { inner: ManuallyDrop::new(inner), process: std::process::id() }
    }
}

impl<T> Deref for Guarded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> Drop for Guarded<T> {
    fn drop(&mut self) {
        if !self.is_inherited() && !is_exiting() {
            // SAFETY: this is the only place that drops it, and nothing reads it afterwards.
            unsafe { ManuallyDrop::drop(&mut self.inner) }
        }
    }
}

impl<T> Guarded<T> {
    /// Whether it was made before a fork.
    pub fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }
}
