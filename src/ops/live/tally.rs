//! How many triplets a refill took, and why it dropped the others.

use crate::backend::{Binding, Item};

/// Two words on a device: the caller's count, and the number of triplets taken.
pub(crate) const TALLY: Binding = Binding::read("tally", Item::Word);
pub(crate) const TALLY_CONSTANTS: &[(&str, u32)] = &[("GIVEN", 0), ("TAKEN", 1)];

/// What the last refill of some [`LiveTriplets`](crate::LiveTriplets) did with them. The three numbers
/// add up to the count that it read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The triplets that make up the matrix.
    pub taken: u32,
    /// Those that were dropped for a row or a column outside the shape.
    pub outside_shape: u32,
    /// How far the count exceeded the capacity.
    pub over_capacity: u32,
}

impl Tally {
    pub(super) fn new(count: u32, capacity: u32, taken: u32) -> Self {
        let listed = count.min(capacity);
        Self { taken, outside_shape: listed.saturating_sub(taken), over_capacity: count - listed }
    }

    /// Whether no triplet was dropped.
    pub fn is_complete(&self) -> bool {
        self.outside_shape == 0 && self.over_capacity == 0
    }
}
