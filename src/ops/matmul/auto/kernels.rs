//! The declarations of `auto`'s kernels.

use super::super::part::{PATTERNS, ROW_ENTRIES};
use crate::ScalarKind;
use crate::backend::{Binding, Constants, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::{A, B, C, LEFT, LEFT_PARAMETERS, RIGHT};
use crate::primitives::totals::{self, PARTITION, TALLY};
use crate::primitives::walk::{ADD_BATCH, WALK, walking};
use crate::primitives::{
    INTEGERS, LANES, MASK_BITS, RANK, RANK_CONSTANTS, TABLE, TRIE, WIDE, WORKGROUP,
};
use crate::runtime::tuning::{Bitmasks, LaneMerge, Table};

/// The size of a task in a list, in words.
pub(super) const TASK_WORDS: u64 = 8;

/// The parameters that say how many tasks go 1, 2, 4, 8 and 16 to a workgroup.
pub(super) const GROUP_SIZES: [&str; 5] = ["tasks_1", "tasks_2", "tasks_4", "tasks_8", "tasks_16"];

const TASK: Source = source!("matmul/task");
const RULES: Source = source!("matmul/rules");
const PIECES: Source = source!("matmul/pieces");
const LISTED_TASKS: Source = source!("matmul/listed");
const COUNTED: Source = source!("matmul/counted");
const BROADCAST: Source = source!("matmul/broadcast");
const BITMASKS: Source = source!("matmul/bitmasks");
const TASK_GROUP: Source = source!("matmul/task_group");
const CHUNK: Source = source!("matmul/chunk");
const SUMS: Source = source!("matmul/sums");

const TASKS: Binding = Binding::read("tasks", Item::Quad);
const LISTED: Binding = Binding::write("listed", Item::Quad);
const TASK_COUNTS: Binding = Binding::write("task_counts", Item::Word);
const BIN_RULES: Binding = Binding::read("rules", Item::Quad);

const BIN_PARAMETERS: &[&str] = &["first_bin", "rule_count"];
const PIECE_PARAMETERS: &[&str] =
    &["rows", "c_first_row", "piece_products", "expanded_length", "window_columns"];
/// A piece finds its place by adding up those before it, so a row has no more than this.
pub(super) const MAX_PIECES: u32 = 4096;
/// A table that may be too small gives up after this many probes.
const PATIENCE: &[(&str, u32)] = &[("PATIENCE", 32)];
const PIECE_CONSTANTS: &[(&str, u32)] = &[
    ("MAX_PIECES", MAX_PIECES),
    // Each piece searches every row of B that its row uses, which pays only if it finds this many
    // products there on average.
    ("PRODUCTS_A_SEARCH", 4),
    // A piece of a dense row may have this many times the usual products.
    ("DENSE_PIECES", 4),
];
const TASK_PARAMETERS: &[&str] = &[B.columns, "first_task", "task_count"];
const GROUP_CONSTANTS: &[(&str, u32)] =
    &[("GROUP_SIZES", GROUP_SIZES.len() as u32), ("MAX_TEAMS", 1 << (GROUP_SIZES.len() - 1))];

pub(super) static ANALYSE: Kernel = Kernel {
    name: "analyse",
    parameters: &[
        LEFT_PARAMETERS,
        BIN_PARAMETERS,
        PIECE_PARAMETERS,
        &[B.columns, "cols", "block_rows", "find_spans"],
    ],
    bindings: &[PATTERNS, totals::BINDINGS, &[BIN_RULES, Binding::write("summaries", Item::Quad)]],
    constants: &[totals::CONSTANTS, PIECE_CONSTANTS, &[("ITEMS", ANALYSIS_ITEMS)]],
    sources: &[
        INTEGERS,
        WORKGROUP,
        WIDE,
        TALLY,
        PARTITION,
        LEFT,
        RIGHT,
        TASK,
        RULES,
        PIECES,
        source!("matmul/analyse"),
    ],
};

/// The neighbouring entries of A that a lane analyses at once.
pub(super) const ANALYSIS_ITEMS: u32 = 4;

pub(super) static LIST_ROWS: Kernel = Kernel {
    name: "list_rows",
    parameters: &[LEFT_PARAMETERS, BIN_PARAMETERS, PIECE_PARAMETERS],
    bindings: &[
        totals::BINDINGS,
        &[A.read()[0], BIN_RULES, Binding::read("summaries", Item::Quad), LISTED],
    ],
    constants: &[totals::CONSTANTS, PIECE_CONSTANTS],
    sources: &[
        INTEGERS,
        WORKGROUP,
        PARTITION,
        LEFT,
        TASK,
        RULES,
        PIECES,
        source!("matmul/list_rows"),
    ],
};

const REBIN_BINDINGS: &[Binding] = &[BIN_RULES, TASKS, Binding::read(TASK_COUNTS.name, Item::Word)];
const REBIN_SOURCES: &[Source] =
    &[INTEGERS, WORKGROUP, PARTITION, TASK, LISTED_TASKS, RULES, source!("matmul/rebin")];

pub(super) static BIN_TASKS: Kernel = Kernel {
    name: "bin_tasks",
    parameters: &[BIN_PARAMETERS, &["task_count"]],
    bindings: &[totals::BINDINGS, REBIN_BINDINGS],
    constants: &[totals::CONSTANTS],
    sources: REBIN_SOURCES,
};

pub(super) static LIST_TASKS: Kernel = Kernel {
    name: "list_tasks",
    parameters: &[BIN_PARAMETERS, &["task_count"]],
    bindings: &[totals::BINDINGS, REBIN_BINDINGS, &[Binding::read("offsets", Item::Word), LISTED]],
    constants: &[totals::CONSTANTS, &[("LIST", 1)]],
    sources: REBIN_SOURCES,
};

const LANE_MERGE: Source = source!("matmul/lane_merge");

static COUNT_ALL_LANES: Kernel = Kernel {
    name: "count_all_by_lane",
    parameters: &[LEFT_PARAMETERS, &[B.columns, "task_count", "c_first_row"]],
    bindings: &[PATTERNS, ROW_ENTRIES, totals::BINDINGS],
    constants: &[totals::CONSTANTS],
    sources: &[INTEGERS, WORKGROUP, WIDE, TALLY, LEFT, RIGHT, TASK, LANE_MERGE],
};

static FILL_ALL_LANES: Kernel = Kernel {
    name: "fill_all_by_lane",
    parameters: &[LEFT_PARAMETERS, &[B.columns, C.columns, "task_count", "c_first_row"]],
    bindings: &[&A.read(), &B.read(), &C.write()],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, LEFT, RIGHT, TASK, LANE_MERGE],
};

/// A kernel that counts listed tasks.
const fn counting(name: &'static str, constants: Constants, sources: &'static [Source]) -> Kernel {
    const LEFTOVERS: Binding = Binding::write("leftovers", Item::Word);
    let bindings: &[&[Binding]] =
        &[PATTERNS, ROW_ENTRIES, totals::BINDINGS, &[TASKS, TASK_COUNTS, LEFTOVERS]];
    Kernel {
        name,
        parameters: &[LEFT_PARAMETERS, TASK_PARAMETERS, &GROUP_SIZES],
        bindings,
        constants,
        sources,
    }
}

/// A kernel that fills listed tasks.
const fn filling(name: &'static str, constants: Constants, sources: &'static [Source]) -> Kernel {
    const BINDINGS: &[&[Binding]] = &[&A.read(), &B.read(), &C.write(), &[TASKS]];
    let parameters: &[&[&str]] = &[LEFT_PARAMETERS, TASK_PARAMETERS, &GROUP_SIZES, &[C.columns]];
    Kernel { name, parameters, bindings: BINDINGS, constants, sources }
}

static COUNT_LANES: Kernel = counting(
    "count_by_lane",
    &[&[("LISTED", 1)]],
    &[INTEGERS, WORKGROUP, LEFT, RIGHT, TASK, LISTED_TASKS, COUNTED, LANE_MERGE],
);

static FILL_LANES: Kernel = filling(
    "fill_by_lane",
    &[&[("LISTED", 1)]],
    &[INTEGERS, WORKGROUP, LEFT, RIGHT, TASK, LISTED_TASKS, LANE_MERGE],
);

static COUNT: Kernel = counting(
    "count",
    &[totals::CONSTANTS, GROUP_CONSTANTS, PATIENCE],
    &[
        INTEGERS,
        WORKGROUP,
        TABLE,
        LEFT,
        RIGHT,
        TASK,
        LISTED_TASKS,
        COUNTED,
        TASK_GROUP,
        WALK,
        CHUNK,
        source!("matmul/count"),
    ],
);

static COUNT_BITMASKS: Kernel = counting(
    "count_bitmasks",
    &[RANK_CONSTANTS, totals::CONSTANTS],
    &[INTEGERS, WORKGROUP, TABLE, LEFT, RIGHT, TASK, LISTED_TASKS, COUNTED, BROADCAST, BITMASKS],
);

static FILL_BITMASKS: Kernel = filling(
    "fill_bitmasks",
    &[RANK_CONSTANTS],
    &[INTEGERS, WORKGROUP, TABLE, RANK, LEFT, RIGHT, TASK, LISTED_TASKS, SUMS, BROADCAST, BITMASKS],
);

static FILL_EXPAND: Kernel = filling(
    "fill_expand",
    &[RANK_CONSTANTS, GROUP_CONSTANTS, &[("FEW_PRODUCTS", 1)]],
    &[
        INTEGERS,
        WORKGROUP,
        TABLE,
        RANK,
        TRIE,
        LEFT,
        RIGHT,
        TASK,
        LISTED_TASKS,
        TASK_GROUP,
        WALK,
        CHUNK,
        SUMS,
        ADD_BATCH,
        source!("matmul/fill_expand"),
    ],
);

static FILL_HASH: Kernel = filling(
    "fill_hash",
    &[RANK_CONSTANTS, PATIENCE],
    &[
        INTEGERS,
        WORKGROUP,
        TABLE,
        RANK,
        TRIE,
        LEFT,
        RIGHT,
        TASK,
        LISTED_TASKS,
        TASK_GROUP,
        WALK,
        CHUNK,
        SUMS,
        ADD_BATCH,
        source!("matmul/fill_hash"),
    ],
);

static FILL_WINDOW: Kernel = filling(
    "fill_window",
    &[RANK_CONSTANTS],
    &[
        INTEGERS,
        WORKGROUP,
        TABLE,
        RANK,
        LEFT,
        RIGHT,
        TASK,
        LISTED_TASKS,
        TASK_GROUP,
        WALK,
        CHUNK,
        SUMS,
        ADD_BATCH,
        source!("matmul/fill_window"),
    ],
);

pub(super) fn plain(kernel: &'static Kernel) -> Variant {
    Variant::new(kernel, LANES)
}

/// The counting and the filling lane merge, for listed tasks or for every row.
pub(super) fn lane_merges(shape: LaneMerge, is_listed: bool) -> [Variant; 2] {
    let kernels =
        if is_listed { [&COUNT_LANES, &FILL_LANES] } else { [&COUNT_ALL_LANES, &FILL_ALL_LANES] };
    kernels.map(|kernel| {
        (Variant::new(kernel, shape.lanes).constant("WAYS", shape.ways))
            .constant("STAGE", shape.stage)
    })
}

pub(super) fn count(shape: Table, is_shared: bool) -> Variant {
    walking(&COUNT, shape).constant("SHARED", is_shared.into())
}

pub(super) fn fill_expand(lanes: u32, items: u32, is_shared: bool, kind: ScalarKind) -> Variant {
    (walking(&FILL_EXPAND, Table { lanes, items, slots: lanes * items }))
        .constant("SHARED", is_shared.into())
        .constant("KEYS", items)
        .constant("SUMS", lanes * items)
        .constant("SUMS_IN_TABLE", (kind.bytes() == 4).into())
}

pub(super) fn fill_hash(shape: Table) -> Variant {
    (walking(&FILL_HASH, shape).constant("SUMS", shape.slots))
        .constant("LANE_SLOTS", shape.slots / shape.lanes)
        .constant("KEYS", shape.slots / 2 / shape.lanes)
}

pub(super) fn fill_window(shape: Table) -> Variant {
    walking(&FILL_WINDOW, Table { slots: shape.slots / MASK_BITS, ..shape })
        .constant("SUMS", shape.slots)
}

/// A bitmask kernel, with `room` words of its table before the keys and the bitmasks.
fn with_bitmasks(
    kernel: &'static Kernel,
    Bitmasks { table, most, .. }: Bitmasks,
    room: u32,
) -> Variant {
    (Variant::new(kernel, table.lanes).constant("ITEMS", table.items))
        .constant("SLOTS", table.slots)
        .constant("LANE_SLOTS", table.slots / table.lanes)
        .constant("TABLE", room + 2 * table.slots)
        .constant("MOST_BITMASKS", most)
}

pub(super) fn count_bitmasks(shape: Bitmasks) -> Variant {
    with_bitmasks(&COUNT_BITMASKS, shape, 0)
}

pub(super) fn fill_bitmasks(shape: Bitmasks, sums: u32, kind: ScalarKind) -> Variant {
    let are_in_table = kind.bytes() == 4;
    (with_bitmasks(
        &FILL_BITMASKS,
        shape,
        if are_in_table { sums.max(shape.most) } else { shape.most },
    ))
    .constant("SUMS", sums)
    .constant("SUMS_IN_TABLE", are_in_table.into())
}
