//! Each pair's steps are cut into shares, one for each lane, and the shares of all pairs into tiles,
//! one for each workgroup. The tiles' carries are added level by level.

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::{GATHER_DOT, INTERSECT};
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES, TEAM, WORKGROUP_ADD};
use crate::runtime::tuning::DotTile;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Error, Result, ScalarKind, Semiring};

pub(crate) const PAIRS: Source = source!("dot/pairs")
    .needs(&[INTEGERS])
    .parameters(&[&["has_pairs", "pair_count", "a_entries", "b_entries"]])
    .bindings(&[&[Binding::read("dot_pairs", Item::Word)]]);
/// Adds up a tile's partial dots. A kernel that calls it also needs the tile's cuts and its carry.
pub(crate) const RUNS: Source =
    source!("dot/runs", cuda).parameters(&[&["first_carry"]]).bindings(&[&[READ_CUTS], DOTS]);
const LOOKUPS: Source = source!("dot/lookups").needs(&[INTERSECT, PAIRS, RUNS]).flags(&["GATHER"]);

const READ_CUTS: Binding = Binding::read("dot_cuts", Item::Quad);
const WRITE_CUTS: Binding = Binding::write("dot_cuts", Item::Quad);
const DOTS: &[Binding] =
    &[Binding::write("dot_sums", Item::Value), Binding::write("dot_matches", Item::Word)];

/// A search takes about as long as so many steps of a merge.
pub(crate) const SEARCH_STEPS: u64 = 32;

static BEGIN: Kernel = Kernel {
    name: "dot_begin",
    parameters: &[&["pair_count"]],
    bindings: &[DOTS],
    constants: &[],
    sources: &[source!("dot/begin")],
};

static CUTS: Kernel = Kernel {
    name: "dot_cuts",
    parameters: &[&["tiles"]],
    bindings: &[&[WRITE_CUTS]],
    constants: &[],
    sources: &[INTEGERS, INTERSECT, PAIRS, source!("dot/cuts", cuda)],
};

static STARTS: Kernel = Kernel {
    name: "dot_starts",
    parameters: &[&["tiles"]],
    bindings: &[&[WRITE_CUTS]],
    constants: &[],
    sources: &[PAIRS, source!("dot/starts")],
};

static TILE: Kernel = Kernel {
    name: "dot_tile",
    parameters: &[&["first_carry"]],
    bindings: &[&[READ_CUTS], DOTS],
    constants: &[],
    sources: &[INTEGERS, TEAM, WORKGROUP_ADD, INTERSECT, source!("dot/tile", cuda)],
};

static MIXED: Kernel = Kernel {
    name: "dot_mixed",
    parameters: &[],
    bindings: &[],
    constants: &[],
    sources: &[INTEGERS, INTERSECT, PAIRS, RUNS, source!("dot/mixed", cuda)],
};

static SEARCH: Kernel = Kernel {
    name: "dot_search",
    parameters: &[],
    bindings: &[],
    constants: &[],
    sources: &[LOOKUPS],
};

static GATHER: Kernel = Kernel {
    name: "dot_gather",
    parameters: &[],
    bindings: &[],
    constants: &[&[("GATHER", 1)]],
    sources: &[GATHER_DOT, LOOKUPS],
};

static CARRY: Kernel = Kernel {
    name: "dot_carry",
    parameters: &[&["carries", "tile_stride"]],
    bindings: &[],
    constants: &[],
    sources: &[RUNS, source!("dot/carry", cuda)],
};

/// Pairs of a row of A and a row of B.
pub(super) struct Pairs {
    pub count: u32,
    pub shares: u64,
    /// As `dot/pairs` describes it. With `whole_rows` it is not read, and any buffer stands in.
    pub list: Lease,
    /// The entries of A and of B, if all of those are the only pair.
    pub whole_rows: Option<(u32, u32)>,
}

impl Pairs {
    /// Completes a list whose `counts` of shares have been launched, and reads back their total.
    pub(super) async fn of_list(
        job: &mut Job,
        list: Lease,
        counts: &Lease,
        count: u32,
    ) -> Result<Self> {
        let scan = Scan::reduce(job, counts, count)?;
        let shares = scan.extent(job).await?.total;
        // A total past a word makes offsets that wrap, but `Tiles` then refuses the batch unread.
        scan.write(job, &list)?;
        Ok(Self { count, shares, list, whole_rows: None })
    }
}

/// What the steps of a pair are.
#[derive(Clone, Copy)]
pub(crate) enum Walk {
    /// The entries of both rows, which are merged.
    Merge,
    /// The entries of the shorter row, for which the longer is searched.
    Search,
    /// The entries of the sparse row, or the cells of two dense rows.
    Gather,
    /// The entries of both rows, even if one is empty. This kernel takes each tile between its cuts.
    Union(&'static Kernel),
}

/// The dots of rows of two matrices of one scalar.
pub(crate) struct Tiles<'a> {
    /// The matrices as A and B, with all else that the walk's kernels take.
    pub arguments: Arguments,
    pub kind: ScalarKind,
    pub semiring: &'a Semiring,
}

fn cutting(kernel: &'static Kernel, tile: DotTile) -> Variant {
    Variant::new(kernel, LANES).constant("STEPS", tile.steps).constant("TILE_SHARES", tile.lanes)
}

/// A kernel with a workgroup for each tile.
pub(crate) fn summing(
    kernel: &'static Kernel,
    tile: DotTile,
    kind: ScalarKind,
    semiring: &Semiring,
) -> Variant {
    (Variant::new(kernel, tile.lanes).scalar(kind).semiring(semiring))
        .constant("STEPS", tile.steps)
        .constant("LOADS", tile.steps + 1)
}

impl Tiles<'_> {
    /// Buffers that will start with each pair's sum and its count of matches. If they do not fit,
    /// nothing is launched.
    pub(super) fn launch(
        &self,
        job: &mut Job,
        pairs: &Pairs,
        walk: Walk,
    ) -> Result<(Lease, Lease)> {
        let (tile, kind) = (job.device.tuning.dot_tile, self.kind);
        let lanes = pairs.shares.next_multiple_of(tile.lanes.into());
        let tiles = Error::check_index("the lanes of a batch of dots", lanes)? / tile.lanes;
        let fewer = |&carries: &u32| (carries > tile.lanes).then(|| carries.div_ceil(tile.lanes));
        let levels: Vec<u32> = std::iter::successors(Some(tiles), fewer).collect();
        let places = pairs.count + levels.iter().sum::<u32>();
        let cuts = job.scratch_words(4 * (tiles + 1))?;
        let sums = job.allocate(u64::from(places) * kind.bytes(), Purpose::Scratch)?;
        let matches = job.scratch_words(places)?;

        let arguments = (self.arguments.clone().buffer("dot_pairs", &pairs.list))
            .word("has_pairs", pairs.whole_rows.is_none().into())
            .word("a_entries", pairs.whole_rows.map_or(0, |entries| entries.0))
            .word("b_entries", pairs.whole_rows.map_or(0, |entries| entries.1))
            .word("pair_count", pairs.count)
            .word("tiles", tiles)
            .word("first_carry", pairs.count)
            .buffer("dot_cuts", &cuts)
            .buffer("dot_sums", &sums)
            .buffer("dot_matches", &matches);
        let variant = |kernel| summing(kernel, tile, kind, self.semiring);
        let (cutter, kernel, step_cost) = match walk {
            Walk::Merge => (&CUTS, &TILE, 1),
            Walk::Search => (&STARTS, &SEARCH, SEARCH_STEPS),
            Walk::Gather => (&STARTS, &GATHER, 1),
            Walk::Union(kernel) => (&CUTS, kernel, 1),
        };
        let steps = pairs.shares * u64::from(tile.steps) * step_cost;
        // A plan repeats launches, and would not repeat the clearing of a buffer.
        job.launch_lanes(&variant(&BEGIN), pairs.count, &arguments)?;
        if tiles > 0 {
            job.launch_lanes(&cutting(cutter, tile), tiles + 1, &arguments)?;
        }
        job.launch_long(&variant(kernel), tiles, &arguments, steps)?;
        if matches!(walk, Walk::Merge) && pairs.count > 1 {
            job.launch_long(&variant(&MIXED), tiles, &arguments, steps)?;
        }
        let mut first = pairs.count;
        for (level, carries) in (0..).zip(levels) {
            let arguments = (arguments.clone().word("first_carry", first).word("carries", carries))
                .word("tile_stride", tile.lanes.pow(level));
            job.launch_lanes(&variant(&CARRY), carries, &arguments)?;
            first += carries;
        }
        Ok((sums, matches))
    }
}

pub(super) fn variants(tile: DotTile, kind: ScalarKind, semiring: &Semiring) -> Vec<Variant> {
    let sums = [&BEGIN, &TILE, &MIXED, &SEARCH, &GATHER, &CARRY]
        .map(|kernel| summing(kernel, tile, kind, semiring));
    [&sums[..], &[&CUTS, &STARTS].map(|kernel| cutting(kernel, tile))].concat()
}
