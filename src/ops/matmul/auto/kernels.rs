//! The declarations of `auto`'s kernels.

use super::super::part::ROW_ENTRIES;
use super::runs::{A_RUNS, RUN_WORDS};
use crate::ScalarKind;
use crate::backend::{Binding, Constants, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::{A, B, C, LEFT, RIGHT};
use crate::primitives::totals::{self, PARTITION, TALLY};
use crate::primitives::walk::{ADD_BATCH, WALK, walking};
use crate::primitives::{INTEGERS, LANES, MASK_BITS, RANK, TABLE, TRIE, WORKGROUP};
use crate::runtime::Arguments;
use crate::runtime::tuning::{LaneMerge, Table, Tuned};

/// The size of a task in a list, in words.
pub(super) const TASK_WORDS: u64 = 8;

/// The parameters that say how many tasks go 1, 2, 4, 8 and 16 to a workgroup.
pub(super) const GROUP_SIZES: [&str; 5] = ["tasks_1", "tasks_2", "tasks_4", "tasks_8", "tasks_16"];

/// A piece finds its place by adding up those before it, so a row has no more than this.
pub(super) const MAX_PIECES: u32 = 4096;

pub(super) const TASK: Source = source!("matmul/task").needs(&[INTEGERS]);
pub(super) const SPAN: Source = source!("matmul/span").needs(&[WORKGROUP, LEFT, RIGHT]);
const RULES: Source = source!("matmul/rules")
    .needs(&[TASK])
    .parameters(&[&["rule_count"]])
    .bindings(&[&[Binding::read("rules", Item::Quad)]]);
const PIECES: Source = source!("matmul/pieces")
    .needs(&[RULES, LEFT])
    .parameters(&[&["c_first_row", "piece_products", "expanded_length", "window_columns"]])
    .constants(&[&[("MAX_PIECES", MAX_PIECES)]]);
const LISTED_TASKS: Source =
    source!("matmul/listed").needs(&[TASK]).bindings(&[&[Binding::read("tasks", Item::Quad)]]);
pub(super) const COUNTED: Source = source!("matmul/counted")
    .needs(&[TASK])
    .bindings(&[ROW_ENTRIES, &[Binding::write("task_counts", Item::Word)]]);
pub(super) const TASK_GROUP: Source = source!("matmul/task_group")
    .needs(&[LISTED_TASKS])
    .parameters(&[TASK_RANGE, &GROUP_SIZES])
    .constants(&[&[
        ("GROUP_SIZES", GROUP_SIZES.len() as u32),
        ("MAX_TEAMS", 1 << (GROUP_SIZES.len() - 1)),
    ]])
    .flags(&["SHARED"]);
const CHUNK: Source =
    source!("matmul/chunk").needs(&[TASK_GROUP, WALK, LEFT]).bindings(&[&A.read()]);
const UNLISTED: Source = source!("matmul/unlisted")
    .needs(&[WORKGROUP, TASK, LEFT])
    .parameters(&[&["c_first_row", "cols"]])
    .constants(&[&[("UNLISTED", 1)]])
    .flags(&["SHARED"]);
const CHUNK_OF_ROWS: Source = CHUNK.needs(&[TASK_GROUP.needs(&[UNLISTED]), WALK, LEFT]);
const COUNTS: Source = source!("matmul/count").flags(&["UNLISTED"]);
const WINDOWS: Source = source!("matmul/fill_window").flags(&["UNLISTED"]);
const SUMS: Source = source!("matmul/sums").needs(&[TABLE]).flags(&["SUMS_IN_TABLE"]);
const ADD_TO_SUMS: Source = ADD_BATCH.needs(&[WALK, SUMS]);
const REBIN: Source = source!("matmul/rebin")
    .needs(&[PARTITION, LISTED_TASKS, RULES])
    .parameters(&[&["task_count"]])
    .bindings(&[&[Binding::read("task_counts", Item::Word)]])
    .flags(&["LIST"]);
const LANE_MERGE: Source = source!("matmul/lane_merge")
    .needs(&[WORKGROUP, TASK, LEFT, RIGHT])
    .bindings(&[&A.read(), &B.read()])
    .flags(&["LISTED", "FXC"]);

/// The parameters that say which tasks of the list a launch takes.
const TASK_RANGE: &[&str] = &["first_task", "task_count"];
const LISTED: Binding = Binding::write("listed", Item::Quad);

static ANALYSE: Kernel = Kernel {
    name: "analyse",
    parameters: &[&["rows", "cols", "block_rows", "find_spans", A_RUNS.1]],
    bindings: &[&[Binding::write("summaries", Item::Quad), Binding::read(A_RUNS.0, Item::Word)]],
    constants: &[],
    sources: &[
        WORKGROUP,
        TALLY,
        PARTITION,
        LEFT,
        RIGHT,
        PIECES,
        RUN_WORDS,
        source!("matmul/analyse"),
    ],
};

static LIST_ROWS: Kernel = Kernel {
    name: "list_rows",
    parameters: &[&["rows"]],
    bindings: &[&[Binding::read("summaries", Item::Quad), LISTED]],
    constants: &[],
    sources: &[PARTITION, TASK, PIECES, source!("matmul/list_rows")],
};

pub(super) static BIN_TASKS: Kernel =
    Kernel { name: "bin_tasks", parameters: &[], bindings: &[], constants: &[], sources: &[REBIN] };

pub(super) static LIST_TASKS: Kernel = Kernel {
    name: "list_tasks",
    parameters: &[],
    bindings: &[&[Binding::read("offsets", Item::Word), LISTED]],
    constants: &[&[("LIST", 1)]],
    sources: &[REBIN],
};

pub(super) static LIST_LARGE: Kernel = Kernel {
    name: "list_large_rows",
    parameters: &[&[
        "task_count",
        "c_first_row",
        "cols",
        "most_entries",
        "whole_entries",
        "first_bin",
    ]],
    bindings: &[totals::BINDINGS, &[Binding::read("offsets", Item::Word), LISTED]],
    constants: &[],
    sources: &[TASK, SPAN, source!("matmul/list_large")],
};

static COUNT_ALL_LANES: Kernel = Kernel {
    name: "count_all_by_lane",
    parameters: &[&["task_count", "c_first_row", "b_longest"]],
    bindings: &[ROW_ENTRIES],
    constants: &[],
    sources: &[TALLY, LANE_MERGE],
};

static FILL_ALL_LANES: Kernel = Kernel {
    name: "fill_all_by_lane",
    parameters: &[&[C.columns, "task_count", "c_first_row"]],
    bindings: &[&C.write()],
    constants: &[],
    sources: &[LANE_MERGE],
};

/// A kernel of the symbolic phase, which counts the entries of listed tasks.
pub(super) const fn counting(
    name: &'static str,
    constants: Constants,
    sources: &'static [Source],
) -> Kernel {
    const BINDINGS: &[&[Binding]] = &[totals::BINDINGS, &[Binding::write("leftovers", Item::Word)]];
    Kernel { name, parameters: &[TASK_RANGE], bindings: BINDINGS, constants, sources }
}

/// A kernel of the numeric phase, which writes the entries of listed tasks to C.
pub(super) const fn filling(
    name: &'static str,
    constants: Constants,
    sources: &'static [Source],
) -> Kernel {
    const BINDINGS: &[&[Binding]] = &[&C.write()];
    Kernel { name, parameters: &[TASK_RANGE, &[C.columns]], bindings: BINDINGS, constants, sources }
}

static COUNT_LANES: Kernel =
    counting("count_by_lane", &[&[("LISTED", 1)]], &[LISTED_TASKS, COUNTED, LANE_MERGE]);

static FILL_LANES: Kernel =
    filling("fill_by_lane", &[&[("LISTED", 1)]], &[LISTED_TASKS, LANE_MERGE]);

static COUNT: Kernel = counting("count", &[totals::CONSTANTS], &[TABLE, COUNTED, CHUNK, COUNTS]);

static COUNT_ALL: Kernel = Kernel {
    name: "count_all",
    parameters: &[],
    bindings: &[ROW_ENTRIES],
    constants: &[],
    sources: &[TABLE, TALLY, CHUNK_OF_ROWS, COUNTS],
};

static FILL_EXPAND: Kernel = filling(
    "fill_expand",
    &[&[("FEW_PRODUCTS", 1)]],
    &[TRIE, CHUNK, ADD_TO_SUMS, source!("matmul/fill_expand")],
);

static FILL_ALL_EXPAND: Kernel = filling(
    "fill_all_expand",
    &[&[("FEW_PRODUCTS", 1)]],
    &[TRIE, CHUNK_OF_ROWS, ADD_TO_SUMS, source!("matmul/fill_expand")],
);

static FILL_HASH: Kernel =
    filling("fill_hash", &[], &[TRIE, CHUNK, ADD_TO_SUMS, source!("matmul/fill_hash")]);

static FILL_RANKED: Kernel =
    filling("fill_ranked", &[], &[RANK, CHUNK, ADD_TO_SUMS, source!("matmul/fill_ranked")]);

static FILL_WINDOW: Kernel = filling("fill_window", &[], &[RANK, CHUNK, ADD_TO_SUMS, WINDOWS]);

static FILL_ALL_WINDOW: Kernel =
    filling("fill_all_window", &[], &[RANK, CHUNK_OF_ROWS, SPAN, ADD_TO_SUMS, WINDOWS]);

/// Gives a launch the tasks from `first_task` on. Of them, `groups[n]` go 2^n to a workgroup.
pub(super) fn bind_tasks(arguments: Arguments, first_task: u32, groups: &[u32]) -> Arguments {
    let arguments =
        arguments.word("first_task", first_task).word("task_count", groups.iter().sum());
    (GROUP_SIZES.iter().zip(groups.iter().copied().chain(std::iter::repeat(0))))
        .fold(arguments, |all, (name, tasks)| all.word(name, tasks))
}

pub(super) fn plain(kernel: &'static Kernel) -> Variant {
    Variant::new(kernel, LANES)
}

/// A kernel that cuts heavy rows into pieces.
fn cutting(kernel: &'static Kernel, tuning: &Tuned) -> Variant {
    (plain(kernel).constant("PRODUCTS_A_SEARCH", tuning.binning.search_products))
        .constant("DENSE_PIECES", tuning.binning.dense_pieces)
        .constant("LONG_PIECE", tuning.binning.long_piece)
}

pub(super) fn analyse(tuning: &Tuned) -> Variant {
    cutting(&ANALYSE, tuning).constant("ITEMS", tuning.binning.analysis_items)
}

pub(super) fn list_rows(tuning: &Tuned) -> Variant {
    cutting(&LIST_ROWS, tuning)
}

/// The counting and the filling lane merge, for listed tasks or for every row.
pub(super) fn lane_merges(shape: LaneMerge, is_listed: bool) -> [Variant; 2] {
    let kernels =
        if is_listed { [&COUNT_LANES, &FILL_LANES] } else { [&COUNT_ALL_LANES, &FILL_ALL_LANES] };
    let lane_rows = if is_listed { 1 } else { shape.empty_rows };
    kernels.map(|kernel| {
        (Variant::new(kernel, shape.lanes).constant("WAYS", shape.ways))
            .constant("STAGE", shape.stage)
            .constant("LANE_ROWS", lane_rows)
            .constant("SKIPS_ROWS", (lane_rows > 1).into())
    })
}

pub(super) fn count(tuning: &Tuned, shape: Table, is_shared: bool) -> Variant {
    (walking(&COUNT, shape).constant("SHARED", is_shared.into()))
        .constant("MOST_PROBES", tuning.binning.most_probes)
}

/// For every row, in a bitmap of all the columns.
pub(super) fn count_all(shape: Table) -> Variant {
    walking(&COUNT_ALL, shape)
}

pub(super) fn fill_expand(lanes: u32, items: u32, is_shared: bool, kind: ScalarKind) -> Variant {
    expanding(&FILL_EXPAND, (lanes, items), is_shared, kind)
}

/// The shared kernel, for every row.
pub(super) fn fill_all_expand(lanes: u32, items: u32, kind: ScalarKind) -> Variant {
    expanding(&FILL_ALL_EXPAND, (lanes, items), true, kind)
}

fn expanding(
    kernel: &'static Kernel,
    (lanes, items): (u32, u32),
    is_shared: bool,
    kind: ScalarKind,
) -> Variant {
    (walking(kernel, Table { lanes, items, slots: lanes * items }))
        .constant("SHARED", is_shared.into())
        .constant("KEYS", items)
        .constant("SUMS", lanes * items)
        .constant("SUMS_IN_TABLE", (kind.bytes() == 4).into())
}

pub(super) fn fill_hash(tuning: &Tuned, shape: Table) -> Variant {
    (walking(&FILL_HASH, shape).constant("SUMS", shape.slots))
        .constant("LANE_SLOTS", shape.slots / shape.lanes)
        .constant("KEYS", shape.slots / 2 / shape.lanes)
        .constant("MOST_PROBES", tuning.binning.most_probes)
}

pub(super) fn fill_window(shape: Table) -> Variant {
    windowed(&FILL_WINDOW, shape)
}

pub(super) fn fill_all_window(shape: Table) -> Variant {
    windowed(&FILL_ALL_WINDOW, shape)
}

fn windowed(kernel: &'static Kernel, shape: Table) -> Variant {
    walking(kernel, Table { slots: shape.slots / MASK_BITS, ..shape }).constant("SUMS", shape.slots)
}

/// The slots of the shape are the columns of its bitmap.
pub(super) fn fill_ranked(shape: Table, sums: u32) -> Variant {
    walking(&FILL_RANKED, Table { slots: shape.slots / MASK_BITS, ..shape }).constant("SUMS", sums)
}
