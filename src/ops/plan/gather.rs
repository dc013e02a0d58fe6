//! The plans of operations that only move values, which a refill gathers from their origins.

use std::marker::PhantomData;
use std::ops::Range;

use super::{DeviceRefill, HostRefill, Refill};
use crate::allocate::try_copy;
use crate::host::HostMatrix;
use crate::ops::rows;
use crate::ops::transpose::transpose_any;
use crate::pending::on_host;
use crate::primitives::origins::{gathered, numbered};
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{Error, Matrix, Pending, Result, Step, ValueType};

/// A transpose whose pattern is known, from [`Matrix::transpose_plan`]. It holds 4 bytes a value.
pub struct TransposePlan<T> {
    refill: Refill,
    scalar: PhantomData<T>,
}

/// Some rows whose pattern is known, from [`Matrix::slice_rows_plan`] or [`Matrix::take_rows_plan`]. It holds 4
/// bytes a value.
pub struct RowsPlan<T> {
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
            let (refill, c) = Move::Transpose.plan(self).await?;
            Ok((TransposePlan { refill, scalar: PhantomData }, c))
        })
    }

    /// The [rows of a range](Matrix::slice_rows), with a plan that copies them again for other values.
    pub fn slice_rows_plan(&self, rows: Range<usize>) -> Pending<'_, (RowsPlan<T>, Matrix<T>)> {
        Pending::new(async move {
            Error::check_row_range(&rows, self.rows())?;
            let (refill, c) = Move::Slice(rows.start as u32..rows.end as u32).plan(self).await?;
            Ok((RowsPlan { refill, scalar: PhantomData }, c))
        })
    }

    /// The same for the [listed rows](Matrix::take_rows).
    pub fn take_rows_plan<'a>(&'a self, rows: &'a [u32]) -> Pending<'a, (RowsPlan<T>, Matrix<T>)> {
        Pending::new(async move {
            Error::check_listed_rows(rows, self.rows())?;
            let (refill, c) = Move::Take(try_copy(rows)?).plan(self).await?;
            Ok((RowsPlan { refill, scalar: PhantomData }, c))
        })
    }
}

enum Move {
    Transpose,
    Slice(Range<u32>),
    Take(Vec<u32>),
}

impl Move {
    async fn plan<T>(self, a: &Matrix<T>) -> Result<(Refill, Matrix<T>)> {
        let (refill, c) = match a.resident.clone() {
            Resident::Host(a) => {
                let (refill, c) = on_host(move || {
                    let c = self.on_host(&a)?;
                    let again = move |given: &[HostMatrix]| self.on_host(&given[0]);
                    Ok((HostRefill::new(&[("operand", &a)], &c, again), c))
                })
                .await?;
                (Resident::Host(refill), Resident::Host(c))
            }
            Resident::Device(device, a) => {
                let mut job = Job::new(&device);
                let places = numbered(&mut job, &a)?;
                let moved = match self {
                    Self::Transpose => transpose_any(&mut job, &places, Purpose::Result).await?,
                    Self::Slice(range) => rows::slice(&mut job, &places, range).await?,
                    Self::Take(list) => rows::take(&mut job, &places, &list).await?.into(),
                };
                job.tape.is_on = true;
                let c = gathered(&mut job, &a, &moved, Purpose::Result)?;
                let refill = DeviceRefill::new(job, &[("operand", &a)], &c).await?;
                (Resident::Device(device.clone(), refill), Resident::Device(device, c))
            }
        };
        Ok((Refill(refill), Matrix::of(c)))
    }

    fn on_host(&self, a: &HostMatrix) -> Result<HostMatrix> {
        match self {
            Self::Transpose => a.transposed(),
            Self::Slice(range) => rows::slice_on_host(a, range.clone()),
            Self::Take(list) => rows::take_on_host(a, list),
        }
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

impl<T: ValueType> RowsPlan<T> {
    /// The step that writes the values of the planned rows of `a` to `c`. It refuses what
    /// [`Plan::refill`](crate::Plan::refill) does.
    pub fn refill(&self, a: &Matrix<T>, c: &mut Matrix<T>) -> Pending<'_, Step> {
        self.refill.step(&[a], c)
    }
}

impl<T> std::fmt::Debug for RowsPlan<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RowsPlan").finish_non_exhaustive()
    }
}
