//! Chooses how a product is computed, and puts its operands in that form.

use super::by_rows::{ByRows, Left};
use super::problem::{Problem, Route};
use super::request::{Matmul, Source};
use super::{Mask, Method};
use crate::matrix::storage::Storage;
use crate::matrix::stored::{Rows, Stored};
use crate::ops::compact::compact;
use crate::ops::convert::{self, Keys};
use crate::ops::formula::nonzero;
use crate::ops::masked::{Dots, Side};
use crate::ops::sieve::{Sieve, Stencil, Windowed};
use crate::runtime::{Job, Purpose};
use crate::{Error, Report, Result, Scalar};

/// Costs, in steps of a dot: a product by rows, with its share of counting and sieving; moving an
/// entry in a transpose; and classifying an entry of the mask.
const PRODUCT_COST: f64 = 4.0;
const TRANSPOSE_COST: f64 = 40.0;
const ENTRY_COST: f64 = 16.0;

/// The scratch for each entry of a transpose, with room for rounding.
const SORT_BYTES: u64 = 20;

impl<'a, T: Scalar> Matmul<'a, T> {
    pub(super) async fn prepare(self) -> Result<(Problem<'a, T>, Report)> {
        self.check()?;
        let mut job = Job::with(&self.device, self.cap, self.is_timed);
        let left = match self.left {
            Source::Device(operand) => Left::Device(operand.by_rows(&mut job).await?),
            Source::Host(matrix) if self.method == Method::BucketedDot => {
                Left::Device(Storage::upload(&job, matrix, 0..matrix.rows() as u32)?.into())
            }
            Source::Host(matrix) => Left::Host(matrix),
        };
        let mut problem = match (self.mask, left) {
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

    pub(super) fn check(&self) -> Result<()> {
        self.device.check_same(&self.right.matrix.device)?;
        let (left, right) = (self.left_shape(), self.right.shape());
        Error::check_product(left, right)?;
        if let Some(mask) = self.mask {
            self.device.check_same(mask.device)?;
            let (rows, cols) = mask.stored.shape();
            Error::check_shape("mask", (rows as usize, cols as usize), (left.0, right.1))?;
        }
        if self.method == Method::BucketedDot && self.mask.is_none_or(|mask| mask.is_complement) {
            return Err(Error::InvalidArgument(
                "bucketed-dot needs a mask that is not complemented".into(),
            ));
        }
        self.semiring.check(T::KIND)
    }

    fn left_shape(&self) -> (usize, usize) {
        match self.left {
            Source::Device(operand) => operand.shape(),
            Source::Host(matrix) => (matrix.rows(), matrix.cols()),
        }
    }

    fn sieve(&self, mask: Option<Stencil>, result: Option<&Rows>) -> Sieve<T> {
        let row_numbers = result.and_then(Rows::row_numbers).cloned();
        Sieve { pruning: self.pruning, keeps_least: self.semiring.keeps_least(), mask, row_numbers }
    }

    /// The count of products is exact, and the dots' steps are guessed from mean lengths. On skewed
    /// rows the guess is low, which favours the dots, whose scratch is the smaller.
    async fn goes_by_dots(&self, job: &mut Job, left: &Stored, mask: Mask<'_>) -> Result<bool> {
        if mask.is_complement || self.method != Method::Auto {
            return Ok(self.method == Method::BucketedDot);
        }
        let (Some(a), Some(b), Some(mask)) =
            (left.as_sparse(), self.right.as_right(), mask.stored.as_sparse())
        else {
            return Ok(true);
        };
        let sorting = SORT_BYTES * u64::from(b.stored.nnz);
        if !b.is_transposed && job.room().is_some_and(|room| room < sorting) {
            return Ok(false);
        }
        let entries = f64::from(b.stored.nnz);
        let steps = 2.0 * a.mean_length().min(entries / f64::from(mask.cols.max(1)));
        let transpose = TRANSPOSE_COST * if b.is_transposed { -entries } else { entries };
        let allowance = f64::from(mask.nnz) * (ENTRY_COST + steps) + transpose;
        // Counting is worth its time only if the products could be few: as few as if rows met at random.
        let at_random = f64::from(a.nnz) * entries / f64::from(a.cols.max(1));
        if PRODUCT_COST * at_random >= allowance || (b.is_transposed && b.stored.is_very_wide()) {
            return Ok(true);
        }
        match b.products(job, a).await {
            Err(error) if error.is_too_large() => job.finish().await.map(|()| true),
            products => Ok(PRODUCT_COST * products? as f64 >= allowance),
        }
    }

    async fn by_dots(&self, mut job: Job, left: Stored, mask: Mask<'_>) -> Result<Problem<'a, T>> {
        let dots = Dots {
            a: Side(left),
            b: Side(self.right.flipped().by_rows(&mut job).await?),
            mask: convert::rows(&mut job, mask.stored).await?,
            by_value: mask.by_value,
            semiring: self.semiring.clone(),
            is_classic: self.method == Method::BucketedDot,
        };
        let (shape, numbering) =
            ((dots.mask.stored.rows, dots.mask.stored.cols), dots.mask.numbering.clone());
        Ok(Problem {
            job,
            sieve: self.sieve(None, Some(&dots.mask)),
            route: Route::Dots(dots),
            shape,
            numbering,
        })
    }

    async fn by_rows(&self, mut job: Job, left: Left<'a, T, Stored>) -> Result<Problem<'a, T>> {
        let left = match left {
            Left::Device(left) => Left::Device(convert::rows(&mut job, &left).await?),
            Left::Host(matrix) => Left::Host(matrix),
        };
        let (rows, resident) = match &left {
            Left::Device(left) => (Keys::rows_of(left), Some(left)),
            Left::Host(matrix) => {
                (Keys { buffer: None, first: 0, length: matrix.rows() as u32 }, None)
            }
        };
        let shape = (rows.length, self.right.shape().1 as u32);
        let mask = match self.mask {
            Some(mask) => Some(stencil(&mut job, mask, rows).await?),
            None => None,
        };
        let has_plain_rows = mask.as_ref().is_none_or(|mask| mask.slots.buffer.is_none());
        let sieve = self.sieve(mask, resident);
        let numbering = resident.and_then(|left| left.numbering.clone());
        if self.method == Method::Auto
            && self.pruning.is_by_value()
            && has_plain_rows
            && let (Some(Rows { stored: a, numbering: None }), Some(b)) =
                (resident, self.right.as_right())
            && let Some(windowed) =
                Windowed::if_it_pays(&mut job, a, b, shape.1, &self.semiring).await?
        {
            return Ok(Problem { job, route: Route::Windowed(windowed), sieve, shape, numbering });
        }

        let right = self.right.by_rows(&mut job).await?;
        let right = convert::rows(&mut job, &right).await?;
        let (left, right) = match left {
            Left::Host(matrix) => (Left::Host(matrix), right),
            Left::Device(left) => {
                let left = convert::onto_stored_rows(&mut job, &left.stored, &right).await?;
                (Left::Device(left), right.stored.into())
            }
        };
        let (semiring, method) = (self.semiring.clone(), self.method);
        Ok(Problem {
            job,
            route: Route::ByRows(ByRows { left, right, semiring, method }),
            sieve,
            shape,
            numbering,
        })
    }
}

/// The mask without the zeros that do not count, for a product that stores these rows.
async fn stencil(job: &mut Job, mask: Mask<'_>, rows: Keys) -> Result<Stencil> {
    let all = convert::rows(job, mask.stored).await?;
    let slots = rows.slots_in(job, &all)?;
    let mut stored = all.stored;
    if mask.by_value {
        let allowed = nonzero(job, &stored)?;
        stored = compact(job, &stored, &allowed, Purpose::Operand).await?;
    }
    Ok(Stencil { stored, slots, is_complement: mask.is_complement })
}
