//! Copies values, and converts them to another scalar.

use super::LANES;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{X, Y};
use crate::runtime::{Arguments, Job, Purpose};
use crate::value::{Class, Erase};
use crate::{Result, ScalarKind};

static CAST: Kernel = Kernel {
    name: "cast",
    parameters: &[&X.parameters(), &Y.parameters(), &["rows", "cols"]],
    bindings: &[&[Binding::read(X.values, Item::Value), Binding::write(Y.values, Item::Target)]],
    constants: &[],
    sources: &[source!("cast/cast")],
};

pub(crate) fn variant(from: ScalarKind, to: ScalarKind) -> Variant {
    let is_to_integer = match to.class() {
        Class::Signed | Class::Unsigned => true,
        Class::Float | Class::Complex | Class::Logical => false,
    };
    let saturates = from.part().is_float() && is_to_integer;
    let [least, greatest] = to.bounds().map(u32::from_value);
    let parts = |kind: ScalarKind| 1 + u32::from(kind.is_complex());
    (Variant::new(&CAST, LANES).scalar(from.part()).target(to.part()))
        .constant("X_PARTS", parts(from))
        .constant("Y_PARTS", parts(to))
        .constant("TO_BOOL", (to == ScalarKind::Bool).into())
        .constant("TO_LONG", (to == ScalarKind::I64).into())
        .constant("ZERO_EXTENDS", (from == ScalarKind::U32 && to == ScalarKind::I64).into())
        .constant("SATURATES", saturates.into())
        .constant("LEAST_WORD", least)
        .constant("GREATEST_WORD", greatest)
}

/// The same pattern with values of its own, even if the scalar is the same. Nothing is read back.
pub(crate) fn cast(
    job: &mut Job,
    a: &DeviceMatrix,
    to: ScalarKind,
    purpose: Purpose,
) -> Result<DeviceMatrix> {
    Ok(a.with_values(cast_dense(job, &a.values(), to, purpose)?))
}

pub(crate) fn cast_dense(
    job: &mut Job,
    x: &DeviceDense,
    to: ScalarKind,
    purpose: Purpose,
) -> Result<DeviceDense> {
    job.device.check_scalar(to)?;
    let y = DeviceDense::allocate(job, to, (x.rows, x.cols), purpose)?;
    copy_cells(job, x, &y)?;
    Ok(y)
}

/// Writes each cell of `x` to `y`, which has its shape and any scalar.
pub(crate) fn copy_cells(job: &mut Job, x: &DeviceDense, y: &DeviceDense) -> Result<()> {
    let arguments =
        y.bind(&Y, x.bind(&X, Arguments::default())).word("rows", x.rows).word("cols", x.cols);
    job.launch_lanes(&variant(x.kind, y.kind), x.rows * x.cols, &arguments)
}

#[cfg(test)]
pub(crate) fn variants(device: &crate::DeviceInfo, from: ScalarKind) -> Vec<Variant> {
    let targets = ScalarKind::ALL.iter().copied().filter(|&to| device.has_scalar(to));
    targets.map(|to| variant(from, to)).collect()
}
