//! Moves values as an operation moved entries. The operation runs once on a matrix whose values
//! number their own places, which leaves in each place of its result the origin of the value there.

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::matrix::roles::{A, C};
use crate::primitives::LANES;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Result, ScalarKind};

const ITEMS: u32 = 4;

static NUMBER: Kernel = Kernel {
    name: "origins_number",
    parameters: &[&["length"]],
    bindings: &[&[Binding::write("origins", Item::Word)]],
    constants: &[],
    sources: &[source!("origins/number")],
};

static GATHER: Kernel = Kernel {
    name: "origins_gather",
    parameters: &[&["length"]],
    bindings: &[&[A.read()[1], Binding::read("origins", Item::Word), C.write()[1]]],
    constants: &[&[("ITEMS", ITEMS)]],
    sources: &[source!("origins/gather")],
};

/// The vector 0, 1, 2 and so on.
pub(crate) fn numbers(job: &mut Job, length: u32, purpose: Purpose) -> Result<DeviceDense> {
    let origins = job.allocate(4 * u64::from(length), purpose)?;
    let arguments = Arguments::default().buffer("origins", &origins).word("length", length);
    job.launch_lanes(&Variant::new(&NUMBER, LANES), length, &arguments)?;
    Ok(DeviceDense::vector(ScalarKind::U32, &origins, length))
}

/// The values at so many origins, which have all come from the [`numbers`] of `values`.
pub(crate) fn gather(
    job: &mut Job,
    values: &DeviceDense,
    (origins, length): (&Lease, u32),
    purpose: Purpose,
) -> Result<DeviceDense> {
    let gathered = DeviceDense::allocate(job, values.kind, (length, 1), purpose)?;
    let arguments = (Arguments::default().buffer("origins", origins).word("length", length))
        .buffer(A.values, &values.values)
        .buffer(C.values, &gathered.values);
    let variant = Variant::new(&GATHER, LANES).scalar(values.kind);
    job.launch(&variant, length.div_ceil(LANES * ITEMS), &arguments)?;
    Ok(gathered)
}

/// The matrix with the [`numbers`] of its values in their place.
pub(crate) fn numbered(job: &mut Job, matrix: &DeviceMatrix) -> Result<DeviceMatrix> {
    Ok(matrix.with_values(numbers(job, matrix.values().rows, Purpose::Operand)?))
}

/// What an operation would have made of `matrix`, given what it made of the [`numbered`] one.
pub(crate) fn gathered(
    job: &mut Job,
    matrix: &DeviceMatrix,
    moved: &DeviceMatrix,
    purpose: Purpose,
) -> Result<DeviceMatrix> {
    let places = moved.values();
    let values = gather(job, &matrix.values(), (&places.values, places.rows), purpose)?;
    Ok(moved.with_values(values))
}

pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![Variant::new(&NUMBER, LANES), Variant::new(&GATHER, LANES).scalar(kind)]
}
