//! The plan of a product on a device.
//!
//! The route is chosen and prepared for numbered operands, so whatever it did to them becomes one
//! gather each. By rows, the tape then takes the filling launches of the counted product; by dots,
//! those of the buckets under the result's own pattern.

use super::by_rows::{ByRows, Left};
use super::operand::DeviceOperand;
use super::options::Options;
use super::part::Part;
use super::problem::{Problem, Route};
use super::route::DeviceMatmul;
use super::{Method, product};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::ops::matmul::masked::{Dots, Side};
use crate::ops::matmul::sieve::Sieve;
use crate::ops::plan::DeviceRefill;
use crate::primitives::formula::conjugated;
use crate::primitives::origins::{gather, gathered, numbered, numbers};
use crate::runtime::{Job, Purpose};
use crate::{Error, Result, Semiring};

impl DeviceMatmul {
    /// The tape of the product's launches, and its first result.
    pub(super) async fn plan(&self) -> Result<(DeviceRefill, DeviceMatrix)> {
        let (Left::Device(left), method) = (&self.left, self.options.method) else {
            return Err(unplannable());
        };
        let can_go_by_dots =
            method == Method::Auto && self.mask.as_ref().is_some_and(|mask| !mask.is_complement);
        match self.plan_by(left, method).await {
            // By rows, the whole unmasked product has to fit.
            Err(error) if error.is_too_large() && can_go_by_dots => {
                self.plan_by(left, Method::BucketedDot).await
            }
            planned => planned,
        }
    }

    async fn plan_by(
        &self,
        left: &DeviceOperand,
        method: Method,
    ) -> Result<(DeviceRefill, DeviceMatrix)> {
        let job = &mut Job::new(&self.device);
        let a = Traced::new(job, left)?;
        let mut b = Traced::new(job, &self.right)?;
        if a.matrix.values().values.is_same(&b.matrix.values().values) {
            // The tape tells the operands apart by their buffers.
            b.matrix = gathered(job, &b.matrix, &b.places, Purpose::Operand)?;
        }
        job.finish().await?;
        let options =
            Options { semiring: Semiring::PLUS_PAIR, method, is_timed: false, ..self.options };
        let on_places = DeviceMatmul {
            device: self.device.clone(),
            left: Left::Device(a.operand()),
            right: b.operand(),
            mask: self.mask.clone(),
            options,
        };
        let (Problem { mut job, route, sieve, numbering, .. }, _) = on_places.prepare().await?;
        let csr = match route {
            Route::ByRows(ByRows { left: Left::Device(left), right, .. }) => {
                job.tape.is_on = true;
                let (left, right) =
                    (a.sparse_as(&mut job, left)?, b.sparse_as(&mut job, right.csr)?);
                let rows = 0..left.rows;
                let whole = Part::new(left, rows, right, self.options.semiring.clone());
                tape_rows(&mut job, whole, method, &sieve).await?
            }
            Route::Dots(dots) => self.tape_dots(&mut job, dots, [&a, &b], &sieve).await?,
            Route::ByRows(_) | Route::Windowed(_) => return Err(unplannable()),
        };
        let c = Rows { csr, numbering }.into();
        let operands = [("left operand", &a.matrix), ("right operand", &b.matrix)];
        let refill = DeviceRefill::new(job, &operands, &c).await?;
        Ok((refill, c))
    }

    async fn tape_dots(
        &self,
        job: &mut Job,
        dots: Dots,
        [a, b]: [&Traced; 2],
        sieve: &Sieve,
    ) -> Result<DeviceCsr> {
        let (mut found, _) = dots.rows(job, 0..dots.mask.csr.rows, Purpose::Result).await?;
        if !sieve.is_open() {
            found = sieve.apply(job, found, 0, Purpose::Result).await?;
        }
        let values =
            job.allocate(a.matrix.kind().bytes() * u64::from(found.nnz), Purpose::Result)?;
        let c = DeviceCsr { kind: a.matrix.kind(), values, ..found };
        job.tape.is_on = true;
        let dots = Dots {
            a: Side(a.moved_as(job, &dots.a.0)?),
            b: Side(b.moved_as(job, &dots.b.0)?),
            mask: dots.mask.with(c),
            semiring: self.options.semiring.clone(),
            ..dots
        };
        dots.fill_mask(job).await?;
        Ok(dots.mask.csr)
    }
}

pub(super) fn unplannable() -> Error {
    Error::InvalidArgument(
        "a plan needs both operands on the device, and no top-k or threshold, which make the \
         pattern depend on values"
            .into(),
    )
}

async fn tape_rows(job: &mut Job, whole: Part, method: Method, sieve: &Sieve) -> Result<DeviceCsr> {
    if sieve.is_open() {
        return Ok(product::multiply(job, whole, method, Purpose::Result).await?.0);
    }
    let (all, _) = product::multiply(job, whole, method, Purpose::Scratch).await?;
    job.tape.is_on = false;
    let places = numbers(job, all.nnz, Purpose::Scratch)?;
    let places = DeviceCsr { kind: places.kind, values: places.values, ..all.clone() };
    let sieved = sieve.apply(job, places, 0, Purpose::Result).await?;
    job.tape.is_on = true;
    let c = gather(
        job,
        &DeviceMatrix::from(all).values(),
        (&sieved.values, sieved.nnz),
        Purpose::Result,
    )?;
    Ok(DeviceCsr { kind: c.kind, values: c.values, ..sieved })
}

/// An operand, and the numbered matrix that takes its place while the route is prepared.
struct Traced {
    matrix: DeviceMatrix,
    places: DeviceMatrix,
    is_transposed: bool,
    is_conjugated: bool,
}

impl Traced {
    fn new(job: &mut Job, operand: &DeviceOperand) -> Result<Self> {
        let DeviceOperand { matrix, is_transposed, is_conjugated } = operand.clone();
        Ok(Self { places: numbered(job, &matrix)?, matrix, is_transposed, is_conjugated })
    }

    fn operand(&self) -> DeviceOperand {
        DeviceOperand {
            matrix: self.places.clone(),
            is_transposed: self.is_transposed,
            is_conjugated: false,
        }
    }

    /// The operand in the form that the route gave its places.
    fn moved_as(&self, job: &mut Job, moved: &DeviceMatrix) -> Result<DeviceMatrix> {
        let matrix = match moved.values().values.is_same(&self.places.values().values) {
            true => moved.with_values(self.matrix.values()),
            false => gathered(job, &self.matrix, moved, Purpose::Operand)?,
        };
        if self.is_conjugated { conjugated(job, &matrix, Purpose::Operand) } else { Ok(matrix) }
    }

    fn sparse_as(&self, job: &mut Job, moved: DeviceCsr) -> Result<DeviceCsr> {
        let values = self.moved_as(job, &moved.clone().into())?.values();
        Ok(DeviceCsr { kind: values.kind, values: values.values, ..moved })
    }
}
