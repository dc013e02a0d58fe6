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
mod declared;
mod edge_list;
mod generate;
mod libsvm;
mod listing;
mod matrix_market;
mod numpy;
mod operands;
mod options;
mod output_file;
mod reading;
mod recognise;
mod shapes;
mod source;
mod structure;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod values;
mod write;

use std::io::Read;
use std::path::Path;

pub use any::AnyMatrix;
pub(crate) use any::check_rows;
pub use generate::generate;
pub use numpy::write_npz_to;
pub use operands::OperandReader;
pub use options::{Column, Columns, FileFormat, ReadOptions};
pub use output_file::OutputFile;
pub use reading::{Labels, Loaded, Reading};
pub use shapes::fit_product;
pub use source::Source;
pub use structure::{Structure, Symmetry};
pub use write::{DenseWriter, OutputFormat, WriteOptions, Writer};

use crate::{Csr, Dense, Result, Scalar};

/// Reads a matrix from a file. Its content tells the format, and any compression or tar archive:
///
/// - **Matrix Market**: coordinate and array files; real, complex, integer and pattern values;
///   general, symmetric, skew-symmetric and Hermitian storage; and vectors, as one column.
/// - **An edge list**, `SOURCE TARGET [WEIGHT]` or any columns under a header that names these: a
///   square matrix. Vertex numbers stand as they are, and names are numbered as they first appear.
/// - **LIBSVM**, without its labels. Indices count from 1, unless a header or an index 0 says not.
/// - **SciPy's `.npz`**, in any format that `scipy.sparse.save_npz` writes, and **NumPy's `.npy`**.
///
/// Repeated entries are summed, except that entries with no value are all 1. Floats round to the
/// nearest, the values of an integer file never do, and any number but zero is `true`.
/// Complex values need a complex scalar, or `bool`.
/// [`ReadOptions`] states what a file leaves open, and [`OperandReader`] reads files that belong
/// together.
///
/// A line that breaks the format, or whose value `T` cannot hold, is an [`Error::Parse`]. A fault of
/// no one line, such as repeats whose sum overflows or any in an `.npz`, is an
/// [`Error::InvalidMatrix`]. These and [`Error::Io`] name the path. A vast, nearly empty matrix that
/// [`AnyMatrix::into_csr`] refuses is an [`Error::Limit`].
///
/// [`Error::Parse`]: crate::Error::Parse
/// [`Error::InvalidMatrix`]: crate::Error::InvalidMatrix
/// [`Error::Io`]: crate::Error::Io
/// [`Error::Limit`]: crate::Error::Limit
pub fn read<T: Scalar>(path: impl AsRef<Path>) -> Result<Csr<T>> {
    read_any(path)?.into_csr()
}

/// Like [`read`], from any source of bytes. It needs no buffering.
pub fn read_from<T: Scalar>(source: impl Read) -> Result<Csr<T>> {
    read_any_from(source)?.into_csr()
}

/// Like [`read`], but a dense file stays dense, and a vast, nearly empty one is hypersparse.
pub fn read_any<T: Scalar>(path: impl AsRef<Path>) -> Result<AnyMatrix<T>> {
    Ok(ReadOptions::new().read(Source::file(path))?.matrix)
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
pub fn read_any_from<T: Scalar>(source: impl Read) -> Result<AnyMatrix<T>> {
    Ok(ReadOptions::new().read(Source::unnamed(source))?.matrix)
}

/// Writes the format that the name's extension [asks for](OutputFormat::of_path), compressed if the
/// name ends in `.gz`. CSV and TSV count from 0, and an `.npy` has zeros where there is no entry.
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
    replace(path.as_ref(), |file, format| {
        if format == OutputFormat::Npz {
            return write_npz_to(file, matrix);
        }
        let (rows, cols, nnz) = (matrix.rows(), matrix.cols(), matrix.nnz() as u64);
        let mut writer = Writer::with_options(file, rows, cols, nnz, &WriteOptions::new(format))?;
        writer.write_panel(matrix)?;
        writer.finish().map(drop)
    })
}

/// Like [`write()`], for a dense matrix, which in Matrix Market is an `array` and cannot be an `.npz`.
///
/// [`DenseWriter`] writes anywhere else.
pub fn write_dense<T: Scalar>(path: impl AsRef<Path>, matrix: &Dense<T>) -> Result<()> {
    replace(path.as_ref(), |file, format| {
        let options = WriteOptions::new(format);
        let writer = DenseWriter::with_options(file, matrix.rows(), matrix.cols(), &options);
        let mut writer = writer.map_err(|error| error.in_file(path.as_ref()))?;
        writer.write_columns(matrix)?;
        writer.finish().map(drop)
    })
}

fn replace(
    path: &Path,
    fill: impl FnOnce(&mut OutputFile, OutputFormat) -> Result<()>,
) -> Result<()> {
    let format = OutputFormat::of_path(path)?;
    let mut file = OutputFile::create(path)?;
    fill(&mut file, format)?;
    file.commit()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// `value` as a `To`, which a match on a scalar's kind has shown to be its own type.
#[inline]
fn cast<From: 'static, To: Copy + 'static>(value: From) -> To {
    *(&value as &dyn std::any::Any).downcast_ref().expect("a scalar's kind names its type")
}
