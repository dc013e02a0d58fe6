//! A submit that fails loses its commands, and nothing may then run as if they had.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::catalogue::{matrix, random};
use super::contexts::{lowered, open};
use super::masks::{exact, upload};
use crate::backend::{Backend, Batch, Buffer, Outcome, Pipeline, Variant};
use crate::{BackendKind, DeviceInfo, Error, Format, Pending, Result};

/// A back end that runs out of memory in the submit at which its countdown is zero.
struct Failing {
    inner: Arc<dyn Backend>,
    countdown: AtomicI32,
}

impl Backend for Failing {
    fn info(&self) -> &DeviceInfo {
        self.inner.info()
    }

    fn allocate(&self, bytes: u64) -> Result<Buffer> {
        self.inner.allocate(bytes)
    }

    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.inner.write(buffer, offset, bytes)
    }

    fn compile(&self, variant: &Variant) -> Result<Pipeline> {
        self.inner.compile(variant)
    }

    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        match self.countdown.fetch_sub(1, Relaxed) {
            0 => Err(Error::OutOfDeviceMemory { bytes: 1 }),
            _ => self.inner.submit(batch),
        }
    }
}

#[test]
fn whichever_submit_fails_the_answer_is_right_or_an_error() {
    let backend =
        Arc::new(Failing { inner: open(BackendKind::Wgpu, false), countdown: (-1).into() });
    let gpu = lowered(backend.clone()).unwrap();
    let sparse = upload(&gpu, &exact::<f32>(&random(1, 30, 200, |_| 9)), Format::Sparse);
    let full = upload(&gpu, &exact::<f32>(&matrix(30, 8, |_| 0..8)), Format::Full);
    let dense = full.to_format(Format::Sparse).wait().unwrap();
    let gram = |x, y| {
        let mut panels = crate::Matrix::gram(x, y).panels().wait()?;
        let panel = panels.next_panel().wait().or_else(|_| panels.next_panel().wait())?;
        Ok(panel.unwrap().download().wait()?.row(0).unwrap().to_vec())
    };
    let best = || Ok(full.matmul(dense.t()).top_k(3).wait()?.download().wait()?.into_parts().2);
    let calls: [&dyn Fn() -> Result<Vec<f32>>; 3] =
        [&|| gram(&sparse, &sparse), &|| gram(&full, &dense), &best];
    for call in calls {
        let expected = call().unwrap();
        let mut errors = 0;
        for failing in 0.. {
            // Stale buffers would hold the right answer.
            gpu.trim();
            backend.countdown.store(failing, Relaxed);
            match call() {
                Ok(found) => assert_eq!(found, expected, "with submit {failing} lost"),
                Err(_) => errors += 1,
            }
            if backend.countdown.swap(-1, Relaxed) >= 0 {
                break;
            }
        }
        assert!(errors > 1);
    }
}
