//! Matrices on the host and on the device.

mod csr;
mod dense;
pub(crate) mod dense_storage;
mod hypersparse;
mod resident;
mod resident_dense;
pub(crate) mod roles;
mod shared_values;
pub(crate) mod storage;
pub(crate) mod stored;

pub use csr::Csr;
pub(crate) use csr::{Batches, Triplet};
pub use dense::Dense;
pub use hypersparse::Hypersparse;
pub use resident::Matrix;
pub use resident_dense::DenseMatrix;
pub use stored::Format;
