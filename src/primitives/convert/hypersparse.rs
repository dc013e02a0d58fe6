//! To and from the hypersparse format.

use super::keys::{KEYS_BELOW, rows_of_keys};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{DeviceMatrix, RowNumbers, Rows};
use crate::matrix::roles::{A, C, ROW_NUMBER};
use crate::primitives::LANES;
use crate::primitives::copy::copy;
use crate::runtime::{Job, Purpose};

static ENTRY_ROWS: Kernel = Kernel {
    name: "entry_rows",
    parameters: &[],
    bindings: &[&[Binding::write("keys", Item::Word)]],
    constants: &[],
    sources: &[ROW_NUMBER, source!("convert/entry_rows")],
};

static EVERY_ROW: Kernel = Kernel {
    name: "every_row",
    parameters: &[&["rows", "all_rows"]],
    bindings: &[&[A.read()[0], C.write()[0]]],
    constants: &[],
    sources: &[KEYS_BELOW, source!("convert/every_row")],
};

/// A hypersparse copy that stores no empty row.
pub(crate) async fn from_any(job: &mut Job, matrix: &DeviceMatrix) -> Result<Rows> {
    let rows = super::rows(job, matrix).await?;
    let a = &rows.csr;
    let keys = job.scratch_words(a.nnz)?;
    let arguments = rows.arguments();
    job.launch_lanes(&Variant::new(&ENTRY_ROWS, LANES), a.nnz, &arguments.buffer("keys", &keys))?;
    let c = rows_of_keys(job, &keys, a.kind, matrix.shape(), a.extent(), Purpose::Operand).await?;
    copy_entries(job, (a, 0), (&c.csr, 0), a.nnz)?;
    Ok(c)
}

pub(super) fn to_sparse(job: &mut Job, a: &DeviceCsr, numbering: &RowNumbers) -> Result<DeviceCsr> {
    let c =
        DeviceCsr::allocate(job, a.kind, (numbering.rows, a.cols), a.extent(), Purpose::Operand)?;
    let arguments =
        (c.bind(&C, a.arguments()).buffer("keys", &numbering.numbers)).word("all_rows", c.rows);
    job.launch_lanes(&Variant::new(&EVERY_ROW, LANES), c.rows + 1, &arguments)?;
    copy_entries(job, (a, 0), (&c, 0), a.nnz)?;
    Ok(c)
}

/// Copies the columns and values of `count` entries, from a place in one matrix to a place in another.
pub(crate) fn copy_entries(
    job: &mut Job,
    (a, from): (&DeviceCsr, u32),
    (c, to): (&DeviceCsr, u32),
    count: u32,
) -> Result<()> {
    copy(
        job,
        (&a.pattern, a.first_column() + from),
        (&c.pattern, c.first_column() + to),
        count,
        0,
    )?;
    let words = a.kind.bytes() as u32 / 4;
    copy(job, (&a.values, from * words), (&c.values, to * words), count * words, 0)
}

pub(super) fn variants() -> Vec<Variant> {
    [&ENTRY_ROWS, &EVERY_ROW].map(|kernel| Variant::new(kernel, LANES)).into()
}
