//! The product of two sparse matrices.
//!
//! [`request`] is the public call, [`route`] makes a [`problem`] of it, and [`panels`] cuts one that
//! is too large. Most go [`by_rows`], where [`product`] counts and fills one resident result with the
//! method in [`auto`] or [`row_merge`], after [`factor`] has cut the rows of A that are too long for
//! it. The other routes are in [`masked`] and [`sieve`].
//! A [`plan`] keeps the launches that filled a result.

pub(crate) mod auto;
mod by_rows;
mod device_panels;
mod device_plan;
pub(crate) mod factor;
mod mask;
pub(crate) mod masked;
mod merge;
mod method;
mod operand;
pub(crate) mod options;
mod panels;
mod part;
mod plan;
mod problem;
mod product;
mod request;
mod route;
pub(crate) mod row_merge;
pub(crate) mod sieve;

pub use mask::Mask;
pub use method::Method;
pub use operand::Operand;
pub use panels::Panels;
pub use plan::Plan;
pub use request::Matmul;
