//! The workgroup memory that kernels take under a tuning table.
//!
//! Each sum follows the `var<workgroup>` declarations of a kernel's sources, and a test holds it
//! against the compiled shaders. It is for a device without subgroups, which needs the most, since a
//! failed self-test turns them off. The kernels that are not here fit every device under any table.

use super::rules::{holds, names_for};
use super::{Fill, TEAM_LANES, Table, Teams, Tuned};
use crate::{Result, ScalarKind};

/// The workgroup of the sort and of the classic Gram methods.
const USUAL_LANES: u32 = 256;

impl Tuned {
    /// Refuses a table under which a kernel for this scalar takes more than `limit` bytes. The table
    /// has passed the other rules, so no sum overflows.
    pub(super) fn check_memory(&self, kind: ScalarKind, limit: u32) -> Result<()> {
        let fits = |field: &str, bytes: u32| {
            holds(bytes <= limit, field, || {
                format!(
                    "its kernel for {kind} takes {bytes} bytes of workgroup memory, \
                     and the device has {limit}"
                )
            })
        };
        let (value, (fills_name, band_name)) = (kind.bytes() as u32, names_for(kind));
        for (index, &table) in self.counts.iter().enumerate() {
            let tags = if index == 0 { array(table.lanes, 4) + array(16, 4) } else { 0 };
            fits(&format!("counts[{index}]"), array(table.slots, 4) + walk(table, 0) + tags)?;
        }
        let Teams { count_slots, run_slots, run, .. } = self.teams;
        fits("teams.count_slots", self.team_bytes(TEAM_LANES, count_slots, 1, 0))?;
        fits("teams.run_slots", self.team_bytes(TEAM_LANES, 2 * run_slots, run, 0))?;
        for (index, &fill) in self.fills(kind).iter().enumerate() {
            fits(&format!("{fills_name}[{index}]"), self.fill_bytes(fill, value))?;
        }
        let band = self.band(kind);
        fits(band_name, window(band, value) + array(band.slots / 32, 4))?;

        let (lanes, stage) = (self.lane_merge.lanes, self.lane_merge.stage + 1);
        fits("lane_merge", array(lanes * stage, 4 + value) + array(lanes, 8) + scan(lanes))?;

        let dots = &self.dots;
        let table =
            (dots.probe_slots(value, false) * 4).max(dots.probe_slots(value, true) * (4 + value));
        let beside = array(dots.sketch_words, 4) + array(dots.probe_slice, 24);
        // The keys and the values may each be padded.
        let probe = table + 32 + beside + team(dots.probe_lanes, value);
        fits("dots.probe_bytes", probe)?;

        let (lanes, steps) = (self.dot_tile.lanes, self.dot_tile.steps);
        let tile = array(lanes * steps + 2, 4) + array(1, 4) + array(lanes / 32, value);
        fits("dot_tile", tile.max(array(lanes, 8 + value)) + team(lanes, value))?;

        let cached = self.classic_gram.cache_bytes / (4 + value);
        let cache = array(cached, 4) + array(cached, value);
        fits("classic_gram.cache_bytes", cache + team(USUAL_LANES, value))?;

        let sort_bits = (USUAL_LANES * self.sort.items) << self.sort.digit_bits;
        fits("sort", array(sort_bits / 16, 4) + scan(USUAL_LANES))
    }

    fn fill_bytes(&self, fill: Fill, value: u32) -> u32 {
        match fill {
            Fill::Expand { lanes, items } => {
                let table = Table { lanes, items, slots: lanes * items };
                // Sums of one word share the table.
                let slot_bytes = if value == 4 { 4 } else { 4 + value };
                let tags = if fill.is_shared() { array(lanes, 4) } else { 0 };
                array(table.slots, slot_bytes) + walk(table, value) + tags
            }
            Fill::Teams(table) => {
                self.team_bytes(table.lanes, table.slots, 1, value)
                    + array(table.lanes * table.slots, value)
            }
            Fill::Runs(table) => {
                let run = self.teams.run;
                self.team_bytes(table.lanes, 2 * table.slots, run, value)
                    + array(run * table.entries, value)
            }
            Fill::Ranked { lanes, items, columns, sums } => {
                let table = Table { lanes, items, slots: columns / 16 };
                array(sums, value) + array(table.slots, 4) + walk(table, value)
            }
            Fill::Hash(table) => array(table.slots, 4 + value) + walk(table, value),
            Fill::Window(table) => window(table, value),
        }
    }

    /// `matmul/team_walk` and what it needs, with so many words of table for each lane and rows in a run.
    fn team_bytes(&self, lanes: u32, lane_words: u32, run: u32, value: u32) -> u32 {
        let depth = if run > 1 { 4 } else { 0 };
        let staged = array(lanes * self.teams.lane_entries(lanes), 8 + depth + run * value);
        array(lanes * lane_words, 4) + staged + array(lanes, 4) + array(1, 4) + scan(lanes)
    }
}

/// WebGPU counts each variable in multiples of 16 bytes.
fn array(length: u32, item_bytes: u32) -> u32 {
    (length * item_bytes).next_multiple_of(16)
}

/// `lib/workgroup`.
fn scan(lanes: u32) -> u32 {
    array(lanes, 4) + array(lanes / if lanes <= 64 { 8 } else { 16 }, 4) + array(1, 4)
}

/// `lib/team`, with what it needs.
fn team(lanes: u32, value: u32) -> u32 {
    array(1, 4) + array(lanes, value) + scan(lanes)
}

/// `lib/walk`, with what it needs. The symbolic phase has values of 0 bytes.
fn walk(table: Table, value: u32) -> u32 {
    array(table.lanes, 4 + value) + 2 * array(table.page_words(), 4) + scan(table.lanes)
}

/// A dense accumulator with its bitmap, and the walk that fills it.
fn window(table: Table, value: u32) -> u32 {
    array(table.slots, value) + array(table.slots / 16, 4) + walk(table, value)
}
