//! The plan of a transpose: the origin of each of its values.

use std::marker::PhantomData;

use super::{DeviceRefill, HostRefill, Refill};
use crate::ops::transpose::transpose_any;
use crate::pending::on_host;
use crate::primitives::origins::{gathered, numbered};
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{Matrix, Pending, Step, ValueType};

/// A transpose whose pattern is known, from [`Matrix::transpose_plan`]. It holds 4 bytes a value.
pub struct TransposePlan<T> {
    refill: Refill,
    scalar: PhantomData<T>,
}

impl<T: ValueType> Matrix<T> {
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
            let (refill, c) = match self.resident.clone() {
                Resident::Host(a) => {
                    let (c, a) = on_host(move || Ok((a.transposed()?, a))).await?;
                    let refill =
                        HostRefill::new(&[("operand", &a)], &c, |given| given[0].transposed());
                    (Resident::Host(refill), Resident::Host(c))
                }
                Resident::Device(device, a) => {
                    let mut job = Job::new(&device);
                    let places = numbered(&mut job, &a)?;
                    let moved = transpose_any(&mut job, &places, Purpose::Result).await?;
                    job.tape.is_on = true;
                    let c = gathered(&mut job, &a, &moved, Purpose::Result)?;
                    let refill = DeviceRefill::new(job, &[("operand", &a)], &c).await?;
                    (Resident::Device(device.clone(), refill), Resident::Device(device, c))
                }
            };
            Ok((TransposePlan { refill: Refill(refill), scalar: PhantomData }, Matrix::of(c)))
        })
    }
}

impl<T: ValueType> TransposePlan<T> {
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
