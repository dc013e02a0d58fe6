//! Dot products of sparse vectors, by merge path.
//!
//! [`request`] has the public calls. [`pairs`] measures a list of pairs of rows, [`tiles`] cuts
//! their steps into equal tiles and adds those up, and [`merge`] reads the dots back. Masked products
//! and Gram matrices use the same tiles for their long rows, through [`spread`].

mod host;
mod merge;
mod pairs;
mod request;
pub(crate) mod spread;
pub(crate) mod tiles;

pub use request::{Dot, RowDots};

pub(crate) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: crate::ScalarKind,
    semiring: &crate::Semiring,
) -> Vec<crate::backend::Variant> {
    [tiles::variants(tuning.dot_tile, kind, semiring), vec![pairs::variant(tuning.dot_tile)]]
        .concat()
}
