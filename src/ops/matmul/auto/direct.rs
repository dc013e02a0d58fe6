//! Where the lengths of the operands' rows show that rows of C are small, or the whole product is, one
//! kernel counts them all and one fills them, with no analysis and no bins.

use super::super::part::Part;
use super::teams::{self, Tasks};
use super::{FILLING, kernels};
use crate::Result;
use crate::matrix::device_csr::DeviceCsr;
use crate::primitives::totals::{Totals, first_bin};
use crate::runtime::tuning::{LaneMerge, TEAM_LANES, Table, TeamTable, Tuned};
use crate::runtime::{Arguments, Job};

/// What takes a row.
#[derive(Clone, Copy)]
pub(super) enum Direct {
    Lane(LaneMerge),
    /// The few rows that may be too large for the table go to a hash kernel of that shape.
    Team(TeamTable, Table),
    /// In a bitmap of all the columns, and then in windows unless the count shows that teams will do.
    Workgroup {
        bitmap: Table,
        window: Table,
    },
}

impl Direct {
    pub(super) fn choose(part: &Part, tuning: &Tuned) -> Option<Self> {
        let lanes = lane_merge(part, tuning);
        if part.a.longest_row > part.max_length {
            return None;
        }
        if part.a.longest_row <= lanes.ways && part.most_products() <= lanes.products.into() {
            return Some(Self::Lane(lanes));
        }
        Self::by_team(part, tuning).or_else(|| Self::by_workgroup(part, tuning))
    }

    fn by_team(part: &Part, tuning: &Tuned) -> Option<Self> {
        let (table, teams) = (team_table(part, tuning)?, &tuning.teams);
        let typical = part.typical_products();
        let size = typical.min(part.b.cols.into());
        let is_small = size <= f64::from(table.entries(0)) * teams.direct_excess
            && (f64::from(teams.direct_products)..=f64::from(teams.countable(0)))
                .contains(&typical);
        // Few rows get wider teams than this, but those would have nothing else to do.
        let width = TEAM_LANES >> counting_bits(part, u32::MAX, tuning);
        (is_small && keeps_teams_busy(part, tuning, width))
            .then_some(Self::Team(table, tuning.last_hash(part.a.kind)?))
    }

    fn by_workgroup(part: &Part, tuning: &Tuned) -> Option<Self> {
        let (small, window) = (&tuning.small_products, tuning.last_window(part.a.kind)?);
        let (rows, typical) = (part.row_count(), part.typical_products());
        let most = part.most_products().min(part.b.nnz.into());
        // Several windows are slow on scattered rows, so they are risked only where products should repeat.
        let should_repeat = part.has_regular_b(tuning) && part.b.rows / 2 >= part.b.cols;
        let windows = small.windows.min(if should_repeat { u32::MAX } else { 1 });
        let is_small = (small.least_rows..=small.most_rows).contains(&rows)
            && typical >= small.least_products.into()
            && typical * f64::from(rows) <= small.products as f64
            && most <= small.row_products
            && part.b.cols <= windows * window.slots;
        // The smallest that no row can keep for long, or else the largest.
        let mut bitmaps = tuning.counts[1..].iter().filter(|it| part.b.cols <= 32 * it.slots);
        let largest = bitmaps.clone().next_back().filter(|_| is_small)?;
        let is_quick = |it: &&Table| most <= (it.lanes * tuning.binning.lane_products).into();
        Some(Self::Workgroup { bitmap: *bitmaps.find(is_quick).unwrap_or(largest), window })
    }

    pub(super) fn count(self, job: &mut Job, part: &Part, arguments: &Arguments) -> Result<()> {
        let (rows, tuning) = (part.row_count(), &job.device.tuning);
        let arguments = arguments.clone().word("task_count", rows);
        let (count, group_rows, arguments) = match self {
            Self::Lane(lanes) => {
                let [count, _] = kernels::lane_merges(lanes, false);
                (
                    count,
                    lanes.lanes * lanes.empty_rows,
                    arguments.word("b_longest", part.b.longest_row),
                )
            }
            Self::Team(table, _) => {
                let teams = &tuning.teams;
                let team_bits = counting_bits(part, rows, tuning);
                let group_rows =
                    rows.div_ceil(teams.most_workgroups).max(1).next_multiple_of(1 << team_bits);
                let arguments = (arguments.word("team_bits", team_bits))
                    .word("group_rows", group_rows)
                    .word("most_entries", table.entries(0));
                (teams::count(teams, Tasks::EveryRow), group_rows, arguments)
            }
            Self::Workgroup { bitmap, .. } => {
                (kernels::count_all(bitmap), 1, kernels::bind_tasks(arguments, 0, &[rows]))
            }
        };
        let products = part.most_products().saturating_mul(rows.into());
        let products = products.min(u64::from(part.a.nnz) * u64::from(part.b.longest_row));
        job.launch_long(&count, rows.div_ceil(group_rows), &arguments, products)
    }

    pub(super) fn fill(
        self,
        job: &mut Job,
        (part, c): (&Part, &DeviceCsr),
        totals: &Totals,
        arguments: Arguments,
    ) -> Result<()> {
        let (rows, products, device) = (part.row_count(), totals.products(), job.device.clone());
        let (tuning, arguments) = (&device.tuning, arguments.word("task_count", rows));
        if let Self::Team(..) = self
            && let Some((items, team_bits)) = expansion(part, c, products, tuning)
        {
            let fill = part.with_values(kernels::fill_all_expand(TEAM_LANES, items, part.a.kind));
            let mut groups = [0; kernels::GROUP_SIZES.len()];
            groups[team_bits as usize] = rows;
            let arguments = kernels::bind_tasks(arguments, 0, &groups);
            return job.launch_long(&fill, rows.div_ceil(1 << team_bits), &arguments, products);
        }
        let table = match self {
            Self::Team(table, hash) if totals.leftovers() > 0 => {
                fill_large_rows(job, (part, c), totals, (table, hash), &arguments)?;
                job.alongside();
                table
            }
            Self::Team(table, _) => table,
            Self::Workgroup { window, .. } => match team_table(part, tuning) {
                Some(table) if fits_teams(part, c, (tuning, table)) => table,
                _ => {
                    let fill = part.with_values(kernels::fill_all_window(window));
                    let arguments = kernels::bind_tasks(arguments, 0, &[rows]);
                    return job.launch_long(&fill, rows, &arguments, products);
                }
            },
            Self::Lane(lanes) => match team_table(part, tuning) {
                Some(table) if is_scattered(part, c, products, (tuning, table)) => table,
                _ => {
                    let [_, fill] = kernels::lane_merges(lanes, false);
                    let (fill, workgroups) =
                        (part.with_values(fill), rows.div_ceil(lanes.lanes * lanes.empty_rows));
                    return job.launch_long(&fill, workgroups, &arguments, products);
                }
            },
        };
        let arguments = arguments.word("most_entries", table.entries(0));
        let team_bits = filling_bits(part, tuning, table, c.mean_length());
        let fill = part.with_values(teams::fill(&tuning.teams, table, Tasks::EveryRow));
        let arguments = arguments.word("team_bits", team_bits);
        job.launch_long(&fill, rows.div_ceil(1 << team_bits), &arguments, products)
    }
}

/// The items and the team_bits of the shared expanding kernel, if all rows fit it and keep it busy,
/// and so few products repeat that a hash table would only add to the sorting.
fn expansion(part: &Part, c: &DeviceCsr, products: u64, tuning: &Tuned) -> Option<(u32, u32)> {
    let items = tuning.shared_items(part.a.kind)?;
    let batch = u64::from(TEAM_LANES * items);
    let team_bits = (0..kernels::GROUP_SIZES.len() as u32).rev().find(|&bits| {
        part.most_products() <= batch >> bits
            && part.a.longest_row <= TEAM_LANES >> bits
            && part.b.cols <= u32::MAX >> bits
    })?;
    let is_busy = products << team_bits > batch / 2 * u64::from(part.row_count());
    let has_few_repeats = u64::from(c.nnz) >= products - products / 8;
    (is_busy && has_few_repeats).then_some((items, team_bits))
}

/// The lane merge, with no more cursors than the part needs, and rows to look through only if most are empty.
pub(super) fn lane_merge(part: &Part, tuning: &Tuned) -> LaneMerge {
    let ways = part.a.longest_row.clamp(1, tuning.lane_merge.ways).next_multiple_of(2);
    let most = tuning.lane_merge.empty_rows;
    let empty_rows = if part.a.mean_length() * f64::from(most) <= 4.0 { most } else { 1 };
    LaneMerge { ways, empty_rows, ..tuning.lane_merge }
}

/// The table for teams, unless its keys cannot hold the part's columns.
fn team_table(part: &Part, tuning: &Tuned) -> Option<TeamTable> {
    let table = tuning.team_table(part.a.kind)?;
    // No row needs a wider team than one that holds all its products.
    let widest = filling_bits(part, tuning, table, f64::INFINITY);
    (part.b.cols <= table.span(widest)).then_some(table)
}

/// Whether the rows are even, and those of B long enough for teams of this width.
fn keeps_teams_busy(part: &Part, Tuned { teams, .. }: &Tuned, width: u32) -> bool {
    let most = part.most_products();
    most as f64 <= part.typical_products() * teams.direct_spread
        && most <= (TEAM_LANES * teams.lone_steps).into()
        && part.b.mean_length() * f64::from(teams.idle) >= width.into()
}

/// Whether teams can fill all the rows that were counted, and are busy at it.
fn fits_teams(part: &Part, c: &DeviceCsr, (tuning, table): (&Tuned, TeamTable)) -> bool {
    let width = table.lanes >> filling_bits(part, tuning, table, c.mean_length());
    c.longest_row <= table.entries(0) && keeps_teams_busy(part, tuning, width)
}

/// Whether the products hardly ever met, as where rows of B are taken from all over. Then each lane of
/// a merge would fetch its own lines of memory again and again.
fn is_scattered(
    part: &Part,
    c: &DeviceCsr,
    products: u64,
    (tuning, table): (&Tuned, TeamTable),
) -> bool {
    part.typical_products() >= tuning.teams.scattered_products.into()
        && u64::from(c.nnz) >= products - products / 256
        && part.most_products() <= table.entries(0).into()
}

fn counting_bits(part: &Part, rows: u32, tuning: &Tuned) -> u32 {
    let room = |bits| tuning.teams.countable(bits);
    team_bits(part, tuning, (TEAM_LANES, rows, part.typical_products()), room)
}

fn filling_bits(part: &Part, tuning: &Tuned, table: TeamTable, mean_entries: f64) -> u32 {
    team_bits(part, tuning, (table.lanes, part.row_count(), mean_entries), |bits| {
        table.entries(bits)
    })
}

/// Divides so many lanes, for so many rows, into the narrowest teams that suit the rows of B, and have `room` for any row,
/// or for most rows of this mean size.
fn team_bits(
    part: &Part,
    Tuned { teams, .. }: &Tuned,
    (lanes, rows, mean): (u32, u32, f64),
    room: impl Fn(u32) -> u32,
) -> u32 {
    let size = (mean * teams.direct_excess).min(part.most_products() as f64);
    let suits = |bits: u32| part.b.mean_length() <= f64::from(teams.busy * (lanes >> bits));
    (teams.divisions(lanes, rows))
        .find(|&bits| size <= room(bits).into() && suits(bits))
        .unwrap_or(0)
}

fn fill_large_rows(
    job: &mut Job,
    (part, c): (&Part, &DeviceCsr),
    totals: &Totals,
    (table, hash): (TeamTable, Table),
    arguments: &Arguments,
) -> Result<()> {
    let (large, tuning) = (totals.leftovers(), &job.device.tuning);
    let fill = part.with_values(kernels::fill_hash(tuning, hash));
    let listed = job.scratch_words(kernels::TASK_WORDS * u64::from(large))?;
    let arguments = (arguments.clone().buffer("offsets", &c.pattern))
        .buffer("listed", &listed)
        .word("most_entries", table.entries(0))
        .word("whole_entries", hash.slots / 2)
        .word("first_bin", first_bin(FILLING));
    job.launch_lanes(&kernels::plain(&kernels::LIST_LARGE), part.row_count(), &arguments)?;
    let arguments = kernels::bind_tasks(arguments.buffer("tasks", &listed), 0, &[large]);
    let products = part.most_products() * u64::from(large);
    job.launch_long(&fill, large, &arguments, products.min(totals.products()))
}
