//! Matrices on the host and on the device.

mod csr;
mod dense;
pub(crate) mod dense_storage;
mod hypersparse;
mod pattern;
mod resident;
mod resident_dense;
pub(crate) mod roles;
mod shared_values;
pub(crate) mod storage;
pub(crate) mod stored;
mod view;

pub use csr::Csr;
pub(crate) use csr::{Batches, Triplet};
pub use dense::Dense;
pub use hypersparse::Hypersparse;
pub(crate) use pattern::Pattern;
pub use resident::Matrix;
pub use resident_dense::DenseMatrix;
pub use stored::Format;
pub use view::{CsrView, Index};
