//! The public description of a product of two matrices on the host.

use super::Factor;
use super::factor::check_dense_sides;
use super::panels::{Prepared, Route};
use super::sparse::{Problem, Sparse};
use super::tiles::Tiles;
use crate::host::{Axes, HostMask};
use crate::io::AnyMatrix;
use crate::ops::matmul::options::Options;
use crate::{Context, Csr, Error, Method, Pending, Result, Scalar, Semiring, ValueType};

/// A product from the host to the host, with the options of a [`Matmul`](crate::Matmul). No operand
/// is too large for it: what does not fit one of a device's bindings goes in blocks.
///
/// The result is dense if an operand is, unless entries are masked or pruned. A vast, nearly empty
/// operand costs only its entries.
///
/// ```
/// use wgsparse::{Context, Factor, Product, ScalarKind, io};
///
/// let x = io::generate::<f32>("gen:docs:100:500:20")?;
/// let nearest = Product::new(&x, Factor::from(&x).t()).top_k(3).no_diagonal();
/// let (context, _) = Context::best(ScalarKind::F32).wait()?;
/// assert_eq!(nearest.compute::<f32>(&context).wait()?.values().len(), 300);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing happens until this is computed or prepared"]
pub struct Product {
    factors: [Factor; 2],
    mask: Option<Factor>,
    by_value: bool,
    is_complement: bool,
    pub(super) options: Options,
    pub(super) by_columns: bool,
}

impl Product {
    /// The product of `a` and `b`, which must have one scalar.
    pub fn new(a: impl Into<Factor>, b: impl Into<Factor>) -> Self {
        let (mask, by_value, is_complement, options, by_columns) = Default::default();
        Self { factors: [a.into(), b.into()], mask, by_value, is_complement, options, by_columns }
    }

    /// Keeps only the places where `mask`, of any scalar, has an entry. A zero is one, unless the mask
    /// is dense.
    pub fn mask(self, mask: impl Into<Factor>) -> Self {
        Self { mask: Some(mask.into()), ..self }
    }

    /// Treats the mask's zeros as absent.
    pub fn by_value(self) -> Self {
        Self { by_value: true, ..self }
    }

    /// Keeps the places that the mask would drop.
    pub fn complement(self) -> Self {
        Self { is_complement: true, ..self }
    }

    /// As [`Matmul::no_diagonal`](crate::Matmul::no_diagonal).
    pub fn no_diagonal(self) -> Self {
        self.no_diagonal_at(0)
    }

    /// As [`Matmul::no_diagonal_at`](crate::Matmul::no_diagonal_at).
    pub fn no_diagonal_at(mut self, offset: i64) -> Self {
        self.options.pruning.diagonal = Some(offset);
        self
    }

    /// As [`Matmul::threshold`](crate::Matmul::threshold). It must be of the operands' scalar.
    pub fn threshold(mut self, threshold: impl ValueType) -> Self {
        self.options.pruning.threshold = Some(threshold.to_value());
        self
    }

    /// As [`Matmul::top_k`](crate::Matmul::top_k).
    pub fn top_k(mut self, k: usize) -> Self {
        self.options.pruning = self.options.pruning.with_top_k(k);
        self
    }

    /// The semiring; plus-times unless set.
    pub fn semiring(mut self, semiring: Semiring) -> Self {
        self.options.semiring = semiring;
        self
    }

    /// The method for a sparse result; [`Method::Auto`] unless set.
    pub fn method(mut self, method: Method) -> Self {
        self.options.method = method;
        self
    }

    /// As [`Matmul::memory`](crate::Matmul::memory). A dense result sizes its panels to half of it, down
    /// to a single row, and takes the scratch that it needs.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.cap = Some(bytes);
        self
    }

    /// Gives a dense result as its transpose, so that its panels are runs of columns, as a Matrix Market
    /// array lists them. A sparse result is as without it.
    pub fn by_columns(self) -> Self {
        Self { by_columns: true, ..self }
    }

    /// Whether the result is dense.
    pub fn is_dense(&self) -> bool {
        self.factors.iter().any(Factor::is_dense)
            && self.mask.is_none()
            && self.options.pruning.keeps_all()
    }

    /// The whole result, on the host. `T` must be the operands' scalar.
    pub fn compute<'a, T: Scalar>(&'a self, context: &'a Context) -> Pending<'a, AnyMatrix<T>> {
        Pending::new(async {
            let mut product = self.clone();
            product.options.cap = super::panels::cap_for_whole(context, self.options.cap);
            product.prepare(context).await?.compute().await
        })
    }

    /// Puts the operands on a context, from where the result can be taken in panels any number of times.
    pub fn prepare<'a>(&'a self, context: &'a Context) -> Pending<'a, Prepared> {
        Pending::new(async {
            let shape = self.check()?;
            let route = match self.is_dense() {
                true => Route::Tiles(Tiles::of_product(
                    context,
                    self.factors.clone(),
                    &self.options,
                    self.by_columns,
                )?),
                false => Route::Sparse(Sparse::new(context, self.problem(true)?).await?.into()),
            };
            Ok(Prepared::new(
                route,
                self.factors[0].kind(),
                shape,
                self.is_dense() && self.by_columns,
            ))
        })
    }

    /// The shape of the result, if the operands and the options fit together.
    pub(super) fn check(&self) -> Result<(usize, usize)> {
        let [a, b] = &self.factors;
        Error::check_scalar("right operand", b.kind(), a.kind())?;
        let mask = self.mask.as_ref().map(|mask| (mask.shape(), self.is_complement));
        self.options.check(a.kind(), [a.shape(), b.shape()], mask)?;
        if mask.is_none() && (self.by_value || self.is_complement) {
            return Err(Error::InvalidArgument("by_value and complement need a mask".into()));
        }
        // A transpose can have one row more than any matrix may.
        let shape = (a.shape().0, b.shape().1);
        Csr::<bool>::check_shape(shape.0 as u64, shape.1 as u64)?;
        if self.is_dense() {
            check_dense_sides([a, b], shape)?;
        }
        Ok(shape)
    }

    /// The product as one of sparse matrices. Its vast sides are renumbered, those of the result only
    /// if `squeezes_result`.
    pub(super) fn problem(&self, squeezes_result: bool) -> Result<Problem> {
        let [a, b] = [self.factors[0].operand()?, self.factors[1].operand()?];
        let mask = self.mask.as_ref().map(|mask| mask.operand()?.by_rows()).transpose()?;
        let mut axes = Axes::of([&a, &b], mask.as_ref(), self.options.pruning.diagonal)?;
        if !squeezes_result {
            axes = axes.with_whole_result();
        }
        let by_value = self.by_value || self.mask.as_ref().is_some_and(Factor::is_dense);
        let mask = mask.map(|mask| mask.squeezed([&axes.rows, &axes.cols])).transpose()?;
        let mut options = self.options.clone();
        options.pruning.diagonal = axes.diagonal;
        Ok(Problem {
            a: a.squeezed([&axes.rows, &axes.inner])?,
            b: b.squeezed([&axes.inner, &axes.cols])?,
            mask: mask.map(|matrix| HostMask {
                matrix,
                by_value,
                is_complement: self.is_complement,
            }),
            options,
            axes,
        })
    }
}
