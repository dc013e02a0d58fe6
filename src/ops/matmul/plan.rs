//! The plan of a product.
//!
//! The route is chosen and prepared for numbered operands, so whatever it did to them becomes one
//! gather each. By rows, the tape then takes the filling launches of the counted product; by dots,
//! those of the buckets under the result's own pattern.

use std::marker::PhantomData;

use super::by_rows::{ByRows, Left};
use super::part::Part;
use super::problem::{Problem, Route};
use super::request::{Matmul, Source};
use super::{Method, Operand, product};
use crate::matrix::storage::Storage;
use crate::matrix::stored::{Rows, Stored};
use crate::ops::masked::{Dots, Side};
use crate::ops::origins::{gather, gathered, numbered, numbers};
use crate::ops::plan::Refill;
use crate::ops::sieve::{Pruning, Sieve};
use crate::runtime::{Job, Purpose};
use crate::{Error, Matrix, Pending, Result, Scalar, Semiring, Step};

/// A product whose pattern is known, from [`Matmul::plan`]. It holds the patterns of the operands
/// and the result, and its lists of work, but no values.
pub struct Plan<T> {
    refill: Refill,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Plan<T> {
    /// The step that writes to `c`, and so to its clones, the product of the values that `a` and `b`
    /// hold when it runs. They are the matrices themselves: the plan remembers any transpose.
    ///
    /// Each of the three must have the format and the pattern that it was planned with, or the error
    /// is [`Error::WrongPattern`]. A pattern in a buffer of its own is compared on the device, here
    /// and not when the step runs. `c` cannot keep its values in an operand's buffer.
    pub fn refill(&self, a: &Matrix<T>, b: &Matrix<T>, c: &mut Matrix<T>) -> Pending<'_, Step> {
        self.refill.step(&[a, b], c)
    }
}

impl<T> std::fmt::Debug for Plan<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Plan").finish_non_exhaustive()
    }
}

impl<'a, T: Scalar> Matmul<'a, T> {
    /// The result, with a plan that repeats the product for other values. A mask is read only now.
    /// A top-k, a threshold or a left operand on the host is an [`Error::InvalidArgument`].
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 2, [(0, 0, 1), (0, 1, 2)])?)?;
    /// let (plan, mut c) = a.matmul(a.t()).plan().wait()?;
    /// assert_eq!(c.download().wait()?.values(), [5]);
    ///
    /// let b = a.map("a * b", 10).wait()?;
    /// let step = plan.refill(&a, &b, &mut c).wait()?;
    /// gpu.run([&step]).wait()?;
    /// assert_eq!(c.download().wait()?.values(), [50]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "symbolic", alias = "reuse")]
    pub fn plan(self) -> Pending<'a, (Plan<T>, Matrix<T>)> {
        Pending::new(async move {
            self.check()?;
            let (Source::Device(left), false) = (self.left, self.pruning.is_by_value()) else {
                return Err(unplannable());
            };
            let can_go_by_dots =
                self.method == Method::Auto && self.mask.is_some_and(|mask| !mask.is_complement);
            match self.plan_by(left, self.method).await {
                // By rows, the whole unmasked product has to fit.
                Err(error) if error.is_too_large() && can_go_by_dots => {
                    self.plan_by(left, Method::BucketedDot).await
                }
                planned => planned,
            }
        })
    }

    async fn plan_by(&self, left: Operand<'_, T>, method: Method) -> Result<(Plan<T>, Matrix<T>)> {
        let job = &mut Job::new(&self.device);
        let a = Traced::new(job, left)?;
        let mut b = Traced::new(job, self.right)?;
        if a.matrix.values().values.is_same(&b.matrix.values().values) {
            // The tape tells the operands apart by their buffers.
            b.matrix = gathered(job, &b.matrix, &b.places.stored, Purpose::Operand)?;
        }
        job.finish().await?;
        let on_places = Matmul {
            device: self.device.clone(),
            left: Source::Device(a.operand()),
            right: b.operand(),
            mask: self.mask,
            pruning: Pruning { no_diagonal: self.pruning.no_diagonal, ..Pruning::NONE },
            semiring: Semiring::PLUS_PAIR,
            method,
            cap: self.cap,
            is_timed: false,
        };
        let (Problem { mut job, route, sieve, numbering, .. }, _) = on_places.prepare().await?;
        let stored = match route {
            Route::ByRows(ByRows { left: Left::Device(left), right, .. }) => {
                job.tape.is_on = true;
                let (left, right) =
                    (a.sparse_as(&mut job, left)?, b.sparse_as(&mut job, right.stored)?);
                let rows = 0..left.rows;
                let whole = Part::new(left, rows, right, self.semiring.clone());
                tape_rows(&mut job, whole, method, &sieve).await?
            }
            Route::Dots(dots) => self.tape_dots(&mut job, dots, [&a, &b], &sieve).await?,
            Route::ByRows(_) | Route::Windowed(_) => return Err(unplannable()),
        };
        let c = Rows { stored, numbering }.into();
        let operands = [("left operand", &a.matrix), ("right operand", &b.matrix)];
        let refill = Refill::new(job, &operands, &c).await?;
        Ok((Plan { refill, scalar: PhantomData }, Matrix::new(&self.device, c)))
    }

    async fn tape_dots(
        &self,
        job: &mut Job,
        dots: Dots,
        [a, b]: [&Traced; 2],
        sieve: &Sieve<u32>,
    ) -> Result<Storage> {
        let (mut found, _) = dots.rows(job, 0..dots.mask.stored.rows, Purpose::Result).await?;
        if !sieve.is_open() {
            found = sieve.apply(job, found, 0, Purpose::Result).await?;
        }
        let values = job.allocate(T::KIND.bytes() * u64::from(found.nnz), Purpose::Result)?;
        let c = Storage { kind: T::KIND, values, ..found };
        job.tape.is_on = true;
        let dots = Dots {
            a: Side(a.moved_as(job, &dots.a.0)?),
            b: Side(b.moved_as(job, &dots.b.0)?),
            mask: dots.mask.with(c),
            semiring: self.semiring.clone(),
            ..dots
        };
        dots.fill_mask(job).await?;
        Ok(dots.mask.stored)
    }
}

fn unplannable() -> Error {
    Error::InvalidArgument(
        "a plan needs both operands on the device, and no top-k or threshold, which make the \
         pattern depend on values"
            .into(),
    )
}

async fn tape_rows(
    job: &mut Job,
    whole: Part,
    method: Method,
    sieve: &Sieve<u32>,
) -> Result<Storage> {
    if sieve.is_open() {
        return Ok(product::multiply(job, whole, method, Purpose::Result).await?.0);
    }
    let (all, _) = product::multiply(job, whole, method, Purpose::Scratch).await?;
    job.tape.is_on = false;
    let places = numbers(job, all.nnz, Purpose::Scratch)?;
    let places = Storage { kind: places.kind, values: places.values, ..all.clone() };
    let kept = sieve.apply(job, places, 0, Purpose::Result).await?;
    job.tape.is_on = true;
    let c = gather(job, &Stored::from(all).values(), (&kept.values, kept.nnz), Purpose::Result)?;
    Ok(Storage { kind: c.kind, values: c.values, ..kept })
}

/// An operand, and the numbered matrix that takes its place while the route is prepared.
struct Traced {
    matrix: Stored,
    places: Matrix<u32>,
    is_transposed: bool,
}

impl Traced {
    fn new<T>(job: &mut Job, Operand { matrix, is_transposed }: Operand<'_, T>) -> Result<Self> {
        let places = Matrix::new(&matrix.device, numbered(job, &matrix.stored)?);
        Ok(Self { matrix: matrix.stored.clone(), places, is_transposed })
    }

    fn operand(&self) -> Operand<'_, u32> {
        Operand { matrix: &self.places, is_transposed: self.is_transposed }
    }

    /// The operand in the form that the route gave its places.
    fn moved_as(&self, job: &mut Job, moved: &Stored) -> Result<Stored> {
        if moved.values().values.is_same(&self.places.stored.values().values) {
            return Ok(moved.with_values(self.matrix.values()));
        }
        gathered(job, &self.matrix, moved, Purpose::Operand)
    }

    fn sparse_as(&self, job: &mut Job, moved: Storage) -> Result<Storage> {
        let values = self.moved_as(job, &moved.clone().into())?.values();
        Ok(Storage { kind: values.kind, values: values.values, ..moved })
    }
}
