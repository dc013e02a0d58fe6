//! The method, after K. Sopyła's, that makes each row of Y a dense vector and multiplies X by it.
//! A launch takes a batch of vectors, and a bitmap tells their entries from their gaps.

use super::classic::{STORE, team_width};
use super::problem::{Panel, Problem};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::{DeviceDense, PACK};
use crate::matrix::roles::{A, LEFT};
use crate::primitives::convert::scatter_with;
use crate::primitives::{INTEGERS, LANES, kept};
use crate::runtime::{Job, Lease, Purpose};

static MULTIPLY: Kernel = Kernel {
    name: "gram_dense_vector",
    parameters: &[&["first_column", "vector_count", "vector_stride"]],
    bindings: &[
        &A.read(),
        &[Binding::read("vector_values", Item::Value), Binding::read("bitmap", Item::Word)],
    ],
    constants: &[&[("IN_TEAMS", 1)]],
    sources: &[INTEGERS, LEFT, STORE, source!("gram/dense_vector", cuda)],
};

pub(super) fn variant() -> Variant {
    Variant::new(&MULTIPLY, LANES)
}

/// Room for a batch of vectors, as the columns of a matrix.
pub(super) struct DenseVectors {
    vectors: DeviceDense,
    bitmap: Lease,
}

impl DenseVectors {
    pub(super) fn new(job: &Job, y: &DeviceCsr) -> Result<Self> {
        let bytes = (job.device.tuning.classic_gram.vector_bytes)
            .min(job.device.info.max_binding_bytes)
            .min(job.cap().map_or(u64::MAX, |cap| cap / 4));
        let most = (bytes / (u64::from(y.cols.max(1)) * y.kind.bytes())) as u32;
        // Padding must not take a batch past those bytes.
        let most = if most < PACK { most.min(2) } else { most - most % PACK };
        let shape = (y.cols, most.min(y.rows).max(1));
        let vectors = DeviceDense::allocate(job, y.kind, shape, Purpose::Scratch)?;
        let bitmap = job.scratch_words(kept::words(vectors.rows * vectors.stride))?;
        Ok(Self { vectors, bitmap })
    }

    pub(super) async fn fill(&self, job: &mut Job, problem: &Problem, panel: &Panel) -> Result<()> {
        let Self { vectors, bitmap } = self;
        let (y, rows) = (&problem.y, panel.k.rows);
        let (variant, width) =
            (problem.finish.specialise(variant()), team_width(&job.device, &problem.x));
        let arguments = (problem.arguments(panel).word("team_bits", width.ilog2()))
            .buffer("vector_values", &vectors.values)
            .word("vector_stride", vectors.stride)
            .buffer("bitmap", bitmap);
        let words = kept::words(vectors.rows * vectors.stride);
        let vector_steps = problem.most_x_entries(panel) + u64::from(rows) * u64::from(width);
        let (in_flight, mut unsent) = (job.device.tuning.classic_gram.vector_batches as usize, 0);
        for (batch, first) in (0..y.rows).step_by(vectors.cols as usize).enumerate() {
            let count = vectors.cols.min(y.rows - first);
            let steps = vector_steps * u64::from(count);
            unsent += steps + u64::from(words);
            if batch % in_flight == in_flight - 1 {
                job.finish().await?;
            } else if batch > 0 && unsent > job.device.tuning.submit_products {
                job.end_submit();
                unsent = steps;
            }
            job.clear_words(bitmap, words);
            scatter_with(job, y, first..first + count, vectors, true, Some(bitmap))?;
            let arguments =
                arguments.clone().word("first_column", first).word("vector_count", count);
            job.launch_long(&variant, (rows * count).div_ceil(LANES / width), &arguments, steps)?;
        }
        Ok(())
    }
}
