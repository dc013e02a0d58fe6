//! The public call for a Gram matrix, and its options.

use super::GramMethod;
use super::finish::Finish;
use super::host::HostGram;
use super::panels::GramPanels;
use super::prepared::Prepared;
use super::problem::Problem;
use crate::pending::on_host;
use crate::primitives::convert;
use crate::resident::Resident;
use crate::runtime::Job;
use crate::{DenseMatrix, Error, GramKernel, Matrix, Pending, Report, Result, Semiring, ValueType};

impl<T: ValueType> Matrix<T> {
    /// The Gram matrix X·Yᵀ of this matrix X and `y`, as a dense matrix on the device: a cell for
    /// each row of X with each row of Y. Rows that share no column give the monoid's identity.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, GramKernel};
    ///
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 3.0f32), (0, 1, 4.0), (1, 1, 2.0)])?)?;
    /// assert_eq!(x.gram(&x).wait()?.download().wait()?.values(), [25.0, 8.0, 8.0, 4.0]);
    ///
    /// let cosines = x.gram(&x).kernel(GramKernel::Cosine).wait()?.download().wait()?;
    /// assert!((cosines.values()[1] - 0.8).abs() < 1e-6);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn gram<'a>(&'a self, y: &'a Matrix<T>) -> Gram<'a, T> {
        let (kernel, semiring, method, cap, is_timed) = Default::default();
        Gram { x: self, y, kernel, semiring, method, cap, is_timed }
    }
}

/// A Gram matrix that has not been computed yet. Set its options, then [`wait`](Gram::wait) for it,
/// `.await` it, or take it in [`panels`](Gram::panels).
#[must_use = "nothing happens until this is awaited or waited for"]
#[derive(Debug)]
pub struct Gram<'a, T> {
    x: &'a Matrix<T>,
    y: &'a Matrix<T>,
    kernel: GramKernel,
    semiring: Semiring,
    method: GramMethod,
    cap: Option<u64>,
    is_timed: bool,
}

impl<'a, T: ValueType> Gram<'a, T> {
    /// The function of each pair of rows; [`GramKernel::Linear`] unless set.
    pub fn kernel(self, kernel: GramKernel) -> Self {
        Self { kernel, ..self }
    }

    /// The semiring; plus-times unless set.
    pub fn semiring(self, semiring: Semiring) -> Self {
        Self { semiring, ..self }
    }

    /// The method; [`GramMethod::Auto`] unless set.
    pub fn method(self, method: GramMethod) -> Self {
        Self { method, ..self }
    }

    /// Caps the device memory for scratch and for the result or its current panel. The operands, and
    /// the sparse copies of those in another format, are outside the cap.
    pub fn memory(self, bytes: u64) -> Self {
        Self { cap: Some(bytes), ..self }
    }

    /// Puts each kernel's time in the [`Report`], which slows the work a little.
    pub fn time_kernels(self, is_timed: bool) -> Self {
        Self { is_timed, ..self }
    }

    /// Blocks until the result is on the device. One that does not fit a binding is an
    /// [`Error::Limit`], and one that does not fit the cap an [`Error::MemoryCap`].
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<DenseMatrix<T>> {
        self.into_future().wait()
    }

    /// The result, with a report on the scratch and the kernels. The products are not counted.
    pub fn reported(self) -> Pending<'a, (DenseMatrix<T>, Report)> {
        Pending::new(async {
            match self.prepare().await? {
                Resident::Host(gram) => Ok((
                    DenseMatrix::from_host(move || gram.rows(0..gram.shape.0)).await?,
                    Report::default(),
                )),
                Resident::Device(device, (mut job, prepared)) => {
                    let k = prepared.rows(&mut job, 0..prepared.problem.x.rows).await?;
                    Ok((DenseMatrix::new(&device, k), job.take_report()))
                }
            }
        })
    }

    /// The result as panels of rows that each fit a binding and the cap.
    pub fn panels(self) -> Pending<'a, GramPanels<T>> {
        Pending::new(async {
            let cap = self.cap;
            match self.prepare().await? {
                Resident::Host(gram) => Ok(GramPanels::on_host(gram, cap)),
                Resident::Device(_, (job, prepared)) => GramPanels::on_device(job, prepared),
            }
        })
    }

    async fn prepare(self) -> Result<Resident<HostGram, (Job, Prepared)>> {
        let Self { x, y, kernel, semiring, method, cap, is_timed } = self;
        let both = x.resident.with(&y.resident)?;
        Error::check_scalar("second operand", y.kind(), x.kind())?;
        Error::check_product(x.shape(), (y.cols(), y.rows()))?;
        semiring.check(x.kind())?;
        kernel.check(x.kind(), &semiring)?;
        match both {
            Resident::Host((x, y)) => on_host(move || HostGram::new([&x, &y], kernel, &semiring))
                .await
                .map(Resident::Host),
            Resident::Device(device, (x, y)) => {
                let mut job = Job::with(&device, cap, is_timed);
                let x = convert::sparse(&mut job, &x).await?;
                let y = convert::sparse(&mut job, &y).await?;
                let finish = Finish::new(&mut job, (&x, &y), kernel, &semiring)?;
                let prepared =
                    Prepared::new(&mut job, Problem { x, y, kernel, finish }, method).await?;
                Ok(Resident::Device(device, (job, prepared)))
            }
        }
    }
}

impl<'a, T: ValueType> IntoFuture for Gram<'a, T> {
    type Output = Result<DenseMatrix<T>>;
    type IntoFuture = Pending<'a, DenseMatrix<T>>;

    fn into_future(self) -> Self::IntoFuture {
        Pending::new(async { Ok(self.reported().await?.0) })
    }
}
