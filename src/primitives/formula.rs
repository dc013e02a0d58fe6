//! Applies an expression to each value: for a new value, or for whether its entry stays.

use crate::backend::{Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{A, C};
use crate::primitives::kept::{self, KEPT};
use crate::primitives::{LANES, TEAM, WORKGROUP};
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Expression, Operator, Result, ScalarKind, Value};

/// The parameters that hold the scalar `b`.
const B_VALUE: [&str; 4] = ["b_low", "b_high", "b_imaginary_low", "b_imaginary_high"];

const APPLY: Source = source!("formula/apply").flags(&["SELECT"]);

static MAP: Kernel = Kernel {
    name: "map",
    parameters: &[&["entries"], &B_VALUE],
    bindings: &[&[A.read()[1], C.write()[1]]],
    constants: &[],
    sources: &[APPLY],
};

static TEST: Kernel = Kernel {
    name: "test_values",
    parameters: &[&["entries"], &B_VALUE],
    bindings: &[&[A.read()[1]]],
    constants: &[&[("SELECT", 1)]],
    sources: &[WORKGROUP, TEAM, KEPT, APPLY],
};

/// A kernel that calls the user's expression as `formula(a, b)`.
pub(crate) fn with_formula(kernel: &'static Kernel, kind: ScalarKind, op: &Expression) -> Variant {
    Variant::new(kernel, LANES).scalar(kind).function("formula", op)
}

/// The vector of `op` of each value and `b`.
pub(crate) fn mapped(
    job: &mut Job,
    values: &DeviceDense,
    op: &Expression,
    b: Value,
    purpose: Purpose,
) -> Result<DeviceDense> {
    let mapped = values.like(job, purpose)?;
    let arguments = (Arguments::default().word("entries", values.rows).value(B_VALUE, b))
        .buffer(A.values, &values.values)
        .buffer(C.values, &mapped.values);
    job.launch_lanes(&with_formula(&MAP, values.kind, op), values.rows, &arguments)?;
    Ok(mapped)
}

/// The same pattern, with the conjugate of each value.
pub(crate) fn conjugated(
    job: &mut Job,
    a: &DeviceMatrix,
    purpose: Purpose,
) -> Result<DeviceMatrix> {
    let (op, unused) = (Expression::conjugate(), Value::zero(a.kind()));
    Ok(a.with_values(mapped(job, &a.values(), &op, unused, purpose)?))
}

/// The bits of the entries for which `test` of the value and `b` is not zero.
pub(crate) fn passing(job: &mut Job, a: &DeviceCsr, test: &Expression, b: Value) -> Result<Lease> {
    let bits = kept::none(job, a.nnz, Purpose::Scratch)?;
    let arguments = a.arguments().value(B_VALUE, b).buffer("kept", &bits);
    job.launch_lanes(&with_formula(&TEST, a.kind, test), a.nnz, &arguments)?;
    Ok(bits)
}

/// The bits of the entries that are not zero.
pub(crate) fn nonzero(job: &mut Job, a: &DeviceCsr) -> Result<Lease> {
    passing(job, a, &Operator::First.into(), Value::zero(a.kind))
}

#[cfg(test)]
pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    [&MAP, &TEST].map(|kernel| with_formula(kernel, kind, &Operator::Times.into())).into()
}
