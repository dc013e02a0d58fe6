//! What all plans share: the checks and the step of a refill.

mod assembly;
mod device;
mod gather;
mod host;
mod pattern;
mod sum;

pub use assembly::AssemblyPlan;
pub(crate) use device::DeviceRefill;
pub use gather::{RowsPlan, TransposePlan};
pub(crate) use host::HostRefill;
pub use sum::SumPlan;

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

/// Refuses an output for new values of `a` that is stored in another way, or shares its values.
pub(crate) async fn check_output<T>(a: &Matrix<T>, output: &Matrix<T>) -> Result<()> {
    let checked = match a.resident.with(&output.resident)? {
        Resident::Host((a, c)) => {
            c.values.check_apart([&a.values])?;
            host::Planned::of("output", &a).check(&c)
        }
        Resident::Device(device, (a, c)) => {
            device.check_apart([&a.values().values], &c.values().values)?;
            pattern::Pattern::of(&a).check(&mut Job::new(&device), "output", &c).await
        }
    };
    checked.map_err(|error| match error {
        Error::WrongPattern { differs, .. } => {
            Error::InvalidArgument(format!("the output has another {differs} than the operand"))
        }
        other => other,
    })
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

pub(crate) fn variants(kind: ScalarKind) -> Result<Vec<crate::backend::Variant>> {
    let moves = super::rows::variants(ScalarKind::U32);
    Ok([pattern::variants(), vec![assembly::variant()], moves, sum::variants(kind)?].concat())
}
