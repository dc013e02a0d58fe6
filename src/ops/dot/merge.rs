//! The merge path. Each pair's merge is cut into shares of a few steps, one for each lane, and the
//! shares of all pairs into tiles, one for each workgroup. The tiles' carries are added level by level.

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, B, INTERSECT};
use crate::primitives::{INTEGERS, LANES, TEAM, WORKGROUP_ADD};
use crate::runtime::tuning::DotTile;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Error, Result, ScalarKind, Semiring, ValueType};

const PAIRS: Source = source!("dot/pairs")
    .needs(&[INTEGERS])
    .parameters(&[&["has_pairs", "pair_count", "a_entries", "b_entries"]])
    .bindings(&[&[Binding::read("dot_pairs", Item::Word)]]);
const RUNS: Source = source!("dot/runs", cuda).bindings(&[DOTS]);

const READ_CUTS: Binding = Binding::read("dot_cuts", Item::Quad);
const DOTS: &[Binding] =
    &[Binding::write("dot_sums", Item::Value), Binding::write("dot_matches", Item::Word)];

static CUTS: Kernel = Kernel {
    name: "dot_cuts",
    parameters: &[&["tiles"]],
    bindings: &[&[Binding::write("dot_cuts", Item::Quad)]],
    constants: &[],
    sources: &[INTEGERS, INTERSECT, PAIRS, source!("dot/cuts", cuda)],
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
    parameters: &[&["first_carry"]],
    bindings: &[&[READ_CUTS]],
    constants: &[],
    sources: &[INTEGERS, INTERSECT, PAIRS, RUNS, source!("dot/mixed", cuda)],
};

static CARRY: Kernel = Kernel {
    name: "dot_carry",
    parameters: &[&["first_carry", "carries", "tile_stride"]],
    bindings: &[&[READ_CUTS]],
    constants: &[],
    sources: &[RUNS, source!("dot/carry", cuda)],
};

/// Pairs of a row of A and a row of B.
pub(super) struct Pairs {
    pub count: u32,
    pub shares: u64,
    /// As `dot/pairs` describes it.
    pub list: Option<Lease>,
}

/// Two matrices of one scalar, whose rows are to be multiplied.
pub(super) struct Merge<'a> {
    pub a: &'a DeviceCsr,
    pub b: &'a DeviceCsr,
    pub semiring: &'a Semiring,
}

fn cuts_variant(tile: DotTile) -> Variant {
    Variant::new(&CUTS, LANES).constant("STEPS", tile.steps).constant("TILE_SHARES", tile.lanes)
}

fn summing(
    kernel: &'static Kernel,
    tile: DotTile,
    kind: ScalarKind,
    semiring: &Semiring,
) -> Variant {
    (Variant::new(kernel, tile.lanes).scalar(kind).semiring(semiring))
        .constant("STEPS", tile.steps)
        .constant("LOADS", tile.steps + 1)
}

impl Merge<'_> {
    /// The one pair of two matrices that each store a single row, or none.
    pub(super) fn whole_rows(&self, tile: DotTile) -> Pairs {
        let (a, b) = (self.a.nnz, self.b.nnz);
        let steps = if a == 0 || b == 0 { 0 } else { a + b };
        Pairs { count: 1, shares: steps.div_ceil(tile.steps).into(), list: None }
    }

    /// Appends the pairs' dots, and returns their count of products. It reads back once.
    pub(super) async fn dots<T: ValueType>(
        &self,
        job: &mut Job,
        pairs: &Pairs,
        dots: &mut Vec<Option<T>>,
    ) -> Result<u64> {
        let (sums, matches) = self.launch(job, pairs)?;
        let matches = job.read(&matches, 0..pairs.count);
        let values = job.read_values::<T>(&sums, self.a.kind, pairs.count).await?;
        let matches = job.redeem::<u32>(matches);
        dots.extend(
            values.into_iter().zip(&matches).map(|(sum, &found)| (found > 0).then_some(sum)),
        );
        Ok(matches.into_iter().map(u64::from).sum())
    }

    /// Buffers that will start with each pair's sum and its count of matches.
    fn launch(&self, job: &mut Job, pairs: &Pairs) -> Result<(Lease, Lease)> {
        let (tile, kind) = (job.device.tuning.dot_tile, self.a.kind);
        let lanes = pairs.shares.next_multiple_of(tile.lanes.into());
        let tiles = Error::check_index("the lanes of a batch of dots", lanes)? / tile.lanes;
        let fewer = |&carries: &u32| (carries > tile.lanes).then(|| carries.div_ceil(tile.lanes));
        let levels: Vec<u32> = std::iter::successors(Some(tiles), fewer).collect();
        let places = pairs.count + levels.iter().sum::<u32>();
        let cuts = job.scratch_words(4 * (tiles + 1))?;
        let sums = job.allocate(u64::from(places) * kind.bytes(), Purpose::Scratch)?;
        let matches = job.scratch_words(places)?;
        job.clear_words(&matches, pairs.count);

        let arguments = (self.b.bind(&B, self.a.bind(&A, Arguments::default())))
            .optional(("dot_pairs", "has_pairs"), pairs.list.as_ref(), &self.a.pattern)
            .word("pair_count", pairs.count)
            .word("a_entries", self.a.nnz)
            .word("b_entries", self.b.nnz)
            .word("tiles", tiles)
            .word("first_carry", pairs.count)
            .buffer("dot_cuts", &cuts)
            .buffer("dot_sums", &sums)
            .buffer("dot_matches", &matches);
        let variant = |kernel| summing(kernel, tile, kind, self.semiring);
        let steps = pairs.shares * u64::from(tile.steps);
        job.launch_lanes(&cuts_variant(tile), tiles + 1, &arguments)?;
        job.launch_long(&variant(&TILE), tiles, &arguments, steps)?;
        if pairs.count > 1 {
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

#[cfg(test)]
pub(super) fn variants(tile: DotTile, kind: ScalarKind) -> Vec<Variant> {
    let sums =
        [&TILE, &MIXED, &CARRY].map(|kernel| summing(kernel, tile, kind, &Semiring::PLUS_TIMES));
    [&sums[..], &[cuts_variant(tile)]].concat()
}
