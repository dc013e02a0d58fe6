//! One operand of a masked product's dots, by rows, in any format.

use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{A, B, Role};
use crate::primitives::convert::{Keys, Slots};
use crate::runtime::{Arguments, Job};
use crate::{Format, Result, ScalarKind};

/// The names under which kernels know a side. The pattern of a dense one is its bitmap.
pub(super) struct SideRole {
    role: Role,
    is_dense: &'static str,
    has_bitmap: &'static str,
}

pub(super) const LEFT: SideRole =
    SideRole { role: A, is_dense: "a_is_dense", has_bitmap: "a_has_bitmap" };
pub(super) const RIGHT: SideRole =
    SideRole { role: B, is_dense: "b_is_dense", has_bitmap: "b_has_bitmap" };
pub(super) const PARAMETERS: &[&str] = &[
    A.columns,
    B.columns,
    LEFT.is_dense,
    RIGHT.is_dense,
    LEFT.has_bitmap,
    RIGHT.has_bitmap,
    "inner",
];

pub(crate) struct Side(pub DeviceMatrix);

impl Side {
    pub(super) fn kind(&self) -> ScalarKind {
        self.0.kind()
    }

    pub(super) fn inner(&self) -> u32 {
        self.0.shape().1
    }

    pub(super) fn is_dense(&self) -> bool {
        matches!(self.0, DeviceMatrix::Cells(_))
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.format() == Format::Full
    }

    /// No row has more entries.
    pub(super) fn longest_row(&self) -> u32 {
        match &self.0 {
            DeviceMatrix::Rows(rows) => rows.csr.longest_row,
            DeviceMatrix::Cells(cells) => cells.cols,
        }
    }

    /// The mean entries of a stored row, rounded down.
    pub(super) fn mean_length(&self) -> u32 {
        match &self.0 {
            DeviceMatrix::Rows(rows) => rows.csr.mean_length() as u32,
            DeviceMatrix::Cells(cells) => cells.cols,
        }
    }

    pub(super) fn slots_of(&self, job: &mut Job, numbers: Keys) -> Result<Slots> {
        match &self.0 {
            DeviceMatrix::Rows(rows) => numbers.slots_in(job, rows),
            DeviceMatrix::Cells(_) => Ok(numbers),
        }
    }

    pub(super) fn bind(&self, names: &SideRole, arguments: Arguments) -> Arguments {
        let (role, arguments) =
            (&names.role, arguments.word(names.is_dense, self.is_dense().into()));
        match &self.0 {
            DeviceMatrix::Rows(rows) => rows.csr.bind(role, arguments).word(names.has_bitmap, 0),
            DeviceMatrix::Cells(cells) => (arguments
                .buffer(role.values, &cells.values)
                .word(role.columns, 0))
            .optional((role.pattern, names.has_bitmap), cells.bitmap.as_ref(), &cells.values),
        }
    }
}
