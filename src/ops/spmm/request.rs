//! The public call for a sparse matrix times a dense one, and its options.

use super::rows::Spmm;
use crate::host::{HostDense, HostMatrix};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::primitives::convert;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::{Element, Erase, by_kind};
use crate::{
    DenseMatrix, Error, Matrix, Pending, Report, Result, Semiring, Step, Value, ValueType,
    reference,
};

impl<T: ValueType> Matrix<T> {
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
        let (semiring, alpha, beta, is_transposed, is_timed) = Default::default();
        MatmulDense { a: self, x, semiring, alpha, beta, is_transposed, is_timed }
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
    alpha: Option<Value>,
    beta: Option<Value>,
    is_transposed: bool,
    is_timed: bool,
}

impl<'a, T: ValueType> MatmulDense<'a, T> {
    /// The semiring; plus-times unless set.
    pub fn semiring(self, semiring: Semiring) -> Self {
        Self { semiring, ..self }
    }

    /// Multiplies by the sparse matrix's transpose, with no conjugate. A call makes that transpose. A
    /// step makes its pattern once and gathers its values in each run, so if they never change, it is
    /// faster to [`transpose`](Matrix::transpose) first.
    pub fn transposed(self) -> Self {
        Self { is_transposed: true, ..self }
    }

    /// Scales the product. It needs plus-times.
    pub fn alpha(self, alpha: T) -> Self {
        Self { alpha: Some(alpha.to_value()), ..self }
    }

    /// Adds this multiple of what the output of a [`step`](MatmulDense::step) held. It needs
    /// plus-times. With 0, the default, the output is not read, so it may hold NaNs.
    pub fn beta(self, beta: T) -> Self {
        let beta = beta.to_value();
        Self { beta: (beta != Value::zero(beta.kind())).then_some(beta), ..self }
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
            let both = self.checked()?;
            if self.beta.is_some() {
                return Err(Error::InvalidArgument(
                    "beta needs an output to add to: make a step".into(),
                ));
            }
            let products = self.a.nnz() as u64 * self.x.cols() as u64;
            let both = match self.is_transposed {
                true => self.a.transpose().await?.resident.with(&self.x.resident)?,
                false => both,
            };
            let (device, (a, x)) = match both {
                Resident::Host((a, x)) => {
                    let Self { semiring, alpha, .. } = self;
                    let y =
                        DenseMatrix::from_host(move || on_host((&a, &x), &semiring, alpha, None));
                    return Ok((y.await?, Report::of_products(products)));
                }
                Resident::Device(device, operands) => (device, operands),
            };
            let mut job = Job::with(&device, None, self.is_timed);
            let y = DeviceDense::allocate(&job, x.kind, (a.shape().0, x.cols), Purpose::Result)?;
            let a = convert::sparse(&mut job, &a).await?;
            self.launch(&mut job, &a, &x, &y).await?;
            job.finish().await?;
            let mut report = job.take_report();
            report.add_products(products);
            Ok((DenseMatrix::new(&device, y), report))
        })
    }

    /// The product as a [`Step`] that writes `y`, which cannot share a buffer with an operand.
    /// Skewed rows are analysed once, here, so this is the fast way to repeat a product.
    pub fn step(self, y: &mut DenseMatrix<T>) -> Pending<'a, Step> {
        let y = y.clone();
        Pending::new(async move {
            self.checked()?.with(&y.resident)?;
            Error::check_scalar("output", y.kind(), self.a.kind())?;
            Error::check_shape("output", y.shape(), (self.a_shape().0, self.x.cols()))?;
            if !self.is_transposed {
                return self.step_with(self.a, &y).await;
            }
            y.check_apart(&self.a.values().ok())?;
            let (plan, mut transpose) = self.a.transpose_plan().await?;
            let gather = plan.refill(self.a, &mut transpose).await?;
            y.resident.context().chain([&gather, &self.step_with(&transpose, &y).await?])
        })
    }

    /// The step for `a`, which is the sparse matrix after any transpose.
    async fn step_with(&self, a: &Matrix<T>, y: &DenseMatrix<T>) -> Result<Step> {
        let (device, ((a, x), y)) = match a.resident.with(&self.x.resident)?.with(&y.resident)? {
            Resident::Host(((a, x), y)) => {
                y.values.check_apart([&a.values, &x.values])?;
                let (a, semiring, alpha, beta) =
                    (a.to_sparse()?, self.semiring.clone(), self.alpha, self.beta);
                return Ok(Step::on_host(move || {
                    let new = on_host((&a, &x), &semiring, alpha, beta.zip(Some(&y)));
                    new.map(|new| y.values.assign(&new.values))
                }));
            }
            Resident::Device(device, operands) => (device, operands),
        };
        let mut job = Job::new(&device);
        let a = convert::sparse_view(&mut job, &a).await?;
        // A schedule finishes its job, which would take a bitmap's gather out of the step.
        let mut product = job.branch();
        self.launch(&mut product, &a, &x, &y).await?;
        job.append(product);
        Step::of_job(job).await
    }

    /// The sparse matrix's shape after any transpose.
    fn a_shape(&self) -> (usize, usize) {
        let (rows, cols) = self.a.shape();
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    /// The operands, if they and the options fit together.
    fn checked(&self) -> Result<Resident<(HostMatrix, HostDense), (DeviceMatrix, DeviceDense)>> {
        let (both, kind) = (self.a.resident.with(&self.x.resident)?, self.a.kind());
        Error::check_scalar("dense operand", self.x.kind(), kind)?;
        Error::check_product(self.a_shape(), self.x.shape())?;
        self.semiring.check(kind)?;
        for factor in self.alpha.into_iter().chain(self.beta) {
            factor.check("factor", kind)?;
        }
        if (self.alpha.is_some() || self.beta.is_some()) && !self.semiring.is_plus_times() {
            return Err(Error::InvalidArgument(format!(
                "alpha and beta need plus-times, not {}",
                self.semiring
            )));
        }
        Ok(both)
    }

    async fn launch(
        &self,
        job: &mut Job,
        a: &DeviceCsr,
        x: &DeviceDense,
        y: &DeviceDense,
    ) -> Result<()> {
        let Self { ref semiring, alpha, beta, .. } = *self;
        Spmm { a, x, y, semiring, alpha, beta }.launch(job).await
    }
}

/// α·A·X + β·Y.
fn on_host(
    (a, x): (&HostMatrix, &HostDense),
    semiring: &Semiring,
    alpha: Option<Value>,
    beta_and_y: Option<(Value, &HostDense)>,
) -> Result<HostDense> {
    by_kind!(a.kind(), T => {
        let mut product = reference::matmul_dense(&a.download::<T>()?, &x.typed()?, semiring)?;
        let cols = product.cols();
        if let Some(alpha) = alpha.map(T::from_value) {
            product.for_each_row(|_, cells| cells.iter_mut().for_each(|cell| *cell = alpha.times(*cell)));
        }
        if let Some((beta, y)) = beta_and_y {
            let (beta, y) = (T::from_value(beta), y.values.get::<T>()?);
            product.for_each_row(|row, cells| {
                let before = cells.iter_mut().zip(&y[row * cols..]);
                before.for_each(|(cell, &old)| *cell = cell.plus(beta.times(old)));
            });
        }
        Ok((&product).into())
    })
}

impl<'a, T: ValueType> IntoFuture for MatmulDense<'a, T> {
    type Output = Result<DenseMatrix<T>>;
    type IntoFuture = Pending<'a, DenseMatrix<T>>;

    fn into_future(self) -> Self::IntoFuture {
        Pending::new(async { Ok(self.reported().await?.0) })
    }
}
