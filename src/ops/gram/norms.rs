//! The table of each row's norm, and of what else decides how far its sums can be trusted.

use super::finish::specialise;
use super::function::{self, FUNCTIONS};
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::A;
use crate::primitives::{INTEGERS, LANES, TEAM, WORKGROUP, WORKGROUP_ADD};
use crate::runtime::{Arguments, Job, Purpose};
use crate::{Result, ScalarKind, Semiring};

/// The values that the table has for a row.
const PLANES: u64 = 4;

static NORMS: Kernel = Kernel {
    name: "gram_norms",
    parameters: &[function::RANGE_PARAMETERS, &["rows", "longest_row", "first_norm"]],
    bindings: &[&A.read(), &[Binding::write("norms", Item::Value)]],
    constants: &[&[("TEAM_ROW", 4 * LANES)]],
    sources: &[INTEGERS, WORKGROUP, TEAM, WORKGROUP_ADD, FUNCTIONS, source!("gram/norms")],
};

pub(super) fn variant(kind: ScalarKind) -> Variant {
    specialise(Variant::new(&NORMS, LANES), kind, &Semiring::PLUS_TIMES, true)
}

/// Launches the making of the table, and adds it to the function's arguments.
pub(super) fn survey(
    job: &mut Job,
    (x, y): (&DeviceCsr, &DeviceCsr),
    function: Arguments,
) -> Result<Arguments> {
    let operands = if x.is_same(y) { &[(x, 0)][..] } else { &[(x, 0), (y, x.rows)] };
    let rows: u64 = operands.iter().map(|(matrix, _)| u64::from(matrix.rows)).sum();
    let norms = job.allocate(PLANES * rows * x.kind.bytes(), Purpose::Scratch)?;
    let arguments = (function.buffer("norms", &norms).word("norm_rows", rows as u32))
        .word("first_y_norm", rows as u32 - y.rows);
    for &(matrix, first) in operands {
        let arguments = (matrix.bind(&A, arguments.clone()).word("rows", matrix.rows))
            .word("first_norm", first)
            .word("longest_row", matrix.longest_row);
        let workgroups = matrix.rows.div_ceil(LANES / job.device.team_width());
        job.launch_long(&variant(x.kind), workgroups, &arguments, matrix.nnz.into())?;
    }
    Ok(arguments)
}

/// The function's arguments with a table of no rows.
pub(super) fn none(x: &DeviceCsr, function: Arguments) -> Arguments {
    // Something must be bound, and no method writes this.
    function.buffer("norms", &x.values).word("norm_rows", 0).word("first_y_norm", 0)
}
