//! The operands of a Gram matrix, as its methods take them.

use super::finish::Finish;
use crate::GramKernel;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::roles::{A, B, DenseRole};
use crate::runtime::{Arguments, Lease};

pub(super) const K: DenseRole =
    DenseRole { values: "k_values", first: "k_first", stride: "k_stride" };

/// X and Y, which have as many columns, and what becomes of their rows' dot products.
pub(super) struct Problem {
    pub x: DeviceCsr,
    pub y: DeviceCsr,
    pub kernel: GramKernel,
    pub finish: Finish,
}

/// The rows of K from `first_row` on, to be filled. It has at least one cell.
pub(super) struct Panel {
    pub first_row: u32,
    pub k: DeviceDense,
    /// The cells that `finish` leaves to the repair.
    pub doubts: Lease,
    /// Cells below the diagonal are copies of their images, where those are in the panel.
    pub is_symmetric: bool,
    /// The method leaves the cells of longer rows of X to the [dots](super::dots).
    pub max_length: u32,
}

impl Problem {
    /// Those of `finish`, X as the A of `LEFT`, Y as B, and the panel as [`K`] with its `rows` and
    /// `cols`.
    pub(super) fn arguments(&self, panel: &Panel) -> Arguments {
        let operands = self.y.bind(&B, self.x.bind(&A, self.finish.arguments()));
        (panel.k.bind(&K, operands).word("rows", panel.k.rows).word("cols", panel.k.cols))
            .word("a_first_row", panel.first_row)
            .buffer("doubts", &panel.doubts)
            .word("is_symmetric", panel.is_symmetric.into())
            .word("max_length", panel.max_length)
    }

    /// The words of [`Panel::doubts`] for so many rows: a count, and a bit for each cell.
    pub(super) fn doubt_words(&self, rows: u32) -> u64 {
        let cells =
            if self.finish.may_doubt { u64::from(rows) * u64::from(self.y.rows) } else { 0 };
        1 + cells.div_ceil(32)
    }

    /// The panel's rows of X have no more entries.
    pub(super) fn most_x_entries(&self, panel: &Panel) -> u64 {
        self.x.longest_row.saturating_mul(panel.k.rows).min(self.x.nnz).into()
    }
}
