//! The `.npz` files of `scipy.sparse.save_npz`: a zip archive with an `.npy` file for each array.

mod archive;
mod array;
mod element;
mod read;
mod write;

pub(super) use read::read;
pub use write::write_npz_to;

#[cfg(test)]
mod tests;

const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// The error for an archive whose arrays are not a matrix.
fn invalid(cause: impl Into<String>) -> crate::Error {
    crate::Error::InvalidMatrix(cause.into())
}
