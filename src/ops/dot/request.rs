//! The public calls for dot products, and their options.

use std::marker::PhantomData;

use super::host;
use super::merge::Merge;
use super::pairs::row_dots;
use crate::allocate::try_copy;
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::ops::transpose::transpose_any;
use crate::pending::on_host;
use crate::primitives::cast::cast;
use crate::primitives::convert;
use crate::resident::{Resident, ResidentMatrix};
use crate::runtime::{Job, Purpose};
use crate::{Error, Matrix, Pending, Report, Result, Scalar, ScalarKind, Semiring, ValueType};

impl<T: ValueType> Matrix<T> {
    /// The dot product of two vectors, each a matrix of one row or one column, or `None` if they
    /// share no index.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&Csr::from_triplets(1, 9, [(0, 2, 3), (0, 7, 5)])?)?;
    /// assert_eq!(x.dot(&x).wait()?, Some(34));
    /// let y = gpu.upload(&Csr::from_triplets(1, 9, [(0, 0, 1.0f32), (0, 7, 2.5)])?)?;
    /// assert_eq!(x.dot_as::<f32>(&y).wait()?, Some(12.5));
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn dot<'a>(&'a self, y: &'a Self) -> Dot<'a, T> {
        Dot { request: Request::new(self, y, None), scalar: PhantomData }
    }

    /// [`Matrix::dot`] in the scalar `R`, to which both operands are converted on the device as
    /// [`Matrix::cast`] does.
    pub fn dot_as<'a, R: Scalar>(&'a self, y: &'a Matrix<impl ValueType>) -> Dot<'a, R> {
        Dot { request: Request::new(self, y, Some(R::KIND)), scalar: PhantomData }
    }

    /// For each pair `(i, j)`, the [dot product](Matrix::dot) of row `i` of this matrix and row `j`
    /// of `y`.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 3), (1, 1, 4)])?)?;
    /// assert_eq!(x.row_dots(&x, &[(1, 1), (0, 1)]).wait()?, [Some(16), None]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn row_dots<'a>(&'a self, y: &'a Self, pairs: &'a [(u32, u32)]) -> RowDots<'a, T> {
        RowDots { request: Request::new(self, y, None), pairs, scalar: PhantomData }
    }

    /// [`Matrix::row_dots`] in the scalar `R`, as [`Matrix::dot_as`] converts.
    pub fn row_dots_as<'a, R: Scalar>(
        &'a self,
        y: &'a Matrix<impl ValueType>,
        pairs: &'a [(u32, u32)],
    ) -> RowDots<'a, R> {
        RowDots { request: Request::new(self, y, Some(R::KIND)), pairs, scalar: PhantomData }
    }
}

/// The operands, of any scalars, and the options.
struct Request<'a> {
    operands: [&'a ResidentMatrix; 2],
    /// The scalar to convert both operands to, if they need not have the same.
    cast_to: Option<ScalarKind>,
    semiring: Semiring,
    is_timed: bool,
}

impl<'a> Request<'a> {
    fn new<T, U>(x: &'a Matrix<T>, y: &'a Matrix<U>, cast_to: Option<ScalarKind>) -> Self {
        let (semiring, is_timed) = Default::default();
        Self { operands: [&x.resident, &y.resident], cast_to, semiring, is_timed }
    }

    /// The dots of these pairs of rows or, with none, that of two vectors.
    async fn dots<T: ValueType>(
        self,
        pairs: Option<&[(u32, u32)]>,
    ) -> Result<(Vec<Option<T>>, Report)> {
        let (shapes, mut transposed) = (self.operands.map(ResidentMatrix::shape), [false; 2]);
        match pairs {
            Some(pairs) => Error::check_pairs(pairs, shapes.map(|shape| shape.0))?,
            None => transposed = [Error::check_vector(shapes[0])?, Error::check_vector(shapes[1])?],
        }
        let both = self.operands[0].with(self.operands[1])?;
        let [x, y] = [0, 1].map(|side| match shapes[side] {
            (rows, cols) if transposed[side] => (cols, rows),
            shape => shape,
        });
        Error::check_product(x, (y.1, y.0))?;
        let kind = self.cast_to.unwrap_or(self.operands[0].kind());
        Error::check_scalar(
            "second operand",
            self.cast_to.unwrap_or(self.operands[1].kind()),
            kind,
        )?;
        let Self { semiring, is_timed, .. } = self;
        semiring.check(kind)?;
        let (device, (x, y)) = match both {
            Resident::Host((x, y)) => {
                let pairs = try_copy(pairs.unwrap_or(&[(0, 0)]))?;
                let operands = [(x, transposed[0]), (y, transposed[1])];
                return on_host(move || host::dots(operands, kind, &pairs, &semiring)).await;
            }
            Resident::Device(device, operands) => (device, operands),
        };

        let job = &mut Job::with(&device, None, is_timed);
        let x = as_rows(job, &x, kind, transposed[0]).await?;
        let y = as_rows(job, &y, kind, transposed[1]).await?;
        let (dots, products) = match pairs {
            Some(pairs) => row_dots(job, (&x, &y), pairs, &semiring).await?,
            None => {
                let merge = Merge { a: &x.csr, b: &y.csr, semiring: &semiring };
                let (pair, mut dots) = (merge.whole_rows(device.tuning.dot_tile), Vec::new());
                let products = merge.dots(job, &pair, &mut dots).await?;
                (dots, products)
            }
        };
        let mut report = job.take_report();
        report.add_products(products);
        Ok((dots, report))
    }
}

async fn as_rows(
    job: &mut Job,
    a: &DeviceMatrix,
    kind: ScalarKind,
    is_transposed: bool,
) -> Result<Rows> {
    let mut a = a.clone();
    if a.kind() != kind {
        a = cast(job, &a, kind, Purpose::Operand)?;
    }
    if is_transposed {
        a = transpose_any(job, &a, Purpose::Operand).await?;
    }
    convert::rows(job, &a).await
}

/// A dot product that has not run yet. Set its options, then [`wait`](Dot::wait) for it or `.await` it.
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Dot<'a, T> {
    request: Request<'a>,
    scalar: PhantomData<T>,
}

impl<'a, T: ValueType> Dot<'a, T> {
    /// The result, with a report on the work.
    pub fn reported(self) -> Pending<'a, (Option<T>, Report)> {
        Pending::new(async move {
            let (dots, report) = self.request.dots(None).await?;
            Ok((dots[0], report))
        })
    }
}

/// Dot products of pairs of rows that have not run yet. Set their options, then
/// [`wait`](RowDots::wait) for them or `.await` them.
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct RowDots<'a, T> {
    request: Request<'a>,
    pairs: &'a [(u32, u32)],
    scalar: PhantomData<T>,
}

impl<'a, T: ValueType> RowDots<'a, T> {
    /// The result, with a report on the work.
    pub fn reported(self) -> Pending<'a, (Vec<Option<T>>, Report)> {
        Pending::new(self.request.dots(Some(self.pairs)))
    }
}

/// What the two builders have in common.
macro_rules! builder {
    ($name:ident -> $output:ty) => {
        impl<'a, T: ValueType> $name<'a, T> {
            /// The semiring; plus-times unless set.
            pub fn semiring(mut self, semiring: Semiring) -> Self {
                self.request.semiring = semiring;
                self
            }

            /// Puts each kernel's time in the [`Report`], which slows the work a little.
            pub fn time_kernels(mut self, is_timed: bool) -> Self {
                self.request.is_timed = is_timed;
                self
            }

            /// Blocks until the result is on the host.
            #[cfg(not(target_arch = "wasm32"))]
            pub fn wait(self) -> Result<$output> {
                self.into_future().wait()
            }
        }

        impl<'a, T: ValueType> IntoFuture for $name<'a, T> {
            type Output = Result<$output>;
            type IntoFuture = Pending<'a, $output>;

            fn into_future(self) -> Self::IntoFuture {
                Pending::new(async { Ok(self.reported().await?.0) })
            }
        }

        impl<T> std::fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut options = f.debug_struct(stringify!($name));
                options.field("semiring", &self.request.semiring).finish_non_exhaustive()
            }
        }
    };
}

builder!(Dot -> Option<T>);
builder!(RowDots -> Vec<Option<T>>);
