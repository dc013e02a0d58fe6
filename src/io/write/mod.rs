//! Writes a matrix panel by panel, in any format that can be written so.

mod deflate;
mod delimited;
mod dense;
mod options;
mod sparse;

pub(super) use deflate::Deflater;
pub use dense::DenseWriter;
pub use options::{OutputFormat, WriteOptions};
pub use sparse::Writer;

/// A format, with what it needs for each entry.
#[derive(Debug)]
enum Encoding {
    MatrixMarket,
    Npy,
    Delimited(delimited::Delimited),
}
