//! Cuts the long rows of A into pieces: A = S·G there, where G has a row for each piece and S, all
//! ones, adds up each row's pieces.

use super::part::Part;
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, LEFT, Role};
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::{Job, Purpose};

const S: Role = Role { pattern: "s_pattern", columns: "s_columns", values: "s_values" };
const G: Role = Role { pattern: "g_pattern", columns: "g_columns", values: "g_values" };

static COUNT: Kernel = Kernel {
    name: "factor_count",
    parameters: &[&["rows", "piece_length"]],
    bindings: &[&[
        Binding::write("long_entries", Item::Word),
        Binding::write("long_pieces", Item::Word),
    ]],
    constants: &[],
    sources: &[INTEGERS, LEFT, source!("factor/count", cuda)],
};

static SPLIT: Kernel = Kernel {
    name: "factor_split",
    parameters: &[&["rows", "piece_length", S.columns, G.columns]],
    bindings: &[&A.read(), &S.write(), &G.write(), &[Binding::read("entry_offsets", Item::Word)]],
    constants: &[],
    sources: &[INTEGERS, LEFT, source!("factor/split", cuda)],
};

pub(super) struct Factors {
    /// S, with a row for each of the part's; those that are not long are empty.
    pub sums: DeviceCsr,
    /// G.
    pub pieces: DeviceCsr,
}

/// Factors the part's rows that are longer than its `max_length`, if it has any.
pub(super) async fn factor(job: &mut Job, part: &Part) -> Result<Option<Factors>> {
    let (rows, kind) = (part.row_count(), part.a.kind);
    let piece_length = part.a.longest_row.isqrt() + 1;
    let (long_entries, long_pieces) = (job.scratch_words(rows)?, job.scratch_words(rows)?);
    let arguments = (part.arguments().word("piece_length", piece_length))
        .buffer("long_entries", &long_entries)
        .buffer("long_pieces", &long_pieces);
    job.launch_lanes(&Variant::new(&COUNT, LANES), rows, &arguments)?;
    let entry_scan = Scan::reduce(job, &long_entries, rows)?;
    let piece_scan = Scan::reduce(job, &long_pieces, rows)?;
    let entry_shares = entry_scan.read(job);
    let piece_extent = piece_scan.extent(job).await?;
    let entry_extent = Scan::redeem(job, entry_shares).into_iter().sum();
    if piece_extent.total == 0 {
        return Ok(None);
    }
    let entry_extent = Extent { greatest: piece_length, ..entry_extent };

    let piece_count = piece_extent.total as u32;
    let sums = DeviceCsr::allocate(job, kind, (rows, piece_count), piece_extent, Purpose::Scratch)?;
    let pieces =
        DeviceCsr::allocate(job, kind, (piece_count, part.a.cols), entry_extent, Purpose::Scratch)?;
    let entry_offsets = job.scratch_words(rows + 1)?;
    entry_scan.write(job, &entry_offsets)?;
    piece_scan.write(job, &sums.pattern)?;
    let arguments =
        pieces.bind(&G, sums.bind(&S, arguments)).buffer("entry_offsets", &entry_offsets);
    job.launch(&Variant::new(&SPLIT, LANES).scalar(kind), piece_count, &arguments)?;
    Ok(Some(Factors { sums, pieces }))
}

pub(crate) fn variants(kind: crate::ScalarKind) -> Vec<Variant> {
    vec![Variant::new(&COUNT, LANES), Variant::new(&SPLIT, LANES).scalar(kind)]
}
