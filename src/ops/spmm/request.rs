//! The public call for a sparse matrix times a dense one, and its options.

use super::rows::Product;
use crate::matrix::dense_storage::DenseStorage;
use crate::matrix::storage::Storage;
use crate::ops::convert;
use crate::runtime::{Job, Purpose};
use crate::{DenseMatrix, Error, Matrix, Pending, Report, Result, Scalar, Semiring, Step};

impl<T: Scalar> Matrix<T> {
    /// The product of this matrix and a dense matrix or vector, which is dense. A row with no
    /// entries gives the monoid's identity.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 2.0f32), (0, 1, 1.0)])?)?;
    /// let x = gpu.upload_dense(&Dense::new(2, 1, vec![3.0, 4.0])?)?;
    /// let mut y = a.matmul_dense(&x).wait()?;
    /// assert_eq!(y.download().wait()?.values(), [10.0, 0.0]);
    ///
    /// // y = 0.5·A·x + y, three times in one submit.
    /// let step = a.matmul_dense(&x).alpha(0.5).beta(1.0).step(&mut y).wait()?;
    /// gpu.run([&step; 3]).wait()?;
    /// assert_eq!(y.download().wait()?.values(), [25.0, 0.0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "spmv", alias = "spmm")]
    pub fn matmul_dense<'a>(&'a self, x: &'a DenseMatrix<T>) -> MatmulDense<'a, T> {
        let (semiring, alpha, beta, is_timed) = Default::default();
        MatmulDense { a: self, x, semiring, alpha, beta, is_timed }
    }
}

/// A sparse-times-dense product that has not run yet. Set its options, then
/// [`wait`](MatmulDense::wait) for it, `.await` it, or make a [`step`](MatmulDense::step) of it.
#[derive(Debug)]
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct MatmulDense<'a, T> {
    a: &'a Matrix<T>,
    x: &'a DenseMatrix<T>,
    semiring: Semiring,
    alpha: Option<T>,
    beta: Option<T>,
    is_timed: bool,
}

impl<'a, T: Scalar> MatmulDense<'a, T> {
    /// The semiring; plus-times unless set.
    pub fn semiring(self, semiring: Semiring) -> Self {
        Self { semiring, ..self }
    }

    /// Scales the product. It needs plus-times.
    pub fn alpha(self, alpha: T) -> Self {
        Self { alpha: Some(alpha), ..self }
    }

    /// Adds this multiple of what the output of a [`step`](MatmulDense::step) held. It needs
    /// plus-times. With 0, the default, the output is not read, so it may hold NaNs.
    pub fn beta(self, beta: T) -> Self {
        Self { beta: Some(beta).filter(|&beta| beta != T::ZERO), ..self }
    }

    /// Puts each kernel's time in the [`Report`], which slows the product a little. A step has no report.
    pub fn time_kernels(self, is_timed: bool) -> Self {
        Self { is_timed, ..self }
    }

    /// Blocks until the result is on the device.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<DenseMatrix<T>> {
        self.into_future().wait()
    }

    /// The result, with a report on the work.
    pub fn reported(self) -> Pending<'a, (DenseMatrix<T>, Report)> {
        Pending::new(async move {
            self.check()?;
            if self.beta.is_some() {
                return Err(Error::InvalidArgument(
                    "beta needs an output to add to: make a step".into(),
                ));
            }
            let mut job = Job::with(&self.a.device, None, self.is_timed);
            let shape = (self.a.rows() as u32, self.x.storage.cols);
            let y = DenseStorage::allocate(&job, T::KIND, shape, Purpose::Result)?;
            let a = convert::sparse(&mut job, &self.a.stored).await?;
            self.launch(&mut job, &a, &y).await?;
            job.finish().await?;
            let mut report = job.take_report();
            report.add_products(self.a.nnz() as u64 * u64::from(y.cols));
            Ok((DenseMatrix::new(&self.a.device, y), report))
        })
    }

    /// The product as a [`Step`] that writes `y`, which cannot share a buffer with an operand.
    /// Skewed rows are analysed once, here, so this is the fast way to repeat a product.
    pub fn step(self, y: &mut DenseMatrix<T>) -> Pending<'a, Step> {
        let y = y.clone();
        Pending::new(async move {
            self.check()?;
            self.a.device.check_same(&y.device)?;
            Error::check_shape("output", y.shape(), (self.a.rows(), self.x.cols()))?;
            let mut job = Job::new(&self.a.device);
            let a = convert::sparse_view(&mut job, &self.a.stored).await?;
            // A schedule finishes its job, which would take a bitmap's gather out of the step.
            let mut product = job.branch();
            self.launch(&mut product, &a, &y.storage).await?;
            job.append(product);
            job.into_step()
        })
    }

    fn check(&self) -> Result<()> {
        self.a.device.check_same(&self.x.device)?;
        Error::check_product(self.a.shape(), self.x.shape())?;
        if (self.alpha.is_some() || self.beta.is_some()) && !self.semiring.is_plus_times() {
            return Err(Error::InvalidArgument(format!(
                "alpha and beta need plus-times, not {}",
                self.semiring
            )));
        }
        Ok(())
    }

    async fn launch(&self, job: &mut Job, a: &Storage, y: &DenseStorage) -> Result<()> {
        let Self { x, ref semiring, alpha, beta, .. } = *self;
        Product { a, x: &x.storage, y, semiring, alpha, beta }.launch(job).await
    }
}

impl<'a, T: Scalar> IntoFuture for MatmulDense<'a, T> {
    type Output = Result<DenseMatrix<T>>;
    type IntoFuture = Pending<'a, DenseMatrix<T>>;

    fn into_future(self) -> Self::IntoFuture {
        Pending::new(async { Ok(self.reported().await?.0) })
    }
}
