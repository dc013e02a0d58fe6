//! What a plan remembers of a matrix, and the check that another matrix has the same.

use std::ops::Range;

use super::Outline;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_matrix::DeviceMatrix;
use crate::primitives::{LANES, kept};
use crate::runtime::{Arguments, Job, Lease};
use crate::{Error, Result};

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
    outline: Outline,
    /// The words that say where the entries are.
    parts: Vec<(Lease, Range<u32>)>,
}

impl Pattern {
    pub(super) fn of(matrix: &DeviceMatrix) -> Self {
        let mut parts = Vec::new();
        match matrix {
            DeviceMatrix::Rows(rows) => {
                let (a, first) = (&rows.csr, rows.csr.first_column());
                parts.push((a.pattern.clone(), 0..a.rows + 1));
                parts.push((a.pattern.clone(), first..first + a.nnz));
                parts.extend(rows.row_numbers().map(|numbers| (numbers.clone(), 0..a.rows)));
            }
            DeviceMatrix::Cells(cells) => {
                let words = kept::words(cells.rows * cells.cols);
                parts.extend(cells.bitmap.clone().map(|bitmap| (bitmap, 0..words)));
            }
        }
        let (rows, cols) = matrix.shape();
        let stored_rows = match matrix {
            DeviceMatrix::Rows(matrix) => matrix.csr.rows,
            DeviceMatrix::Cells(_) => rows,
        };
        let outline = Outline {
            kind: matrix.kind(),
            shape: (rows as usize, cols as usize),
            format: matrix.format(),
            nnz: matrix.nnz() as usize,
            stored_rows: stored_rows as usize,
        };
        Self { outline, parts }
    }

    /// Refuses a matrix with another pattern. Only buffers that are not shared are compared.
    pub(super) async fn check(
        &self,
        job: &mut Job,
        what: &'static str,
        matrix: &DeviceMatrix,
    ) -> Result<()> {
        let other = Self::of(matrix);
        self.outline.check(what, &other.outline)?;
        let pairs = || self.parts.iter().zip(&other.parts);
        if pairs().all(|(planned, given)| planned.0.is_same(&given.0)) {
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
        if job.read_now(&differs, 1).await?[0] == 0 {
            Ok(())
        } else {
            Err(Error::WrongPattern { what, differs: "pattern" })
        }
    }
}

pub(crate) fn variants() -> Vec<Variant> {
    vec![Variant::new(&COMPARE, LANES)]
}
