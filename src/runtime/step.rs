//! Commands that are made once and run many times.

use std::sync::Arc;

use super::{Device, Lease};
use crate::backend::{Batch, Command};
use crate::{Pending, Result};

/// Work that is bound to its matrices and reads nothing back, so that it can run again and again at
/// little cost to the host. Each run reads the values that the operands hold at that time.
///
/// It owns its scratch, and keeps its matrices' memory alive. [`Context::run`](crate::Context::run)
/// runs it, and [`Step::record`] puts it in a caller's encoder.
#[derive(Clone)]
#[must_use = "nothing happens until the step is run"]
pub struct Step {
    device: Arc<Device>,
    commands: Arc<[Command]>,
    /// The buffers that the commands name.
    held: Arc<[Lease]>,
}

impl Step {
    pub(super) fn new(
        device: Arc<Device>,
        mut commands: Vec<Command>,
        held: Vec<Lease>,
    ) -> Result<Self> {
        for command in &mut commands {
            if let Command::Launch(launch) = command {
                launch.prepared = device.backend.prepare(launch)?;
            }
        }
        Ok(Self { device, commands: commands.into(), held: held.into() })
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    /// The commands, for a caller who may submit them after the step is dropped.
    pub(crate) fn hand_out(&self) -> &[Command] {
        for lease in self.held.iter() {
            lease.hand_out();
        }
        &self.commands
    }

    pub(crate) fn run(device: &Arc<Device>, steps: Vec<Self>) -> Pending<'static, ()> {
        let device = device.clone();
        Pending::new(async move {
            let mut batch = Batch::default();
            for step in &steps {
                device.check_same(&step.device)?;
                batch.commands.extend_from_slice(&step.commands);
            }
            device.submit(&batch)?.await.map(drop)
        })
    }
}

impl std::fmt::Debug for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Step").field("commands", &self.commands.len()).finish_non_exhaustive()
    }
}
