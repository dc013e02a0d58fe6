//! The parts of a tuning table: the shape and the thresholds of each kind of kernel.

use serde::{Deserialize, Serialize};

use super::TeamTable;

/// The masked product by dots.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dots {
    pub lanes: u32,
    /// The entries of the mask that are classified at once.
    pub wave_entries: u32,
    /// The neighbouring entries that a lane classifies.
    pub classify_items: u32,
    /// A lane merges two rows that have no more entries together.
    pub tiny_length: u32,
    /// Against a dense row, a sparse one up to this length takes one lane.
    pub short_length: u32,
    /// A dot is skewed if one row is at least this many times the other.
    pub skew: u32,
    /// A skewed dot whose short row is no longer takes a narrow team.
    pub few_keys: u32,
    /// The workgroup that probes a table of a row, the dots that it takes, and the table's size.
    pub probe_lanes: u32,
    pub probe_slice: u32,
    pub probe_bytes: u32,
    /// Where the table has room, it takes 2^this slots for each entry of the row.
    pub probe_spare_bits: u32,
    /// The bitmap that turns most misses away before the table; a power of two.
    pub sketch_words: u32,
    /// The lanes that stream a row through the table, and the loads that each has in flight.
    pub probe_width: u32,
    pub probe_items: u32,
    /// A table pays for a row of the mask with at least so many entries.
    pub probe_run: u32,
    /// A row that is this many times as long as the table's is searched instead.
    pub probe_skew: u32,
    /// The packs of each full operand that a lane loads at once.
    pub sampled_packs: u32,
}

impl Dots {
    /// The slots of the probed table: a column each, and a value of so many bytes if it has values.
    pub(crate) fn probe_slots(&self, value_bytes: u32, has_values: bool) -> u32 {
        // The widest values leave less room for a table of columns alone.
        let slot_bytes = if has_values { 4 + value_bytes } else { (value_bytes / 2).max(4) };
        1 << (self.probe_bytes / slot_bytes).ilog2()
    }
}

/// The radix sort.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sort {
    /// The bits of the keys that one pass sorts by.
    pub digit_bits: u32,
    /// The keys that a lane takes.
    pub items: u32,
}

/// A sparse matrix times a dense one.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spmm {
    pub lanes: u32,
    /// The values, and the packs of four, that a lane loads at once.
    pub items: u32,
    pub pack_items: u32,
    /// The most lanes that stand abreast in a row of X.
    pub most_abreast: u32,
    /// Rows are alike if none is more than this many times the mean.
    pub spread: f64,
    /// Among such rows a lane takes about this many entries, if it spans a row of X, and if not.
    pub lane_entries: u32,
    pub abreast_entries: u32,
    /// Among skewed rows, those up to this length take one lane.
    pub shortest_class: u32,
    /// Longer rows are cut.
    pub piece_length: u32,
}

/// When a lane merges a row by itself.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LaneMerge {
    pub lanes: u32,
    /// The most entries in the row of A.
    pub ways: u32,
    /// The most products in the row.
    pub products: u32,
    /// The entries of a row that wait on chip; a power of two.
    pub stage: u32,
    /// Among other kinds of row, fewer rows than this are not worth two more launches.
    pub least_rows: u32,
    /// Where nearly all rows of A are empty, a lane looks through up to this many.
    pub empty_rows: u32,
}

/// The classic methods for a Gram matrix.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClassicGram {
    /// A team is so wide that a lane takes about this many entries of a mean row of X.
    pub lane_entries: u32,
    /// The workgroup memory for a row of Y.
    pub cache_bytes: u32,
    /// The size of a batch of dense vectors, which should stay in the device's cache.
    pub vector_bytes: u64,
    /// The host waits after so many batches, which bounds the commands that it holds.
    pub vector_batches: u32,
    /// The rows of Y that a workgroup caches in turn.
    pub strip: u32,
    /// The least rows of X that share a cached row of Y.
    pub tile_rows: u32,
}

/// A workgroup's part of a merge-path dot. It takes a word of workgroup memory for each step.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DotTile {
    pub lanes: u32,
    /// The steps of each lane; odd, so that neighbours start in different banks.
    pub steps: u32,
}

/// A kernel around a table of columns.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    pub lanes: u32,
    /// The products that a lane loads at once.
    pub items: u32,
    /// In a hash table, a power of two, and at least twice `lanes`.
    pub slots: u32,
}

impl Table {
    /// The size of a page of `lib/walk`, which holds a whole number of batches, or the only one.
    pub(crate) fn page_words(self) -> u32 {
        (self.lanes * self.items / 32).next_power_of_two().max(self.lanes / 2)
    }
}

/// A kernel of the numeric phase, which fills tasks.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, tag = "kernel", rename_all = "snake_case")]
pub(crate) enum Fill {
    /// A team takes a row.
    Teams(TeamTable),
    /// A team takes a run of rows, where there are many.
    Runs(TeamTable),
    /// Each lane holds `items` products. With 32 lanes, small tasks share it.
    Expand { lanes: u32, items: u32 },
    /// A bitmap of `columns`, a multiple of 16 up to 2^16, ranks the entries, which have `sums` on chip.
    Ranked { lanes: u32, items: u32, columns: u32, sums: u32 },
    /// A hash accumulator.
    Hash(Table),
    /// A dense accumulator, with a slot for each column: a multiple of 16, and at most 2^16.
    Window(Table),
}

impl Fill {
    /// Whether several tasks can share a workgroup.
    pub(crate) fn is_shared(self) -> bool {
        matches!(self, Self::Teams(_) | Self::Runs(_) | Self::Expand { lanes: 32, .. })
    }

    /// The kernel with about half the sums, for values of twice the size. It keeps the rules of its kind.
    pub(crate) fn halved(self) -> Self {
        match self {
            Self::Teams(table) => Self::Teams(table.halved(false)),
            Self::Runs(table) => Self::Runs(table.halved(true)),
            Self::Expand { lanes, items } => expand(lanes, (items / 2).max(1)),
            Self::Ranked { lanes, items, columns, sums } => {
                ranked(lanes, items, columns, (sums / 2).max(16))
            }
            Self::Hash(Table { lanes, items, slots }) => {
                hash(lanes, items, (slots / 2).max(2 * lanes))
            }
            Self::Window(Table { lanes, items, slots }) => {
                window(lanes, items, (slots / 2).next_multiple_of(16))
            }
        }
    }
}

pub(crate) const fn expand(lanes: u32, items: u32) -> Fill {
    Fill::Expand { lanes, items }
}

pub(crate) const fn hash(lanes: u32, items: u32, slots: u32) -> Fill {
    Fill::Hash(table(lanes, items, slots))
}

pub(crate) const fn ranked(lanes: u32, items: u32, columns: u32, sums: u32) -> Fill {
    Fill::Ranked { lanes, items, columns, sums }
}

pub(crate) const fn table(lanes: u32, items: u32, slots: u32) -> Table {
    Table { lanes, items, slots }
}

pub(crate) const fn window(lanes: u32, items: u32, columns: u32) -> Fill {
    Fill::Window(table(lanes, items, columns))
}
