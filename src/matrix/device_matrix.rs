//! The formats that a matrix can have on the device.

use super::device_csr::DeviceCsr;
use super::device_dense::DeviceDense;
use super::roles::{A, B, B_ROW_NUMBERS, ROW_NUMBERS};
use crate::runtime::{Arguments, Device, Job, Lease, Purpose};
use crate::{Result, ScalarKind};

/// How a [`Matrix`](crate::Matrix) holds its entries. The format changes the cost of an operation,
/// and never its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Compressed rows: 4 bytes a row, and a column and a value for each entry.
    Sparse,
    /// Compressed rows of which only those with entries are stored, with their numbers.
    Hypersparse,
    /// A value for every cell, and a bit that says whether it is an entry.
    Bitmap,
    /// A value for every cell, all of them entries.
    Full,
}

/// A valid matrix on the device, of any scalar and format.
#[derive(Clone)]
pub(crate) enum DeviceMatrix {
    Rows(Rows),
    Cells(Cells),
}

/// A sparse matrix or, with a numbering, a hypersparse one.
#[derive(Clone)]
pub(crate) struct Rows {
    pub csr: DeviceCsr,
    pub numbering: Option<RowNumbers>,
}

/// Which of a hypersparse matrix's rows are stored. An operation may leave some of those empty.
#[derive(Clone)]
pub(crate) struct RowNumbers {
    /// Counts every row, also those that the matrix leaves out.
    pub rows: u32,
    /// A word for each stored row, rising.
    pub numbers: Lease,
}

/// A full matrix or, with a bit for each cell that is an entry, a bitmap. Cells go row after row
/// with no gaps.
#[derive(Clone)]
pub(crate) struct Cells {
    pub rows: u32,
    pub cols: u32,
    pub nnz: u32,
    pub kind: ScalarKind,
    pub values: Lease,
    pub bitmap: Option<Lease>,
}

impl DeviceMatrix {
    pub(crate) fn shape(&self) -> (u32, u32) {
        match self {
            Self::Rows(rows) => (rows.rows(), rows.csr.cols),
            Self::Cells(cells) => (cells.rows, cells.cols),
        }
    }

    pub(crate) fn nnz(&self) -> u32 {
        match self {
            Self::Rows(rows) => rows.csr.nnz,
            Self::Cells(cells) => cells.nnz,
        }
    }

    pub(crate) fn kind(&self) -> ScalarKind {
        match self {
            Self::Rows(rows) => rows.csr.kind,
            Self::Cells(cells) => cells.kind,
        }
    }

    /// The value of each entry or, in a bitmap, of each cell, as a vector.
    pub(crate) fn values(&self) -> DeviceDense {
        match self {
            Self::Rows(Rows { csr: a, .. }) => DeviceDense::vector(a.kind, &a.values, a.nnz),
            Self::Cells(a) => DeviceDense::vector(a.kind, &a.values, a.rows * a.cols),
        }
    }

    /// [`DeviceMatrix::values`], unless some of them belong to no entry.
    pub(crate) fn entry_values(&self) -> Option<DeviceDense> {
        (self.format() != Format::Bitmap).then(|| self.values())
    }

    /// The same pattern with other [`DeviceMatrix::values`].
    pub(crate) fn with_values(&self, DeviceDense { kind, values, .. }: DeviceDense) -> Self {
        match self {
            Self::Rows(a) => a.with(DeviceCsr { kind, values, ..a.csr.clone() }).into(),
            Self::Cells(a) => Self::Cells(Cells { kind, values, ..a.clone() }),
        }
    }

    /// This matrix as A, for [`ENTRY_PLACE`](super::roles::ENTRY_PLACE) and a lane for each of its
    /// [`values`](DeviceMatrix::values).
    pub(crate) fn place_arguments(&self) -> Arguments {
        let arguments = match self {
            Self::Rows(a) => a.arguments().word("has_pattern", 1),
            Self::Cells(a) => (Arguments::default().buffer(A.values, &a.values))
                .optional((A.pattern, "has_pattern"), None, &a.values)
                .optional(ROW_NUMBERS, None, &a.values)
                .word(A.columns, 0)
                .word("rows", a.rows)
                .word("entries", a.rows * a.cols),
        };
        arguments.word("cols", self.shape().1)
    }

    pub(crate) fn as_sparse(&self) -> Option<&DeviceCsr> {
        match self {
            Self::Rows(Rows { csr, numbering: None }) => Some(csr),
            _ => None,
        }
    }

    pub(crate) fn format(&self) -> Format {
        match self {
            Self::Rows(Rows { numbering: None, .. }) => Format::Sparse,
            Self::Rows(_) => Format::Hypersparse,
            Self::Cells(Cells { bitmap: None, .. }) => Format::Full,
            Self::Cells(_) => Format::Bitmap,
        }
    }
}

impl From<DeviceCsr> for Rows {
    fn from(csr: DeviceCsr) -> Self {
        Self { csr, numbering: None }
    }
}

impl From<DeviceCsr> for DeviceMatrix {
    fn from(csr: DeviceCsr) -> Self {
        Self::Rows(csr.into())
    }
}

impl From<Rows> for DeviceMatrix {
    fn from(rows: Rows) -> Self {
        Self::Rows(rows)
    }
}

impl Rows {
    /// Counts every row, also those that a hypersparse matrix leaves out.
    pub(crate) fn rows(&self) -> u32 {
        self.numbering.as_ref().map_or(self.csr.rows, |numbering| numbering.rows)
    }

    pub(crate) fn row_numbers(&self) -> Option<&Lease> {
        self.numbering.as_ref().map(|numbering| &numbering.numbers)
    }

    /// [`DeviceCsr::arguments`], with the [`ROW_NUMBERS`].
    pub(crate) fn arguments(&self) -> Arguments {
        self.csr.arguments().optional(ROW_NUMBERS, self.row_numbers(), &self.csr.pattern)
    }

    /// This matrix as B, for [`NUMBERED_RIGHT`](super::roles::NUMBERED_RIGHT).
    pub(crate) fn bind_right(&self, arguments: Arguments) -> Arguments {
        let arguments = self.csr.bind(&B, arguments).word("b_rows", self.csr.rows);
        arguments.optional(B_ROW_NUMBERS, self.row_numbers(), &self.csr.pattern)
    }

    /// The same rows with other entries.
    pub(crate) fn with(&self, csr: DeviceCsr) -> Self {
        Self { csr, numbering: self.numbering.clone() }
    }
}

impl RowNumbers {
    pub(crate) fn upload(job: &Job, rows: u32, numbers: &[u32]) -> Result<Self> {
        let buffer = job.allocate(4 * numbers.len() as u64, Purpose::Operand)?;
        job.device.write(&buffer, 0, bytemuck::cast_slice(numbers))?;
        Ok(Self { rows, numbers: buffer })
    }
}

impl Cells {
    /// The bytes of the values, if a matrix of this shape fits the device.
    pub(crate) fn check(
        device: &Device,
        kind: ScalarKind,
        (rows, cols): (u32, u32),
    ) -> Result<u64> {
        let cells = u64::from(rows) * u64::from(cols);
        let bytes = cells.saturating_mul(kind.bytes());
        device.check_binding("the size in bytes of a bitmap or full matrix", bytes)?;
        // Its conversions go through a sparse matrix of every cell.
        DeviceCsr::sizes(device, kind, rows, cells).map(|_| bytes)
    }
}
