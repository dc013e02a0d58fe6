//! The buffer of a dense matrix on the device, and how kernels are given it.

use std::sync::Arc;

use rayon::prelude::*;

use super::roles::DenseRole;
use crate::allocate::try_filled;
use crate::backend::{Source, Variant, source};
use crate::runtime::{Arguments, Device, Job, Lease, Purpose, download};
use crate::{Dense, Result, Scalar, ScalarKind};

/// The values that a kernel can load or store at once.
pub(crate) const PACK: u32 = 4;
pub(crate) const PACKS: Source = source!("lib/pack");

/// A variant around [`PACKS`], whose packs are whole or else of one value.
pub(crate) fn packing(variant: Variant, is_packed: bool) -> Variant {
    variant.constant("PACKED", is_packed.into()).constant("PACK", if is_packed { PACK } else { 1 })
}

/// A dense matrix on the device, of any scalar.
#[derive(Clone)]
pub(crate) struct DeviceDense {
    pub rows: u32,
    pub cols: u32,
    /// Where the first row starts in the buffer, in values.
    pub first: u32,
    /// From one row's start to the next, in values.
    pub stride: u32,
    /// Every row is whole, aligned packs; what a row's last pack holds past its end is ours.
    pub is_packed: bool,
    pub kind: ScalarKind,
    pub values: Lease,
}

impl DeviceDense {
    /// The bytes of one row. Rows of three values or more are padded to whole packs.
    pub(crate) fn row_bytes(kind: ScalarKind, cols: u32) -> u64 {
        let alignment = if cols < PACK - 1 { 1 } else { PACK };
        u64::from(cols).next_multiple_of(alignment.into()) * kind.bytes()
    }

    /// Room for a matrix, which the caller must fill before anything reads it.
    pub(crate) fn allocate(
        job: &Job,
        kind: ScalarKind,
        (rows, cols): (u32, u32),
        purpose: Purpose,
    ) -> Result<Self> {
        let row_bytes = Self::row_bytes(kind, cols);
        let what = "the size in bytes of a dense matrix";
        job.device.check_binding(what, row_bytes.saturating_mul(rows.max(1).into()))?;
        let values = job.allocate(row_bytes * u64::from(rows), purpose)?;
        let stride = (row_bytes / kind.bytes()) as u32;
        Ok(Self { rows, cols, first: 0, stride, is_packed: cols >= PACK - 1, kind, values })
    }

    /// The first values of a buffer, as a vector.
    pub(crate) fn vector(kind: ScalarKind, values: &Lease, rows: u32) -> Self {
        Self { rows, cols: 1, first: 0, stride: 1, is_packed: false, kind, values: values.clone() }
    }

    /// Room for another of this shape and scalar, which the caller must fill before anything reads it.
    pub(crate) fn like(&self, job: &Job, purpose: Purpose) -> Result<Self> {
        Self::allocate(job, self.kind, (self.rows, self.cols), purpose)
    }

    /// Whether the two are one matrix in memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let layout = |x: &Self| (x.rows, x.cols, x.first, x.stride);
        self.values.is_same(&other.values) && layout(self) == layout(other)
    }

    pub(crate) fn upload<T: Scalar>(job: &Job, matrix: &Dense<T>) -> Result<Self> {
        job.device.check_scalar(T::KIND)?;
        let shape = (matrix.rows() as u32, matrix.cols() as u32);
        let storage = Self::allocate(job, T::KIND, shape, Purpose::Operand)?;
        storage.write_whole(&job.device, matrix).map(|()| storage)
    }

    /// Whether everything from the buffer's start to the last cell is this matrix's, and the host can write it.
    pub(crate) fn owns_its_span(&self) -> bool {
        let is_padded = self.is_packed && self.stride == self.cols.next_multiple_of(PACK);
        self.first == 0 && (self.stride == self.cols || is_padded) && self.values.copies().is_target
    }

    /// Overwrites a matrix that [owns its span](Self::owns_its_span) with one of its shape and scalar.
    pub(crate) fn write_whole<T: Scalar>(&self, device: &Device, matrix: &Dense<T>) -> Result<()> {
        if self.stride == self.cols {
            return device.write_values(&self.values, matrix.values());
        }
        let (cols, stride) = (matrix.cols(), self.stride as usize);
        let mut padded = try_filled(matrix.rows() * stride, T::ZERO)?;
        (padded.par_chunks_mut(stride).zip(matrix.values().par_chunks(cols)))
            .with_min_len((1 << 16) / stride)
            .for_each(|(padded, row)| padded[..cols].copy_from_slice(row));
        device.write_values(&self.values, &padded)
    }

    pub(crate) async fn download<T: Scalar>(&self, device: &Arc<Device>) -> Result<Dense<T>> {
        let (rows, cols, stride) = (self.rows as usize, self.cols as usize, self.stride as usize);
        let span = if rows == 0 { 0 } else { (self.rows - 1) * self.stride + self.cols };
        let mut values = download(device, &self.values, self.first, span).await?;
        if stride != cols {
            (1..rows)
                .for_each(|row| values.copy_within(row * stride..row * stride + cols, row * cols));
            values.truncate(rows * cols);
        }
        Dense::new(rows, cols, values)
    }

    pub(crate) fn bind(&self, role: &DenseRole, arguments: Arguments) -> Arguments {
        (arguments.buffer(role.values, &self.values).word(role.first, self.first))
            .word(role.stride, self.stride)
    }
}
