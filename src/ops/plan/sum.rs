//! The plan of a sum or a difference: where each of its entries lies in either operand.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{DeviceRefill, HostRefill, Refill};
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::HostMatrix;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{A, B, C};
use crate::ops::{combine, map};
use crate::pending::on_host;
use crate::primitives::cast::cast;
use crate::primitives::formula::{mapping, with_formula};
use crate::primitives::origins::numbered;
use crate::resident::Resident;
use crate::runtime::{Arguments, Device, Job, Purpose};
use crate::{
    Expression, Matrix, Operator, Pending, Result, ScalarKind, Step, Value, ValueType, reference,
};

static SUM: Kernel = Kernel {
    name: "plan_sum",
    parameters: &[&["entries"]],
    bindings: &[&[
        A.read()[1],
        B.read()[1],
        Binding::read("a_origins", Item::Word),
        Binding::read("b_origins", Item::Word),
        C.write()[1],
    ]],
    constants: &[],
    sources: &[source!("plan/sum")],
};

const NAMES: [&str; 2] = ["left operand", "right operand"];

/// A sum or a difference whose pattern is known, from [`Matrix::add_plan`] or [`Matrix::subtract_plan`].
/// On a device it holds 8 bytes an entry.
pub struct SumPlan<T> {
    refill: Refill,
    scalar: PhantomData<T>,
}

impl<T: ValueType> Matrix<T> {
    /// The [sum](Matrix::add), with a plan that repeats it for other values.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let mass = gpu.identity(2).wait()?;
    /// let stiffness = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 0), (0, 1, 0)])?)?;
    /// let (plan, mut a) = mass.add_plan(&stiffness).wait()?;
    /// let step = plan.refill(&mass, &stiffness, &mut a).wait()?;
    /// stiffness.values()?.write(&Dense::new(2, 1, vec![5, -5])?).wait()?;
    /// gpu.run([&step]).wait()?;
    /// assert_eq!(a.download().wait()?.values(), [6, -5, 1]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn add_plan<'a>(&'a self, other: &'a Self) -> Pending<'a, (SumPlan<T>, Matrix<T>)> {
        Pending::new(self.sum_plan(other, false))
    }

    /// The same for the [difference](Matrix::subtract).
    pub fn subtract_plan<'a>(&'a self, other: &'a Self) -> Pending<'a, (SumPlan<T>, Matrix<T>)> {
        Pending::new(self.sum_plan(other, true))
    }

    async fn sum_plan(&self, other: &Self, subtracts: bool) -> Result<(SumPlan<T>, Self)> {
        let both = self.resident.with(&other.resident)?;
        self.check_like(other)?;
        let sum = Sum::new(self.kind(), subtracts)?;
        let (refill, c) = match both {
            Resident::Host((a, b)) => {
                let (refill, c) = on_host(move || {
                    let (c, operands) = (sum.on_host(&a, &b)?, [(NAMES[0], &a), (NAMES[1], &b)]);
                    let again = move |given: &[HostMatrix]| sum.on_host(&given[0], &given[1]);
                    Ok((HostRefill::new(&operands, &c, again), c))
                })
                .await?;
                (Resident::Host(refill), Resident::Host(c))
            }
            Resident::Device(device, (a, b)) => {
                let (refill, c) = sum.plan_on_device(&device, a, b).await?;
                (Resident::Device(device.clone(), refill), Resident::Device(device, c))
            }
        };
        Ok((SumPlan { refill: Refill(refill), scalar: PhantomData }, Matrix::of(c)))
    }
}

/// The union by `op` of the left operand, and the right one or its `negation`.
struct Sum {
    op: Expression,
    negation: Option<Expression>,
}

impl Sum {
    fn new(kind: ScalarKind, subtracts: bool) -> Result<Self> {
        Ok(match subtracts {
            false => Self { op: Operator::Plus.into(), negation: None },
            true => Self {
                op: Expression::parse(reference::plus_negated(kind))?,
                negation: Some(Expression::parse(combine::NEGATED)?),
            },
        })
    }

    fn variant(&self, kind: ScalarKind) -> Variant {
        let addend = self.negation.clone().unwrap_or_else(|| Operator::First.into());
        with_formula(&SUM, kind, &self.op).function("addend", &addend)
    }

    fn on_host(&self, a: &HostMatrix, b: &HostMatrix) -> Result<HostMatrix> {
        let addend = match &self.negation {
            Some(negation) => map::on_host(b, negation, Value::zero(b.kind()))?,
            None => b.clone(),
        };
        combine::on_host(a, &addend, self.op.clone(), true)
    }

    async fn plan_on_device(
        &self,
        device: &Arc<Device>,
        a: DeviceMatrix,
        mut b: DeviceMatrix,
    ) -> Result<(DeviceRefill, DeviceMatrix)> {
        let (mut job, kind) = (Job::new(device), a.kind());
        if a.values().values.is_same(&b.values().values) {
            // The tape tells the operands apart by their buffers.
            b = cast(&mut job, &b, kind, Purpose::Operand)?;
        }
        let (left, right) = (numbered(&mut job, &a)?, numbered(&mut job, &b)?);
        job.flush().await?;
        let [left, right] = [left, right].map(|places| Matrix::new(device, places));
        let (left, right) = (origins(&left, &right).await?, origins(&right, &left).await?);
        let (left, right) = (left.resident.on(device)?, right.resident.on(device)?);

        let entries = left.nnz();
        let values = DeviceDense::allocate(&job, kind, (entries, 1), Purpose::Result)?;
        let arguments = (Arguments::default().word("entries", entries))
            .buffer("a_origins", &left.values().values)
            .buffer("b_origins", &right.values().values)
            .buffer(A.values, &a.values().values)
            .buffer(B.values, &b.values().values)
            .buffer(C.values, &values.values);
        job.tape.is_on = true;
        job.launch_lanes(&self.variant(kind), entries, &arguments)?;
        let c = left.with_values(values);
        Ok((DeviceRefill::new(job, &[(NAMES[0], &a), (NAMES[1], &b)], &c).await?, c))
    }
}

/// The union of two numbered matrices, with the number that `own` has in each cell, or else the shaders' `NONE`.
async fn origins(own: &Matrix<u32>, other: &Matrix<u32>) -> Result<Matrix<u32>> {
    own.union(&other.map(Operator::Second, u32::MAX).await?, Operator::First).await
}

impl<T: ValueType> SumPlan<T> {
    /// The step that writes the values of the sum, or the difference, of `a` and `b` to `c`. It refuses what
    /// [`Plan::refill`](crate::Plan::refill) does.
    pub fn refill(&self, a: &Matrix<T>, b: &Matrix<T>, c: &mut Matrix<T>) -> Pending<'_, Step> {
        self.refill.step(&[a, b], c)
    }
}

impl<T> std::fmt::Debug for SumPlan<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SumPlan").finish_non_exhaustive()
    }
}

pub(crate) fn variants(kind: ScalarKind) -> Result<Vec<Variant>> {
    let mut all = combine::variants(ScalarKind::U32, &Operator::First.into());
    all.push(mapping(ScalarKind::U32, &Expression::from(Operator::Second).with_place()));
    for subtracts in [false, true] {
        all.push(Sum::new(kind, subtracts)?.variant(kind));
    }
    Ok(all)
}
