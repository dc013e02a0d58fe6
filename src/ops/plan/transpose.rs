//! The plan of a transpose: the origin of each of its values.

use std::marker::PhantomData;

use super::Refill;
use crate::ops::origins::{gathered, numbered};
use crate::ops::transpose::transpose_stored;
use crate::runtime::{Job, Purpose};
use crate::{Matrix, Pending, Scalar, Step};

/// A transpose whose pattern is known, from [`Matrix::transpose_plan`]. It holds 4 bytes a value.
pub struct TransposePlan<T> {
    refill: Refill,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Matrix<T> {
    /// The [`transpose`](Matrix::transpose), with a plan that repeats it for other values.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 1, 1), (1, 0, 2)])?)?;
    /// let (plan, mut c) = a.transpose_plan().wait()?;
    /// let tenfold = a.map("a * b", 10).wait()?;
    /// gpu.run([&plan.refill(&tenfold, &mut c).wait()?]).wait()?;
    /// assert_eq!(c.download().wait()?.values(), [20, 10]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn transpose_plan(&self) -> Pending<'_, (TransposePlan<T>, Matrix<T>)> {
        Pending::new(async {
            let mut job = Job::new(&self.device);
            let places = numbered(&mut job, &self.stored)?;
            let moved = transpose_stored(&mut job, &places, Purpose::Result).await?;
            job.tape.is_on = true;
            let c = gathered(&mut job, &self.stored, &moved, Purpose::Result)?;
            let refill = Refill::new(job, &[("operand", &self.stored)], &c).await?;
            Ok((TransposePlan { refill, scalar: PhantomData }, Matrix::new(&self.device, c)))
        })
    }
}

impl<T: Scalar> TransposePlan<T> {
    /// The step that writes the values of `a`'s transpose to `c`. It refuses what
    /// [`Plan::refill`](crate::Plan::refill) does.
    pub fn refill(&self, a: &Matrix<T>, c: &mut Matrix<T>) -> Pending<'_, Step> {
        self.refill.step(&[a], c)
    }
}

impl<T> std::fmt::Debug for TransposePlan<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TransposePlan").finish_non_exhaustive()
    }
}
