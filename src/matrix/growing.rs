//! A sparse matrix on the host that grows by runs of rows, from the host or straight from a device.

use std::sync::Arc;

use rayon::prelude::*;

use super::device_csr::DeviceCsr;
use crate::allocate::try_with_capacity;
use crate::copy::{extend_from_bytes, touch};
use crate::runtime::{Device, Download, Span};
use crate::{Csr, Result, Scalar};

/// One core takes at least this many items.
const SHARE: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct GrowingCsr<T> {
    row_offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
    /// The entries before the run that is arriving.
    origin: u32,
    /// The pages of this many offsets and entries have been touched.
    touched: (usize, usize),
}

impl<T: Scalar> GrowingCsr<T> {
    /// No rows, and the room for a matrix of this size, which the caller must keep within.
    pub(crate) fn with_room(rows: usize, nnz: usize) -> Result<Self> {
        let mut row_offsets = try_with_capacity(rows + 1)?;
        row_offsets.push(0);
        let (columns, values) = (try_with_capacity(nnz)?, try_with_capacity(nnz)?);
        Ok(Self { row_offsets, columns, values, origin: 0, touched: (0, 0) })
    }

    /// The rows and the entries so far, while no run is arriving.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.row_offsets.len().saturating_sub(1), self.columns.len())
    }

    pub(crate) fn extend(&mut self, run: &Csr<T>) {
        let origin = self.columns.len() as u32;
        let offsets = run.row_offsets()[1..].par_iter().with_min_len(SHARE);
        self.row_offsets.par_extend(offsets.map(|offset| origin + offset));
        self.columns.par_extend(run.columns().par_iter().with_min_len(SHARE));
        self.values.par_extend(run.values().par_iter().with_min_len(SHARE));
    }

    /// Touches the pages for up to so many more rows and entries.
    pub(crate) fn touch_ahead(&mut self, rows: usize, entries: usize) {
        fn touch_more<U>(items: &mut Vec<U>, touched: usize, more: usize) -> usize {
            let (length, spare) = (items.len(), items.spare_capacity_mut());
            let end = more.min(spare.len());
            touch(&mut spare[touched.saturating_sub(length).min(end)..end]);
            touched.max(length + end)
        }
        touch_more(&mut self.columns, self.touched.1, entries);
        self.touched = (
            touch_more(&mut self.row_offsets, self.touched.0, rows),
            touch_more(&mut self.values, self.touched.1, entries),
        );
    }

    /// Downloads the next rows, up to where their last pieces are on their way. The device may then
    /// reuse the run's buffers, and [`GrowingCsr::end_download`] takes the rest.
    pub(crate) async fn begin_download(
        &mut self,
        device: &Arc<Device>,
        run: &DeviceCsr,
    ) -> Result<Download> {
        let spans = [
            Span::of::<u32>(&run.pattern, 0, run.rows + 1),
            Span::of::<u32>(&run.pattern, run.first_column(), run.nnz),
            Span::of::<T>(&run.values, 0, run.nnz),
        ];
        let mut download = Download::start(device, spans).await?;
        self.touch_ahead(run.rows as usize, run.nnz as usize);
        // The run's first offset takes the place of the last one so far.
        self.origin = self.row_offsets.pop().unwrap_or(0);
        while !download.is_sent() {
            download.receive(|span, bytes| self.append(span, bytes)).await?;
        }
        Ok(download)
    }

    pub(crate) async fn end_download(&mut self, mut download: Download) -> Result<()> {
        while !download.is_done() {
            download.receive(|span, bytes| self.append(span, bytes)).await?;
        }
        Ok(())
    }

    fn append(&mut self, span: usize, bytes: &[u8]) {
        match span {
            0 => {
                let (start, origin) = (self.row_offsets.len(), self.origin);
                extend_from_bytes(&mut self.row_offsets, bytes);
                if origin > 0 {
                    let offsets = self.row_offsets[start..].par_iter_mut().with_min_len(SHARE);
                    offsets.for_each(|offset| *offset += origin);
                }
            }
            1 => extend_from_bytes(&mut self.columns, bytes),
            _ => T::extend_from_device(&mut self.values, bytes),
        }
    }

    pub(crate) fn into_csr(self, cols: usize) -> Csr<T> {
        Csr::from_valid_parts(cols, self.row_offsets, self.columns, self.values)
    }
}
