//! To and from the forms that have a value for every cell: bitmap, full and dense.

use std::ops::Range;

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::Cells;
use crate::matrix::roles::{A, BITMAP, C, ROW_SEARCH, Y};
use crate::primitives::LANES;
use crate::primitives::cast::copy_cells;
use crate::primitives::compact::compact;
use crate::primitives::kept::{self, KEPT};
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Error, Result, ScalarKind, Value};

const FILL_VALUE: [&str; 4] =
    ["fill_low", "fill_high", "fill_imaginary_low", "fill_imaginary_high"];
const CELLS: Binding = Binding::write(Y.values, Item::Value);

static FILL: Kernel = Kernel {
    name: "fill_cells",
    parameters: &[&Y.parameters(), &FILL_VALUE, &["rows", "cols"]],
    bindings: &[&[CELLS]],
    constants: &[],
    sources: &[source!("convert/fill")],
};

static SCATTER: Kernel = Kernel {
    name: "scatter_cells",
    parameters: &[&Y.parameters(), &[A.columns, "first_row", "end_row", "is_transposed", BITMAP.1]],
    bindings: &[&A.read(), &[CELLS]],
    constants: &[],
    sources: &[KEPT, ROW_SEARCH, source!("convert/scatter")],
};

static EVERY_CELL: Kernel = Kernel {
    name: "every_cell",
    parameters: &[&["rows", "cols", C.columns]],
    bindings: &[&[A.read()[1]], &C.write()],
    constants: &[],
    sources: &[source!("convert/every_cell")],
};

impl Cells {
    /// Room for the values and, if asked, a bitmap with no bit set.
    pub(crate) fn allocate(
        job: &mut Job,
        kind: ScalarKind,
        (rows, cols): (u32, u32),
        nnz: u32,
        has_bitmap: bool,
        purpose: Purpose,
    ) -> Result<Self> {
        let values = job.allocate(Self::check(&job.device, kind, (rows, cols))?, purpose)?;
        let bitmap = has_bitmap.then(|| kept::none(job, rows * cols, purpose)).transpose()?;
        Ok(Self { rows, cols, nnz, kind, values, bitmap })
    }
}

pub(crate) fn fill(job: &mut Job, dense: &DeviceDense, value: Value) -> Result<()> {
    let arguments = (dense.bind(&Y, Arguments::default()).value(FILL_VALUE, value))
        .word("rows", dense.rows)
        .word("cols", dense.cols);
    job.launch_lanes(
        &Variant::new(&FILL, LANES).scalar(dense.kind),
        dense.rows * dense.cols,
        &arguments,
    )
}

/// Writes the entries of these rows of `a` to `dense`, as its first rows or its first columns.
pub(crate) fn scatter(
    job: &mut Job,
    a: &DeviceCsr,
    rows: Range<u32>,
    dense: &DeviceDense,
    is_transposed: bool,
) -> Result<()> {
    scatter_with(job, a, rows, dense, is_transposed, None)
}

/// [`scatter`], which also sets the bit of each cell that it writes, if there is a bitmap.
pub(crate) fn scatter_with(
    job: &mut Job,
    a: &DeviceCsr,
    rows: Range<u32>,
    dense: &DeviceDense,
    is_transposed: bool,
    bitmap: Option<&Lease>,
) -> Result<()> {
    let most_entries = a.longest_row.saturating_mul(rows.end - rows.start).min(a.nnz);
    let kept = bitmap.cloned().map_or_else(|| job.scratch_words(1u32), Ok)?;
    let arguments = (dense.bind(&Y, a.arguments()).word("is_transposed", is_transposed.into()))
        .word("first_row", rows.start)
        .word("end_row", rows.end)
        .optional(("kept", BITMAP.1), bitmap, &kept);
    job.launch_lanes(&Variant::new(&SCATTER, LANES).scalar(a.kind), most_entries, &arguments)
}

fn as_dense(cells: &Cells) -> DeviceDense {
    let Cells { rows, cols, kind, .. } = *cells;
    DeviceDense {
        rows,
        cols,
        first: 0,
        stride: cols,
        is_packed: false,
        kind,
        values: cells.values.clone(),
    }
}

pub(crate) fn from_sparse(job: &mut Job, a: &DeviceCsr, has_bitmap: bool) -> Result<Cells> {
    let absent = u64::from(a.rows) * u64::from(a.cols) - u64::from(a.nnz);
    if !has_bitmap {
        Error::check_full(absent)?;
    }
    let cells =
        Cells::allocate(job, a.kind, (a.rows, a.cols), a.nnz, has_bitmap, Purpose::Operand)?;
    job.clear_words(&cells.values, a.rows * a.cols * (a.kind.bytes() as u32 / 4));
    scatter_with(job, a, 0..a.rows, &as_dense(&cells), false, cells.bitmap.as_ref())?;
    Ok(cells)
}

pub(crate) fn from_dense(job: &mut Job, dense: &DeviceDense) -> Result<Cells> {
    let (shape, nnz) = ((dense.rows, dense.cols), dense.rows * dense.cols);
    let full = Cells::allocate(job, dense.kind, shape, nnz, false, Purpose::Operand)?;
    copy_cells(job, dense, &as_dense(&full))?;
    Ok(full)
}

pub(super) async fn to_sparse(job: &mut Job, cells: &Cells) -> Result<DeviceCsr> {
    let nnz = cells.rows * cells.cols;
    let entries = Extent { total: nnz.into(), greatest: cells.cols.min(nnz) };
    let all =
        DeviceCsr::allocate(job, cells.kind, (cells.rows, cells.cols), entries, Purpose::Operand)?;
    let arguments = (all.bind(&C, Arguments::default()).buffer(A.values, &cells.values))
        .word("rows", cells.rows)
        .word("cols", cells.cols);
    job.launch_lanes(
        &Variant::new(&EVERY_CELL, LANES).scalar(cells.kind),
        nnz.max(all.rows + 1),
        &arguments,
    )?;
    match &cells.bitmap {
        Some(bitmap) => compact(job, &all, bitmap, Purpose::Operand).await,
        None => Ok(all),
    }
}

pub(super) fn variants(kind: crate::ScalarKind) -> Vec<Variant> {
    [&FILL, &SCATTER, &EVERY_CELL].map(|kernel| Variant::new(kernel, LANES).scalar(kind)).into()
}
