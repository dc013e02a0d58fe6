//! The table of each row's norm, and of what else decides how far its sums can be trusted.

use super::finish::specialise;
use super::function::{self, FUNCTIONS};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, ROW_SEARCH};
use crate::primitives::{INTEGERS, LANES, TEAM, WORKGROUP, WORKGROUP_ADD};
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Result, ScalarKind, Semiring};

/// The values that the table has for a row.
const PLANES: u64 = 4;

/// The values that the survey of a tile has.
const TILE_VALUES: u64 = 3;

const SURVEY: Source = source!("gram/survey")
    .needs(&[INTEGERS, WORKGROUP, WORKGROUP_ADD])
    .parameters(&[&["tile_entries"]])
    .bindings(&[&A.read()]);

static NORMS: Kernel = Kernel {
    name: "gram_norms",
    parameters: &[function::RANGE_PARAMETERS, &["rows", "longest_row", "first_norm", "has_tiles"]],
    bindings: &[&[
        Binding::read("tile_surveys", Item::Value),
        Binding::write("norms", Item::Value),
    ]],
    constants: &[&[("TEAM_ROW", 4 * LANES)]],
    sources: &[TEAM, SURVEY, FUNCTIONS, source!("gram/norms")],
};

static TILES: Kernel = Kernel {
    name: "gram_norm_tiles",
    parameters: &[],
    bindings: &[&[Binding::write("tile_surveys", Item::Value)]],
    constants: &[],
    sources: &[SURVEY, ROW_SEARCH, source!("gram/norm_tiles")],
};

fn variant(kernel: &'static Kernel, kind: ScalarKind) -> Variant {
    specialise(Variant::new(kernel, LANES), kind, &Semiring::PLUS_TIMES, true)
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
        let tiles = survey_tiles(job, matrix)?;
        let arguments = (matrix.bind(&A, arguments.clone()).word("rows", matrix.rows))
            .optional(("tile_surveys", "has_tiles"), tiles.as_ref(), &matrix.values)
            .word("tile_entries", job.device.tuning.spread.tile_entries)
            .word("first_norm", first)
            .word("longest_row", matrix.longest_row);
        let workgroups = matrix.rows.div_ceil(LANES / job.device.team_width());
        job.launch_long(&variant(&NORMS, x.kind), workgroups, &arguments, matrix.nnz.into())?;
    }
    Ok(arguments)
}

/// Launches the survey of the tiles that lie within rows, if a row is long enough to gain by that.
fn survey_tiles(job: &mut Job, matrix: &DeviceCsr) -> Result<Option<Lease>> {
    let tile_entries = job.device.tuning.spread.tile_entries;
    if matrix.longest_row <= job.device.tuning.spread.tiled_length() {
        return Ok(None);
    }
    let tiles = matrix.nnz / tile_entries;
    let bytes = TILE_VALUES * u64::from(tiles) * matrix.kind.bytes();
    let surveys = job.allocate(bytes, Purpose::Scratch)?;
    let arguments =
        matrix.arguments().buffer("tile_surveys", &surveys).word("tile_entries", tile_entries);
    job.launch_long(&variant(&TILES, matrix.kind), tiles, &arguments, matrix.nnz.into())?;
    Ok(Some(surveys))
}

/// The function's arguments with a table of no rows.
pub(super) fn none(x: &DeviceCsr, function: Arguments) -> Arguments {
    // Something must be bound, and no method writes this.
    function.buffer("norms", &x.values).word("norm_rows", 0).word("first_y_norm", 0)
}

pub(super) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![variant(&NORMS, kind), variant(&TILES, kind)]
}
