//! A Gram matrix as a sequence of row panels.

use std::marker::PhantomData;

use super::plan::Plan;
use crate::matrix::dense_storage::DenseStorage;
use crate::runtime::Job;
use crate::{DenseMatrix, Pending, Report, Result, Scalar};

/// A Gram matrix that is computed a panel of rows at a time, from [`Gram::panels`](crate::Gram::panels).
///
/// ```
/// use wgsparse::{Context, io};
///
/// let gpu = Context::open().wait()?;
/// let x = gpu.upload(&io::generate::<f32>("gen:docs:200:1000:10")?)?;
/// let mut panels = x.gram(&x).memory(64 << 10).panels().wait()?;
/// let mut rows = 0;
/// while let Some(panel) = panels.next_panel().wait()? {
///     rows += panel.download().wait()?.rows();
/// }
/// assert_eq!(rows, 200);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub struct GramPanels<T> {
    plan: Plan,
    /// It holds what the plan keeps under the cap. Each panel is a branch of it.
    job: Job,
    next_row: u32,
    panel_rows: u32,
    report: Report,
    scalar: PhantomData<T>,
}

impl<T: Scalar> GramPanels<T> {
    pub(super) fn new(mut job: Job, plan: Plan) -> Result<Self> {
        let (problem, room) = (&plan.problem, job.room().unwrap_or(u64::MAX));
        let row_bytes = DenseStorage::row_bytes(T::KIND, problem.y.rows).max(1);
        let mut rows = (job.binding_room() / row_bytes).min(problem.x.rows.into());
        // Buffers come in a few sizes, so one may be larger than what it holds.
        let bytes = |rows: u64| -> Result<u64> {
            let doubts = job.device.buffer_size(4 * problem.doubt_words(rows as u32))?;
            Ok(job.device.buffer_size(rows * row_bytes)? + doubts)
        };
        while rows > 1 && bytes(rows)? > room {
            rows -= rows.div_ceil(64);
        }
        let (panel_rows, report) = (rows.max(1) as u32, job.take_report());
        Ok(Self { plan, job, next_row: 0, panel_rows, report, scalar: PhantomData })
    }

    /// The rows of the whole result, which are those of X.
    pub fn rows(&self) -> usize {
        self.plan.problem.x.rows as usize
    }

    /// The columns of the result and of every panel, which are the rows of Y.
    pub fn cols(&self) -> usize {
        self.plan.problem.y.rows as usize
    }

    /// The next rows of the result, or `None` after the last. Drop each panel before asking for the
    /// next to stay under the cap. A single row that exceeds the cap or a binding is an error.
    pub fn next_panel(&mut self) -> Pending<'_, Option<DenseMatrix<T>>> {
        Pending::new(async {
            while self.next_row < self.plan.problem.x.rows {
                let rows = self.panel_rows.min(self.plan.problem.x.rows - self.next_row);
                let mut job = self.job.hand_on();
                match self.plan.rows(&mut job, self.next_row..self.next_row + rows).await {
                    Ok(panel) => {
                        self.next_row += rows;
                        self.report.append(job.take_report());
                        return Ok(Some(DenseMatrix::new(&job.device, panel)));
                    }
                    Err(error) => {
                        // The preparation may be among its commands.
                        let is_intact = self.job.take_back(job).await.is_ok();
                        if !is_intact || !error.is_too_large() || rows == 1 {
                            return Err(error);
                        }
                        self.panel_rows = rows / 2;
                    }
                }
            }
            Ok(None)
        })
    }

    /// The scratch and the kernels of all work so far.
    pub fn report(&self) -> Report {
        self.report.clone()
    }
}

impl<T> std::fmt::Debug for GramPanels<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GramPanels")
            .field("rows_to_come", &(self.next_row..self.plan.problem.x.rows))
            .finish_non_exhaustive()
    }
}
