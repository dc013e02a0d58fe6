//! The parts of a tuning table that choose between kernels and routes, and divide work among them.

use serde::{Deserialize, Serialize};

/// How the sparse product's `auto` gives tasks to its kernels. A task is a row of C or a piece of one.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BinRules {
    /// The neighbouring entries of A that a lane analyses at once.
    pub analysis_items: u32,
    /// The analysis of a small matrix is spread over at least about this many workgroups.
    pub analysis_workgroups: u32,
    /// The rows of a matrix are alike if none is more than this many times the mean.
    pub regular_spread: f64,
    /// Each piece searches every row of B that its row uses, which pays only if it finds this many
    /// products there on average.
    pub search_products: u32,
    /// A piece of a dense row may have this many times the usual products.
    pub dense_pieces: u32,
    /// A row with more entries in A than can be expanded has a piece for about this many products.
    pub long_piece: u32,
    /// Expanding in several batches gives way to hashing from 2^this products an entry.
    pub repeat_bits: u32,
    /// A small kernel gives a lane no more products than this, so that no one task runs long.
    pub lane_products: u32,
    /// A single window pays from one entry in 2^this columns.
    pub window_sparsity: u32,
    /// A series of windows beats expanding from one entry in 2^this columns.
    pub dense_sparsity: u32,
    /// A series of windows beats a series of hash tables from one entry in 2^this columns.
    pub large_window_sparsity: u32,
    /// So few windows cost less than a launch of the hash, however empty they are.
    pub few_windows: u32,
    /// The most workgroups that count the rows which overflowed a team's table.
    pub leftover_workgroups: u32,
    /// A hash table that may be too small gives up after this many probes for one column.
    pub most_probes: u32,
}

/// The products that are so small that launches cost more than idle lanes. A workgroup takes each of their rows, with no bins.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SmallProducts {
    /// Fewer rows would leave the device idle unless they were cut into pieces.
    pub least_rows: u32,
    pub most_rows: u32,
    /// A typical row has at least this many products,
    pub least_products: u32,
    /// no row can have more than this,
    pub row_products: u64,
    /// and so many typical rows have no more than this.
    pub products: u64,
    /// The columns fit one window, or so many where B is tall and its rows are alike.
    pub windows: u32,
}

/// The costs that choose between dots and rows for a masked product. The unit is one step of a dot.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MaskCosts {
    /// One product by rows, with its share of counting and sieving.
    pub product: f64,
    /// Moving one entry in a transpose.
    pub transpose: f64,
    /// Classifying one entry of the mask.
    pub entry: f64,
}

/// Top-k and thresholds.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pruning {
    /// The scratch for the candidates of rows that are summed band by band.
    pub scratch_bytes: u64,
    /// The scratch for other rows, which are made whole and then pruned.
    pub run_bytes: u64,
    /// Rows are summed band by band if there is a product for one cell in so many,
    pub sparsity: u64,
    /// and there are at least this many rows,
    pub least_rows: u32,
    /// and the bands have no more than this many segments for each entry of B.
    pub entry_segments: u32,
    /// So many candidates beyond the best k may wait, or k if that is more, before the worst are dropped.
    pub spare_candidates: u32,
    /// The workgroup that copies a row's candidates to the result.
    pub pack_lanes: u32,
    /// The workgroup that chooses a few best entries of a short row.
    pub short_lanes: u32,
    /// Rows are short if their mean length is below this,
    pub short_mean: u32,
    /// and the longest is below this.
    pub short_longest: u32,
}

/// The second pass over the cells of a Gram matrix that rounding may have spoilt.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GramRepair {
    /// The most steps of a merge that one lane takes, where a workgroup has lanes enough.
    pub lane_steps: u32,
    /// A small panel is spread over about this many workgroups.
    pub workgroups: u32,
}

/// When the work of a long row is spread over the device, and not left to one team or workgroup.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spread {
    /// A masked dot is spread if both its rows are longer. A Gram matrix may be if a row of X is, and a
    /// product with a dense matrix cuts such a row however many other rows there are.
    pub length: u32,
    /// The same for a masked dot with a dense row, whose steps are cheaper.
    pub gather_length: u32,
    /// Gram cells and sampled dots share loads that spread dots do not. They are spread all the same
    /// for rows beyond this length, at which the classic Gram methods also give way to `auto`,
    pub most_length: u32,
    /// and for shorter ones if all the dots have at most so many steps for each entry of the longest.
    pub break_even: u32,
    /// A spread dot searches a row that is at least this many times the other, and else merges them.
    pub skew: u32,
    /// The repair of a Gram cell is spread if its two rows have more entries together.
    pub repair_steps: u32,
    /// No row with more products is pruned in bands. It is factored if they could all fall in one piece.
    pub row_products: u32,
    /// `row-merge` gives way to `auto` if a row of the result may have more entries.
    pub merge_entries: u32,
    /// The entries of a long row that one workgroup takes, for the row's norm or its best k.
    pub tile_entries: u32,
}

impl Spread {
    /// A longer row goes in tiles, for its norm or its best k.
    pub(crate) fn tiled_length(&self) -> u32 {
        4 * self.tile_entries
    }

    /// Whether dots of so many `steps` in all should replace kernels that take a row of `length` whole.
    pub(crate) fn pays(&self, steps: u64, length: u32) -> bool {
        steps <= u64::from(self.break_even) * u64::from(length)
    }
}
