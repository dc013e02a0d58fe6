//! The declarations of the masked product's kernels.

use super::side;
use crate::backend::{Binding, Constants, Item, Kernel, Source, Variant, source};
use crate::matrix::device_dense::{PACKS, packing};
use crate::matrix::roles::{A, B, C, GATHER_DOT, INTERSECT, MASK_ROW_SEARCH};
use crate::ops::dot::spread::{LIST_PAIR, SUMS, TAGS};
use crate::primitives::kept::KEPT;
use crate::primitives::totals::TALLY;
use crate::primitives::{INTEGERS, LANES, TABLE, TEAM, WORKGROUP};
use crate::runtime::tuning::Dots;
use crate::{ScalarKind, Semiring};

/// Room for the buckets; an even number, since two are counted in a word.
pub(super) const BUCKETS: u32 = 6;
/// The last bucket has the dots that are spread over the device, whatever the operands are.
pub(super) const SPREAD: u32 = BUCKETS - 1;
/// The list has the start of each bucket and the end of the last, and then so many words a dot.
pub(super) const HEADER: u32 = BUCKETS + 1;
pub(super) const DOT_WORDS: u32 = 3;

const LIST_CONSTANTS: &[(&str, u32)] = &[("HEADER", HEADER), ("DOT_WORDS", DOT_WORDS)];
const CLASSIFY_CONSTANTS: &[(&str, u32)] = &[
    ("BUCKET_PAIRS", BUCKETS / 2),
    // The buckets, in the order of `buckets::buckets`: with a dense operand, and with none.
    ("DENSE_SHORT", 0),
    ("DENSE_LONG", 1),
    ("TINY", 0),
    ("SKEWED_SHORT", 1),
    ("SKEWED", 2),
    ("MERGE_PATH", 3),
    ("PROBE", 4),
    ("SPREAD", SPREAD),
];

const SIDES: Source = source!("masked/sides")
    .needs(&[INTEGERS])
    .parameters(&[side::PARAMETERS])
    .bindings(&[&[A.read()[0], B.read()[0]]]);
const SLOTS: Source = source!("masked/slots")
    .parameters(&[&["has_a_slots", "first_a_slot", "first_b_slot"]])
    .bindings(&[&[Binding::read("a_slots", Item::Word), Binding::read("b_slots", Item::Word)]]);
const LISTED: Source = source!("masked/listed")
    .needs(&[SIDES, INTERSECT, KEPT])
    .parameters(&[&["first_dot", "end_dot"]])
    .bindings(&[&[Binding::read("dots", Item::Word), C.write()[1]]])
    .constants(&[LIST_CONSTANTS]);
const CLASSIFICATION: Source = source!("masked/classify", cuda)
    .needs(&[INTEGERS, WORKGROUP, MASK_ROW_SEARCH, SIDES, SLOTS])
    .parameters(&[
        &["first_entry", "end_entry", "has_allowed", "short_length", "few_keys"],
        &["tiny_length", "probe_length", "probe_run", "probe_skew", "spread_length"],
    ])
    .bindings(&[&[Binding::read("allowed", Item::Word)]])
    .constants(&[CLASSIFY_CONSTANTS])
    .flags(&["SCATTER"]);

pub(super) static CLASSIFY: Kernel = Kernel {
    name: "dots_classify",
    parameters: &[],
    bindings: &[&[Binding::write("counts", Item::Word)]],
    constants: &[],
    sources: &[CLASSIFICATION],
};

pub(super) static SCATTER: Kernel = Kernel {
    name: "dots_scatter",
    parameters: &[],
    bindings: &[&[Binding::read("offsets", Item::Word), Binding::write("dots", Item::Word)]],
    constants: &[LIST_CONSTANTS, &[("SCATTER", 1)]],
    sources: &[CLASSIFICATION],
};

/// A kernel with a team for each dot. Its constant says how the team shares the dot.
const fn teams(name: &'static str, constants: Constants) -> Kernel {
    const TEAMS: Source = source!("masked/teams", cuda)
        .needs(&[INTERSECT, GATHER_DOT, LISTED, TALLY])
        .flags(&["MERGE", "SEARCH", "GATHER"]);
    Kernel { name, parameters: &[&["width_bits"]], bindings: &[], constants, sources: &[TEAMS] }
}

pub(super) static MERGE: Kernel = teams("dots_merge", &[&[("MERGE", 1)]]);
pub(super) static SEARCH: Kernel = teams("dots_search", &[&[("SEARCH", 1)]]);
pub(super) static GATHER: Kernel = teams("dots_gather", &[&[("GATHER", 1)]]);

static PROBE: Kernel = Kernel {
    name: "dots_probe",
    parameters: &[&["width_bits"]],
    bindings: &[],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, TALLY, TABLE, INTERSECT, LISTED, source!("masked/probe")],
};

static SAMPLED: Kernel = Kernel {
    name: "dots_sampled",
    parameters: &[&["packs", "width_bits"]],
    bindings: &[&[
        Binding::read(A.values, Item::Pack),
        Binding::read(B.values, Item::Pack),
        C.write()[1],
    ]],
    constants: &[],
    sources: &[TEAM, PACKS, MASK_ROW_SEARCH, SLOTS, source!("masked/sampled")],
};

pub(super) static LIST_SPREAD: Kernel = Kernel {
    name: "dots_list_spread",
    parameters: &[],
    bindings: &[&[Binding::read("dots", Item::Word)]],
    constants: &[LIST_CONSTANTS],
    sources: &[SIDES, LIST_PAIR, source!("masked/list_spread")],
};

static STORE_SPREAD: Kernel = Kernel {
    name: "dots_store_spread",
    parameters: &[],
    bindings: &[SUMS, &[Binding::read("dot_matches", Item::Word), C.write()[1]]],
    constants: &[],
    sources: &[TAGS, KEPT, TALLY, source!("masked/store_spread")],
};

pub(super) fn store_spread(kind: ScalarKind) -> Variant {
    Variant::new(&STORE_SPREAD, LANES).scalar(kind)
}

/// [`CLASSIFY`] or [`SCATTER`].
pub(super) fn classifying(kernel: &'static Kernel, tuning: &Dots) -> Variant {
    Variant::new(kernel, LANES)
        .constant("ITEMS", tuning.classify_items)
        .constant("SKEW", tuning.skew)
}

/// The slots that the table's bytes hold: a column each, and a value if the semiring reads it.
pub(super) fn probe_slots(tuning: &Dots, kind: ScalarKind, semiring: &Semiring) -> u32 {
    tuning.probe_slots(kind.bytes() as u32, semiring.reads_left())
}

pub(super) fn probe(tuning: &Dots, kind: ScalarKind, semiring: &Semiring) -> Variant {
    (Variant::new(&PROBE, tuning.probe_lanes)
        .constant("TABLE", probe_slots(tuning, kind, semiring)))
    .constant("READS_LEFT", semiring.reads_left().into())
    .constant("SKETCH_WORDS", tuning.sketch_words)
    .constant("SPARE_BITS", tuning.probe_spare_bits)
    .constant("SLICE", tuning.probe_slice)
    .constant("ITEMS", tuning.probe_items)
}

pub(super) fn sampled(tuning: &Dots, is_packed: bool) -> Variant {
    packing(Variant::new(&SAMPLED, tuning.lanes), is_packed).constant("ITEMS", tuning.sampled_packs)
}

pub(crate) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: ScalarKind,
    semiring: &Semiring,
) -> Vec<Variant> {
    let list = crate::ops::dot::spread::listing(&LIST_SPREAD, tuning.dot_tile);
    let tuning = &tuning.dots;
    let teams = [&MERGE, &SEARCH, &GATHER].map(|kernel| Variant::new(kernel, tuning.lanes));
    let others = [probe(tuning, kind, semiring), sampled(tuning, false), sampled(tuning, true)];
    (teams.into_iter().chain(others).map(|variant| variant.scalar(kind).semiring(semiring)))
        .chain([list, store_spread(kind)])
        .chain([&CLASSIFY, &SCATTER].map(|kernel| classifying(kernel, tuning)))
        .collect()
}
