//! Dot products of sparse vectors, by merge path.
//!
//! [`request`] has the public calls. [`pairs`] measures a list of pairs of rows, and [`merge`] cuts
//! their merges into equal tiles and adds those up.

mod host;
mod merge;
mod pairs;
mod request;

pub use request::{Dot, RowDots};

#[cfg(test)]
pub(crate) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: crate::ScalarKind,
) -> Vec<crate::backend::Variant> {
    [merge::variants(tuning.dot_tile, kind), vec![pairs::variant(tuning.dot_tile)]].concat()
}
