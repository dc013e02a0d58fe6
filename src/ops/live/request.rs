//! The public calls for live triplets.

use std::marker::PhantomData;

use super::device::DeviceTriplets;
use super::host::HostTriplets;
use super::{Addend, Lists, Tally};
use crate::resident::{Resident, ResidentDense};
use crate::{
    Context, Csr, DenseMatrix, Error, Pending, Result, ScalarKind, Step, Value, ValueType,
};

/// A sparse matrix whose pattern may change in every frame, from [`Context::live_triplets`]. It holds
/// a checked copy of the caller's triplets as its last refill found them. Repeats of a cell add up.
///
/// Clones share that copy. [`ConjugateGradients::plus`](crate::ConjugateGradients::plus) solves with it.
#[derive(Clone)]
pub struct LiveTriplets<T> {
    pub(crate) resident: Resident<HostTriplets, DeviceTriplets>,
    pub(crate) shape: (usize, usize),
    pub(crate) kind: ScalarKind,
    pub(crate) capacity: usize,
    scalar: PhantomData<T>,
}

impl Context {
    /// A matrix of the first `count` triplets in three vectors of one length, which is its capacity.
    /// `count` is 1×1. A shader may write all four.
    ///
    /// With it comes its refill: the [`Step`] that reads the four anew, and which has run once already.
    /// That drops what lies beyond the capacity or outside the shape, and the [`LiveTriplets::tally`] tells.
    ///
    /// ```
    /// use wgsparse::{Context, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let list = |items: &[u32]| gpu.upload_dense(&Dense::new(items.len(), 1, items.into())?);
    /// let (rows, columns, values, mut count) = (list(&[1, 0, 1])?, list(&[0, 1, 0])?, list(&[5, 6, 7])?, list(&[0])?);
    /// let (c, refill) = gpu.live_triplets(2, 2, &rows, &columns, &values, &count).wait()?;
    /// let mut y = list(&[0, 0])?;
    /// let product = c.add_product_step(1, &list(&[1, 10])?, &mut y).wait()?;
    ///
    /// count.write(&Dense::new(1, 1, vec![2])?).wait()?;
    /// gpu.run([&refill, &product]).wait()?;
    /// assert_eq!(y.download().wait()?.values(), [60, 5]);
    /// assert!(c.tally().wait()?.is_complete());
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "contacts", alias = "coo")]
    pub fn live_triplets<T: ValueType>(
        &self,
        rows: usize,
        cols: usize,
        row_indices: &DenseMatrix<u32>,
        column_indices: &DenseMatrix<u32>,
        values: &DenseMatrix<T>,
        count: &DenseMatrix<u32>,
    ) -> Pending<'_, (LiveTriplets<T>, Step)> {
        let (shape, kind, capacity) = ((rows, cols), values.kind(), row_indices.rows());
        let lists = Lists {
            rows: row_indices.untyped(),
            columns: column_indices.untyped(),
            values: values.untyped(),
            count: count.untyped(),
        };
        Pending::new(async move {
            Csr::<bool>::check_shape(rows as u64, cols as u64)?;
            Error::check_shape("list of rows", lists.rows.shape(), (capacity, 1))?;
            Error::check_shape("list of columns", lists.columns.shape(), (capacity, 1))?;
            Error::check_shape("list of values", lists.values.shape(), (capacity, 1))?;
            Error::check_shape("count", lists.count.shape(), (1, 1))?;
            let (resident, refill) = match &self.engine {
                Resident::Host(_) => {
                    let lists = lists.convert(|list| list.on_host().cloned())?;
                    let (triplets, refill) = HostTriplets::new(shape, lists);
                    (Resident::Host(triplets), refill)
                }
                Resident::Device(device, ()) => {
                    let lists = lists.convert(|list| list.on(device).cloned())?;
                    let (triplets, refill) = DeviceTriplets::new(device, shape, &lists).await?;
                    (Resident::Device(device.clone(), triplets), refill)
                }
            };
            // From here on, every index in the copy is in bounds.
            self.run([&refill]).await?;
            Ok((LiveTriplets { resident, shape, kind, capacity, scalar: PhantomData }, refill))
        })
    }
}

impl Lists<DenseMatrix<Value>> {
    fn convert<V>(&self, convert: impl Fn(&ResidentDense) -> Result<V>) -> Result<Lists<V>> {
        Ok(Lists {
            rows: convert(&self.rows.resident)?,
            columns: convert(&self.columns.resident)?,
            values: convert(&self.values.resident)?,
            count: convert(&self.count.resident)?,
        })
    }
}

impl<T: ValueType> LiveTriplets<T> {
    /// The [`Step`] for Y += α·C·X, where C is this matrix. `y` cannot share a buffer with `x`.
    pub fn add_product_step(
        &self,
        alpha: T,
        x: &DenseMatrix<T>,
        y: &mut DenseMatrix<T>,
    ) -> Pending<'_, Step> {
        let (alpha, x, y) = (alpha.to_value(), x.untyped(), y.untyped());
        Pending::new(async move {
            alpha.check("factor", self.kind)?;
            Error::check_scalar("dense operand", x.kind(), self.kind)?;
            Error::check_product(self.shape, x.shape())?;
            self.check_output(&y, (self.shape.0, x.cols()))?;
            y.check_apart([&x])?;
            let alpha = (alpha != Value::U32(1).cast(self.kind)).then_some(alpha);
            match self.resident.with(&x.resident)?.with(&y.resident)? {
                Resident::Host(((c, x), y)) => Ok(c.add_step(Addend::Product(alpha, x), y)),
                Resident::Device(device, ((c, x), y)) => {
                    c.add_step(&device, Addend::Product(alpha, x), &y).await
                }
            }
        })
    }

    /// The [`Step`] that adds this matrix's diagonal to the vector `y`.
    pub fn add_diagonal_step(&self, y: &mut DenseMatrix<T>) -> Pending<'_, Step> {
        let y = y.untyped();
        Pending::new(async move {
            self.check_output(&y, (self.shape.0.min(self.shape.1), 1))?;
            match self.resident.with(&y.resident)? {
                Resident::Host((c, y)) => Ok(c.add_step(Addend::Diagonal, y)),
                Resident::Device(device, (c, y)) => c.add_step(&device, Addend::Diagonal, &y).await,
            }
        })
    }

    /// Reads back what the last refill took and dropped, after all that has been submitted so far.
    pub fn tally(&self) -> Pending<'static, Tally> {
        let resident = self.resident.clone();
        Pending::new(async move {
            match resident {
                Resident::Host(triplets) => Ok(triplets.tally()),
                Resident::Device(device, triplets) => triplets.read_tally(&device).await,
            }
        })
    }

    pub(crate) fn untyped(&self) -> LiveTriplets<Value> {
        let Self { ref resident, shape, kind, capacity, .. } = *self;
        LiveTriplets { resident: resident.clone(), shape, kind, capacity, scalar: PhantomData }
    }

    fn check_output(&self, y: &DenseMatrix<Value>, shape: (usize, usize)) -> Result<()> {
        Error::check_scalar("output", y.kind(), self.kind)?;
        Error::check_shape("output", y.shape(), shape)
    }
}

impl<T> std::fmt::Debug for LiveTriplets<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { shape: (rows, cols), kind, capacity, .. } = self;
        write!(f, "LiveTriplets({rows}×{cols}, up to {capacity} of {kind})")
    }
}
