//! The public description of a Gram matrix of two matrices on the host.

use super::Factor;
use super::factor::check_dense_sides;
use super::panels::{Prepared, Route, cap_for_whole};
use super::tiles::{Part, Tiles, Uncut, cells_in};
use crate::allocate::try_filled;
use crate::host::{Axis, HostMatrix};
use crate::io::AnyMatrix;
use crate::{
    Context, Error, Gram, GramKernel, GramMethod, Matrix, Pending, Result, Scalar, Semiring, Value,
};

/// A Gram matrix from the host to the host, with the options of a [`Gram`]. As for a
/// [`Product`](crate::Product), no operand is too large.
///
/// ```
/// use wgsparse::{Context, Csr, GramKernel, GramProduct};
///
/// let x = Csr::from_triplets(2, 2, [(0, 0, 3.0), (0, 1, 4.0), (1, 1, 2.0)])?;
/// let cosines = GramProduct::new(&x, &x).kernel(GramKernel::Cosine);
/// assert_eq!(cosines.compute::<f64>(&Context::host()).wait()?.values(), [1.0, 0.8, 0.8, 1.0]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing happens until this is computed or prepared"]
pub struct GramProduct {
    factors: [Factor; 2],
    options: GramOptions,
    by_columns: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct GramOptions {
    pub kernel: GramKernel,
    pub semiring: Semiring,
    pub method: GramMethod,
    pub cap: Option<u64>,
}

impl GramOptions {
    /// The call for two resident matrices, while `in_use` bytes of the cap are taken.
    pub(super) fn gram<'a>(
        &self,
        [x, y]: [&'a Matrix<Value>; 2],
        in_use: u64,
        is_timed: bool,
    ) -> Gram<'a, Value> {
        let gram =
            x.gram(y).kernel(self.kernel).semiring(self.semiring.clone()).method(self.method);
        let gram = gram.time_kernels(is_timed);
        self.cap.into_iter().fold(gram, |gram, cap| gram.memory(cap.saturating_sub(in_use)))
    }
}

/// A Gram matrix whose Y fits a binding. Each block of X's rows gives its own panels.
pub(super) struct GramBlocks {
    pub blocks: Vec<Matrix<Value>>,
    pub y: Matrix<Value>,
    pub options: GramOptions,
}

impl GramProduct {
    /// The matrix with a cell for each row of `x` and each row of `y`, which must have one scalar.
    pub fn new(x: impl Into<Factor>, y: impl Into<Factor>) -> Self {
        Self { factors: [x.into(), y.into()], options: GramOptions::default(), by_columns: false }
    }

    /// The function of each pair of rows; [`GramKernel::Linear`] unless set.
    pub fn kernel(mut self, kernel: GramKernel) -> Self {
        self.options.kernel = kernel;
        self
    }

    /// The semiring; plus-times unless set.
    pub fn semiring(mut self, semiring: Semiring) -> Self {
        self.options.semiring = semiring;
        self
    }

    /// The method; [`GramMethod::Auto`] unless set.
    pub fn method(mut self, method: GramMethod) -> Self {
        self.options.method = method;
        self
    }

    /// As [`Gram::memory`].
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.cap = Some(bytes);
        self
    }

    /// As [`Product::by_columns`](crate::Product::by_columns).
    pub fn by_columns(self) -> Self {
        Self { by_columns: true, ..self }
    }

    /// The whole result, on the host. `T` must be the operands' scalar.
    pub fn compute<'a, T: Scalar>(&'a self, context: &'a Context) -> Pending<'a, AnyMatrix<T>> {
        Pending::new(async {
            let mut gram = self.clone();
            gram.options.cap = cap_for_whole(context, self.options.cap);
            gram.prepare(context).await?.compute().await
        })
    }

    /// As [`Product::prepare`](crate::Product::prepare).
    pub fn prepare<'a>(&'a self, context: &'a Context) -> Pending<'a, Prepared> {
        Pending::new(async {
            let ([x, y], mut options) = (&self.factors, self.options.clone());
            let (kind, shape) = (x.kind(), (x.shape().0, y.shape().0));
            Error::check_scalar("second operand", y.kind(), kind)?;
            Error::check_product(x.shape(), (y.shape().1, y.shape().0))?;
            options.semiring.check(kind)?;
            options.kernel.check(kind, &options.semiring)?;
            check_dense_sides([x, y], shape)?;
            let [mut x, mut y] = self.by_rows()?;
            let products = shared_columns(&x, &y)?;
            if self.by_columns {
                (x, y, options.semiring) = (y, x, options.semiring.mirrored()?);
            }

            let is_same = x.is_same(&y);
            let (x, across) =
                (Uncut::Rows(x), Uncut::Rows(y).cut(context, cells_in(context, kind))?);
            let route = match &across[..] {
                [Part::Rows(y)] => {
                    let parts = if is_same {
                        vec![Part::Rows(y.clone())]
                    } else {
                        x.cut(context, usize::MAX)?
                    };
                    let blocks = parts.into_iter().filter_map(Part::into_rows).collect();
                    Route::Gram(GramBlocks { blocks, y: y.clone(), options })
                }
                _ => Route::Tiles(Tiles::new(context, kind, &x, across, options)?),
            };
            Ok(Prepared::new(route, kind, shape, self.by_columns).with_products(products))
        })
    }

    /// The operands with an offset for every row, and without vast runs of columns that neither uses.
    fn by_rows(&self) -> Result<[HostMatrix; 2]> {
        let [x, y] = [self.factors[0].operand()?, self.factors[1].operand()?];
        let columns = Axis::of(x.shape().1, &[x.side(true), y.side(true)])?;
        let is_same = x.is_transposed == y.is_transposed && x.matrix.is_same(&y.matrix);
        let x = x.squeezed([&Axis::whole(x.shape().0), &columns])?.by_rows()?;
        match is_same {
            true => Ok([x.clone(), x]),
            false => Ok([x, y.squeezed([&Axis::whole(y.shape().0), &columns])?.by_rows()?]),
        }
    }
}

/// The pairs of an entry of X and an entry of Y in one column, which no method counts.
fn shared_columns(x: &HostMatrix, y: &HostMatrix) -> Result<u64> {
    let mut counts = try_filled(y.pattern.cols, 0u32)?;
    y.pattern.columns.iter().for_each(|&column| counts[column as usize] += 1);
    Ok(x.pattern.columns.iter().map(|&column| u64::from(counts[column as usize])).sum())
}
