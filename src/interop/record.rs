//! Steps in a host app's command encoder.

use super::shared;
use crate::{Result, Step};

impl Step {
    /// Records the step into an encoder of the context's device, outside any pass. It submits,
    /// allocates, writes and reads back nothing, and the work runs when the caller submits.
    /// It adds one compute pass, so [chain](crate::Context::chain) the steps that follow each other.
    ///
    /// A step can be recorded any number of times, also before one submit. It and its matrices may
    /// be dropped at any time: the memory of a step that was recorded is never reused, and wgpu
    /// frees it after its last use. Without [`Context::from_wgpu`](crate::Context::from_wgpu) this is
    /// [`Error::Unsupported`](crate::Error::Unsupported).
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense, wgpu};
    ///
    /// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    /// # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    /// let gpu = Context::from_wgpu(device.clone(), queue.clone()).wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 1, [(0, 0, 2.0f32)])?)?;
    /// let x = gpu.upload_dense(&Dense::new(1, 1, vec![3.0])?)?;
    /// let mut y = gpu.upload_dense(&Dense::new(1, 1, vec![0.0])?)?;
    /// let step = a.matmul_dense(&x).step(&mut y).wait()?;
    ///
    /// let mut encoder = device.create_command_encoder(&Default::default());
    /// step.record(&mut encoder)?;
    /// queue.submit([encoder.finish()]);
    /// assert_eq!(y.download().wait()?.values(), [6.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let (backend, _, recording) = shared(&self.0, "recording into an encoder")?;
        backend.record(encoder, recording.hand_out())
    }
}
