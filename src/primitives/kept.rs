//! A bit for each entry or cell, which kernels set on those that are to stay.

use super::TEAM;
use crate::Result;
use crate::backend::{Binding, Item, Source, source};
use crate::runtime::{Job, Lease, Purpose};

pub(crate) const KEPT: Source =
    source!("lib/kept").needs(&[TEAM]).bindings(&[&[Binding::write("kept", Item::AtomicWord)]]);

/// There is a word for the place after the last entry too.
pub(crate) fn words(entries: u32) -> u32 {
    entries / 32 + 1
}

/// The bits for so many entries, none of them set.
pub(crate) fn none(job: &mut Job, entries: u32, purpose: Purpose) -> Result<Lease> {
    let bits = job.allocate(4 * u64::from(words(entries)), purpose)?;
    job.clear_words(&bits, words(entries));
    Ok(bits)
}
