//! The public call for a product, and its options.

use std::sync::Arc;

use super::{Mask, Method, Operand, Panels};
use crate::matrix::stored::Rows;
use crate::ops::sieve::Pruning;
use crate::runtime::Device;
use crate::{Context, Csr, Matrix, Pending, Report, Result, Scalar, Semiring};

impl<'a, T: Scalar> Operand<'a, T> {
    /// The product of this and `right`.
    pub fn matmul(self, right: impl Into<Operand<'a, T>>) -> Matmul<'a, T> {
        Matmul::new(&self.matrix.device, Source::Device(self), right.into())
    }
}

impl<T: Scalar> Matrix<T> {
    /// The product of this matrix and `right`, which stays on the device. The operands may have any
    /// format. The result is sparse or, where only its stored rows need work, hypersparse.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Semiring};
    ///
    /// let gpu = Context::open().wait()?;
    /// let roads = gpu.upload(&Csr::from_triplets(3, 3, [(0, 1, 2.0f32), (1, 2, 5.0)])?)?;
    /// let two_steps = roads.matmul(&roads).semiring(Semiring::MIN_PLUS).wait()?;
    /// assert_eq!(two_steps.download().wait()?, Csr::from_triplets(3, 3, [(0, 2, 7.0)])?);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn matmul<'a>(&'a self, right: impl Into<Operand<'a, T>>) -> Matmul<'a, T> {
        Operand::from(self).matmul(right)
    }
}

impl Context {
    /// A product whose left operand stays on the host. With [`Matmul::panels`] it is uploaded some
    /// rows at a time, so it may be larger than a binding.
    pub fn matmul_from_host<'a, T: Scalar>(
        &self,
        left: &'a Csr<T>,
        right: impl Into<Operand<'a, T>>,
    ) -> Matmul<'a, T> {
        Matmul::new(&self.device, Source::Host(left), right.into())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a, T> {
    Device(Operand<'a, T>),
    Host(&'a Csr<T>),
}

/// A product that has not run yet. Set its options, then [`wait`](Matmul::wait) for it, `.await` it,
/// or take it in [`panels`](Matmul::panels).
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Matmul<'a, T> {
    pub(super) device: Arc<Device>,
    pub(super) left: Source<'a, T>,
    pub(super) right: Operand<'a, T>,
    pub(super) mask: Option<Mask<'a>>,
    pub(super) pruning: Pruning<T>,
    pub(super) semiring: Semiring,
    pub(super) method: Method,
    pub(super) cap: Option<u64>,
    pub(super) is_timed: bool,
}

impl<'a, T: Scalar> Matmul<'a, T> {
    fn new(device: &Arc<Device>, left: Source<'a, T>, right: Operand<'a, T>) -> Self {
        let (mask, semiring, method, cap, is_timed) = Default::default();
        let (device, pruning) = (device.clone(), Pruning::NONE);
        Self { device, left, right, mask, pruning, semiring, method, cap, is_timed }
    }

    /// Keeps only the entries in places that the mask allows: `&matrix`, or a [`Mask`] for more choice.
    /// With two operands from [`DenseMatrix::to_matrix`](crate::DenseMatrix::to_matrix), this is SDDMM.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Mask};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 1), (0, 1, 2), (1, 0, 3)])?)?;
    /// let inside = a.matmul(&a).mask(&a).wait()?;
    /// assert_eq!(inside.download().wait()?.values(), [7, 2, 3]);
    /// let outside = a.matmul(&a).mask(Mask::from(&a).complement()).wait()?;
    /// assert_eq!(outside.download().wait()?, Csr::from_triplets(2, 2, [(1, 1, 6)])?);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "sddmm")]
    pub fn mask(self, mask: impl Into<Mask<'a>>) -> Self {
        Self { mask: Some(mask.into()), ..self }
    }

    /// Drops the entries whose row equals their column.
    pub fn no_diagonal(self) -> Self {
        Self { pruning: Pruning { no_diagonal: true, ..self.pruning }, ..self }
    }

    /// Keeps the values ≥ `threshold`, or ≤ under the monoid min, and so no NaN.
    pub fn threshold(self, threshold: T) -> Self {
        Self { pruning: Pruning { threshold: Some(threshold), ..self.pruning }, ..self }
    }

    /// Keeps each row's `k` largest values, or smallest under the monoid min, among those that the
    /// other options leave. Ties go to the lower column, and NaN is dropped. Of the unpruned
    /// product, at most a bounded run of rows exists at a time.
    ///
    /// ```
    /// use wgsparse::{Context, io};
    ///
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&io::generate::<f32>("gen:docs:100:500:20")?)?;
    /// let nearest = x.matmul(x.t()).top_k(3).no_diagonal().wait()?;
    /// assert_eq!(nearest.nnz(), 300);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn top_k(self, k: usize) -> Self {
        // No row is longer, and kernels read the next number as no top-k.
        let k = k.min(u32::MAX as usize - 1) as u32;
        Self { pruning: Pruning { top_k: Some(k), ..self.pruning }, ..self }
    }

    /// The semiring; plus-times unless set.
    pub fn semiring(self, semiring: Semiring) -> Self {
        Self { semiring, ..self }
    }

    /// The method; [`Method::Auto`] unless set.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Caps the device memory for scratch and for the result or its current panel. The operands and
    /// their transposes are outside the cap, but making a transpose takes 16 bytes of scratch an
    /// entry. Buffers that are kept for reuse are freed to fit it.
    pub fn memory(self, bytes: u64) -> Self {
        Self { cap: Some(bytes), ..self }
    }

    /// Puts each kernel's time in the [`Report`], which slows the product a little. A plan has no report.
    pub fn time_kernels(self, is_timed: bool) -> Self {
        Self { is_timed, ..self }
    }

    /// Blocks until the result is on the device. One that does not fit a binding is an
    /// [`Error::Limit`](crate::Error::Limit), and one that does not fit the cap an
    /// [`Error::MemoryCap`](crate::Error::MemoryCap).
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<Matrix<T>> {
        self.into_future().wait()
    }

    /// The result, with a report on the work.
    pub fn reported(self) -> Pending<'a, (Matrix<T>, Report)> {
        Pending::new(async {
            let (problem, mut report) = self.prepare().await?;
            let (stored, products) = problem.rows(0..problem.shape.0, &mut report).await?;
            report.add_products(products);
            Ok((
                Matrix::new(&problem.job.device, Rows { stored, numbering: problem.numbering }),
                report,
            ))
        })
    }

    /// Counts the result, and gives it as panels of rows that each fit a binding and the cap. A
    /// masked or pruned result is counted by computing it, so one of several panels takes twice as long.
    pub fn panels(self) -> Pending<'a, Panels<'a, T>> {
        Pending::new(async {
            let (problem, report) = self.prepare().await?;
            Panels::plan(problem, report).await
        })
    }
}

impl<'a, T: Scalar> IntoFuture for Matmul<'a, T> {
    type Output = Result<Matrix<T>>;
    type IntoFuture = Pending<'a, Matrix<T>>;

    fn into_future(self) -> Self::IntoFuture {
        Pending::new(async { Ok(self.reported().await?.0) })
    }
}

impl<T> std::fmt::Debug for Matmul<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut options = f.debug_struct("Matmul");
        options
            .field("semiring", &self.semiring)
            .field("method", &self.method)
            .finish_non_exhaustive()
    }
}
