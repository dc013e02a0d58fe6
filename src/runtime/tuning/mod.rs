//! Sizes and thresholds, as tables. `spacious` was measured on an H200 under CUDA and on Vulkan's compute
//! queue, and `roomy` on its graphics queue. `compact` is `roomy` cut down to WebGPU's 16 KiB of workgroup
//! memory, and `for_fxc` is `compact` cut down to what Direct3D's old compiler builds in a few seconds.
//!
//! On the graphics queue NVIDIA's driver gives a multiprocessor 48 KiB of workgroup memory in all, and
//! a kernel's time falls almost in step with the workgroups that fit in it. So in `roomy` no kernel for
//! scalars of four bytes takes more than a third of that.
//!
//! A new field needs a rule in [`rules`], and a term in [`memory`] if it sizes workgroup memory.

mod file;
mod memory;
mod rules;
mod shapes;
mod teams;
mod thresholds;

use std::borrow::Cow;

pub use file::Tuning;
use serde::{Deserialize, Serialize};
pub(crate) use shapes::*;
pub(crate) use teams::*;
pub(crate) use thresholds::*;

use crate::ScalarKind;
use crate::backend::DeviceInfo;

/// The numbers that a device runs with: its stock table, with the fields that a [`Tuning`] gave.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuned {
    /// How many sizes of buffer the pool has between one power of two and the next.
    pub buffer_sizes: u64,
    /// The products that one submit may hold: meant to be a second's work for a slow GPU of its kind.
    pub submit_products: u64,
    /// In folding repeated triplets, one turn of a lane takes as long as this many products of the device.
    pub fold_turn_products: u64,
    /// The most workgroups of a scan or a reduction.
    pub scan_workgroups: u32,
    /// The neighbouring counts that a lane scans at once.
    pub scan_items: u32,
    /// The most workgroups that sum the columns of a dense matrix. It is best if the device runs all at once.
    pub dense_workgroups: u32,
    pub sort: Sort,
    /// Longer rows of A are factored: a workgroup would take them one barrier an entry.
    pub long_row: u32,
    /// A row is cut into pieces of about this many products.
    pub piece_products: u32,
    /// The entries of scratch lists that the row merge works through at once.
    pub merge_scratch: u64,
    /// The workgroup of the row merge.
    pub merge_lanes: u32,
    /// Without subgroups all the teams of that workgroup go in step, so it should be smaller.
    pub merge_lanes_without_subgroups: u32,
    pub classic_gram: ClassicGram,
    pub gram_repair: GramRepair,
    pub dot_tile: DotTile,
    /// The most pairs in a batch of dots, which bounds the scratch and the read-back.
    pub dot_batch_pairs: u32,
    pub spread: Spread,
    pub binning: BinRules,
    pub small_products: SmallProducts,
    pub lane_merge: LaneMerge,
    pub teams: Teams,
    /// The kernels of the symbolic phase, smallest first. The first is shared by small tasks.
    pub counts: Vec<Table>,
    /// Fewer tasks than this are not worth a launch where a larger counting kernel runs anyway.
    pub few_tasks: u32,
    /// The same for an expanding kernel that a larger one follows.
    pub few_fill_tasks: u32,
    /// The numeric phase's kernels for scalars of four bytes, in order of preference. The last window and the
    /// last hash also take what is too large for all.
    pub narrow_fills: Vec<Fill>,
    /// The filling kernels for scalars of eight bytes. Those of sixteen get them halved.
    pub wide_fills: Vec<Fill>,
    pub spmm: Spmm,
    pub dots: Dots,
    pub mask_costs: MaskCosts,
    /// The kernels that sum a band, whose columns are the slots: for scalars of four bytes, and of eight.
    pub bands: [Table; 2],
    pub pruning: Pruning,
    /// A Gram matrix densifies Y if at least one cell in so many is an entry.
    pub densified_sparsity: u64,
    /// The packs of that copy that a lane loads for each entry of X.
    pub densified_packs: u32,
    /// The lanes that share a row of X in the product with that copy.
    pub densified_abreast: u32,
    /// A Gram cell of `f32` between two longer rows that are alike is summed again in blocks, for its accuracy.
    pub long_gram_row: u32,
}

/// The fills of `roomy` and `compact`.
fn fills(runs: TeamTable, window_columns: u32, expanded_items: u32, hash_slots: u32) -> Vec<Fill> {
    vec![
        Fill::Runs(runs),
        Fill::Teams(team_table(32, 8, 8, 192)),
        expand(32, 8),
        window(256, 4, window_columns),
        expand(64, 8),
        expand(128, 8),
        expand(256, expanded_items),
        hash(hash_slots / 4, 4, hash_slots),
    ]
}

const RUNS: TeamTable = team_table(128, 2, 2, 512);

impl Tuned {
    pub(crate) fn for_device(info: &DeviceInfo) -> Self {
        let table = match (info.workgroup_bytes >> 10, info.multiprocessor_bytes >> 10) {
            _ if info.uses_fxc => Self::for_fxc(),
            (48.., 96..) => Self::spacious(),
            (48.., _) => Self::roomy(),
            _ => Self::compact(),
        };
        // A submit should end within a second, for a watchdog and for an interruption.
        let submit_products = match (info.is_software, info.is_discrete) {
            (true, _) => table.submit_products / 32,
            (false, false) => table.submit_products,
            (false, true) => table.submit_products * 4,
        };
        Self { submit_products, ..table }
    }

    fn spacious() -> Self {
        let roomy = Self::roomy();
        let fills = |runs, expanded_items, ranked| {
            vec![
                Fill::Runs(runs),
                Fill::Teams(team_table(32, 8, 4, 128)),
                Fill::Teams(team_table(32, 16, 8, 256)),
                expand(32, 8),
                window(256, 4, 4096),
                expand(64, 8),
                expand(128, 8),
                expand(256, expanded_items),
                ranked,
                hash(256, 4, 2048),
            ]
        };
        Self {
            counts: vec![table(32, 4, 512), table(128, 4, 2048), table(256, 4, 4096)],
            narrow_fills: fills(team_table(64, 4, 2, 448), 12, ranked(256, 4, 1 << 16, 3584)),
            wide_fills: fills(RUNS, 10, ranked(256, 4, 1 << 15, 2560)),
            teams: Teams { entries: 64, count_slots: 32, least_width: 2, ..roomy.teams },
            binning: BinRules { dense_sparsity: 2, ..roomy.binning },
            bands: [table(256, 4, 4096), table(128, 4, 2048)],
            pruning: Pruning { run_bytes: 512 << 20, ..roomy.pruning },
            ..roomy
        }
    }

    pub(crate) fn roomy() -> Self {
        Self {
            buffer_sizes: 8,
            submit_products: 1 << 28,
            fold_turn_products: 1024,
            scan_workgroups: 1024,
            scan_items: 4,
            dense_workgroups: 384,
            sort: Sort { digit_bits: 5, items: 4 },
            long_row: 16_384,
            piece_products: 8192,
            merge_scratch: 1 << 26,
            merge_lanes: 256,
            merge_lanes_without_subgroups: 32,
            few_tasks: 3000,
            few_fill_tasks: 750,
            binning: BinRules {
                analysis_items: 4,
                analysis_workgroups: 512,
                regular_spread: 16.0,
                search_products: 4,
                dense_pieces: 4,
                long_piece: 1024,
                repeat_bits: 2,
                lane_products: 256,
                window_sparsity: 6,
                dense_sparsity: 1,
                large_window_sparsity: 4,
                few_windows: 4,
                leftover_workgroups: 4096,
                most_probes: 32,
            },
            small_products: SmallProducts {
                least_rows: 256,
                most_rows: 16_384,
                least_products: 128,
                row_products: 1 << 19,
                products: 1 << 25,
                windows: 3,
            },
            mask_costs: MaskCosts { product: 4.0, transpose: 40.0, entry: 16.0 },
            gram_repair: GramRepair { lane_steps: 1 << 16, workgroups: 1 << 12 },
            dot_batch_pairs: 1 << 22,
            dot_tile: DotTile { lanes: 256, steps: 9 },
            spread: Spread {
                length: 1 << 14,
                gather_length: 1 << 17,
                most_length: 1 << 20,
                break_even: 1 << 14,
                skew: 32,
                row_products: 1 << 25,
                merge_entries: 1 << 21,
                repair_steps: 1 << 17,
                tile_entries: 1 << 14,
            },
            classic_gram: ClassicGram {
                lane_entries: 7,
                cache_bytes: 6 << 10,
                vector_bytes: 16 << 20,
                vector_batches: 1024,
                strip: 8,
                tile_rows: 64,
            },
            lane_merge: LaneMerge {
                lanes: 64,
                ways: 8,
                products: 48,
                stage: 8,
                least_rows: 32_768,
                empty_rows: 16,
            },
            teams: Teams {
                items: 4,
                entries: 32,
                count_slots: 16,
                run_slots: 8,
                least_width: 4,
                least_workgroups: 2048,
                least_rows: 2048,
                most_workgroups: 1 << 15,
                steps: 64,
                lone_steps: 512,
                idle: 4,
                busy: 4,
                direct_products: 24,
                direct_excess: 1.125,
                direct_spread: 64.0,
                scattered_products: 8,
                run: 3,
                run_length: 1024,
                run_products: 128,
                run_gain: 2.5,
            },
            counts: vec![table(32, 4, 256), table(128, 4, 1024), table(256, 4, 2048)],
            narrow_fills: fills(RUNS, 2048, 12, 1024),
            wide_fills: fills(RUNS, 2048, 6, 1024),
            dots: Dots {
                lanes: 256,
                wave_entries: 1 << 23,
                classify_items: 4,
                tiny_length: 128,
                short_length: 128,
                skew: 8,
                few_keys: 16,
                probe_lanes: 256,
                probe_slice: 128,
                probe_bytes: 8192,
                probe_spare_bits: 2,
                sketch_words: 1024,
                probe_width: 16,
                probe_items: 8,
                probe_run: 16,
                probe_skew: 8,
                sampled_packs: 2,
            },
            bands: [table(128, 4, 1024), table(64, 4, 512)],
            pruning: Pruning {
                scratch_bytes: 128 << 20,
                run_bytes: 64 << 20,
                sparsity: 8,
                least_rows: 256,
                entry_segments: 4,
                spare_candidates: 64,
                pack_lanes: 64,
                short_lanes: 32,
                short_mean: 512,
                short_longest: 1 << 16,
            },
            densified_sparsity: 25,
            densified_packs: 2,
            densified_abreast: 32,
            long_gram_row: 1 << 12,
            spmm: Spmm {
                lanes: 256,
                items: 4,
                pack_items: 4,
                most_abreast: 32,
                spread: 4.0,
                lane_entries: 7,
                abreast_entries: 128,
                shortest_class: 4,
                piece_length: 1024,
            },
        }
    }

    fn compact() -> Self {
        let roomy = Self::roomy();
        let dots = Dots { sketch_words: 512, probe_slice: 64, ..roomy.dots };
        Self {
            narrow_fills: fills(RUNS, 2048, 11, 1024),
            wide_fills: fills(team_table(64, 2, 2, 256), 1024, 3, 512),
            dots,
            ..roomy
        }
    }

    /// FXC's time grows steeply with the unrolled loops in a kernel, so here a lane takes few items
    /// and few slots, and there are no teams. These sizes were chosen by compile time alone.
    fn for_fxc() -> Self {
        let compact = Self::compact();
        let fills = |window_columns, hash_lanes| {
            vec![
                expand(32, 3),
                window(256, 1, window_columns),
                expand(256, 3),
                hash(hash_lanes, 1, 4 * hash_lanes),
            ]
        };
        let one_item = |table: Table| Table { items: 1, ..table };
        Self {
            counts: compact.counts.iter().copied().map(one_item).collect(),
            narrow_fills: fills(2048, 256),
            wide_fills: fills(1024, 128),
            dots: Dots { probe_items: 4, ..compact.dots },
            bands: compact.bands.map(one_item),
            densified_packs: 1,
            ..compact
        }
    }

    pub(crate) fn band(&self, kind: ScalarKind) -> Table {
        self.bands[usize::from(kind.bytes() > 4)]
    }

    /// The items of the expanding kernel that tasks share.
    pub(crate) fn shared_items(&self, kind: ScalarKind) -> Option<u32> {
        self.fills(kind).iter().find_map(|&fill| match fill {
            Fill::Expand { items, .. } if fill.is_shared() => Some(items),
            _ => None,
        })
    }

    /// The last table for teams that take a row each, which should be the largest.
    pub(crate) fn team_table(&self, kind: ScalarKind) -> Option<TeamTable> {
        self.fills(kind).iter().rev().find_map(|&fill| match fill {
            Fill::Teams(table) => Some(table),
            _ => None,
        })
    }

    /// The last dense accumulator, which should be the largest. A valid list of fills has one.
    pub(crate) fn last_window(&self, kind: ScalarKind) -> Option<Table> {
        self.fills(kind).iter().rev().find_map(|&fill| match fill {
            Fill::Window(table) => Some(table),
            _ => None,
        })
    }

    /// The hash accumulator that ends a valid list of fills, and takes a task of any size.
    pub(crate) fn last_hash(&self, kind: ScalarKind) -> Option<Table> {
        match self.fills(kind).last()? {
            &Fill::Hash(table) => Some(table),
            _ => None,
        }
    }

    pub(crate) fn fills(&self, kind: ScalarKind) -> Cow<'_, [Fill]> {
        match kind.bytes() {
            ..=4 => Cow::Borrowed(&self.narrow_fills),
            5..=8 => Cow::Borrowed(&self.wide_fills),
            _ => self.wide_fills.iter().map(|fill| fill.halved()).collect(),
        }
    }
}
