//! A Gram matrix as a sequence of row panels.

use std::marker::PhantomData;

use super::host::HostGram;
use super::prepared::Prepared;
use crate::host::PANEL_BYTES;
use crate::matrix::device_dense::DeviceDense;
use crate::runtime::{Job, Runs};
use crate::{DenseMatrix, Pending, Report, Result, ValueType};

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
    source: Source,
    shape: (usize, usize),
    to_come: Runs,
    report: Report,
    scalar: PhantomData<T>,
}

enum Source {
    Host(HostGram),
    /// The job holds what the method keeps under the cap. Each panel is a branch of it.
    Device(Box<(Job, Prepared)>),
}

impl<T: ValueType> GramPanels<T> {
    fn new(source: Source, shape: (usize, usize), panel_rows: u64, report: Report) -> Self {
        let to_come = Runs::of(0..shape.0).at_most(panel_rows.min(shape.0 as u64) as usize);
        Self { source, shape, to_come, report, scalar: PhantomData }
    }

    pub(super) fn on_host(gram: HostGram, cap: Option<u64>) -> Self {
        let (shape, row_bytes) = (gram.shape, gram.shape.1.max(1) as u64 * gram.kind.bytes());
        Self::new(
            Source::Host(gram),
            shape,
            cap.unwrap_or(PANEL_BYTES) / row_bytes,
            Report::default(),
        )
    }

    pub(super) fn on_device(mut job: Job, prepared: Prepared) -> Result<Self> {
        let (problem, room) = (&prepared.problem, job.room().unwrap_or(u64::MAX));
        let row_bytes = DeviceDense::row_bytes(problem.x.kind, problem.y.rows).max(1);
        let mut rows = (job.binding_room() / row_bytes).min(problem.x.rows.into());
        // Buffers come in a few sizes, so one may be larger than what it holds.
        let bytes = |rows: u64| -> Result<u64> {
            let doubts = job.device.buffer_size(4 * problem.doubt_words(rows as u32))?;
            Ok(job.device.buffer_size(rows * row_bytes)? + doubts)
        };
        while rows > 1 && bytes(rows)? > room {
            rows -= rows.div_ceil(64);
        }
        let (shape, report) =
            ((problem.x.rows as usize, problem.y.rows as usize), job.take_report());
        Ok(Self::new(Source::Device((job, prepared).into()), shape, rows, report))
    }

    /// The rows of the whole result, which are those of X.
    pub fn rows(&self) -> usize {
        self.shape.0
    }

    /// The columns of the result and of every panel, which are the rows of Y.
    pub fn cols(&self) -> usize {
        self.shape.1
    }

    /// The next rows of the result, or `None` after the last. Drop each panel before asking for the
    /// next to stay under the cap. A single row that exceeds the cap or a binding is an error.
    pub fn next_panel(&mut self) -> Pending<'_, Option<DenseMatrix<T>>> {
        Pending::new(async {
            while let Some(rows) = self.to_come.next() {
                let outcome = match &mut self.source {
                    Source::Host(gram) => {
                        let gram = gram.clone();
                        DenseMatrix::from_host(move || gram.rows(rows)).await
                    }
                    Source::Device(state) => {
                        let (lasting, prepared) = &mut **state;
                        let mut job = lasting.hand_on();
                        match prepared.rows(&mut job, rows.start as u32..rows.end as u32).await {
                            Ok(panel) => {
                                self.report.append(job.take_report());
                                Ok(DenseMatrix::new(&job.device, panel))
                            }
                            // The preparation may be among the job's commands.
                            Err(error) => match lasting.take_back(job).await {
                                Ok(()) => Err(error),
                                Err(_) => return Err(error),
                            },
                        }
                    }
                };
                if let Some(panel) = self.to_come.settle(outcome)? {
                    return Ok(Some(panel));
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
        f.debug_struct("GramPanels").field("shape", &self.shape).finish_non_exhaustive()
    }
}
