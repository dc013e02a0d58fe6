//! Steps in a host app's command encoder.

use super::shared;
use crate::{Result, Step};

impl Step {
    /// Records the step into an encoder of the context's device, outside any pass. It submits,
    /// allocates, writes and reads back nothing, and the work runs when the caller submits.
    ///
    /// A step can be recorded any number of times, also before one submit. It and its matrices may
    /// be dropped at any time: the memory of a step that was recorded is never reused, and wgpu
    /// frees it after its last use. Without [`Context::from_wgpu`](crate::Context::from_wgpu) this is
    /// [`Error::Unsupported`](crate::Error::Unsupported).
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let backend = shared(self.device(), "recording into an encoder")?;
        backend.record(encoder, self.hand_out(), None)
    }
}
