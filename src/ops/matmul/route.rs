//! Chooses how a product is computed, and puts its operands in that form.

use std::sync::Arc;

use super::Method;
use super::by_rows::{ByRows, Left};
use super::mask::DeviceMask;
use super::operand::DeviceOperand;
use super::options::Options;
use super::problem::{Problem, Route};
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::ops::matmul::masked::{Dots, Side};
use crate::ops::matmul::sieve::{RowMask, Sieve, Windowed};
use crate::ops::upload::upload_rows;
use crate::primitives::compact::compact;
use crate::primitives::convert::{self, Keys};
use crate::primitives::formula::nonzero;
use crate::runtime::{Device, Job, Purpose};
use crate::{Report, Result};

/// The scratch for each entry of a transpose, with room for rounding.
const SORT_BYTES: u64 = 20;

/// A product on a device, whose arguments have been checked.
pub(super) struct DeviceMatmul {
    pub device: Arc<Device>,
    pub left: Left<DeviceOperand>,
    pub right: DeviceOperand,
    pub mask: Option<DeviceMask>,
    pub options: Options,
}

impl DeviceMatmul {
    pub(super) async fn prepare(mut self) -> Result<(Problem, Report)> {
        let mut job = Job::with(&self.device, self.options.cap, self.options.is_timed);
        if let Left::Device(left) = &mut self.left {
            left.conjugate(&mut job)?;
        }
        self.right.conjugate(&mut job)?;
        let left = match &self.left {
            Left::Device(operand) => Left::Device(operand.by_rows(&mut job).await?),
            Left::Host(matrix) if self.options.method == Method::BucketedDot => {
                Left::Device(upload_rows(&job, matrix, 0..matrix.rows as u32)?.into())
            }
            Left::Host(matrix) => Left::Host(matrix.clone()),
        };
        let mut problem = match (&self.mask, left) {
            (Some(mask), Left::Device(left))
                if self.goes_by_dots(&mut job, &left, mask).await? =>
            {
                self.by_dots(job, left, mask).await?
            }
            (_, left) => self.by_rows(job, left).await?,
        };
        problem.job.flush().await?;
        let report = problem.job.take_report();
        Ok((problem, report))
    }

    fn sieve(&self, mask: Option<RowMask>, result: Option<&Rows>) -> Sieve {
        let row_numbers = result.and_then(Rows::row_numbers).cloned();
        Sieve {
            pruning: self.options.pruning,
            keeps_least: self.options.semiring.keeps_least(),
            mask,
            row_numbers,
        }
    }

    /// The count of products is exact, and the dots' steps are guessed from mean lengths. On skewed
    /// rows the guess is low, which favours the dots, whose scratch is the smaller.
    async fn goes_by_dots(
        &self,
        job: &mut Job,
        left: &DeviceMatrix,
        mask: &DeviceMask,
    ) -> Result<bool> {
        if mask.is_complement || self.options.method != Method::Auto {
            return Ok(self.options.method == Method::BucketedDot);
        }
        let (Some(a), Some(b), Some(mask)) =
            (left.as_sparse(), self.right.as_right(), mask.matrix.as_sparse())
        else {
            return Ok(true);
        };
        let sorting = SORT_BYTES * u64::from(b.csr.nnz);
        if !b.is_transposed && job.room().is_some_and(|room| room < sorting) {
            return Ok(false);
        }
        let (entries, costs) = (f64::from(b.csr.nnz), self.device.tuning.mask_costs);
        let steps = 2.0 * a.mean_length().min(entries / f64::from(mask.cols.max(1)));
        let transpose = costs.transpose * if b.is_transposed { -entries } else { entries };
        let allowance = f64::from(mask.nnz) * (costs.entry + steps) + transpose;
        // Counting is worth its time only if the products could be few: as few as if rows met at random.
        let at_random = f64::from(a.nnz) * entries / f64::from(a.cols.max(1));
        if costs.product * at_random >= allowance || (b.is_transposed && b.csr.is_very_wide()) {
            return Ok(true);
        }
        match b.products(job, a).await {
            Err(error) if error.is_too_large() => job.finish().await.map(|()| true),
            products => Ok(costs.product * products? as f64 >= allowance),
        }
    }

    async fn by_dots(
        &self,
        mut job: Job,
        left: DeviceMatrix,
        mask: &DeviceMask,
    ) -> Result<Problem> {
        let dots = Dots {
            a: Side(left),
            b: Side(self.right.flipped().by_rows(&mut job).await?),
            mask: convert::rows(&mut job, &mask.matrix).await?,
            by_value: mask.by_value,
            semiring: self.options.semiring.clone(),
            is_classic: self.options.method == Method::BucketedDot,
        };
        let (shape, numbering) =
            ((dots.mask.csr.rows, dots.mask.csr.cols), dots.mask.numbering.clone());
        Ok(Problem {
            job,
            kind: self.right.matrix.kind(),
            sieve: self.sieve(None, Some(&dots.mask)),
            route: Route::Dots(dots),
            shape,
            numbering,
        })
    }

    async fn by_rows(&self, mut job: Job, left: Left<DeviceMatrix>) -> Result<Problem> {
        let left = match left {
            Left::Device(left) => Left::Device(convert::rows(&mut job, &left).await?),
            Left::Host(matrix) => Left::Host(matrix),
        };
        let (rows, resident) = match &left {
            Left::Device(left) => (Keys::rows_of(left), Some(left)),
            Left::Host(matrix) => {
                (Keys { buffer: None, first: 0, length: matrix.rows as u32 }, None)
            }
        };
        let shape = (rows.length, self.right.cols());
        let mask = match &self.mask {
            Some(mask) => Some(row_mask(&mut job, mask, rows).await?),
            None => None,
        };
        let has_plain_rows = mask.as_ref().is_none_or(|mask| mask.slots.buffer.is_none());
        let sieve = self.sieve(mask, resident);
        let numbering = resident.and_then(|left| left.numbering.clone());
        if self.options.method == Method::Auto
            && self.options.pruning.is_by_value()
            && has_plain_rows
            && let (Some(Rows { csr: a, numbering: None }), Some(b)) =
                (resident, self.right.as_right())
            && let Some(windowed) =
                Windowed::if_it_pays(&mut job, a, b, shape.1, &self.options.semiring).await?
        {
            return Ok(Problem {
                job,
                kind: self.right.matrix.kind(),
                route: Route::Windowed(windowed),
                sieve,
                shape,
                numbering,
            });
        }

        let right = self.right.by_rows(&mut job).await?;
        let right = convert::rows(&mut job, &right).await?;
        let (left, right) = match left {
            Left::Host(matrix) => (Left::Host(matrix), right),
            Left::Device(left) => {
                let left = convert::onto_stored_rows(&mut job, &left.csr, &right).await?;
                (Left::Device(left), right.csr.into())
            }
        };
        let (semiring, method) = (self.options.semiring.clone(), self.options.method);
        Ok(Problem {
            job,
            kind: self.right.matrix.kind(),
            route: Route::ByRows(ByRows { left, right, semiring, method }),
            sieve,
            shape,
            numbering,
        })
    }
}

/// The mask without the zeros that do not count, for a product that stores these rows.
async fn row_mask(job: &mut Job, mask: &DeviceMask, rows: Keys) -> Result<RowMask> {
    let all = convert::rows(job, &mask.matrix).await?;
    let slots = rows.slots_in(job, &all)?;
    let mut csr = all.csr;
    if mask.by_value {
        let allowed = nonzero(job, &csr)?;
        csr = compact(job, &csr, &allowed, Purpose::Operand).await?;
    }
    Ok(RowMask { csr, slots, is_complement: mask.is_complement })
}
