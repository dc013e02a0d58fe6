//! Sums of a matrix's values.

use crate::backend::{Kernel, Variant, source};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{A, C};
use crate::ops::spmm::rows::Spmm;
use crate::pending::on_host;
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES, WORKGROUP_ADD, convert};
use crate::resident::Resident;
use crate::runtime::{Arguments, Job, Purpose};
use crate::value::by_kind;
use crate::{
    DenseMatrix, Matrix, Monoid, Operator, Pending, Result, ScalarKind, Semiring, Step, Value,
    ValueType, reference,
};

static REDUCE: Kernel = Kernel {
    name: "reduce",
    parameters: &[&["entries", "share"]],
    bindings: &[&[A.read()[1], C.write()[1]]],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP_ADD, source!("reduce/sum")],
};

pub(crate) fn variant(kind: ScalarKind, monoid: Monoid) -> Variant {
    Variant::new(&REDUCE, LANES).scalar(kind).semiring(&monoid_of(monoid))
}

pub(crate) fn monoid_of(monoid: Monoid) -> Semiring {
    Semiring::new(monoid, Operator::First)
}

impl<T: ValueType> Matrix<T> {
    /// The sum of all the values in a monoid, or `None` if there are no entries. Integers wrap,
    /// which [`Matrix::exact_sum`] does not.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Monoid};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(3, 2, [(0, 0, 1), (0, 1, 5), (2, 0, 3)])?)?;
    /// assert_eq!(a.reduce(Monoid::Max).wait()?, Some(5));
    /// assert_eq!(a.reduce_rows(Monoid::Plus).wait()?.download().wait()?.values(), [6, 0, 3]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "sum")]
    pub fn reduce(&self, monoid: Monoid) -> Pending<'_, Option<T>> {
        Pending::new(async move {
            monoid_of(monoid).check(self.kind())?;
            let sum = match self.resident.clone() {
                Resident::Host(a) => {
                    on_host(move || {
                        by_kind!(a.kind(), U => {
                            Ok(reference::reduce(&a.stored_rows::<U>()?, monoid)?.map(Value::from))
                        })
                    })
                    .await?
                }
                Resident::Device(device, a) => reduce(&mut Job::new(&device), &a, monoid).await?,
            };
            Ok(sum.map(T::from_value))
        })
    }

    /// The vector of each row's sum in a monoid. An empty row gives the monoid's identity.
    pub fn reduce_rows(&self, monoid: Monoid) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async move {
            let semiring = &monoid_of(monoid);
            semiring.check(self.kind())?;
            let (device, a) = match self.resident.clone() {
                Resident::Host(a) => {
                    return DenseMatrix::from_host(move || {
                        by_kind!(a.kind(), U => {
                            Ok((&reference::reduce_rows(&a.download::<U>()?, monoid)?).into())
                        })
                    })
                    .await;
                }
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let y = DeviceDense::allocate(job, a.kind(), (a.shape().0, 1), Purpose::Result)?;
            let a = &convert::sparse(job, &a).await?;
            // The multiply ignores the vector, so any one value stands for all of it.
            let x = &DeviceDense { stride: 0, ..DeviceDense::vector(a.kind, &a.values, a.cols) };
            Spmm { a, x, y: &y, semiring, alpha: None, beta: None }.launch(job).await?;
            job.finish().await?;
            Ok(DenseMatrix::new(&device, y))
        })
    }

    /// [`Matrix::reduce_rows`] of the transpose. The vector is one column, as
    /// [`scale_columns`](Matrix::scale_columns) takes it.
    pub fn reduce_columns(&self, monoid: Monoid) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async move {
            monoid_of(monoid).check(self.kind())?;
            self.transpose().await?.reduce_rows(monoid).await
        })
    }

    /// A [`Step`] that writes [`Matrix::reduce_rows`] to `y`.
    pub fn reduce_rows_step(&self, monoid: Monoid, y: &mut DenseMatrix<T>) -> Pending<'_, Step> {
        Pending::new(self.sums_step(monoid, y.clone(), false))
    }

    /// A [`Step`] that writes [`Matrix::reduce_columns`] to `y`.
    pub fn reduce_columns_step(&self, monoid: Monoid, y: &mut DenseMatrix<T>) -> Pending<'_, Step> {
        Pending::new(self.sums_step(monoid, y.clone(), true))
    }

    /// A product with a vector that the multiply ignores.
    async fn sums_step(
        &self,
        monoid: Monoid,
        mut y: DenseMatrix<T>,
        by_column: bool,
    ) -> Result<Step> {
        let length = if by_column { self.rows() } else { self.cols() };
        let x = self.resident.context().zeros_in(self.kind(), (length, 1)).await?;
        let product = self.matmul_dense(&x).semiring(monoid_of(monoid));
        if by_column { product.transposed() } else { product }.step(&mut y).await
    }
}

impl Matrix<u32> {
    /// The sum of the values, which does not wrap.
    pub fn exact_sum(&self) -> Pending<'_, u64> {
        Pending::new(async {
            match self.resident.clone() {
                Resident::Host(a) => on_host(move || reference::exact_sum(&a.stored_rows()?)).await,
                Resident::Device(device, a) => total(&mut Job::new(&device), &a).await,
            }
        })
    }
}

/// Finishes the job's commands so far, if there are any entries.
pub(crate) async fn reduce(
    job: &mut Job,
    a: &DeviceMatrix,
    monoid: Monoid,
) -> Result<Option<Value>> {
    if a.nnz() == 0 {
        return Ok(None);
    }
    let mut values = entry_values(job, a).await?;
    for workgroups in [job.device.tuning.scan_workgroups, 1] {
        let share = values.rows.div_ceil(workgroups).next_multiple_of(LANES);
        let shape = (values.rows.div_ceil(share), 1);
        let sums = DeviceDense::allocate(job, a.kind(), shape, Purpose::Scratch)?;
        let arguments = (Arguments::default().word("entries", values.rows))
            .word("share", share)
            .buffer(A.values, &values.values)
            .buffer(C.values, &sums.values);
        job.launch(&variant(a.kind(), monoid), sums.rows, &arguments)?;
        values = sums;
    }
    Ok(job.read_values(&values.values, a.kind(), 1).await?.pop())
}

/// The exact sum of a matrix of `u32`, in one launch and one read-back.
pub(super) async fn total(job: &mut Job, a: &DeviceMatrix) -> Result<u64> {
    let values = entry_values(job, a).await?;
    Ok(Scan::reduce(job, &values.values, values.rows)?.extent(job).await?.total)
}

/// The values of the entries, and of no other cell.
async fn entry_values(job: &mut Job, a: &DeviceMatrix) -> Result<DeviceDense> {
    match a.entry_values() {
        Some(values) => Ok(values),
        None => Ok(DeviceMatrix::from(convert::rows(job, a).await?).values()),
    }
}

pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![variant(kind, Monoid::Plus)]
}
