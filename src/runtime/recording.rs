//! Commands that are made once and run many times: what a [`Step`](crate::Step) is on a device.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Device, Lease};
use crate::Result;
use crate::backend::{Batch, Command};

#[derive(Clone)]
pub(crate) struct Recording {
    commands: Arc<[Command]>,
    /// The buffers that the commands name, each once.
    leases: Arc<[Lease]>,
}

impl Recording {
    pub(super) fn new(
        device: &Device,
        mut commands: Vec<Command>,
        leases: Vec<Lease>,
    ) -> Result<Self> {
        for command in &mut commands {
            if let Command::Launch(launch) = command {
                launch.prepared = device.backend.prepare(launch)?;
            }
        }
        Ok(Self { commands: commands.into(), leases: distinct(&leases) })
    }

    /// Some recordings of one device, in order.
    pub(crate) fn joined(parts: &[&Self]) -> Self {
        Self {
            commands: parts.iter().flat_map(|part| part.commands.iter().cloned()).collect(),
            leases: distinct(parts.iter().flat_map(|part| part.leases.iter())),
        }
    }

    /// The commands, for a caller who may submit them after the recording is dropped.
    pub(crate) fn hand_out(&self) -> &[Command] {
        for lease in self.leases.iter() {
            lease.hand_out();
        }
        &self.commands
    }

    /// Runs some recordings of one device in order, and ends when they have.
    pub(crate) async fn run(device: &Arc<Device>, recordings: &[&Self]) -> Result<()> {
        let commands = recordings.iter().flat_map(|one| one.commands.iter().cloned()).collect();
        device.submit(&Batch { commands, ..Batch::default() })?.await.map(drop)
    }
}

fn distinct<'a>(leases: impl IntoIterator<Item = &'a Lease>) -> Arc<[Lease]> {
    let mut seen = HashSet::new();
    leases.into_iter().filter(|lease| seen.insert(lease.identity())).cloned().collect()
}
