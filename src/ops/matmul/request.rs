//! The public call for a product, and its options.

use super::by_rows::Left;
use super::options::Options;
use super::route::DeviceMatmul;
use super::{Mask, Method, Operand, Panels};
use crate::host::{HostMask, HostMatrix, HostOperand, HostProduct};
use crate::matrix::device_matrix::Rows;
use crate::pending::on_host;
use crate::resident::Resident;
use crate::{Context, Csr, Error, Matrix, Pending, Report, Result, Scalar, Semiring, ValueType};

impl<'a, T: ValueType> Operand<'a, T> {
    /// The product of this and `right`.
    pub fn matmul(self, right: impl Into<Operand<'a, T>>) -> Matmul<'a, T> {
        Matmul::new(Source::Resident(self), right.into())
    }
}

impl<T: ValueType> Matrix<T> {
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
        self.matmul_untyped_from_host(left.into(), right.into())
    }

    pub(crate) fn matmul_untyped_from_host<'a, T: ValueType>(
        &self,
        left: HostMatrix,
        right: Operand<'a, T>,
    ) -> Matmul<'a, T> {
        Matmul::new(Source::Host(self.clone().into(), left), right)
    }
}

pub(super) enum Source<'a, T> {
    Resident(Operand<'a, T>),
    /// With the context that is to multiply it.
    Host(Box<Context>, HostMatrix),
}

/// A product on the host, whose arguments have been checked.
#[derive(Clone)]
pub(super) struct HostMatmul {
    pub operands: [HostOperand; 2],
    pub mask: Option<HostMask>,
    pub options: Options,
}

impl HostMatmul {
    pub(super) fn prepare(&self) -> Result<HostProduct> {
        let Options { pruning, semiring, .. } = &self.options;
        HostProduct::new(self.operands.each_ref(), self.mask.as_ref(), *pruning, semiring)
    }
}

/// A product that has not run yet. Set its options, then [`wait`](Matmul::wait) for it, `.await` it,
/// or take it in [`panels`](Matmul::panels).
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Matmul<'a, T> {
    pub(super) left: Source<'a, T>,
    right: Operand<'a, T>,
    mask: Option<Mask<'a>>,
    pub(super) options: Options,
}

impl<'a, T: ValueType> Matmul<'a, T> {
    fn new(left: Source<'a, T>, right: Operand<'a, T>) -> Self {
        Self { left, right, mask: None, options: Options::default() }
    }

    pub(crate) fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The product for its context, if its arguments fit together.
    pub(super) fn checked(self) -> Result<Resident<HostMatmul, DeviceMatmul>> {
        let Self { left, right, mask, options } = self;
        let (shape, kind, left) = match left {
            Source::Resident(left) => {
                let resident = match left.resident() {
                    Resident::Host(left) => Resident::Host(left),
                    Resident::Device(device, left) => Resident::Device(device, Left::Device(left)),
                };
                (left.shape(), left.matrix.kind(), resident)
            }
            Source::Host(context, matrix) => (
                matrix.shape(),
                matrix.kind(),
                match context.engine {
                    Resident::Host(_) => Resident::Host(matrix.into()),
                    Resident::Device(device, ()) => Resident::Device(device, Left::Host(matrix)),
                },
            ),
        };
        let (operands, resident_mask) = (left.with(&right.resident())?, mask.map(Mask::resident));
        let product = match operands {
            Resident::Host(operands) => {
                let mask = resident_mask.map(|mask| mask.on_host().cloned()).transpose()?;
                Resident::Host(HostMatmul {
                    operands: operands.into(),
                    mask,
                    options: options.clone(),
                })
            }
            Resident::Device(device, (left, right)) => {
                let mask = resident_mask.map(|mask| mask.on(&device).cloned()).transpose()?;
                let options = options.clone();
                Resident::Device(
                    device.clone(),
                    DeviceMatmul { device, left, right, mask, options },
                )
            }
        };
        Error::check_scalar("right operand", right.matrix.kind(), kind)?;
        let mask = mask.map(|mask| (mask.matrix.shape(), mask.is_complement));
        options.check(kind, [shape, right.shape()], mask).map(|()| product)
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
        self.no_diagonal_at(0)
    }

    /// Drops the entries whose column is their row plus `offset`. For a block of a left operand that
    /// starts at row r, the offset r drops the diagonal of the whole product. For a block of a right
    /// operand that starts at column c, that is −c.
    pub fn no_diagonal_at(mut self, offset: i64) -> Self {
        self.options.pruning.diagonal = Some(offset);
        self
    }

    /// Keeps the values ≥ `threshold`, or ≤ under the monoid min, and so no NaN. Complex
    /// values have no order, and are refused here and by [`top_k`](Matmul::top_k).
    pub fn threshold(mut self, threshold: T) -> Self {
        self.options.pruning.threshold = Some(threshold.to_value());
        self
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
    pub fn top_k(mut self, k: usize) -> Self {
        self.options.pruning = self.options.pruning.with_top_k(k);
        self
    }

    /// The semiring; plus-times unless set.
    pub fn semiring(mut self, semiring: Semiring) -> Self {
        self.options.semiring = semiring;
        self
    }

    /// The method; [`Method::Auto`] unless set.
    pub fn method(mut self, method: Method) -> Self {
        self.options.method = method;
        self
    }

    /// Caps the device memory for scratch and for the result or its current panel. The operands and
    /// their transposes are outside the cap, but making a transpose takes 16 bytes of scratch an
    /// entry. Buffers that are kept for reuse are freed to fit it.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.cap = Some(bytes);
        self
    }

    /// Puts each kernel's time in the [`Report`], which slows the product a little. A plan has no report.
    pub fn time_kernels(mut self, is_timed: bool) -> Self {
        self.options.is_timed = is_timed;
        self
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
            match self.checked()? {
                Resident::Host(matmul) => {
                    on_host(move || {
                        let product = matmul.prepare()?;
                        let c = Matrix::of(Resident::Host(product.whole()?));
                        Ok((c, Report::of_products(product.products())))
                    })
                    .await
                }
                Resident::Device(device, matmul) => {
                    let (problem, mut report) = matmul.prepare().await?;
                    let (csr, products) = problem.rows(0..problem.shape.0, &mut report).await?;
                    report.add_products(products);
                    Ok((Matrix::new(&device, Rows { csr, numbering: problem.numbering }), report))
                }
            }
        })
    }

    /// Counts the result, and gives it as panels of rows that each fit a binding and the cap. A
    /// masked or pruned result is counted by computing it, so one of several panels takes twice as long.
    pub fn panels(self) -> Pending<'a, Panels<'a, T>> {
        Pending::new(async { Panels::count(self.checked()?).await })
    }
}

impl<'a, T: ValueType> IntoFuture for Matmul<'a, T> {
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
            .field("semiring", &self.options.semiring)
            .field("method", &self.options.method)
            .finish_non_exhaustive()
    }
}
