//! The buffers of a sparse matrix on the device.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::roles::{A, Role};
use crate::primitives::scan::Extent;
use crate::runtime::{Arguments, Device, Job, Lease, Purpose, download};
use crate::{Csr, Error, Result, Scalar, ScalarKind};

/// A valid matrix on the device, of any scalar.
#[derive(Clone)]
pub(crate) struct Storage {
    pub rows: u32,
    pub cols: u32,
    pub nnz: u32,
    /// No row has more entries.
    pub longest_row: u32,
    pub kind: ScalarKind,
    pub pattern: Lease,
    pub values: Lease,
}

/// The columns start where a binding could.
fn first_column_word(rows: u32) -> u64 {
    (u64::from(rows) + 1).next_multiple_of(64)
}

impl Storage {
    /// The bytes of the pattern and of the values, if each fits a binding.
    pub(crate) fn sizes(
        device: &Device,
        kind: ScalarKind,
        rows: u32,
        nnz: u64,
    ) -> Result<[u64; 2]> {
        let limit = device.info.max_binding_bytes;
        device.check_binding(
            "the size in bytes of a matrix's row offsets",
            4 * first_column_word(rows),
        )?;
        let limit = (limit / 4 - first_column_word(rows)).min(limit / kind.bytes());
        if nnz > limit {
            return Err(Error::Limit {
                what: "the entry count of a matrix on this device",
                size: nnz,
                limit,
            });
        }
        Ok([4 * (first_column_word(rows) + nnz), kind.bytes() * nnz])
    }

    /// Room for a matrix, which the caller must fill before anything reads it.
    pub(crate) fn allocate(
        job: &Job,
        kind: ScalarKind,
        (rows, cols): (u32, u32),
        entries: Extent,
        purpose: Purpose,
    ) -> Result<Self> {
        let [pattern, values] = Self::sizes(&job.device, kind, rows, entries.total)?;
        let (pattern, values) = (job.allocate(pattern, purpose)?, job.allocate(values, purpose)?);
        Ok(Self {
            rows,
            cols,
            nnz: entries.total as u32,
            longest_row: entries.greatest,
            kind,
            pattern,
            values,
        })
    }

    /// Uploads some rows of a host matrix.
    pub(crate) fn upload<T: Scalar>(job: &Job, matrix: &Csr<T>, rows: Range<u32>) -> Result<Self> {
        let device = &job.device;
        device.check_scalar(T::KIND)?;
        let offsets = &matrix.row_offsets()[rows.start as usize..=rows.end as usize];
        let entries = offsets[0] as usize..offsets[rows.len()] as usize;
        let greatest = offsets.windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0);
        let extent = Extent { total: entries.len() as u64, greatest };
        let shape = (rows.end - rows.start, matrix.cols() as u32);
        let storage = Self::allocate(job, T::KIND, shape, extent, Purpose::Operand)?;
        let offsets: Cow<[u32]> = match offsets[0] {
            0 => offsets.into(),
            first => offsets.iter().map(|offset| offset - first).collect(),
        };
        device.write(&storage.pattern, 0, bytemuck::cast_slice(&offsets))?;
        let columns = bytemuck::cast_slice(&matrix.columns()[entries.clone()]);
        device.write(&storage.pattern, 4 * u64::from(storage.first_column()), columns)?;
        device.write_values(&storage.values, &matrix.values()[entries])?;
        Ok(storage)
    }

    pub(crate) async fn download<T: Scalar>(&self, device: &Arc<Device>) -> Result<Csr<T>> {
        let row_offsets = download(device, &self.pattern, 0, self.rows + 1).await?;
        let columns = download(device, &self.pattern, self.first_column(), self.nnz).await?;
        let values = download(device, &self.values, 0, self.nnz).await?;
        Ok(Csr::from_valid_parts(self.cols as usize, row_offsets, columns, values))
    }

    /// Where the columns start in the pattern.
    pub(crate) fn first_column(&self) -> u32 {
        first_column_word(self.rows) as u32
    }

    /// This matrix as A, with `SEARCH_PARAMETERS`: what a kernel with a lane an entry takes.
    pub(crate) fn arguments(&self) -> Arguments {
        self.bind(&A, Arguments::default()).word("rows", self.rows).word("entries", self.nnz)
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent { total: self.nnz.into(), greatest: self.longest_row }
    }

    /// Whether a word for each column would be far more than the matrix itself takes.
    pub(crate) fn is_very_wide(&self) -> bool {
        self.is_dwarfed_by(self.cols.into())
    }

    pub(crate) fn is_dwarfed_by(&self, words: u64) -> bool {
        words > 8 * (u64::from(self.nnz) + u64::from(self.rows)) + (1 << 12)
    }

    /// Whether the two are one matrix in memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.pattern.is_same(&other.pattern) && self.values.is_same(&other.values)
    }

    pub(crate) fn mean_length(&self) -> f64 {
        f64::from(self.nnz) / f64::from(self.rows.max(1))
    }

    pub(crate) fn bind(&self, role: &Role, arguments: Arguments) -> Arguments {
        (arguments.buffer(role.pattern, &self.pattern).buffer(role.values, &self.values))
            .word(role.columns, self.first_column())
    }
}
