//! Typed matrices on the host, and the buffers of untyped ones on a device.

mod array;
mod csr;
mod dense;
pub(crate) mod device_csr;
pub(crate) mod device_dense;
pub(crate) mod device_matrix;
mod extent;
#[cfg(any(feature = "faer", feature = "nalgebra-sparse", feature = "sprs"))]
mod foreign;
pub(crate) mod growing;
mod hypersparse;
mod pattern;
pub(crate) mod roles;
mod view;

pub use array::Array;
pub use csr::Csr;
pub(crate) use csr::{Batches, Triplet};
pub use dense::Dense;
pub use device_matrix::Format;
pub(crate) use extent::Extent;
pub use hypersparse::Hypersparse;
pub(crate) use pattern::Pattern;
pub use view::{CsrView, Index};
