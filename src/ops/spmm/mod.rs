//! A sparse matrix times a dense one: SpMV and SpMM.
//!
//! [`request`] is the public call. Rows that are alike go straight to the kernel in [`rows`]; skewed
//! ones are first sorted and cut by [`schedule`].

mod request;
pub(crate) mod rows;
mod schedule;

pub use request::MatmulDense;

pub(crate) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: crate::ScalarKind,
    semiring: &crate::Semiring,
) -> Vec<crate::backend::Variant> {
    [rows::variants(tuning, kind, semiring), schedule::variants()].concat()
}
