//! NumPy's `.npy`, and the `.npz` of `scipy.sparse.save_npz`: a zip archive with an `.npy` for each
//! of a matrix's arrays.

mod archive;
mod array;
mod element;
mod npy;
mod npz;
mod write;

pub(super) use npy::{npy_type, read_npy};
pub(super) use npz::{npz_type, read_npz};
pub use write::write_npz_to;
pub(super) use write::{append_element, npy_header};

#[cfg(test)]
mod tests;

pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// The error for arrays that are not a matrix.
fn invalid(cause: impl Into<String>) -> crate::Error {
    crate::Error::InvalidMatrix(cause.into())
}
