//! Lists the cells of a panel whose rows are too long for one workgroup.

use super::problem::Panel;
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::{A, B};
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::{Arguments, Job};

pub(super) const CELL: Source =
    source!("gram/cell").parameters(&[&["a_first_row", "rows", "cols", "is_symmetric"]]);
pub(super) const CELL_ROWS: Source =
    source!("gram/cell_rows").needs(&[INTEGERS, CELL]).bindings(&[&[A.read()[0], B.read()[0]]]);
pub(super) const LONG_CELLS: Binding = Binding::read("long_cells", Item::Word);

const LISTING: Source = source!("gram/long_cells")
    .needs(&[CELL_ROWS])
    .parameters(&[&["only_doubts", "least_length", "least_steps"]])
    .bindings(&[&[Binding::read("doubts", Item::Word)]])
    .flags(&["LIST"]);

static COUNT: Kernel = Kernel {
    name: "gram_count_cells",
    parameters: &[],
    bindings: &[&[Binding::write("counts", Item::Word)]],
    constants: &[],
    sources: &[LISTING],
};

static LIST: Kernel = Kernel {
    name: "gram_list_cells",
    parameters: &[],
    bindings: &[&[Binding::read("offsets", Item::Word), Binding::write("long_cells", Item::Word)]],
    constants: &[&[("LIST", 1)]],
    sources: &[LISTING],
};

/// Which cells are listed. Those that are copies of their images never are.
#[derive(Clone, Copy)]
pub(super) enum Long {
    /// Those whose row of X has at least so many entries.
    Rows(u32),
    /// Those in doubt whose two rows have more entries than this together.
    Doubts(u32),
}

/// The panel's arguments with [`LONG_CELLS`], and how many those are. It reads back once.
pub(super) async fn list(
    job: &mut Job,
    panel: &Panel,
    arguments: Arguments,
    long: Long,
) -> Result<(Arguments, u32)> {
    let (only_doubts, least_length, least_steps) = match long {
        Long::Rows(least) => (false, least, 0),
        Long::Doubts(most) => (true, 0, most + 1),
    };
    let words = (panel.k.rows * panel.k.cols).div_ceil(32);
    let (counts, offsets) = (job.scratch_words(words)?, job.scratch_words(words + 1)?);
    let listing = (arguments.clone().buffer("counts", &counts).buffer("offsets", &offsets))
        .word("only_doubts", only_doubts.into())
        .word("least_length", least_length)
        .word("least_steps", least_steps);
    job.launch_lanes(&Variant::new(&COUNT, LANES), words, &listing)?;
    let scan = Scan::reduce(job, &counts, words)?;
    let count = scan.extent(job).await?.total as u32;
    if count == 0 {
        return Ok((arguments, 0));
    }
    let cells = job.scratch_words(count)?;
    scan.write(job, &offsets)?;
    job.launch_lanes(&Variant::new(&LIST, LANES), words, &listing.buffer(LONG_CELLS.name, &cells))?;
    Ok((arguments.buffer(LONG_CELLS.name, &cells), count))
}

pub(super) fn variants() -> Vec<Variant> {
    vec![Variant::new(&COUNT, LANES), Variant::new(&LIST, LANES)]
}
