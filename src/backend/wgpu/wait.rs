//! Waits for a submit.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::{Error, Result};

/// A wait polls for this long before it sleeps, as CUDA's does: waking up can take half a millisecond.
pub(super) const SPIN: Duration = Duration::from_millis(20);

pub(super) fn lost(cause: impl ToString) -> Error {
    Error::DeviceLost(cause.to_string())
}

fn poll(device: &wgpu::Device, how: wgpu::PollType) -> Result<()> {
    // wgpu reports a real loss by a panic.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| device.poll(how))) {
        Ok(status) => status.map(drop).map_err(lost),
        Err(_) => Err(lost("the driver gave up on it")),
    }
}

/// Blocks until a submit is done; in a browser it returns at once. It takes no time limit, since
/// wgpu 30 panics when a wait runs out just as another thread polls.
pub(super) fn wait_for(device: &wgpu::Device, index: wgpu::SubmissionIndex) -> Result<()> {
    poll(device, wgpu::PollType::Wait { submission_index: Some(index), timeout: None })
}

/// The end of a submit, which the mapping of its staging buffer marks.
#[cfg_attr(target_arch = "wasm32", allow(dead_code))]
pub(super) struct End {
    pub device: wgpu::Device,
    pub index: wgpu::SubmissionIndex,
    pub is_mapped: Arc<AtomicBool>,
    pub spin: Duration,
}

impl End {
    /// Native wgpu runs callbacks only while someone polls the device.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) async fn drive(self) -> Result<()> {
        crate::pending::unblock(move || {
            let start = std::time::Instant::now();
            while !self.is_mapped.load(std::sync::atomic::Ordering::Relaxed) {
                if start.elapsed() >= self.spin {
                    return wait_for(&self.device, self.index);
                }
                poll(&self.device, wgpu::PollType::Poll)?;
            }
            Ok(())
        })
        .await
    }

    #[cfg(target_arch = "wasm32")]
    pub(super) async fn drive(self) -> Result<()> {
        Ok(())
    }
}
