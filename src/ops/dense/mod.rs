//! Operations on dense matrices alone: making and writing them, and formulas of their cells.
//!
//! [`request`] is the public call for a formula, which it checks into a [`formula::Formula`]. That is
//! computed by [`host`] or by the two kernels of [`device`].

mod device;
mod formula;
mod host;
mod request;
mod storage;

#[cfg(test)]
pub(crate) use device::variants;
pub(crate) use device::{in_place_variant, norms_variant};
pub use request::Evaluate;
