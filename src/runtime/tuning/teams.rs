//! The parts of a tuning table for the kernels in which a team of lanes takes a small task.

use serde::{Deserialize, Serialize};

/// The workgroup that counts, and the least that fills. A workgroup divides into 2^team_bits teams.
pub(crate) const TEAM_LANES: u32 = 32;

/// The kernels, and the tasks that they get.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Teams {
    /// The steps whose loads overlap. In a step, a team takes a product for each lane.
    pub items: u32,
    /// The entries of A that a workgroup loads at once, unless it has more lanes.
    pub entries: u32,
    /// The slots for each lane in the counting kernel's table.
    pub count_slots: u32,
    /// The same among runs, where a slot is a block of 16 columns.
    pub run_slots: u32,
    /// The narrowest team.
    pub least_width: u32,
    /// Teams share a workgroup only as far as that leaves this many workgroups.
    pub least_workgroups: u32,
    /// Among binned rows, fewer than this leave the device idle under such small workgroups.
    pub least_rows: u32,
    /// The most entries of A, and products for each lane, in a binned task that shares its workgroup,
    pub steps: u32,
    /// and in any task.
    pub lone_steps: u32,
    /// A team is at most this many times as wide as its mean row of B is long,
    pub idle: u32,
    /// and that row at most this many times as long as the team is wide.
    pub busy: u32,
    /// Teams take every row, with no bins, if a typical one has at least this many products,
    pub direct_products: u32,
    /// and at most this many times the entries that a table holds. It is also the room that a team
    /// should have beyond the mean row.
    pub direct_excess: f64,
    /// The longest rows of A and B may then make at most this many times the typical products.
    pub direct_spread: f64,
    /// The most workgroups that count such rows.
    pub most_workgroups: u32,
    /// Teams fill the rows that lanes counted, if a typical one has this many products and none repeat.
    pub scattered_products: u32,
    /// The most rows in a run.
    pub run: u32,
    /// Longer rows are in no run.
    pub run_length: u32,
    /// Runs are looked for if a typical row has this many products,
    pub run_products: u32,
    /// and used if their mean length in A times that in B is at least this.
    pub run_gain: f64,
}

impl Teams {
    /// The entries of A that each of so many lanes loads at once.
    pub(crate) fn lane_entries(&self, lanes: u32) -> u32 {
        self.entries.div_ceil(lanes)
    }

    /// The ways to divide so many lanes among so many rows, as their team_bits, the most teams first.
    pub(crate) fn divisions(&self, lanes: u32, rows: u32) -> impl Iterator<Item = u32> + use<> {
        let most = (rows / self.least_workgroups).clamp(1, (lanes / self.least_width).min(16));
        (0..=most.ilog2()).rev()
    }

    /// The most products that a team is sure to be able to count.
    pub(crate) fn countable(&self, team_bits: u32) -> u32 {
        (TEAM_LANES * self.count_slots / 4 * 3) >> team_bits
    }
}

/// The hash table in which teams fill tasks. It holds columns or, among runs, blocks of 16.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TeamTable {
    pub lanes: u32,
    /// The slots for each lane.
    pub slots: u32,
    /// How many of those a lane sorts.
    pub keys: u32,
    /// The most entries of C, of which each team gets an equal share.
    pub entries: u32,
}

impl TeamTable {
    /// The most entries in a team's task.
    pub(crate) fn entries(self, team_bits: u32) -> u32 {
        self.entries >> team_bits
    }

    /// The most columns that it can span: a word holds a column above the number of its slot.
    pub(crate) fn span(self, team_bits: u32) -> u32 {
        u32::MAX / ((self.lanes * self.slots) >> team_bits)
    }

    /// The table with half the sums. Those of runs are as many as the entries, and others' as the slots.
    pub(super) fn halved(self, is_for_runs: bool) -> Self {
        let entries = self.entries.div_ceil(2);
        match self {
            _ if is_for_runs => Self { entries, ..self },
            Self { slots: ..=2, .. } => self,
            Self { lanes, slots, keys, .. } => {
                team_table(lanes, slots / 2, (keys / 2).max(2), entries)
            }
        }
    }
}

pub(crate) const fn team_table(lanes: u32, slots: u32, keys: u32, entries: u32) -> TeamTable {
    TeamTable { lanes, slots, keys, entries }
}
