//! What all plans share: the checks and the step of a refill.

mod assembly;
mod device;
mod host;
mod pattern;
mod transpose;

pub use assembly::AssemblyPlan;
pub(crate) use device::DeviceRefill;
pub(crate) use host::HostRefill;
pub use transpose::TransposePlan;

use crate::resident::Resident;
use crate::runtime::Job;
use crate::{Error, Format, Matrix, Pending, Result, ScalarKind, Step};

pub(crate) struct Refill(pub Resident<HostRefill, DeviceRefill>);

impl Refill {
    /// The step that computes `output` from the values that the operands hold when it runs.
    pub(crate) fn step<T>(&self, operands: &[&Matrix<T>], output: &Matrix<T>) -> Pending<'_, Step> {
        let all: Vec<_> =
            operands.iter().chain([&output]).map(|one| one.resident.clone()).collect();
        Pending::new(async move {
            match &self.0 {
                Resident::Host(refill) => refill
                    .step(all.iter().map(|one| one.on_host().cloned()).collect::<Result<_>>()?),
                Resident::Device(device, refill) => {
                    let all: Vec<_> =
                        all.iter().map(|one| one.on(device)).collect::<Result<_>>()?;
                    refill.step(Job::new(device), &all).await
                }
            }
        })
    }
}

/// All that a plan can tell of a matrix without looking at its indices.
struct Outline {
    kind: ScalarKind,
    shape: (usize, usize),
    format: Format,
    nnz: usize,
    stored_rows: usize,
}

impl Outline {
    /// Refuses a matrix, such as the "output", that is not as the planned one was.
    fn check(&self, what: &'static str, given: &Self) -> Result<()> {
        Error::check_scalar(what, given.kind, self.kind)?;
        let differences = [
            (given.shape != self.shape, "shape"),
            (given.format != self.format, "format"),
            (given.nnz != self.nnz, "number of entries"),
            (given.stored_rows != self.stored_rows, "number of stored rows"),
        ];
        match differences.into_iter().find(|&(is_different, _)| is_different) {
            Some((_, differs)) => Err(Error::WrongPattern { what, differs }),
            None => Ok(()),
        }
    }
}

pub(crate) fn variants() -> Vec<crate::backend::Variant> {
    [pattern::variants(), vec![assembly::variant()]].concat()
}
