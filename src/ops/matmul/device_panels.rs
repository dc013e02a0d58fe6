//! A product on a device as a sequence of row panels.
//!
//! All rows are counted first, in blocks whose scratch fits, which gives the total and the cuts.
//! Each panel is then a product of its own. A result that fits in one panel is counted only once.
//! A sieved result has no count but itself, so each block that fits is made once to be counted.

use std::collections::VecDeque;
use std::ops::Range;

use super::problem::Problem;
use super::product::Counted;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{RowNumbers, Rows};
use crate::runtime::{Job, Purpose, Runs, download};
use crate::{Error, Matrix, Report, Result};

impl Problem {
    /// Refuses a panel that does not fit a binding, or the cap along with this much scratch.
    fn check_fit(&self, rows: u32, entries: u64, scratch: u64) -> Result<()> {
        let device = &self.job.device;
        let sizes = DeviceCsr::sizes(device, self.kind, rows, entries)?;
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
    Made(DeviceCsr),
}

pub(super) struct DevicePanels {
    problem: Problem,
    /// The rows of the panels to come.
    cuts: VecDeque<Runs>,
    only: Option<Only>,
    /// Those of a hypersparse result.
    row_numbers: Vec<u32>,
    pub nnz: u64,
    pub report: Report,
}

impl DevicePanels {
    pub(super) async fn plan(problem: Problem, report: Report) -> Result<Self> {
        let (rows, (cuts, only, row_numbers, nnz)) = (problem.shape.0, Default::default());
        let mut panels = Self { problem, cuts, only, row_numbers, nnz, report };
        panels.report.add_products(0);
        if let Some(RowNumbers { numbers, .. }) = &panels.problem.numbering {
            panels.row_numbers = download(&panels.problem.job.device, numbers, 0, rows).await?;
        }
        if rows == 0 && panels.shape().0 > 0 {
            panels.only = Some(Only::Made(panels.problem.rows(0..0, &mut panels.report).await?.0));
        }
        let mut blocks = Runs::of(0..rows as usize);
        while let Some(block) = blocks.next_rows() {
            blocks.settle(panels.plan_block(block).await)?;
        }
        Ok(panels)
    }

    async fn plan_block(&mut self, block: Range<u32>) -> Result<()> {
        let rows = block.end - block.start;
        let is_all = rows == self.problem.shape.0;
        let Some(operands) = self.problem.unsieved() else {
            let (made, products) = self.problem.rows(block.clone(), &mut self.report).await?;
            self.push_cut(block);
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
            self.push_cut(block);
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
                self.push_cut(panel.clone());
                (panel.start, entries) = (panel.end, 0);
            }
            (panel.end, entries) = (end, entries + more);
        }
        self.push_cut(panel);
    }

    fn push_cut(&mut self, rows: Range<u32>) {
        self.cuts.push_back(Runs::of(rows.start as usize..rows.end as usize));
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        let (stored_rows, cols) = self.problem.shape;
        let rows = self.problem.numbering.as_ref().map_or(stored_rows, |numbering| numbering.rows);
        (rows as usize, cols as usize)
    }

    /// A cut that proves too large comes as several panels.
    pub(super) async fn next<T>(&mut self) -> Result<Option<Matrix<T>>> {
        while let Some(cut) = self.cuts.front() {
            let Some(rows) = cut.next_rows() else {
                self.cuts.pop_front();
                continue;
            };
            let outcome = self.panel(rows).await;
            if let Some(panel) = self.cuts[0].settle(outcome)? {
                return Ok(Some(panel));
            }
        }
        // A hypersparse result with no stored rows has no cuts, and is one panel.
        match self.only {
            Some(_) => self.panel(0..0).await.map(Some),
            None => Ok(None),
        }
    }

    async fn panel<T>(&mut self, rows: Range<u32>) -> Result<Matrix<T>> {
        let csr = match self.only.take() {
            Some(Only::Made(csr)) => csr,
            Some(Only::Counted(counted)) => {
                let (mut job, counted) = *counted;
                let csr = counted.fill(&mut job, Purpose::Result).await?;
                self.report.append(job.take_report());
                csr
            }
            None => {
                let mut again = Report::default();
                let csr = self.problem.rows(rows.clone(), &mut again).await?.0;
                self.report.append(again.without_buckets());
                csr
            }
        };
        let numbering =
            self.problem.numbering.is_some().then(|| self.numbering(rows)).transpose()?;
        Ok(Matrix::new(&self.problem.job.device, Rows { csr, numbering }))
    }

    /// That of a hypersparse panel, which reaches up to the next one's first stored row.
    fn numbering(&self, rows: Range<u32>) -> Result<RowNumbers> {
        let numbers = &self.row_numbers[rows.start as usize..rows.end as usize];
        let first = if rows.start == 0 { 0 } else { numbers[0] };
        let end = self.row_numbers.get(rows.end as usize).copied().unwrap_or(self.shape().0 as u32);
        let numbers: Vec<u32> = numbers.iter().map(|number| number - first).collect();
        RowNumbers::upload(&self.problem.job, end - first, &numbers)
    }
}
