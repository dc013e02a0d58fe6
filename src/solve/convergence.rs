//! How a solve ended for each right-hand side.

use std::fmt::{self, Display};

use super::{device, host};
use crate::Pending;
use crate::resident::Resident;

/// Why the iteration of one right-hand side ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// It has not: the step has yet to run.
    #[default]
    Unfinished,
    /// The true residual, b − A·x computed anew, is within the tolerance.
    Converged,
    /// The right side is zero, so x was set to zero.
    ZeroRightSide,
    /// The budget of iterations ran out.
    OutOfIterations,
    /// Rounding keeps the true residual above the tolerance, though the iteration's own has met it; or
    /// the tolerance is so near the least float that underflow could hide a greater residual.
    Stalled,
    /// The matrix or the preconditioner is not positive definite, a value is not finite, or a dot underflows.
    Breakdown,
    /// The last refill of some [live triplets](crate::ConjugateGradients::plus) dropped any, so the solve
    /// was of another system than the one given.
    DroppedTriplets,
}

/// How the solve of one right-hand side ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Convergence {
    /// Why.
    pub ending: Ending,
    /// The iterations that changed x.
    pub iterations: u32,
    /// The true residual's norm over that of the right side, or 0 if that is zero. If it may all have
    /// underflowed, it is the most that could have.
    pub residual: f64,
}

impl Convergence {
    /// Whether x is a solution: it has converged, or the right side is zero.
    pub fn is_solved(&self) -> bool {
        matches!(self.ending, Ending::Converged | Ending::ZeroRightSide)
    }
}

impl Display for Convergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ending, iterations, residual } = self;
        let what = match ending {
            Ending::Unfinished => return f.write_str("has not been solved for yet"),
            Ending::ZeroRightSide => return f.write_str("is zero"),
            Ending::Converged => "converged",
            Ending::OutOfIterations => "used up its budget",
            Ending::Stalled => "was stalled by rounding or underflow",
            Ending::Breakdown => "broke down, as one does if the matrix is not positive definite,",
            Ending::DroppedTriplets => {
                "left out triplets beyond the capacity or outside the shape, and ended"
            }
        };
        write!(f, "{what} after {iterations} iterations, at a relative residual of {residual:.1e}")
    }
}

/// Tells how the last run of a [solver's step](crate::ConjugateGradients::step) ended.
#[derive(Clone)]
pub struct Monitor(pub(super) Resident<host::States, device::States>);

impl Monitor {
    /// Reads the ending of each right-hand side back, after all that has been submitted so far.
    pub fn read(&self) -> Pending<'static, Vec<Convergence>> {
        let states = self.0.clone();
        Pending::new(async move {
            match states {
                Resident::Host(states) => Ok(states.read()),
                Resident::Device(device, states) => states.read_after(&device, &[])?.await,
            }
        })
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
