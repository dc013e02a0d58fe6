//! Launches a tape again, on other values.

use super::tape::{Slot, Tape, Taped};
use super::{Job, Lease, Purpose};
use crate::Result;
use crate::backend::{Access, Item};

/// A finished tape, which holds no values.
pub(crate) struct Replay {
    launches: Vec<Taped>,
    /// The bytes of each buffer of values that passes from one launch to another.
    scratch: Vec<u64>,
}

impl Replay {
    /// `values` are the distinct buffers for which each replay is given others.
    pub(crate) fn new(tape: Tape, mut values: Vec<Lease>) -> Self {
        let (mut launches, mut scratch) = (tape.launches, Vec::new());
        for launch in &mut launches {
            for (binding, slot) in launch.variant.bindings().zip(&mut launch.buffers) {
                let Slot::Fixed(buffer) = slot else { continue };
                if let Some(index) = values.iter().position(|known| known.is_same(buffer)) {
                    *slot = Slot::Values(index);
                } else if binding.access == Access::Write
                    && matches!(binding.item, Item::Value | Item::Pack)
                {
                    scratch.push(buffer.bytes());
                    values.push(buffer.clone());
                    *slot = Slot::Values(values.len() - 1);
                }
            }
        }
        Self { launches, scratch }
    }

    /// Launches the tape again, on buffers that hold as many values as those it was made with.
    pub(crate) fn launch(&self, job: &mut Job, mut values: Vec<Lease>) -> Result<()> {
        for &bytes in &self.scratch {
            values.push(job.allocate(bytes, Purpose::Scratch)?);
        }
        for launch in &self.launches {
            let mut arguments = launch.parameters.clone();
            for (binding, slot) in launch.variant.bindings().zip(&launch.buffers) {
                let buffer = match slot {
                    Slot::Fixed(buffer) => buffer,
                    Slot::Values(index) => &values[*index],
                };
                arguments = arguments.buffer(binding.name, buffer);
            }
            job.launch_long(&launch.variant, launch.workgroups, &arguments, launch.products)?;
            if launch.ends_submit {
                job.end_submit();
            }
        }
        Ok(())
    }
}
