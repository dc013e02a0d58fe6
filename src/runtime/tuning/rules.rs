//! What kernels, and the code that launches them, assume of a tuning table.
//!
//! Shaders run with no bounds checks, so memory safety rests on these rules. A comment says what a
//! rule protects. The other bounds keep divisors above zero, products of fields within their type, and
//! unrolled loops short.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Fill, TEAM_LANES, Table, TeamTable, Tuned};
use crate::backend::DeviceInfo;
use crate::{Error, Result, ScalarKind};

/// A workgroup holds the widest team, and is no larger than every device allows.
const LANES: RangeInclusive<u32> = 32..=256;
/// A lane's items are unrolled. The walk over a row's products clears a bit for each with one word a lane.
const ITEMS: RangeInclusive<u32> = 1..=32;
/// A rank in a bitmap on chip has 16 bits.
const MOST_SLOTS: u32 = 1 << 16;
const COUNT: RangeInclusive<u32> = 1..=1 << 24;
const BYTES: RangeInclusive<u64> = 1..=1 << 40;
const FACTOR: RangeInclusive<f64> = 0.0..=1e9;

/// Applies a rule to each of some fields of a table, under the field's own name.
macro_rules! require {
    ($table:ident: $($rule:ident($($field:ident).+ $(, $bound:expr)*);)*) => {
        $($rule(&[$(stringify!($field)),+].join("."), $table.$($field).+ $(, $bound)*)?;)*
    };
}

impl Tuned {
    /// Refuses a table that some kernel could not run with on this device.
    pub(crate) fn validate(&self, device: &DeviceInfo) -> Result<()> {
        self.check_runtime()?;
        self.check_products()?;
        self.check_masks_and_pruning()?;
        self.check_dense_results()?;
        self.check_spread()?;
        for &kind in ScalarKind::ALL {
            self.check_scalar(kind)?;
            if device.has_scalar(kind) {
                self.check_memory(kind, device.workgroup_bytes)?;
            }
        }
        Ok(())
    }

    fn check_runtime(&self) -> Result<()> {
        require! { self:
            // Otherwise a buffer's size would not be a whole number of its items.
            power_of_two(buffer_sizes, BYTES);
            within(submit_products, 1 << 10..=1 << 36);
            within(fold_turn_products, 1 << 6..=1 << 24);
            within(scan_workgroups, 1..=1 << 16);
            within(scan_items, ITEMS);
            within(dense_workgroups, 1..=1 << 12);
            // A lane writes the count of each digit.
            within(sort.digit_bits, 1..=8);
            within(sort.items, ITEMS);
        }
        Ok(())
    }

    fn check_products(&self) -> Result<()> {
        let (merge, teams) = (self.lane_merge, self.teams);
        require! { self:
            // Factoring must shorten a row, or it would never end.
            within(long_row, 16..=1 << 24);
            within(piece_products, COUNT);
            within(merge_scratch, BYTES);
            power_of_two(merge_lanes, LANES);
            power_of_two(merge_lanes_without_subgroups, LANES);
            within(binning.analysis_items, ITEMS);
            within(binning.analysis_workgroups, COUNT);
            within(binning.regular_spread, FACTOR);
            within(binning.search_products, COUNT);
            within(binning.dense_pieces, COUNT);
            within(binning.long_piece, COUNT);
            within(binning.repeat_bits, 0..=31);
            within(binning.lane_products, 1..=1 << 20);
            // A task in ever emptier windows would take ever longer for each of its entries.
            within(binning.window_sparsity, 0..=12);
            within(binning.dense_sparsity, 0..=12);
            within(binning.large_window_sparsity, 0..=12);
            within(binning.few_windows, 0..=1 << 12);
            // With none, rows would go uncounted.
            within(binning.leftover_workgroups, COUNT);
            within(binning.most_probes, 1..=1 << 10);
            within(small_products.row_products, 0..=1 << 24);
            within(small_products.windows, 0..=1 << 12);
            power_of_two(lane_merge.lanes, LANES);
            multiple(lane_merge.ways, 2, 2..=32);
            within(lane_merge.products, 0..=1 << 16);
            // A workgroup writes out at least one row's stage at a time.
            power_of_two(lane_merge.stage, 1..=merge.lanes);
            // A word has a bit for each.
            within(lane_merge.empty_rows, 1..=32);
            power_of_two(teams.items, 1..=8);
            // A table that is three quarters full must have room for `items` more steps.
            power_of_two(teams.count_slots, 4 * teams.items..=64);
            power_of_two(teams.run_slots, 2 * teams.items..=32);
            power_of_two(teams.least_width, 2..=TEAM_LANES);
            within(teams.entries, 1..=256);
            // The narrowest team must stage a whole run, and a wider workgroup has teams of 4 or more.
            within(teams.run, 2..=(teams.lane_entries(TEAM_LANES) * teams.least_width).min(4));
            within(teams.least_workgroups, COUNT);
            within(teams.most_workgroups, COUNT);
            within(teams.steps, 0..=1 << 12);
            within(teams.lone_steps, 0..=1 << 12);
            within(teams.idle, 1..=TEAM_LANES);
            within(teams.busy, 1..=1 << 12);
            within(teams.direct_excess, 1.0..=16.0);
            within(teams.direct_spread, FACTOR);
            within(teams.run_length, 0..=1 << 16);
            within(teams.run_gain, FACTOR);
        }
        // The first kernel trusts that its tasks fit, so another must take the rest. Each takes a bin.
        length("counts", self.counts.len(), 2..=8)?;
        (self.counts.iter().enumerate())
            .try_for_each(|(index, &table)| hash_table(&format!("counts[{index}]"), table))
    }

    fn check_masks_and_pruning(&self) -> Result<()> {
        require! { self:
            within(mask_costs.product, FACTOR);
            within(mask_costs.transpose, FACTOR);
            within(mask_costs.entry, FACTOR);
            power_of_two(dots.lanes, LANES);
            within(dots.wave_entries, 1..=1 << 28);
            // A workgroup counts the entries of a bucket in 16 bits.
            within(dots.classify_items, ITEMS);
            within(dots.tiny_length, 0..=1 << 16);
            within(dots.short_length, 0..=1 << 16);
            within(dots.skew, COUNT);
            // A quarter of it is the width of a team.
            power_of_two(dots.few_keys, 4..=1 << 16);
            power_of_two(dots.probe_lanes, LANES);
            // A lane loads each dot of the slice.
            within(dots.probe_slice, 1..=self.dots.probe_lanes);
            // A search ends only at a free slot.
            within(dots.probe_spare_bits, 1..=8);
            power_of_two(dots.sketch_words, 1..=MOST_SLOTS);
            power_of_two(dots.probe_width, 1..=32);
            // A word has a bit for each item.
            within(dots.probe_items, ITEMS);
            within(dots.probe_skew, COUNT);
            within(dots.sampled_packs, 1..=8);
            within(pruning.scratch_bytes, BYTES);
            within(pruning.run_bytes, BYTES);
            within(pruning.sparsity, BYTES);
            within(pruning.spare_candidates, COUNT);
            power_of_two(pruning.pack_lanes, LANES);
            power_of_two(pruning.short_lanes, LANES);
        }
        Ok(())
    }

    fn check_dense_results(&self) -> Result<()> {
        require! { self:
            power_of_two(spmm.lanes, LANES);
            within(spmm.items, ITEMS);
            within(spmm.pack_items, ITEMS);
            // The lanes that stand abreast must fit the least workgroup.
            power_of_two(spmm.most_abreast, 1..=32);
            within(spmm.spread, FACTOR);
            within(spmm.lane_entries, COUNT);
            within(spmm.abreast_entries, COUNT);
            within(spmm.shortest_class, COUNT);
            within(spmm.piece_length, COUNT);
            within(densified_sparsity, 0..=1 << 24);
            within(densified_packs, 1..=8);
            power_of_two(densified_abreast, 1..=256);
            // The accuracy that is promised for sums of `f32` holds up to this length.
            within(long_gram_row, 1..=1 << 12);
            within(gram_repair.lane_steps, COUNT);
            within(gram_repair.workgroups, COUNT);
            within(classic_gram.lane_entries, COUNT);
            within(classic_gram.vector_bytes, BYTES);
            within(classic_gram.vector_batches, COUNT);
            within(classic_gram.strip, 1..=1 << 10);
            // A tile is a whole number of the workgroup's turns, or two workgroups would write one cell.
            power_of_two(classic_gram.tile_rows, 1..=1 << 16);
            power_of_two(dot_tile.lanes, LANES);
            within(dot_tile.steps, ITEMS);
            within(dot_batch_pairs, COUNT);
        }
        Ok(())
    }

    fn check_spread(&self) -> Result<()> {
        require! { self:
            within(spread.length, COUNT);
            within(spread.gather_length, COUNT);
            within(spread.most_length, COUNT);
            within(spread.break_even, 0..=1 << 24);
            within(spread.skew, COUNT);
            within(spread.row_products, 1..=1 << 30);
            within(spread.merge_entries, 1..=1 << 30);
            within(spread.repair_steps, COUNT);
            // The bound on a norm's rounding holds if each lane of a workgroup has an entry of a tile.
            within(spread.tile_entries, 256..=1 << 20);
        }
        Ok(())
    }

    /// The rules for the fields that depend on the size of a value.
    fn check_scalar(&self, kind: ScalarKind) -> Result<()> {
        let entry_bytes = 4 + kind.bytes() as u32;
        require! { self:
            // The table needs a slot for an entry, and a free one.
            within(dots.probe_bytes, 2 * entry_bytes..=1 << 20);
            within(classic_gram.cache_bytes, entry_bytes..=1 << 20);
        }
        let (fills_name, band_name) = names_for(kind);
        // A word marks the cancelled sums of 32 columns.
        window(band_name, self.band(kind), 32)?;

        let fills = self.fills(kind);
        length(fills_name, fills.len(), 3..=16)?;
        // A partition has 32 bins, of which the lane merge takes one.
        let bins: usize = fills.iter().map(|fill| if fill.is_shared() { 5 } else { 1 }).sum();
        holds(bins < 32, fills_name, || {
            format!("it takes {bins} of 31 bins: five for each kernel that tasks share")
        })?;
        for (index, &fill) in fills.iter().enumerate() {
            let name = format!("{fills_name}[{index}]");
            match fill {
                Fill::Expand { lanes, items } => {
                    power_of_two(&format!("{name}.lanes"), lanes, LANES)?;
                    within(&format!("{name}.items"), items, ITEMS)?;
                }
                // The sort takes a key for each entry.
                Fill::Teams(table) => team_table(&name, table, table.keys)?,
                // The columns wait in the place of the blocks and their bitmasks.
                Fill::Runs(table) => team_table(&name, table, table.slots.saturating_mul(2))?,
                Fill::Ranked { lanes, items, columns, sums } => {
                    walk(&name, Table { lanes, items, slots: columns })?;
                    multiple(&format!("{name}.columns"), columns, 16, 16..=MOST_SLOTS)?;
                    // The sums must hold the entries of one word of the bitmap.
                    within(&format!("{name}.sums"), sums, 16..=MOST_SLOTS)?;
                }
                Fill::Hash(table) => hash_table(&name, table)?,
                Fill::Window(table) => window(&name, table, 16)?,
            }
        }
        // Rows are cut to suit the first two, and only the last two can take a task of any size.
        let is_complete = fills.iter().any(|fill| matches!(fill, Fill::Expand { .. }))
            && fills.iter().any(|fill| matches!(fill, Fill::Window(_)))
            && matches!(fills.last(), Some(Fill::Hash(_)));
        holds(is_complete, fills_name, || {
            "it must have an `expand` and a `window`, and end with a `hash`".into()
        })
    }
}

/// The fields that hold a scalar's filling kernels, and its kernel for bands.
pub(super) fn names_for(kind: ScalarKind) -> (&'static str, &'static str) {
    if kind.bytes() > 4 { ("wide_fills", "bands[1]") } else { ("narrow_fills", "bands[0]") }
}

/// A kernel that walks a row's products in batches, of which a page must hold a whole number.
fn walk(name: &str, table: Table) -> Result<()> {
    power_of_two(&format!("{name}.lanes"), table.lanes, LANES)?;
    power_of_two(&format!("{name}.items"), table.items, ITEMS)
}

/// Probing visits every slot only in a power of two, and each lane sorts a key of the half-full table.
fn hash_table(name: &str, table: Table) -> Result<()> {
    walk(name, table)?;
    power_of_two(&format!("{name}.slots"), table.slots, 2 * table.lanes..=64 * table.lanes)
}

/// A table for teams that have room for so many entries a lane.
fn team_table(name: &str, table: TeamTable, lane_entries: u32) -> Result<()> {
    power_of_two(&format!("{name}.lanes"), table.lanes, LANES)?;
    power_of_two(&format!("{name}.slots"), table.slots, 2..=32)?;
    power_of_two(&format!("{name}.keys"), table.keys, 2..=table.slots)?;
    within(&format!("{name}.entries"), table.entries, 1..=table.lanes * lane_entries)
}

/// A dense accumulator, whose bitmap has a word for every `word_columns` columns.
fn window(name: &str, table: Table, word_columns: u32) -> Result<()> {
    walk(name, table)?;
    multiple(&format!("{name}.slots"), table.slots, word_columns, word_columns..=MOST_SLOTS)
}

pub(super) fn holds(is_met: bool, field: &str, rule: impl FnOnce() -> String) -> Result<()> {
    if is_met { Ok(()) } else { Err(Error::Tuning { field: field.into(), rule: rule() }) }
}

/// `is_right` says whether the value is `what` it must be, apart from its range.
fn number<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
    (what, is_right): (&str, bool),
) -> Result<()> {
    holds(is_right && range.contains(&value), field, || {
        format!("it is {value}, but must be {what}from {} to {}", range.start(), range.end())
    })
}

fn within<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    number(field, value, range, ("", true))
}

fn power_of_two<T>(field: &str, value: T, range: RangeInclusive<T>) -> Result<()>
where
    T: Copy + PartialOrd + Display + Into<u64>,
{
    number(field, value, range, ("a power of two ", value.into().is_power_of_two()))
}

fn multiple(field: &str, value: u32, of: u32, range: RangeInclusive<u32>) -> Result<()> {
    number(field, value, range, (&format!("a multiple of {of} "), value.is_multiple_of(of)))
}

fn length(field: &str, length: usize, range: RangeInclusive<usize>) -> Result<()> {
    holds(range.contains(&length), field, || {
        format!("it must list from {} to {} kernels, not {length}", range.start(), range.end())
    })
}
