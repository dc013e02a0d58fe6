//! A product as a sequence of row panels.
//!
//! All rows are counted first, in blocks whose scratch fits, which gives the total and the cuts.
//! Each panel is then a product of its own. A result that fits in one panel is counted only once.
//! A sieved result has no count but itself, so each block that fits is made once to be counted.

use std::collections::VecDeque;
use std::ops::Range;

use super::problem::Problem;
use super::product::Counted;
use crate::matrix::storage::Storage;
use crate::matrix::stored::{Numbering, Rows};
use crate::runtime::{Job, Purpose, download};
use crate::{Error, Matrix, Pending, Report, Result, Scalar};

impl<T: Scalar> Problem<'_, T> {
    /// Refuses a panel that does not fit a binding, or the cap along with this much scratch.
    fn check_fit(&self, rows: u32, entries: u64, scratch: u64) -> Result<()> {
        let device = &self.job.device;
        let sizes = Storage::sizes(device, T::KIND, rows, entries)?;
        let needed =
            scratch + sizes.iter().flat_map(|&bytes| device.buffer_size(bytes)).sum::<u64>();
        match self.job.cap() {
            Some(cap) if needed > cap => Err(Error::MemoryCap { needed, cap }),
            _ => Ok(()),
        }
    }

    fn fits(&self, rows: u32, entries: u64, scratch: u64) -> bool {
        self.check_fit(rows, entries, scratch).is_ok()
    }
}

/// What planning left of a result that is one panel.
enum Only {
    Counted(Box<(Job, Counted)>),
    Made(Storage),
}

/// A counted product that is filled a panel of rows at a time, from [`Matmul::panels`](crate::Matmul::panels).
///
/// ```
/// use wgsparse::{Context, io};
///
/// let gpu = Context::open().wait()?;
/// let a = gpu.upload(&io::generate::<f32>("gen:grid5:100")?)?;
/// let mut panels = a.matmul(&a).memory(256 << 10).panels().wait()?;
/// let mut file = io::Writer::new(Vec::new(), panels.rows(), panels.cols(), panels.nnz())?;
/// while let Some(panel) = panels.next_panel().wait()? {
///     file.write_panel(&panel.download().wait()?)?;
/// }
/// assert_eq!(io::read_from::<f32>(&file.finish()?[..])?.nnz(), 128_004);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub struct Panels<'a, T> {
    problem: Problem<'a, T>,
    /// The rows of the panels to come.
    cuts: VecDeque<Range<u32>>,
    only: Option<Only>,
    /// Those of a hypersparse result.
    row_numbers: Vec<u32>,
    nnz: u64,
    report: Report,
}

impl<'a, T: Scalar> Panels<'a, T> {
    pub(super) async fn plan(problem: Problem<'a, T>, report: Report) -> Result<Self> {
        let (rows, (cuts, only, row_numbers, nnz)) = (problem.shape.0, Default::default());
        let mut panels = Self { problem, cuts, only, row_numbers, nnz, report };
        panels.report.add_products(0);
        if let Some(Numbering { numbers, .. }) = &panels.problem.numbering {
            panels.row_numbers = download(&panels.problem.job.device, numbers, 0, rows).await?;
        }
        if rows == 0 && panels.rows() > 0 {
            panels.cuts.push_back(0..0);
        }
        let (mut first, mut block_rows) = (0, rows);
        while first < rows {
            let block = first..rows.min(first.saturating_add(block_rows));
            match panels.plan_block(block.clone()).await {
                Ok(()) => {
                    (first, block_rows) = (block.end, block_rows.saturating_add(block_rows / 8 + 1))
                }
                Err(error) if error.is_too_large() && block.len() > 1 => {
                    block_rows = block.len() as u32 / 2
                }
                Err(error) => return Err(error),
            }
        }
        Ok(panels)
    }

    async fn plan_block(&mut self, block: Range<u32>) -> Result<()> {
        let rows = block.end - block.start;
        let is_all = rows == self.problem.shape.0;
        let Some(operands) = self.problem.unsieved() else {
            let (made, products) = self.problem.rows(block.clone(), &mut self.report).await?;
            self.cuts.push_back(block);
            self.nnz += u64::from(made.nnz);
            self.report.add_products(products);
            self.only = is_all.then_some(Only::Made(made));
            return Ok(());
        };
        let mut job = self.problem.job.branch();
        let counted = operands.count(&mut job, block.clone()).await?;
        // A row that can never fit is refused before any panel is made.
        self.problem.check_fit(1, counted.entries.greatest.into(), 0)?;
        // Filling takes up to as much scratch again as counting.
        let scratch = 2 * job.peak_scratch();
        let fits = self.problem.fits(rows, counted.entries.total, scratch);
        if fits || rows == 1 {
            self.cuts.push_back(block);
        } else if let Some(cap) = job.cap().filter(|&cap| scratch > cap / 2) {
            return Err(Error::MemoryCap { needed: 2 * scratch, cap });
        } else {
            // Where runs of rows are small next to a panel, their sums are fine enough to cut by.
            let share = counted.scan.share;
            let shares = counted.shares.iter().map(|share| share.total);
            if shares
                .clone()
                .all(|entries| self.problem.fits(share.saturating_mul(4), 4 * entries, scratch))
            {
                self.cut(block, share, shares, scratch);
            } else {
                let row_entries = job.read_now(&counted.row_entries, rows).await?;
                self.cut(block, 1, row_entries.into_iter().map(u64::from), scratch);
            }
        }
        self.nnz += counted.entries.total;
        self.report.add_products(counted.products);
        self.report.append(job.take_report());
        if fits && is_all {
            self.only = Some(Only::Counted(Box::new((job, counted))));
        }
        Ok(())
    }

    /// Cuts a block into the longest panels that fit, given the entries of each `run` of its rows.
    fn cut(&mut self, block: Range<u32>, run: u32, runs: impl Iterator<Item = u64>, scratch: u64) {
        let (mut panel, mut entries) = (block.start..block.start, 0);
        for more in runs {
            let end = block.end.min(panel.end.saturating_add(run));
            if !panel.is_empty() && !self.problem.fits(end - panel.start, entries + more, scratch) {
                self.cuts.push_back(panel.clone());
                (panel.start, entries) = (panel.end, 0);
            }
            (panel.end, entries) = (end, entries + more);
        }
        self.cuts.push_back(panel);
    }

    /// The rows of the whole result.
    pub fn rows(&self) -> usize {
        self.problem.numbering.as_ref().map_or(self.problem.shape.0, |numbering| numbering.rows)
            as usize
    }

    /// The columns of the result, and of every panel.
    pub fn cols(&self) -> usize {
        self.problem.shape.1 as usize
    }

    /// The entries of the whole result.
    pub fn nnz(&self) -> u64 {
        self.nnz
    }

    /// The next rows of the result, or `None` after the last. Drop each panel before asking for the
    /// next to stay under the cap. A single row that does not fit the cap along with its scratch is an error.
    pub fn next_panel(&mut self) -> Pending<'_, Option<Matrix<T>>> {
        Pending::new(async {
            while let Some(rows) = self.cuts.front().cloned() {
                match self.panel(rows.clone()).await {
                    Ok(panel) => return Ok(self.cuts.pop_front().and(Some(panel))),
                    Err(error) if error.is_too_large() && rows.len() > 1 => {
                        let middle = rows.start.midpoint(rows.end);
                        self.cuts[0].start = middle;
                        self.cuts.push_front(rows.start..middle);
                    }
                    Err(error) => return Err(error),
                }
            }
            Ok(None)
        })
    }

    async fn panel(&mut self, rows: Range<u32>) -> Result<Matrix<T>> {
        let stored = match self.only.take() {
            Some(Only::Made(stored)) => stored,
            Some(Only::Counted(counted)) => {
                let (mut job, counted) = *counted;
                let stored = counted.fill(&mut job, Purpose::Result).await?;
                self.report.append(job.take_report());
                stored
            }
            None => {
                let mut again = Report::default();
                let stored = self.problem.rows(rows.clone(), &mut again).await?.0;
                self.report.append(again.without_buckets());
                stored
            }
        };
        let numbering =
            self.problem.numbering.is_some().then(|| self.numbering(rows)).transpose()?;
        Ok(Matrix::new(&self.problem.job.device, Rows { stored, numbering }))
    }

    /// That of a hypersparse panel, which reaches up to the next one's first stored row.
    fn numbering(&self, rows: Range<u32>) -> Result<Numbering> {
        let numbers = &self.row_numbers[rows.start as usize..rows.end as usize];
        let first = if rows.start == 0 { 0 } else { numbers[0] };
        let end = self.row_numbers.get(rows.end as usize).copied().unwrap_or(self.rows() as u32);
        let numbers: Vec<u32> = numbers.iter().map(|number| number - first).collect();
        Numbering::upload(&self.problem.job, end - first, &numbers)
    }

    /// The products of the whole result, with the scratch and the kernels of all work so far.
    pub fn report(&self) -> Report {
        self.report.clone()
    }
}

impl<T> std::fmt::Debug for Panels<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Panels")
            .field("nnz", &self.nnz)
            .field("to_come", &self.cuts)
            .finish_non_exhaustive()
    }
}
