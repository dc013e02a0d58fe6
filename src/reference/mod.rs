//! Plain host versions of every operation: the tests' oracle, and the fallback with no GPU.
//!
//! They run on rayon's thread pool, and give the same bits whatever its size. Sums of `f32` are
//! kept in `f64` and those of `c64` in `c128`, and rounded once.

mod accumulator;
mod arithmetic;
mod build;
mod cast;
mod combine;
mod diagonal;
pub(crate) mod dot;
pub(crate) mod entrywise;
pub(crate) mod gram;
mod gustavson;
pub(crate) mod matmul;
mod matmul_dense;
mod reduce;
mod rows;
pub(crate) mod rules;
mod sieve;
mod top_k;
mod transpose;
mod triangles;

pub use build::matrix_from_triplets;
pub use cast::cast;
pub(crate) use combine::plus_negated;
pub use combine::{add, intersection, subtract, union};
pub use diagonal::{diagonal, identity, to_diagonal};
pub use dot::{dot, row_dots};
pub use entrywise::{map, scale_columns, scale_rows, select, select_values};
pub use gram::gram;
pub use matmul::{Panels, count_products, matmul, matmul_panels, matmul_sieved};
pub use matmul_dense::matmul_dense;
pub use reduce::{exact_sum, reduce, reduce_columns, reduce_rows};
pub use rows::take_rows;
pub(crate) use rows::taken_rows;
pub use sieve::Sieve;
pub use top_k::{bottom_k, top_k};
pub use transpose::{conjugate_transpose, transpose};
pub use triangles::triangles;
