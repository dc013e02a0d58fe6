//! Commands that are made once and run many times: what a [`Step`](crate::Step) is on a device.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Device, Lease};
use crate::backend::{Batch, Command};
use crate::{Pending, Result};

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

    /// The number of its commands.
    pub(crate) fn len(&self) -> usize {
        self.commands.len()
    }

    /// Runs some recordings of one device in order, and ends when they have.
    pub(crate) async fn run(device: &Arc<Device>, recordings: &[&Self]) -> Result<()> {
        device.submit(&Self::batch(recordings))?.await.map(drop)
    }

    /// Starts them at once, and returns the wait for the first words of a buffer. Those are from after
    /// the recordings, and may be from after later work too.
    pub(crate) fn start(
        device: &Arc<Device>,
        recordings: &[&Self],
        (buffer, words): (&Lease, u32),
    ) -> Result<Pending<'static, Vec<u32>>> {
        let reads = vec![(buffer.buffer().clone(), 0..4 * u64::from(words))];
        let (outcome, lease) =
            (device.submit(&Batch { reads, ..Self::batch(recordings) })?, buffer.clone());
        Ok(Pending::new(async move {
            let bytes = outcome.await?.reads.copied()?.concat();
            drop(lease);
            Ok(bytemuck::pod_collect_to_vec(&bytes))
        }))
    }

    fn batch(recordings: &[&Self]) -> Batch {
        let commands = recordings.iter().flat_map(|one| one.commands.iter().cloned()).collect();
        Batch { commands, ..Batch::default() }
    }
}

fn distinct<'a>(leases: impl IntoIterator<Item = &'a Lease>) -> Arc<[Lease]> {
    let mut seen = HashSet::new();
    leases.into_iter().filter(|lease| seen.insert(lease.identity())).cloned().collect()
}
