//! Computes again the cells that [`finish`](super::finish) could not vouch for.

use super::finish::specialise;
use super::function::{self, FUNCTIONS};
use super::problem::{K, Panel, Problem};
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::roles::INTERSECT;
use crate::primitives::{INTEGERS, LANES, WORKGROUP};
use crate::runtime::Job;
use crate::{Result, ScalarKind, Semiring};

static REPAIR: Kernel = Kernel {
    name: "gram_repair",
    parameters: &[
        function::DIFFERENCE_PARAMETERS,
        &K.parameters(),
        &["a_first_row", "rows", "cols", "is_symmetric"],
        &["words", "share", "least_width"],
    ],
    bindings: &[
        &[Binding::read("norms", Item::Value), Binding::read("doubts", Item::Word)],
        &[Binding::write(K.values, Item::Value)],
    ],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, INTERSECT, FUNCTIONS, source!("gram/repair")],
};

pub(super) fn variant(kind: ScalarKind) -> Variant {
    specialise(Variant::new(&REPAIR, LANES), kind, &Semiring::PLUS_TIMES, true)
}

/// Waits for the panel, and then launches the repair if any of its cells is in doubt.
pub(super) async fn repair(job: &mut Job, problem: &Problem, panel: &Panel) -> Result<()> {
    let Problem { x, y, .. } = problem;
    let marked_words = job.read_now(&panel.doubts, 1).await?[0];
    if marked_words == 0 {
        return Ok(());
    }
    let tuning = job.device.tuning.gram_repair;
    let words = (panel.k.rows * panel.k.cols).div_ceil(32);
    let share = (words / tuning.workgroups).clamp(1, LANES);
    let longest = x.longest_row + y.longest_row;
    let least_width = longest.div_ceil(tuning.lane_steps).clamp(1, LANES).next_power_of_two();
    let all_steps = problem.most_x_entries(panel) * u64::from(y.rows)
        + u64::from(y.nnz) * u64::from(panel.k.rows);
    let steps = all_steps.min(32 * u64::from(marked_words) * u64::from(longest));
    let arguments = (problem.arguments(panel).word("words", words).word("share", share))
        .word("least_width", least_width);
    job.launch_long(&variant(x.kind), words.div_ceil(share), &arguments, steps)
}
