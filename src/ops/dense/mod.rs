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
pub use request::Evaluate;
