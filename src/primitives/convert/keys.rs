//! The rows of a matrix, from the sorted row numbers of its entries.

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{RowNumbers, Rows};
use crate::matrix::roles::{C, ROW_NUMBERS};
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Result, ScalarKind};

pub(super) const KEYS: Binding = Binding::read("keys", Item::Word);
pub(crate) const KEYS_BELOW: Source =
    source!("convert/keys_below").needs(&[INTEGERS]).bindings(&[&[KEYS]]);

const RUNS: Source = source!("convert/runs").flags(&["WRITE"]);

static COUNT_KEYS: Kernel = Kernel {
    name: "count_keys",
    parameters: &[&["rows", "entries"]],
    bindings: &[&[Binding::write("counts", Item::Word)]],
    constants: &[],
    sources: &[KEYS_BELOW, source!("convert/count_keys")],
};

static COUNT_RUNS: Kernel = Kernel {
    name: "count_runs",
    parameters: &[&["entries"]],
    bindings: &[&[KEYS, Binding::write("counts", Item::Word)]],
    constants: &[],
    sources: &[RUNS],
};

static WRITE_RUNS: Kernel = Kernel {
    name: "write_runs",
    parameters: &[&["entries"]],
    bindings: &[&[
        KEYS,
        Binding::read("offsets", Item::Word),
        Binding::write(ROW_NUMBERS.0, Item::Word),
        C.write()[0],
    ]],
    constants: &[&[("WRITE", 1)]],
    sources: &[RUNS],
};

/// [`rows_of_keys`] or [`sparse_of_keys`].
pub(crate) async fn of_keys(
    job: &mut Job,
    keys: &Lease,
    kind: ScalarKind,
    shape: (u32, u32),
    entries: Extent,
    is_hypersparse: bool,
) -> Result<Rows> {
    if is_hypersparse {
        return rows_of_keys(job, keys, kind, shape, entries, Purpose::Result).await;
    }
    Ok(sparse_of_keys(job, keys, kind, shape, entries.total as u32, Purpose::Result).await?.into())
}

/// A sparse matrix whose `entries` lie in the rows that the sorted `keys` name. The caller must fill
/// its columns and values.
pub(crate) async fn sparse_of_keys(
    job: &mut Job,
    keys: &Lease,
    kind: ScalarKind,
    (rows, cols): (u32, u32),
    entries: u32,
    purpose: Purpose,
) -> Result<DeviceCsr> {
    let counts = job.scratch_words(rows)?;
    let arguments = (Arguments::default().buffer("counts", &counts).buffer("keys", keys))
        .word("rows", rows)
        .word("entries", entries);
    job.launch_lanes(&Variant::new(&COUNT_KEYS, LANES), rows, &arguments)?;
    let scan = Scan::reduce(job, &counts, rows)?;
    let extent = scan.extent(job).await?;
    let c = DeviceCsr::allocate(job, kind, (rows, cols), extent, purpose)?;
    scan.write(job, &c.pattern)?;
    Ok(c)
}

/// A hypersparse matrix whose entries lie in the rows that the sorted `keys` name. The caller must
/// fill its columns and values.
pub(crate) async fn rows_of_keys(
    job: &mut Job,
    keys: &Lease,
    kind: ScalarKind,
    (rows, cols): (u32, u32),
    entries: Extent,
    purpose: Purpose,
) -> Result<Rows> {
    let nnz = entries.total as u32;
    let (counts, offsets) = (job.scratch_words(nnz)?, job.scratch_words(nnz + 1)?);
    let arguments = (Arguments::default().word("entries", nnz).buffer("keys", keys))
        .buffer("counts", &counts)
        .buffer("offsets", &offsets);
    job.launch_lanes(&Variant::new(&COUNT_RUNS, LANES), nnz, &arguments)?;
    let scan = Scan::reduce(job, &counts, nnz)?;
    let runs = scan.extent(job).await?.total;
    scan.write(job, &offsets)?;
    let csr = DeviceCsr::allocate(job, kind, (runs as u32, cols), entries, purpose)?;
    let numbers = job.allocate(4 * runs, purpose)?;
    let arguments = csr.bind(&C, arguments).buffer(ROW_NUMBERS.0, &numbers);
    job.launch_lanes(&Variant::new(&WRITE_RUNS, LANES), nnz + 1, &arguments)?;
    Ok(Rows { csr, numbering: Some(RowNumbers { rows, numbers }) })
}

pub(super) fn variants() -> Vec<Variant> {
    [&COUNT_KEYS, &COUNT_RUNS, &WRITE_RUNS].map(|kernel| Variant::new(kernel, LANES)).into()
}
