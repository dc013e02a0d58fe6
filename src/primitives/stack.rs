//! Cuts a matrix into runs of rows, and puts such runs together.

use std::ops::Range;

use super::convert::copy_entries;
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::primitives::copy::copy;
use crate::runtime::{Job, Purpose};
use crate::{Result, ScalarKind};

/// Some rows of `a` as scratch, or `a` itself if they are all.
pub(crate) async fn slice_rows(
    job: &mut Job,
    a: &DeviceCsr,
    rows: Range<u32>,
) -> Result<DeviceCsr> {
    let count = rows.end - rows.start;
    if count == a.rows {
        return Ok(a.clone());
    }
    let tickets = [rows.start, rows.end].map(|row| job.read(&a.pattern, row..row + 1));
    job.finish().await?;
    let [start, end] = tickets.map(|ticket| job.redeem::<u32>(ticket)[0]);
    let entries = Extent { total: (end - start).into(), ..a.extent() };
    let c = DeviceCsr::allocate(job, a.kind, (count, a.cols), entries, Purpose::Scratch)?;
    copy(job, (&a.pattern, rows.start), (&c.pattern, 0), count + 1, start.wrapping_neg())?;
    copy_entries(job, (a, start), (&c, 0), c.nnz)?;
    Ok(c)
}

/// A result that is made a run of rows at a time.
pub(crate) struct Stack {
    kind: ScalarKind,
    shape: (u32, u32),
    runs: Vec<DeviceCsr>,
    /// The rows so far.
    pub rows: u32,
    entries: Extent,
}

impl Stack {
    pub(crate) fn new(kind: ScalarKind, shape: (u32, u32)) -> Self {
        Self { kind, shape, runs: Vec::new(), rows: 0, entries: Extent::default() }
    }

    /// The next run of at most this many rows, counted from `first_row`; none after the last.
    pub(crate) fn next_run(&self, first_row: u32, rows: u32) -> Option<Range<u32>> {
        let (start, left) = (first_row + self.rows, self.shape.0 - self.rows);
        (left > 0).then(|| start..start + rows.clamp(1, left))
    }

    /// What a run of so many rows is: the result itself, if it has them all.
    pub(crate) fn purpose(&self, rows: u32) -> Purpose {
        if rows == self.shape.0 { Purpose::Result } else { Purpose::Scratch }
    }

    /// Fails as soon as the result outgrows a binding.
    pub(crate) fn push(&mut self, job: &Job, run: DeviceCsr) -> Result<()> {
        self.rows += run.rows;
        self.entries = [self.entries, run.extent()].into_iter().sum();
        self.runs.push(run);
        DeviceCsr::sizes(&job.device, self.kind, self.shape.0, self.entries.total).map(drop)
    }

    pub(crate) async fn finish(self, job: &mut Job) -> Result<DeviceCsr> {
        if let [only] = &self.runs[..] {
            return Ok(only.clone());
        }
        let c = DeviceCsr::allocate(job, self.kind, self.shape, self.entries, Purpose::Result)?;
        job.clear_words(&c.pattern, 1);
        let (mut row, mut entry) = (0, 0);
        for run in &self.runs {
            copy(job, (&run.pattern, 1), (&c.pattern, row + 1), run.rows, entry)?;
            copy_entries(job, (run, 0), (&c, entry), run.nnz)?;
            (row, entry) = (row + run.rows, entry + run.nnz);
        }
        job.finish().await?;
        Ok(c)
    }
}
