//! Drops the entries of a matrix whose bits are not set.

use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, C};
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES, WORKGROUP, kept};
use crate::runtime::{Arguments, Job, Lease, Purpose};

const KEPT: Binding = Binding::read("kept", Item::Word);

/// Where an entry goes, from the bits and the scan of [`count_kept`].
pub(crate) const PLACE: Source = source!("compact/place")
    .needs(&[INTEGERS])
    .bindings(&[&[KEPT, Binding::read("offsets", Item::Word)]]);

static COUNT: Kernel = Kernel {
    name: "compact_count",
    parameters: &[&["entries"]],
    bindings: &[&[KEPT, Binding::write("counts", Item::Word)]],
    constants: &[],
    sources: &[source!("compact/count")],
};

static MOVE: Kernel = Kernel {
    name: "compact_move",
    parameters: &[&["rows", "entries", A.columns, C.columns]],
    bindings: &[&A.read(), &C.write(), &[Binding::write("longest", Item::AtomicWord)]],
    constants: &[],
    sources: &[WORKGROUP, PLACE, source!("compact/move")],
};

/// Starts the scan of the bits that are set in each word.
pub(crate) fn count_kept(job: &mut Job, bits: &Lease, entries: u32) -> Result<Scan> {
    let words = kept::words(entries);
    let counts = job.scratch_words(words)?;
    let arguments = Arguments::default().buffer("kept", bits).buffer("counts", &counts);
    job.launch_lanes(&Variant::new(&COUNT, LANES), words, &arguments.word("entries", entries))?;
    Scan::reduce(job, &counts, words)
}

/// The entries of `a` whose bits are set, finished. The bits come from [`kept::none`].
pub(crate) async fn compact(
    job: &mut Job,
    a: &DeviceCsr,
    bits: &Lease,
    purpose: Purpose,
) -> Result<DeviceCsr> {
    let (offsets, longest) = (job.scratch_words(kept::words(a.nnz) + 1)?, job.zeroed_words(1)?);
    let arguments =
        a.arguments().buffer("kept", bits).buffer("offsets", &offsets).buffer("longest", &longest);
    let scan = count_kept(job, bits, a.nnz)?;
    let entries = scan.extent(job).await?;
    let mut c = DeviceCsr::allocate(job, a.kind, (a.rows, a.cols), entries, purpose)?;
    scan.write(job, &offsets)?;
    let lanes = a.nnz.max(a.rows + 1);
    job.launch_lanes(&Variant::new(&MOVE, LANES).scalar(a.kind), lanes, &c.bind(&C, arguments))?;
    c.longest_row = job.read_now(&longest, 1).await?[0];
    Ok(c)
}

pub(crate) fn variants(kind: crate::ScalarKind) -> Vec<Variant> {
    vec![Variant::new(&COUNT, LANES), Variant::new(&MOVE, LANES).scalar(kind)]
}
