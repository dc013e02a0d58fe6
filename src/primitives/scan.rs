//! Running sums, as a reduction and then a scan, so that no workgroup waits for another. The host
//! can learn the total in between, and size the buffer that the sums go to.

use super::totals::wide;
use super::{INTEGERS, LANES, WIDE, WORKGROUP};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::Extent;
use crate::runtime::tuning::Tuned;
use crate::runtime::{Arguments, Job, Lease, Ticket};

static REDUCE: Kernel = Kernel {
    name: "scan_reduce",
    parameters: &[&["length", "share"]],
    bindings: &[&[Binding::read("counts", Item::Word), Binding::write("partials", Item::Quad)]],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, WIDE, source!("primitives/scan_reduce")],
};

static WRITE: Kernel = Kernel {
    name: "scan_write",
    parameters: &[&["length", "share"]],
    bindings: &[&[
        Binding::read("counts", Item::Word),
        Binding::read("partials", Item::Quad),
        Binding::write("offsets", Item::Word),
    ]],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, source!("primitives/scan_write")],
};

fn writing(tuning: &Tuned) -> Variant {
    Variant::new(&WRITE, LANES).constant("ITEMS", tuning.scan_items)
}

/// A scan whose first half has been launched.
pub(crate) struct Scan {
    arguments: Arguments,
    partials: Lease,
    workgroups: u32,
    /// How many counts each workgroup takes.
    pub share: u32,
}

impl Scan {
    pub(crate) fn reduce(job: &mut Job, counts: &Lease, length: u32) -> Result<Self> {
        let share = length
            .div_ceil(job.device.tuning.scan_workgroups)
            .max(1)
            .next_multiple_of(LANES * job.device.tuning.scan_items);
        let workgroups = length.div_ceil(share).max(1);
        let partials = job.scratch_words(4 * workgroups)?;
        let arguments =
            (Arguments::default().buffer("counts", counts).buffer("partials", &partials))
                .word("length", length)
                .word("share", share);
        job.launch(&Variant::new(&REDUCE, LANES), workgroups, &arguments)?;
        Ok(Self { arguments, partials, workgroups, share })
    }

    /// Finishes the job's commands so far.
    pub(crate) async fn extent(&self, job: &mut Job) -> Result<Extent> {
        Ok(self.shares(job).await?.into_iter().sum())
    }

    /// The extent of each run of [`Scan::share`] counts. Finishes the job's commands so far.
    pub(crate) async fn shares(&self, job: &mut Job) -> Result<Vec<Extent>> {
        let ticket = self.read(job);
        job.finish().await?;
        Ok(Self::redeem(job, ticket))
    }

    /// Asks for [`Scan::shares`], with the job's next answers.
    pub(crate) fn read(&self, job: &mut Job) -> Ticket {
        job.read(&self.partials, 0..4 * self.workgroups)
    }

    pub(crate) fn redeem(job: &mut Job, ticket: Ticket) -> Vec<Extent> {
        let extent = |words: &[u32]| Extent { total: wide(words[0], words[1]), greatest: words[2] };
        job.redeem(ticket).chunks_exact(4).map(extent).collect()
    }

    /// Writes 0 and the sum after each count at the start of `offsets`. The total must fit a word.
    pub(crate) fn write(self, job: &mut Job, offsets: &Lease) -> Result<()> {
        job.launch(
            &writing(&job.device.tuning),
            self.workgroups,
            &self.arguments.buffer("offsets", offsets),
        )
    }
}

pub(crate) fn variants(tuning: &Tuned) -> Vec<Variant> {
    vec![Variant::new(&REDUCE, LANES), writing(tuning)]
}
