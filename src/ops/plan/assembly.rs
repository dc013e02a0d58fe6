//! The plan of a matrix from triplets. It is a second matrix, with a row for each entry and a column
//! for each triplet, so that a refill is a product with the vector of values.

use std::marker::PhantomData;
use std::sync::Arc;

use super::host::Planned;
use super::pattern::Pattern;
use crate::allocate::try_with_capacity;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::HostMatrix;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::C;
use crate::matrix::{Batches, Extent};
use crate::ops::build;
use crate::pending::on_host;
use crate::primitives::copy::copy;
use crate::primitives::{LANES, WORKGROUP};
use crate::resident::Resident;
use crate::runtime::{Device, Job, Purpose};
use crate::{
    Context, Csr, Dense, DenseMatrix, Error, Matrix, Operator, Pending, Result, Scalar, ScalarKind,
    Semiring, Step, Triplets, Value, ValueType,
};

static RUNS: Kernel = Kernel {
    name: "plan_runs",
    parameters: &[&["rows", "entries"]],
    bindings: &[&[
        Binding::read("starts", Item::Word),
        C.write()[0],
        Binding::write("longest", Item::AtomicWord),
    ]],
    constants: &[],
    sources: &[WORKGROUP, source!("plan/runs")],
};

pub(super) fn variant() -> Variant {
    Variant::new(&RUNS, LANES)
}

/// A matrix from triplets whose places are known, from [`Context::assembly_plan`]. On a device it holds
/// 4 bytes a triplet and 4 an entry.
pub struct AssemblyPlan<T> {
    /// The output's pattern, and the matrix whose rows list the triplets of each entry. On a device
    /// that has no values of its own.
    parts: Resident<(Planned, HostMatrix), (Pattern, DeviceCsr)>,
    scalar: PhantomData<T>,
}

impl Context {
    /// The matrix in which the repeats among these triplets are added up, with a plan that repeats it
    /// for other values. The format and the errors are those of [`Context::matrix_from_triplets`].
    ///
    /// ```
    /// use wgsparse::{Context, Dense, Triplets};
    ///
    /// let gpu = Context::open().wait()?;
    /// let triplets = Triplets::on_host(&[1, 0, 1], &[2, 0, 2], &[0; 3]);
    /// let (plan, mut a) = gpu.assembly_plan(2, 3, triplets).wait()?;
    /// let values = gpu.upload_dense(&Dense::new(3, 1, vec![5, 1, 2])?)?;
    /// gpu.run([&plan.refill(&values, &mut a).wait()?]).wait()?;
    /// assert_eq!(a.download().wait()?.values(), [1, 7]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "assemble")]
    pub fn assembly_plan<'a, T: Scalar>(
        &'a self,
        rows: usize,
        cols: usize,
        triplets: Triplets<'a, T>,
    ) -> Pending<'a, (AssemblyPlan<T>, Matrix<T>)> {
        Pending::new(async move {
            Csr::<T>::check_shape(rows as u64, cols as u64)?;
            let (parts, mut a, values) = match &self.engine {
                Resident::Host(_) => {
                    let batches = Csr::gather(rows, cols, triplets.listed()?)?;
                    let (a, sums) = on_host(move || plan_on_host((rows, cols), batches)).await?;
                    let values = sums.values.get::<T>()?;
                    let values =
                        self.upload_dense(&Dense::from_shared((values.len(), 1), values))?;
                    let parts = Resident::Host((Planned::of("output", &a), sums));
                    (parts, Matrix::of(Resident::Host(a)), values)
                }
                Resident::Device(device, ()) => {
                    let [row_indices, column_indices, values] =
                        triplets.resident(&Job::new(device))?;
                    let (indices, shape) =
                        ([&row_indices, &column_indices], (rows as u32, cols as u32));
                    let (a, sums) = plan_on_device(device, indices, shape, T::KIND).await?;
                    let parts = Resident::Device(device.clone(), (Pattern::of(&a), sums));
                    (parts, Matrix::new(device, a), DenseMatrix::new(device, values))
                }
            };
            let plan = AssemblyPlan { parts, scalar: PhantomData };
            let first = plan.refill(&values, &mut a).await?;
            self.run([&first]).await.map(|()| (plan, a))
        })
    }
}

/// The matrix, and that of the sums, whose values are the triplets' in the order given.
fn plan_on_host<T: Scalar>(
    shape: (usize, usize),
    batches: Batches<T>,
) -> Result<(HostMatrix, HostMatrix)> {
    let count = Csr::<T>::check_nnz(batches.iter().map(|batch| batch.len() as u64).sum())?;
    let mut triplets = try_with_capacity(count)?;
    triplets.extend(batches.iter().flatten().copied());
    let a = build::on_host(shape, batches, &Operator::First.into())?;
    let entries = triplets.iter().zip(0..).filter_map(|(&(row, column, _), triplet)| {
        let stored = a.stored_row(row)?;
        let entry =
            a.pattern.span(stored).start + a.pattern.row(stored).binary_search(&column).ok()?;
        Some((entry as u32, triplet, T::ZERO))
    });
    let sums = Csr::from_triplets(a.pattern.nnz(), count, entries)?;
    Ok((a, (&sums.with_values(triplets.iter().map(|triplet| triplet.2))?).into()))
}

/// The matrix, whose values are not written yet, and that of the sums. Both patterns are finished.
async fn plan_on_device(
    device: &Arc<Device>,
    indices: [&DeviceDense; 2],
    shape: (u32, u32),
    kind: ScalarKind,
) -> Result<(DeviceMatrix, DeviceCsr)> {
    let (job, count) = (&mut Job::new(device), indices[0].rows);
    let (runs, origins) = build::runs(job, indices, shape).await?;
    let entries = runs.csr.nnz;
    let extent = Extent { total: count.into(), greatest: count };
    let mut sums = DeviceCsr::allocate(job, kind, (entries, count), extent, Purpose::Operand)?;
    let longest = job.zeroed_words(1)?;
    let arguments = (sums.bind(&C, sums.arguments()).buffer("starts", &runs.csr.values))
        .buffer("longest", &longest);
    job.launch_lanes(&variant(), entries + 1, &arguments)?;
    copy(job, (&origins, 0), (&sums.pattern, sums.first_column()), count, 0)?;
    sums.longest_row = job.read_now(&longest, 1).await?[0];
    sums.values = sums.pattern.clone();
    let values = DeviceDense::allocate(job, kind, (entries, 1), Purpose::Result)?;
    Ok((DeviceMatrix::from(runs).with_values(values), sums))
}

impl<T: ValueType> AssemblyPlan<T> {
    /// The step that overwrites each entry of `a` with the sum of its triplets' values, in a fixed order.
    /// `values` is a vector with one for each planned triplet, and cannot share a buffer with `a`. An `a`
    /// without the planned format and pattern is an [`Error::WrongPattern`].
    pub fn refill(&self, values: &DenseMatrix<T>, a: &mut Matrix<T>) -> Pending<'_, Step> {
        let (values, a) = (values.untyped(), a.untyped());
        Pending::new(async move {
            // The multiply ignores the sums' own values, so any buffer that is long enough serves for them.
            let sums: Matrix<Value> = match &self.parts {
                Resident::Host((planned, sums)) => {
                    planned.check(a.resident.on_host()?)?;
                    Matrix::of(Resident::Host(sums.clone()))
                }
                Resident::Device(device, (planned, sums)) => {
                    planned.check(&mut Job::new(device), "output", a.resident.on(device)?).await?;
                    let values = values.resident.on(device)?.values.clone();
                    Matrix::new(device, DeviceCsr { values, ..sums.clone() })
                }
            };
            Error::check_scalar("list of values", values.kind(), sums.kind())?;
            Error::check_shape("list of values", values.shape(), (sums.cols(), 1))?;
            sums.matmul_dense(&values)
                .semiring(Semiring::PLUS_TIMES.summing())
                .step(&mut a.values()?)
                .await
        })
    }
}

impl<T> std::fmt::Debug for AssemblyPlan<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AssemblyPlan").finish_non_exhaustive()
    }
}
