//! File formats and workload generators.
//!
//! ```
//! use wgsparse::io;
//!
//! let text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 4\n2 1 3\n";
//! let a = io::read_from::<f64>(text.as_bytes())?;
//! assert_eq!(a.values(), [4.0, 3.0, 3.0]);
//! # Ok::<(), wgsparse::Error>(())
//! ```

mod any;
mod edge_list;
mod generate;
mod libsvm;
mod matrix_market;
mod npz;
mod output_file;
mod recognise;
#[cfg(test)]
mod tests;
mod text;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::{Csr, Dense, Error, Result, Scalar};
pub use any::AnyMatrix;
pub use generate::generate;
pub use matrix_market::{DenseWriter, Writer};
pub use npz::write_npz_to;
pub use output_file::OutputFile;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// Reads a matrix from a file. Its content tells the format, and whether text is gzipped:
///
/// - **Matrix Market**: coordinate and array files; real, integer and pattern values; general,
///   symmetric and skew-symmetric storage; and vectors, as one column.
/// - **An edge list**, `SOURCE TARGET [WEIGHT]`, with spaces, tabs or commas: a square matrix whose
///   rows and columns are the vertex numbers as they stand.
/// - **LIBSVM**, without its labels. Indices count from 1, unless one of them is 0.
/// - **SciPy's `.npz`**, in any format that `scipy.sparse.save_npz` writes.
///
/// Repeated entries are summed, except that entries with no value are all 1. Numbers round to the
/// nearest float, and any but zero is `true`.
///
/// A line that breaks the format, or whose value `T` cannot hold, is an [`Error::Parse`]. A fault of
/// no one line, such as repeats whose sum overflows or any in an `.npz`, is an
/// [`Error::InvalidMatrix`]. A vast, nearly empty matrix that [`AnyMatrix::into_csr`] refuses is an
/// [`Error::Limit`]. As in [`std::fs`], errors do not repeat the path.
pub fn read<T: Scalar>(path: impl AsRef<Path>) -> Result<Csr<T>> {
    read_any(path)?.into_csr()
}

/// Like [`read`], from any source of bytes. It needs no buffering.
pub fn read_from<T: Scalar>(source: impl Read) -> Result<Csr<T>> {
    read_any_from(source)?.into_csr()
}

/// Like [`read`], but a dense file stays dense, and a vast, nearly empty one is hypersparse.
pub fn read_any<T: Scalar>(path: impl AsRef<Path>) -> Result<AnyMatrix<T>> {
    read_any_from(File::open(path)?)
}

/// Like [`read_any`], from any source of bytes. It needs no buffering.
///
/// ```
/// use wgsparse::{Dense, io::{self, AnyMatrix}};
///
/// let text = "%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n";
/// let x = io::read_any_from(text.as_bytes())?;
/// assert_eq!(x, AnyMatrix::Dense(Dense::new(2, 2, vec![1, 3, 2, 4])?));
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn read_any_from<T: Scalar>(mut source: impl Read) -> Result<AnyMatrix<T>> {
    let mut start = Vec::new();
    source.by_ref().take(ZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let mut source = start.as_slice().chain(source);
    if start == ZIP_MAGIC {
        // A zip archive ends with its table of contents.
        let mut archive = Vec::new();
        source.read_to_end(&mut archive)?;
        npz::read(&archive)
    } else if start.starts_with(GZIP_MAGIC) {
        recognise::read_text(&mut BufReader::new(MultiGzDecoder::new(source)))
    } else {
        recognise::read_text(&mut BufReader::new(source))
    }
}

/// Writes SciPy's format if the name ends in `.npz`, and otherwise Matrix Market, compressed if the
/// name ends in `.gz`. The ending `.npz.gz` is refused.
///
/// A file that is there is replaced only by a whole one, as [`OutputFile`] describes. [`Writer`] and
/// [`write_npz_to`] write anywhere else.
///
/// ```
/// use wgsparse::io;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("a.npz");
/// let a = io::generate::<f32>("gen:grid5:8")?;
/// io::write(&path, &a)?;
/// assert_eq!(io::read::<f32>(&path)?, a);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn write<T: Scalar>(path: impl AsRef<Path>, matrix: &Csr<T>) -> Result<()> {
    let is_npz = is_npz(path.as_ref())?;
    let mut file = OutputFile::create(path)?;
    match is_npz {
        true => write_npz_to(&mut file, matrix)?,
        false => matrix_market::write(&mut file, matrix)?,
    }
    file.commit()
}

/// Writes a Matrix Market `array` file, compressed if its name ends in `.gz`.
///
/// It replaces a file as [`write()`] does. [`DenseWriter`] writes anywhere else.
pub fn write_dense<T: Scalar>(path: impl AsRef<Path>, matrix: &Dense<T>) -> Result<()> {
    if is_npz(path.as_ref())? {
        return Err(Error::InvalidArgument("only a sparse matrix can be written as .npz".into()));
    }
    let mut file = OutputFile::create(path)?;
    matrix_market::write_dense(&mut file, matrix)?;
    file.commit()
}

fn is_npz(path: &Path) -> Result<bool> {
    if has_extension(path, "gz") && has_extension(&path.with_extension(""), "npz") {
        return Err(Error::InvalidArgument("an .npz is compressed already: drop the .gz".into()));
    }
    Ok(has_extension(path, "npz"))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// `value` as a `To`, which a match on a scalar's kind has shown to be its own type.
#[inline]
fn cast<From: 'static, To: Copy + 'static>(value: From) -> To {
    *(&value as &dyn std::any::Any).downcast_ref().expect("a scalar's kind names its type")
}
