//! Computes again the cells that [`finish`](super::finish) could not vouch for.

use super::cells::{self, CELL, CELL_ROWS, LONG_CELLS, Long};
use super::finish::specialise;
use super::function::{self, FUNCTIONS};
use super::problem::{K, Panel, Problem};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::INTERSECT;
use crate::ops::dot::spread::{LIST_PAIR, SUMS, SpreadDots, TAGS, listing};
use crate::ops::dot::tiles::{PAIRS, RUNS, Tiles, Walk};
use crate::primitives::{INTEGERS, LANES, WORKGROUP};
use crate::runtime::Job;
use crate::{GramKernel, Result, ScalarKind, Semiring};

const CELL_SUMS: Source = source!("gram/sums");
const MERGE_SUMS: Source = source!("gram/repair_sums")
    .needs(&[INTERSECT, FUNCTIONS, CELL_SUMS])
    .parameters(&[function::DIFFERENCE_PARAMETERS]);
const EXPONENTS: Source = source!("gram/exponents")
    .needs(&[FUNCTIONS, CELL])
    .bindings(&[&[Binding::read("norms", Item::Value)]]);
const REPAIRED: Source = source!("gram/repaired")
    .needs(&[FUNCTIONS, CELL, CELL_SUMS])
    .parameters(&[function::DIFFERENCE_PARAMETERS, &K.parameters()])
    .bindings(&[&[Binding::write(K.values, Item::Value)]]);

static REPAIR: Kernel = Kernel {
    name: "gram_repair",
    parameters: &[&["share", "least_width", "most_steps"]],
    bindings: &[&[Binding::read("doubts", Item::Word)]],
    constants: &[],
    sources: &[
        INTEGERS,
        WORKGROUP,
        CELL_ROWS,
        MERGE_SUMS,
        EXPONENTS,
        REPAIRED,
        source!("gram/repair"),
    ],
};

static LIST: Kernel = Kernel {
    name: "gram_repair_list",
    parameters: &[&["cell_sums"]],
    bindings: &[&[LONG_CELLS]],
    constants: &[],
    sources: &[CELL_ROWS, EXPONENTS, LIST_PAIR, source!("gram/list_repairs")],
};

static TILE: Kernel = Kernel {
    name: "gram_repair_tile",
    parameters: &[&["cell_sums"]],
    bindings: &[],
    constants: &[&[("FUSED", 1)]],
    sources: &[MERGE_SUMS, PAIRS, TAGS, RUNS, source!("gram/repair_tile")],
};

static STORE: Kernel = Kernel {
    name: "gram_repair_store",
    parameters: &[&["cell_sums"]],
    bindings: &[SUMS],
    constants: &[],
    sources: &[TAGS, EXPONENTS, REPAIRED, source!("gram/store_repairs")],
};

fn with_functions(variant: Variant, kind: ScalarKind) -> Variant {
    specialise(variant, kind, &Semiring::PLUS_TIMES, true)
}

/// Waits for the panel, and then launches the repair if any of its cells is in doubt.
pub(super) async fn repair(job: &mut Job, problem: &Problem, panel: &Panel) -> Result<()> {
    let Problem { x, y, .. } = problem;
    let marked_words = job.read_now(&panel.doubts, 1).await?[0];
    if marked_words == 0 {
        return Ok(());
    }
    let (tuning, most_steps) =
        (job.device.tuning.gram_repair, job.device.tuning.spread.repair_steps);
    let words = (panel.k.rows * panel.k.cols).div_ceil(32);
    let longest = (x.longest_row + y.longest_row).clamp(1, most_steps);
    // Even if all its cells are in doubt, a workgroup should have no more steps than its lanes may take.
    let bearable = tuning.lane_steps * (LANES / 32) / longest;
    let share = (words / tuning.workgroups).min(bearable).clamp(1, LANES);
    let least_width = longest.div_ceil(tuning.lane_steps).clamp(1, LANES).next_power_of_two();
    let all_steps = problem.most_x_entries(panel) * u64::from(y.rows)
        + u64::from(y.nnz) * u64::from(panel.k.rows);
    let steps = all_steps.min(32 * u64::from(marked_words) * u64::from(longest));
    let arguments = (problem.arguments(panel).word("share", share).word("most_steps", most_steps))
        .word("least_width", least_width);
    let variant = with_functions(Variant::new(&REPAIR, LANES), x.kind);
    job.launch_long(&variant, words.div_ceil(share), &arguments, steps)?;
    match x.longest_row + y.longest_row > most_steps {
        true => spread(job, problem, panel, most_steps).await,
        false => Ok(()),
    }
}

/// Repairs the cells whose two rows have more than so many entries, over the whole device.
async fn spread(job: &mut Job, problem: &Problem, panel: &Panel, most_steps: u32) -> Result<()> {
    let (kind, tile) = (problem.x.kind, job.device.tuning.dot_tile);
    // The cosine sums the squares of its scaled rows too.
    let cell_sums = if problem.kernel == GramKernel::Cosine { 3 } else { 1 };
    let arguments = problem.arguments(panel).word("cell_sums", cell_sums);
    let (arguments, count) = cells::list(job, panel, arguments, Long::Doubts(most_steps)).await?;
    let sums = SpreadDots {
        tiles: Tiles { arguments, kind, semiring: &Semiring::PLUS_TIMES },
        item_pairs: cell_sums,
        list: with_functions(listing(&LIST, tile), kind),
        store: with_functions(Variant::new(&STORE, LANES), kind),
    };
    sums.walk(job, 0..count, Walk::Union(&TILE)).await
}

pub(super) fn variants(tuning: &crate::runtime::tuning::Tuned, kind: ScalarKind) -> Vec<Variant> {
    let (tile, lanes) = (tuning.dot_tile, |kernel| Variant::new(kernel, LANES));
    let own = [lanes(&REPAIR), lanes(&STORE), listing(&LIST, tile)];
    let tiles = crate::ops::dot::tiles::summing(&TILE, tile, kind, &Semiring::PLUS_TIMES);
    own.map(|variant| with_functions(variant, kind)).into_iter().chain([tiles]).collect()
}
