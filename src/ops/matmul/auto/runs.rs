//! Finds runs of neighbouring rows with the same columns, as the unknowns of one node of a mesh have.

use super::super::part::Part;
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::LEFT;
use crate::primitives::totals::{self, REPEATS, Totals};
use crate::primitives::{LANES, WORKGROUP};
use crate::runtime::tuning::Teams;
use crate::runtime::{Arguments, Job, Lease};

pub(super) const RUN_WORDS: Source = source!("matmul/runs");
pub(super) const A_RUNS: (&str, &str) = ("a_runs", "has_runs");

static FIND: Kernel = Kernel {
    name: "find_runs",
    parameters: &[&["rows", "run_length", "repeats"]],
    bindings: &[totals::BINDINGS, &[Binding::write("runs", Item::Word)]],
    constants: &[],
    sources: &[WORKGROUP, LEFT, RUN_WORDS, source!("matmul/find_runs")],
};

pub(super) fn finding(teams: &Teams) -> Variant {
    Variant::new(&FIND, LANES).constant("RUN", teams.run)
}

/// A word for each of a part's rows of A, and for each row of B.
pub(super) struct Runs {
    pub a: Lease,
    pub b: Lease,
}

/// Looks for them where the search is small beside the product.
pub(super) fn find(job: &mut Job, part: &Part, arguments: &Arguments) -> Result<Option<Runs>> {
    let tuning = &job.device.tuning;
    let (teams, products) = (tuning.teams, part.typical_products());
    if products < teams.run_products.into()
        || products * f64::from(part.row_count()) < 8.0 * f64::from(part.b.nnz)
    {
        return Ok(None);
    }
    let mut search = |matrix: &DeviceCsr, rows: std::ops::Range<u32>, repeats| {
        let runs = job.scratch_words(rows.end - rows.start)?;
        let arguments = (matrix.bind(&crate::matrix::roles::A, arguments.clone()))
            .word("a_first_row", rows.start)
            .word("rows", rows.end - rows.start)
            .word("run_length", teams.run_length)
            .word("repeats", repeats)
            .buffer("runs", &runs);
        job.launch_lanes(&finding(&teams), rows.end - rows.start, &arguments).map(|()| runs)
    };
    let b = search(&part.b, 0..part.b.rows, REPEATS[1])?;
    let a = match part.is_square() {
        true => b.clone(),
        false => search(&part.a, part.rows.clone(), REPEATS[0])?,
    };
    Ok(Some(Runs { a, b }))
}

/// The mean number of rows in a run, of A and of B.
pub(super) fn mean_lengths(part: &Part, totals: &Totals) -> [f64; 2] {
    let [a, b] = totals.repeats();
    let mean = |rows: u32, repeats: u32| f64::from(rows) / f64::from((rows - repeats).max(1));
    [mean(part.row_count(), if part.is_square() { b } else { a }), mean(part.b.rows, b)]
}
