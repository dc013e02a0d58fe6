//! The format to write, and what it needs to know beyond the matrix.

use std::path::Path;

use crate::io::Labels;
use crate::{Error, Result, Semiring};

/// Extensions that promise a format or a compression which is not written here.
const FOREIGN: &str = "7z arrow avro br bz2 db dimacs dot edgelist edges el feather gexf gml gr graph \
    graphml gz h5 hb hdf hdf5 html jpeg jpg json jsonl libsvm lz lz4 lzma mat metis nc net ods parquet \
    pdf pickle pkl png pt pth rar rb rda rdata rds rsa rua safetensors sqlite svg svm svmlight tar tbz2 \
    tgz txz xls xlsx xml xz yaml yml zarr zip zst zstd";

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Matrix Market.
    #[default]
    MatrixMarket,
    /// SciPy's sparse format.
    Npz,
    /// NumPy's dense format.
    Npy,
    /// A line for each entry, under the header `row,col,value`.
    Csv,
    /// The same, with tabs.
    Tsv,
}

impl OutputFormat {
    /// The format that a name asks for by its extension, before any `.gz`. It is Matrix Market
    /// unless the extension is that of another format, which is an error if that is not written here.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let extension =
            |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_gzipped = extension(path) == "gz";
        let extension = extension(&if is_gzipped { path.with_extension("") } else { path.into() });
        let cause = match extension.as_str() {
            "npz" if is_gzipped => "an .npz is compressed already: drop the .gz".into(),
            "npz" => return Ok(Self::Npz),
            "npy" => return Ok(Self::Npy),
            "csv" => return Ok(Self::Csv),
            "tsv" => return Ok(Self::Tsv),
            _ if FOREIGN.split(' ').any(|known| known == extension) => format!(
                ".{extension} cannot be written: choose .mtx, .npz, .npy, .csv or .tsv, and add \
                 .gz to compress"
            ),
            _ => return Ok(Self::MatrixMarket),
        };
        Err(Error::InvalidArgument(cause).in_file(path))
    }
}

/// How a [`Writer`](super::Writer) or a [`DenseWriter`](super::DenseWriter) writes.
///
/// ```
/// use wgsparse::Csr;
/// use wgsparse::io::{Labels, OutputFormat, WriteOptions, Writer};
///
/// let names = Labels::Names(["ann".into(), "Lee, Bo".into()].into());
/// let options = WriteOptions::new(OutputFormat::Csv).labels(names.clone(), names).best_first(true);
/// let mut writer = Writer::with_options(Vec::new(), 1, 2, 2, &options)?;
/// writer.write_panel(&Csr::from_triplets(1, 2, [(0, 0, 3), (0, 1, 7)])?)?;
/// assert_eq!(writer.finish()?, b"row,col,value\nann,\"Lee, Bo\",7\nann,ann,3\n");
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriteOptions {
    pub(super) format: OutputFormat,
    pub(super) labels: [Labels; 2],
    pub(super) semiring: Semiring,
    pub(super) best_first: bool,
}

impl WriteOptions {
    /// That format, with rows and columns that count from 0 unless it is Matrix Market.
    pub fn new(format: OutputFormat) -> Self {
        Self { format, ..Self::default() }
    }

    /// What CSV and TSV call the rows and the columns.
    pub fn labels(self, rows: Labels, cols: Labels) -> Self {
        Self { labels: [rows, cols], ..self }
    }

    /// The semiring of the product. In an `.npy`, the identity of its add stands for an absent entry.
    pub fn semiring(self, semiring: Semiring) -> Self {
        Self { semiring, ..self }
    }

    /// Whether CSV and TSV list each row of a sparse matrix as top-k ranks it: the largest value
    /// first, or the smallest if the semiring adds by min, and equal values by column.
    pub fn best_first(self, best_first: bool) -> Self {
        Self { best_first, ..self }
    }
}
