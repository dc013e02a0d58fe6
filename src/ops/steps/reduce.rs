//! Sums of a matrix's values.

use crate::backend::{Kernel, Variant, source};
use crate::matrix::dense_storage::DenseStorage;
use crate::matrix::roles::{A, C};
use crate::matrix::stored::Stored;
use crate::ops::convert;
use crate::ops::spmm::rows::Product;
use crate::primitives::scan::Scan;
use crate::primitives::{INTEGERS, LANES, TEAM, WORKGROUP, WORKGROUP_ADD};
use crate::runtime::{Arguments, Job, Purpose};
use crate::{DenseMatrix, Matrix, Monoid, Operator, Pending, Result, Scalar, ScalarKind, Semiring};

static REDUCE: Kernel = Kernel {
    name: "reduce",
    parameters: &[&["entries", "share"]],
    bindings: &[&[A.read()[1], C.write()[1]]],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, TEAM, WORKGROUP_ADD, source!("steps/reduce")],
};

fn variant(kind: ScalarKind, monoid: Monoid) -> Variant {
    Variant::new(&REDUCE, LANES).scalar(kind).semiring(&Semiring::new(monoid, Operator::First))
}

impl<T: Scalar> Matrix<T> {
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
        Pending::new(async move { reduce(&mut Job::new(&self.device), &self.stored, monoid).await })
    }

    /// The vector of each row's sum in a monoid. An empty row gives the monoid's identity. For the
    /// columns' sums, [`transpose`](Matrix::transpose) first.
    pub fn reduce_rows(&self, monoid: Monoid) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async move {
            let job = &mut Job::new(&self.device);
            let y = DenseStorage::allocate(job, T::KIND, (self.rows() as u32, 1), Purpose::Result)?;
            let a = &convert::sparse(job, &self.stored).await?;
            // The multiply ignores the vector, so any one value stands for all of it.
            let x = &DenseStorage { stride: 0, ..DenseStorage::vector(a.kind, &a.values, a.cols) };
            let semiring = &Semiring::new(monoid, Operator::First);
            Product::<T> { a, x, y: &y, semiring, alpha: None, beta: None }.launch(job).await?;
            job.finish().await?;
            Ok(DenseMatrix::new(&self.device, y))
        })
    }
}

impl Matrix<u32> {
    /// The sum of the values, which does not wrap.
    pub fn exact_sum(&self) -> Pending<'_, u64> {
        Pending::new(async { total(&mut Job::new(&self.device), &self.stored).await })
    }
}

/// Finishes the job's commands so far, if there are any entries.
pub(crate) async fn reduce<T: Scalar>(
    job: &mut Job,
    a: &Stored,
    monoid: Monoid,
) -> Result<Option<T>> {
    if a.nnz() == 0 {
        return Ok(None);
    }
    let mut values = entry_values(job, a).await?;
    for workgroups in [job.device.tuning.scan_workgroups, 1] {
        let share = values.rows.div_ceil(workgroups).next_multiple_of(LANES);
        let shape = (values.rows.div_ceil(share), 1);
        let sums = DenseStorage::allocate(job, T::KIND, shape, Purpose::Scratch)?;
        let arguments = (Arguments::default().word("entries", values.rows))
            .word("share", share)
            .buffer(A.values, &values.values)
            .buffer(C.values, &sums.values);
        job.launch(&variant(T::KIND, monoid), sums.rows, &arguments)?;
        values = sums;
    }
    let sum = job.read(&values.values, 0..T::KIND.bytes() as u32 / 4);
    job.finish().await?;
    Ok(job.redeem(sum).pop())
}

/// The exact sum of a matrix of `u32`, in one launch and one read-back.
pub(super) async fn total(job: &mut Job, a: &Stored) -> Result<u64> {
    let values = entry_values(job, a).await?;
    Ok(Scan::reduce(job, &values.values, values.rows)?.extent(job).await?.total)
}

/// The values of the entries, and of no other cell.
async fn entry_values(job: &mut Job, a: &Stored) -> Result<DenseStorage> {
    match a.entry_values() {
        Some(values) => Ok(values),
        None => Ok(Stored::from(convert::rows(job, a).await?).values()),
    }
}

#[cfg(test)]
pub(super) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![variant(kind, Monoid::Plus)]
}
