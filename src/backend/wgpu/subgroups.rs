//! Asks each pipeline whether its subgroups are as its source assumes.
//!
//! wgpu can ask neither for a width nor for full subgroups, and a driver chooses for each pipeline. So
//! a pipeline's first launch has no work, and each lane that finds all in order leaves a mark. A
//! variant that fails is compiled again, with its team operations in workgroup memory.

use super::Wgpu;
use crate::Result;
use crate::backend::shader::{marked_binding, uses_subgroups};
use crate::backend::{Backend, Batch, Command, Launch, Pipeline, Variant};

impl Wgpu {
    /// The variant's pipeline, or one without subgroups in its place.
    pub(super) fn verified(&self, variant: &Variant, pipeline: Pipeline) -> Result<Pipeline> {
        #[cfg(test)]
        if self.rig.lock().skips_probes {
            return Ok(pipeline);
        }
        if !uses_subgroups(variant) || self.has_expected_subgroups(variant, &pipeline)? {
            return Ok(pipeline);
        }
        let name = variant.kernel.name;
        log::warn!("{name} did not get the subgroups that it expects; compiling it without them");
        #[cfg(test)]
        self.rig.lock().note_refusal(name);
        self.compile(&variant.without_subgroups())
    }

    fn has_expected_subgroups(&self, variant: &Variant, pipeline: &Pipeline) -> Result<bool> {
        let (place, binding) = marked_binding(variant)?;
        let item_bytes = variant.item_bytes(binding.item);
        let bytes = |item| u64::from(variant.lanes) * variant.item_bytes(item);
        // A new buffer holds zeros.
        let buffers = variant.bindings().map(|binding| self.allocate(bytes(binding.item)));
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        let reads = vec![(buffers[place].clone(), 0..bytes(binding.item))];
        let commands = vec![Command::Launch(Launch {
            pipeline: pipeline.clone(),
            workgroups: 1,
            buffers,
            parameters: vec![0; variant.parameters().count()],
            prepared: None,
        })];
        let marks = self
            .submit(&Batch { commands, reads, is_timed: false })?
            .wait()?
            .reads
            .copied()?
            .concat();
        Ok(marks.chunks(item_bytes as usize).all(|mark| mark.iter().any(|&byte| byte != 0)))
    }
}
