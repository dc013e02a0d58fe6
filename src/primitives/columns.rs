//! How workgroups are laid over a dense matrix whose columns they sum.

use super::LANES;
use crate::backend::{Source, source};
use crate::runtime::Arguments;

/// With the flag `NORM`, a sum is the root of the sum of squares.
pub(crate) const COLUMNS: Source = source!("dense/columns")
    .parameters(&[&["rows", "cols", "breadth_bits", "groups"]])
    .flags(&["NORM"]);

/// The rows that make it worth a lane's while.
pub(crate) const LANE_ROWS: u32 = 4;

/// So many lanes abreast read whole cache lines of a row.
const MOST_ABREAST: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Columns {
    rows: u32,
    cols: u32,
    breadth: u32,
    /// The workgroups that share a column, each of which gives a partial sum of it.
    pub groups: u32,
}

impl Columns {
    /// It has no more than `most_workgroups`, unless each has its columns to itself.
    pub(crate) fn new((rows, cols): (u32, u32), most_workgroups: u32) -> Self {
        let lanes = rows.div_ceil(LANE_ROWS).max(1);
        // Short columns leave room for more of them.
        let room = (LANES / lanes.min(LANES).next_power_of_two()).max(MOST_ABREAST);
        let breadth = cols.min(room).next_power_of_two();
        let most = most_workgroups / cols.div_ceil(breadth).max(1);
        // Where every workgroup adds up the partial sums, that must not outweigh its own rows.
        let groups = lanes.div_ceil(LANES / breadth).min(most).min(rows.isqrt()).max(1);
        Self { rows, cols, breadth, groups }
    }

    pub(crate) fn workgroups(self) -> u32 {
        self.groups * self.cols.div_ceil(self.breadth)
    }

    pub(crate) fn bind(self, arguments: Arguments) -> Arguments {
        (arguments.word("rows", self.rows).word("cols", self.cols))
            .word("breadth_bits", self.breadth.ilog2())
            .word("groups", self.groups)
    }
}
