//! A small buffer that workgroups add to: a 64-bit count of products, a count of tasks that one
//! kernel left over for another, counts of repeated rows, and the bins of partitions.

use super::{WIDE, WORKGROUP};
use crate::Result;
use crate::backend::{Binding, Item, Source, source};
use crate::runtime::{Job, Lease, Ticket};

/// The bins of a partition; no more than a workgroup's lanes.
const BINS: u32 = 32;

pub(crate) const TALLY: Source =
    source!("lib/tally").needs(&[WIDE]).bindings(&[BINDINGS]).constants(&[CONSTANTS]);
pub(crate) const PARTITION: Source = source!("lib/partition")
    .needs(&[WORKGROUP])
    .parameters(&[&["first_bin"]])
    .bindings(&[BINDINGS])
    .constants(&[CONSTANTS]);
pub(crate) const BINDINGS: &[Binding] = &[Binding::write("totals", Item::AtomicWord)];
pub(crate) const CONSTANTS: &[(&str, u32)] =
    &[("PRODUCTS_LOW", 0), ("PRODUCTS_HIGH", 1), ("LEFTOVERS", 2), ("BINS", BINS)];

/// The words that count the rows of A, and of B, which have the columns of the row before.
pub(crate) const REPEATS: [u32; 2] = [3, 4];

const PARTITIONS: u32 = 2;

/// The `first_bin` parameter of a partition.
pub(crate) const fn first_bin(partition: u32) -> u32 {
    5 + partition * 2 * BINS
}

pub(crate) fn zeroed(job: &mut Job) -> Result<Lease> {
    job.zeroed_words(first_bin(PARTITIONS))
}

pub(crate) fn read(job: &mut Job, totals: &Lease) -> Ticket {
    job.read(totals, 0..first_bin(PARTITIONS))
}

/// The buffer, read back.
pub(crate) struct Totals(Vec<u32>);

impl Totals {
    pub(crate) fn redeem(job: &mut Job, ticket: Ticket) -> Self {
        Self(job.redeem(ticket))
    }

    /// Finishes the job's commands so far.
    pub(crate) async fn read_now(job: &mut Job, totals: &Lease) -> Result<Self> {
        job.read_now(totals, first_bin(PARTITIONS)).await.map(Self)
    }

    pub(crate) fn products(&self) -> u64 {
        wide(self.0[0], self.0[1])
    }

    pub(crate) fn leftovers(&self) -> u32 {
        self.0[2]
    }

    pub(crate) fn repeats(&self) -> [u32; 2] {
        REPEATS.map(|word| self.0[word as usize])
    }

    pub(crate) fn bin_sizes(&self, partition: u32) -> &[u32] {
        &self.0[first_bin(partition) as usize..][..BINS as usize]
    }
}

/// A kernel's two-word sum.
pub(crate) fn wide(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
