//! What the operations share on a device. The workgroup-level ones are sources under `lib/`.

pub(crate) mod bands;
pub(crate) mod cast;
pub(crate) mod columns;
pub(crate) mod compact;
pub(crate) mod convert;
pub(crate) mod copy;
pub(crate) mod formula;
pub(crate) mod kept;
pub(crate) mod origins;
pub(crate) mod scan;
pub(crate) mod self_test;
pub(crate) mod sort;
pub(crate) mod stack;
pub(crate) mod totals;
pub(crate) mod walk;

use crate::backend::{Source, source};

pub(crate) const INTEGERS: Source = source!("lib/integers");
pub(crate) const WORKGROUP: Source = source!("lib/workgroup", cuda);
pub(crate) const TEAM: Source = source!("lib/team").needs(&[WORKGROUP]);
pub(crate) const WORKGROUP_ADD: Source = source!("lib/workgroup_add").needs(&[TEAM]);
pub(crate) const WIDE: Source = source!("lib/wide").needs(&[WORKGROUP]);
pub(crate) const TABLE: Source = source!("lib/table", cuda);
pub(crate) const RANK: Source =
    source!("lib/rank").needs(&[WORKGROUP, TABLE]).constants(&[RANK_CONSTANTS]);
pub(crate) const TRIE: Source = source!("lib/trie").needs(&[RANK]);

/// The bits of a bitmask, which is the low half of a word. [`RANK`] puts a count in the high half.
pub(crate) const MASK_BITS: u32 = 16;
pub(crate) const RANK_CONSTANTS: &[(&str, u32)] = &[("MASK_BITS", MASK_BITS)];

/// The workgroup of kernels that have no reason for another.
pub(crate) const LANES: u32 = 256;
