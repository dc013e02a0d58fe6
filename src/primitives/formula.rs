//! Applies an expression to each value: for a new value, or for whether its entry stays.

use crate::backend::{Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::matrix::roles::{A, C, ENTRY_PLACE};
use crate::primitives::kept::{self, KEPT};
use crate::primitives::{LANES, TEAM, WORKGROUP};
use crate::runtime::{Job, Lease, Purpose};
use crate::{Expression, Operator, Result, ScalarKind, Value};

/// The parameters that hold the scalar `b`.
const B_VALUE: [&str; 4] = ["b_low", "b_high", "b_imaginary_low", "b_imaginary_high"];

const APPLY: Source = source!("formula/apply").flags(&["SELECT", "PLACED"]);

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

static MAP_PLACED: Kernel = Kernel {
    name: "map_placed",
    constants: &[&[("PLACED", 1)]],
    sources: &[ENTRY_PLACE, APPLY],
    ..MAP
};

static TEST_PLACED: Kernel = Kernel {
    name: "test_placed",
    constants: &[&[("SELECT", 1), ("PLACED", 1)]],
    sources: &[WORKGROUP, TEAM, KEPT, ENTRY_PLACE, APPLY],
    ..TEST
};

/// A kernel that calls the user's expression as `formula(a, b)`.
pub(crate) fn with_formula(kernel: &'static Kernel, kind: ScalarKind, op: &Expression) -> Variant {
    Variant::new(kernel, LANES).scalar(kind).function("formula", op)
}

/// The same pattern, with `op` of each value and `b`.
pub(crate) fn mapped(
    job: &mut Job,
    a: &DeviceMatrix,
    op: &Expression,
    b: Value,
    purpose: Purpose,
) -> Result<DeviceMatrix> {
    let mapped = a.values().like(job, purpose)?;
    map_into(job, a, op, b, &mapped)?;
    Ok(a.with_values(mapped))
}

/// Writes those values to a vector like the matrix's own.
pub(crate) fn map_into(
    job: &mut Job,
    a: &DeviceMatrix,
    op: &Expression,
    b: Value,
    values: &DeviceDense,
) -> Result<()> {
    let kernel = if op.has_place() { &MAP_PLACED } else { &MAP };
    let arguments = a.place_arguments().value(B_VALUE, b).buffer(C.values, &values.values);
    job.launch_lanes(&with_formula(kernel, a.kind(), op), values.rows, &arguments)
}

/// The same pattern, with the conjugate of each value.
pub(crate) fn conjugated(
    job: &mut Job,
    a: &DeviceMatrix,
    purpose: Purpose,
) -> Result<DeviceMatrix> {
    mapped(job, a, &Expression::conjugate(), Value::zero(a.kind()), purpose)
}

/// The bits of the entries for which `test` of the value and `b` is not zero.
pub(crate) fn passing(job: &mut Job, a: &Rows, test: &Expression, b: Value) -> Result<Lease> {
    let (DeviceCsr { nnz, kind, .. }, kernel) =
        (&a.csr, if test.has_place() { &TEST_PLACED } else { &TEST });
    let bits = kept::none(job, *nnz, Purpose::Scratch)?;
    let arguments =
        DeviceMatrix::from(a.clone()).place_arguments().value(B_VALUE, b).buffer("kept", &bits);
    job.launch_lanes(&with_formula(kernel, *kind, test), *nnz, &arguments)?;
    Ok(bits)
}

/// The bits of the entries that are not zero.
pub(crate) fn nonzero(job: &mut Job, a: &DeviceCsr) -> Result<Lease> {
    passing(job, &a.clone().into(), &Operator::First.into(), Value::zero(a.kind))
}

/// That of [`mapped`], for an `op` that uses no row or column.
pub(crate) fn mapping(kind: ScalarKind, op: &Expression) -> Variant {
    with_formula(&MAP, kind, op)
}

/// Those of [`nonzero`] and, for a complex scalar, [`conjugated`].
pub(crate) fn own_variants(kind: ScalarKind) -> Vec<Variant> {
    let conjugate = kind.is_complex().then(|| mapping(kind, &Expression::conjugate()));
    conjugate.into_iter().chain([with_formula(&TEST, kind, &Operator::First.into())]).collect()
}

#[cfg(test)]
pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    let placed = Expression::parse("a * row - b * column").unwrap().with_place();
    let plain = [&MAP, &TEST].map(|kernel| with_formula(kernel, kind, &Operator::Times.into()));
    [plain, [&MAP_PLACED, &TEST_PLACED].map(|kernel| with_formula(kernel, kind, &placed))].concat()
}
