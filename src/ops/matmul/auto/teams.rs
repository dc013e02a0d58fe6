//! The kernels in which a team of lanes takes a small task.

use super::kernels::{COUNTED, SPAN, TASK, TASK_GROUP, counting, filling};
use super::runs::RUN_WORDS;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::{A, B, C, LEFT, RIGHT};
use crate::ops::matmul::part::ROW_ENTRIES;
use crate::primitives::totals::{self, TALLY};
use crate::primitives::{RANK, TABLE, TEAM};
use crate::runtime::tuning::{TEAM_LANES, TeamTable, Teams};

const TEAMS: Source = source!("matmul/teams").needs(&[TEAM]);
const TEAM_WALK: Source = source!("matmul/team_walk")
    .needs(&[TEAMS, TASK, LEFT, RIGHT, RUN_WORDS])
    .bindings(&[&A.read(), &B.read()])
    .flags(&["RUNS", "IN_RANGES"]);
const TEAM_TABLE: Source = source!("matmul/team_table").needs(&[TEAM_WALK, TABLE]);
const TEAM_SORT: Source = source!("matmul/team_sort").needs(&[TEAM_TABLE]);
const COUNT: Source = source!("matmul/count_teams").needs(&[TEAM_TABLE]);
const FILL: Source = source!("matmul/fill_teams").needs(&[TEAM_SORT]);
const LISTED: Source = source!("matmul/team_tasks")
    .needs(&[TEAMS, TASK_GROUP])
    .constants(&[&[("LISTED", 1), ("SHARED", 1)]]);
const EVERY_ROW: Source = source!("matmul/team_rows")
    .needs(&[TEAMS, TASK, LEFT])
    .parameters(&[&["task_count", "c_first_row", "cols", "team_bits", "most_entries"]])
    .constants(&[&[("LISTED", 0)]]);
const BLOCKS: Source = source!("matmul/team_blocks")
    .needs(&[TEAM_TABLE, RANK])
    .bindings(&[&[Binding::read("b_runs", Item::Word)]])
    .constants(&[&[("RUNS", 1)]]);

static COUNT_TEAMS: Kernel =
    counting("count_by_team", &[totals::CONSTANTS], &[LISTED, COUNTED, COUNT]);
static COUNT_RUNS: Kernel = counting(
    "count_by_run",
    &[totals::CONSTANTS],
    &[LISTED, BLOCKS, COUNTED, source!("matmul/count_runs")],
);
static FILL_TEAMS: Kernel = filling("fill_by_team", &[], &[LISTED, FILL]);
static FILL_RUNS: Kernel =
    filling("fill_by_run", &[], &[LISTED, BLOCKS, TEAM_SORT, source!("matmul/fill_runs")]);

static COUNT_ALL: Kernel = Kernel {
    name: "count_all_by_team",
    parameters: &[&["group_rows"]],
    bindings: &[ROW_ENTRIES],
    constants: &[&[("IN_RANGES", 1)]],
    sources: &[EVERY_ROW, SPAN, TALLY, COUNT],
};

static FILL_ALL: Kernel = Kernel {
    name: "fill_all_by_team",
    parameters: &[&[C.columns]],
    bindings: &[&C.write()],
    constants: &[],
    sources: &[EVERY_ROW, FILL],
};

/// Where a kernel's tasks come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tasks {
    EveryRow,
    Listed,
    /// Listed, and among runs of rows.
    Runs,
}

fn variant(
    kernel: &'static Kernel,
    teams: &Teams,
    tasks: Tasks,
    (lanes, lane_slots): (u32, u32),
) -> Variant {
    // Among runs, each slot has a bitmask too.
    let (run, slot_words) = if tasks == Tasks::Runs { (teams.run, 2) } else { (1, 1) };
    (Variant::new(kernel, lanes).constant("ITEMS", teams.items))
        .constant("ENTRIES", teams.lane_entries(lanes))
        .constant("RUN", run)
        .constant("LANE_SLOTS", lane_slots)
        .constant("SLOTS", lanes * lane_slots)
        .constant("TABLE", slot_words * lanes * lane_slots)
}

pub(super) fn count(teams: &Teams, tasks: Tasks) -> Variant {
    let kernel = match tasks {
        Tasks::EveryRow => &COUNT_ALL,
        Tasks::Listed => &COUNT_TEAMS,
        Tasks::Runs => &COUNT_RUNS,
    };
    let slots = if tasks == Tasks::Runs { teams.run_slots } else { teams.count_slots };
    variant(kernel, teams, tasks, (TEAM_LANES, slots))
}

pub(super) fn fill(teams: &Teams, table: TeamTable, tasks: Tasks) -> Variant {
    let kernel = match tasks {
        Tasks::EveryRow => &FILL_ALL,
        Tasks::Listed => &FILL_TEAMS,
        Tasks::Runs => &FILL_RUNS,
    };
    (variant(kernel, teams, tasks, (table.lanes, table.slots)).constant("KEYS", table.keys))
        .constant("PAIRS", table.keys / 2)
        .constant("KEY_BITS", table.keys.ilog2())
        .constant("SUMS", table.entries)
}
