//! The cells of long rows of X, each as a dot that is spread over the device.

use super::cells::{self, CELL, CELL_ROWS, LONG_CELLS, Long};
use super::finish::FINISH;
use super::problem::{K, Panel, Problem};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::ops::dot::spread::{LIST_PAIR, SUMS, SpreadDots, TAGS, listing};
use crate::ops::dot::tiles::{SEARCH_STEPS, Tiles};
use crate::primitives::LANES;
use crate::runtime::Job;
use crate::runtime::tuning::Spread;

/// Listing a cell and storing it take about as long as so many steps of a merge.
const CELL_STEPS: u64 = 64;

pub(super) static LIST: Kernel = Kernel {
    name: "gram_list_dots",
    parameters: &[],
    bindings: &[&[LONG_CELLS]],
    constants: &[],
    sources: &[CELL_ROWS, LIST_PAIR, source!("gram/list_dots")],
};

static STORE: Kernel = Kernel {
    name: "gram_store_dots",
    parameters: &[&K.parameters()],
    bindings: &[SUMS, &[Binding::write(K.values, Item::Value)]],
    constants: &[],
    sources: &[CELL, TAGS, FINISH, source!("gram/store_dots")],
};

pub(super) fn store() -> Variant {
    Variant::new(&STORE, LANES)
}

/// Whether the dots of all the cells take less time than one workgroup would for X's longest row.
pub(super) fn suit_every_cell(Problem { x, y, .. }: &Problem, spread: Spread) -> bool {
    let [x_steps, y_steps] =
        [(x, y), (y, x)].map(|(one, other)| u64::from(one.nnz) * u64::from(other.rows));
    let cells = u64::from(x.rows) * u64::from(y.rows);
    let steps = (x_steps.saturating_add(y_steps))
        .min(x_steps.min(y_steps).saturating_mul(SEARCH_STEPS))
        .saturating_add(cells.saturating_mul(CELL_STEPS));
    x.longest_row > spread.length && spread.pays(steps, x.longest_row)
}

/// Fills the cells whose row of X has at least so many entries.
pub(super) async fn fill(
    job: &mut Job,
    problem: &Problem,
    panel: &Panel,
    least: u32,
) -> Result<()> {
    // These sums are trees, which keep their small terms at any length.
    let arguments = problem.arguments(panel).word("long_row", u32::MAX);
    let (arguments, count) = cells::list(job, panel, arguments, Long::Rows(least)).await?;
    let dots = SpreadDots {
        tiles: Tiles { arguments, kind: problem.x.kind, semiring: &problem.finish.semiring },
        item_pairs: 1,
        list: listing(&LIST, job.device.tuning.dot_tile),
        store: problem.finish.specialise(store()),
    };
    dots.intersect(job, 0..count).await
}
