//! The buffers of a sparse matrix on the device.

use std::sync::Arc;

use rayon::prelude::*;

use super::growing::GrowingCsr;
use super::roles::{A, Role};
use crate::allocate::try_with_capacity;
use crate::backend::PIECE_BYTES;
use crate::matrix::Extent;
use crate::runtime::{Arguments, Device, Job, Lease, Purpose};
use crate::{Csr, CsrView, Error, Index, Result, Scalar, ScalarKind};

/// A valid matrix on the device, of any scalar.
#[derive(Clone)]
pub(crate) struct DeviceCsr {
    pub rows: u32,
    pub cols: u32,
    pub nnz: u32,
    /// No row has more entries.
    pub longest_row: u32,
    pub kind: ScalarKind,
    pub pattern: Lease,
    pub values: Lease,
}

/// One core takes at least this many indices.
const SHARE: usize = 1 << 16;

/// The columns start where a binding could.
fn first_column_word(rows: u32) -> u64 {
    (u64::from(rows) + 1).next_multiple_of(64)
}

impl DeviceCsr {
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

    /// Uploads a view that is canonical.
    pub(crate) fn upload_view<T: Scalar, I: Index>(job: &Job, view: CsrView<T, I>) -> Result<Self> {
        let CsrView { cols, row_offsets: offsets, columns, values, .. } = view;
        job.device.check_scalar(T::KIND)?;
        let rows = offsets.par_windows(2).with_min_len(SHARE);
        let lengths = rows.map(|row| (row[1].position() - row[0].position()) as u32);
        let extent = Extent { total: columns.len() as u64, greatest: lengths.max().unwrap_or(0) };
        let shape = (offsets.len() as u32 - 1, cols as u32);
        let storage = Self::allocate(job, T::KIND, shape, extent, Purpose::Operand)?;
        storage.write_indices(&job.device, 0, offsets, offsets[0].position() as u32)?;
        storage.write_indices(&job.device, storage.first_column(), columns, 0)?;
        job.device.write_values(&storage.values, values)?;
        Ok(storage)
    }

    /// Writes indices to the pattern from the word `first` on, each less `origin`. Those that need
    /// converting go some at a time.
    fn write_indices<I: Index>(
        &self,
        device: &Device,
        first: u32,
        indices: &[I],
        origin: u32,
    ) -> Result<()> {
        const PIECE: usize = PIECE_BYTES / 4;
        let write = |at: usize, words: &[u32]| {
            let offset = 4 * (u64::from(first) + at as u64);
            device.write(&self.pattern, offset, bytemuck::cast_slice(words))
        };
        if let (Some(words), 0) = (I::as_words(indices), origin) {
            return write(0, words);
        }
        let mut words = try_with_capacity(indices.len().min(PIECE))?;
        indices.chunks(PIECE).enumerate().try_for_each(|(number, piece)| {
            let piece = piece.par_iter().with_min_len(SHARE);
            piece.map(|index| index.position() as u32 - origin).collect_into_vec(&mut words);
            write(number * PIECE, &words)
        })
    }

    pub(crate) async fn download<T: Scalar>(&self, device: &Arc<Device>) -> Result<Csr<T>> {
        let mut matrix = GrowingCsr::with_room(self.rows as usize, self.nnz as usize)?;
        let download = matrix.begin_download(device, self).await?;
        matrix.end_download(download).await?;
        Ok(matrix.into_csr(self.cols as usize))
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
