//! Conjugate gradients.
//!
//! [`request`] is the public call. [`solver`] lays out the iteration as steps, once for every context.
//! Most of those are public operations; the few that are its own are the [`stage`]s, which [`host`] and
//! [`device`] each have a version of. [`convergence`] is what a solve reports.

mod convergence;
mod device;
mod host;
mod request;
mod solver;
mod stage;

pub use convergence::{Convergence, Ending, Monitor};
pub(crate) use device::variants;
pub use request::ConjugateGradients;
pub(crate) use request::{check_scalar, formula_variants};
