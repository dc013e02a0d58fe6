//! The public calls for dot products, and their options.

use std::marker::PhantomData;
use std::sync::Arc;

use super::merge::Merge;
use super::pairs::row_dots;
use crate::matrix::stored::{Rows, Stored};
use crate::ops::cast::cast;
use crate::ops::convert;
use crate::ops::transpose::transpose_stored;
use crate::runtime::{Device, Job, Purpose};
use crate::{Error, Matrix, Pending, Report, Result, Scalar, ScalarKind, Semiring};

impl<T: Scalar> Matrix<T> {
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
        self.dot_as(y)
    }

    /// [`Matrix::dot`] in the scalar `R`, to which both operands are converted on the device as
    /// [`Matrix::cast`] does.
    pub fn dot_as<'a, R: Scalar>(&'a self, y: &'a Matrix<impl Scalar>) -> Dot<'a, R> {
        Dot { request: Request::new(self, y), scalar: PhantomData }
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
        self.row_dots_as(y, pairs)
    }

    /// [`Matrix::row_dots`] in the scalar `R`, as [`Matrix::dot_as`] converts.
    pub fn row_dots_as<'a, R: Scalar>(
        &'a self,
        y: &'a Matrix<impl Scalar>,
        pairs: &'a [(u32, u32)],
    ) -> RowDots<'a, R> {
        RowDots { request: Request::new(self, y), pairs, scalar: PhantomData }
    }
}

/// The operands, of any scalars, and the options.
struct Request<'a> {
    devices: [&'a Arc<Device>; 2],
    operands: [&'a Stored; 2],
    shapes: [(usize, usize); 2],
    semiring: Semiring,
    is_timed: bool,
}

impl<'a> Request<'a> {
    fn new<T: Scalar, U: Scalar>(x: &'a Matrix<T>, y: &'a Matrix<U>) -> Self {
        Self {
            devices: [&x.device, &y.device],
            operands: [&x.stored, &y.stored],
            shapes: [x.shape(), y.shape()],
            semiring: Semiring::default(),
            is_timed: false,
        }
    }

    /// A job, with the operands as rows of one scalar, each transposed if asked.
    async fn start(&self, kind: ScalarKind, transposed: [bool; 2]) -> Result<(Job, Rows, Rows)> {
        self.devices[0].check_same(self.devices[1])?;
        let [x, y] = [0, 1].map(|side| match self.shapes[side] {
            (rows, cols) if transposed[side] => (cols, rows),
            shape => shape,
        });
        Error::check_product(x, (y.1, y.0))?;
        self.semiring.check(kind)?;
        let mut job = Job::with(self.devices[0], None, self.is_timed);
        let x = as_rows(&mut job, self.operands[0], kind, transposed[0]).await?;
        let y = as_rows(&mut job, self.operands[1], kind, transposed[1]).await?;
        Ok((job, x, y))
    }
}

async fn as_rows(job: &mut Job, a: &Stored, kind: ScalarKind, is_transposed: bool) -> Result<Rows> {
    let mut a = a.clone();
    if a.kind() != kind {
        a = cast(job, &a, kind, Purpose::Operand)?;
    }
    if is_transposed {
        a = transpose_stored(job, &a, Purpose::Operand).await?;
    }
    convert::rows(job, &a).await
}

fn report(mut job: Job, products: u64) -> Report {
    let mut report = job.take_report();
    report.add_products(products);
    report
}

/// A dot product that has not run yet. Set its options, then [`wait`](Dot::wait) for it or `.await` it.
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Dot<'a, T> {
    request: Request<'a>,
    scalar: PhantomData<T>,
}

impl<'a, T: Scalar> Dot<'a, T> {
    /// The result, with a report on the work.
    pub fn reported(self) -> Pending<'a, (Option<T>, Report)> {
        Pending::new(async move {
            let [x, y] = self.request.shapes.map(Error::check_vector);
            let (mut job, x, y) = self.request.start(T::KIND, [x?, y?]).await?;
            let merge = Merge { a: &x.stored, b: &y.stored, semiring: &self.request.semiring };
            let (pair, mut dots) = (merge.whole_rows(job.device.tuning.dot_tile), Vec::new());
            let products = merge.dots(&mut job, &pair, &mut dots).await?;
            Ok((dots[0], report(job, products)))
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

impl<'a, T: Scalar> RowDots<'a, T> {
    /// The result, with a report on the work.
    pub fn reported(self) -> Pending<'a, (Vec<Option<T>>, Report)> {
        Pending::new(async move {
            Error::check_pairs(self.pairs, self.request.shapes.map(|shape| shape.0))?;
            let (mut job, x, y) = self.request.start(T::KIND, [false; 2]).await?;
            let (dots, products) =
                row_dots(&mut job, (&x, &y), self.pairs, &self.request.semiring).await?;
            Ok((dots, report(job, products)))
        })
    }
}

/// What the two builders have in common.
macro_rules! builder {
    ($name:ident -> $output:ty) => {
        impl<'a, T: Scalar> $name<'a, T> {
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

        impl<'a, T: Scalar> IntoFuture for $name<'a, T> {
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
