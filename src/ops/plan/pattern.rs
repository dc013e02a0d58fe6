//! What a plan remembers of a matrix, and the check that another matrix has the same.

use std::ops::Range;

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::stored::Stored;
use crate::primitives::{LANES, kept};
use crate::runtime::{Arguments, Job, Lease};
use crate::{Error, Format, Result};

static COMPARE: Kernel = Kernel {
    name: "plan_compare",
    parameters: &[&["first", "length"]],
    bindings: &[&[
        Binding::read("planned", Item::Word),
        Binding::read("given", Item::Word),
        Binding::write("differs", Item::AtomicWord),
    ]],
    constants: &[],
    sources: &[source!("plan/compare")],
};

/// All of a matrix but its values.
pub(super) struct Pattern {
    format: Format,
    shape: (u32, u32),
    nnz: u32,
    /// The words that say where the entries are.
    parts: Vec<(Lease, Range<u32>)>,
}

impl Pattern {
    pub(super) fn of(matrix: &Stored) -> Self {
        let mut parts = Vec::new();
        match matrix {
            Stored::Rows(rows) => {
                let (a, first) = (&rows.stored, rows.stored.first_column());
                parts.push((a.pattern.clone(), 0..a.rows + 1));
                parts.push((a.pattern.clone(), first..first + a.nnz));
                parts.extend(rows.row_numbers().map(|numbers| (numbers.clone(), 0..a.rows)));
            }
            Stored::Cells(cells) => {
                let words = kept::words(cells.rows * cells.cols);
                parts.extend(cells.bitmap.clone().map(|bitmap| (bitmap, 0..words)));
            }
        }
        Self { format: matrix.format(), shape: matrix.shape(), nnz: matrix.nnz(), parts }
    }

    /// Refuses a matrix with another pattern. Only buffers that are not shared are compared.
    pub(super) async fn check(
        &self,
        job: &mut Job,
        what: &'static str,
        matrix: &Stored,
    ) -> Result<()> {
        let other = Self::of(matrix);
        let refuse = |differs| Err(Error::WrongPattern { what, differs });
        let pairs = || self.parts.iter().zip(&other.parts);
        if other.shape != self.shape {
            return refuse("shape");
        } else if other.format != self.format {
            return refuse("format");
        } else if other.nnz != self.nnz {
            return refuse("number of entries");
        } else if pairs().any(|(planned, given)| planned.1 != given.1) {
            return refuse("number of stored rows");
        } else if pairs().all(|(planned, given)| planned.0.is_same(&given.0)) {
            return Ok(());
        }
        let differs = job.zeroed_words(1)?;
        for ((planned, words), (given, _)) in pairs() {
            let length = words.end - words.start;
            let arguments = (Arguments::default().word("first", words.start))
                .word("length", length)
                .buffer("planned", planned)
                .buffer("given", given)
                .buffer("differs", &differs);
            job.launch_lanes(&Variant::new(&COMPARE, LANES), length, &arguments)?;
        }
        if job.read_now(&differs, 1).await?[0] == 0 { Ok(()) } else { refuse("pattern") }
    }
}

#[cfg(test)]
pub(crate) fn variants() -> Vec<Variant> {
    vec![Variant::new(&COMPARE, LANES)]
}
