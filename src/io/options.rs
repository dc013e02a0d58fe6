//! What a user can state about the files to read.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Loaded, OperandReader, Source};
use crate::names::by_name;
use crate::{Error, Result, Scalar, Semiring};

/// States what a file does not say of itself. Each method but [`semiring`](Self::semiring) has a
/// flag of its name on the command line, and error messages call it by that flag.
///
/// An option that applies to none of the files that are read with it is an error.
///
/// ```
/// use wgsparse::io::{ReadOptions, Source};
/// use wgsparse::Semiring;
///
/// let text = "day,from,to,km\n9,1,2,5\n10,1,2,3\n";
/// let options =
///     ReadOptions::new().columns("from,to,km".parse()?).index_base(1).semiring(Semiring::MIN_PLUS);
/// let roads = options.read::<f64>(Source::stream("roads", text.as_bytes()))?;
/// assert_eq!(roads.reading.merged_repeats, 1);
/// assert_eq!(Vec::from_iter(roads.matrix.into_csr()?.triplets()), [(0, 1, 3.0)]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(super) format: Option<FileFormat>,
    pub(super) index_base: Option<u32>,
    pub(super) features: Option<usize>,
    pub(super) columns: Option<Columns>,
    pub(super) names: bool,
    pub(super) semiring: Semiring,
}

impl ReadOptions {
    /// States nothing, and sums repeated entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// The format of every file that does not declare its own, as Matrix Market and NumPy's do.
    pub fn format(self, format: FileFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The number, 0 or 1, of the first vertex of an edge list and of the first feature of LIBSVM.
    /// It overrules a header.
    pub fn index_base(self, base: u32) -> Self {
        Self { index_base: Some(base), ..self }
    }

    /// The number of columns of a LIBSVM file.
    pub fn features(self, count: usize) -> Self {
        Self { features: Some(count), ..self }
    }

    /// The columns of an edge list.
    pub fn columns(self, columns: Columns) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Whether every vertex of an edge list is a name, even one that looks like a number.
    pub fn names(self, names: bool) -> Self {
        Self { names, ..self }
    }

    /// The semiring of the product, whose add combines repeated entries.
    pub fn semiring(self, semiring: Semiring) -> Self {
        Self { semiring, ..self }
    }

    /// Reads one matrix. [`OperandReader`] reads several that belong together.
    pub fn read<T: Scalar>(&self, source: Source) -> Result<Loaded<T>> {
        let mut reader = OperandReader::new(self)?;
        reader.add(source)?;
        Ok(reader.finish()?.pop().expect("each source gives a matrix"))
    }
}

/// A format that can be read. It parses from, and prints as, its name for `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileFormat {
    /// `matrix-market`.
    MatrixMarket,
    /// `edges`: a line for each edge of a graph.
    Edges,
    /// `libsvm`, which is also SVMlight's.
    Libsvm,
    /// `npz`: a sparse matrix from SciPy.
    Npz,
    /// `npy`: a dense array from NumPy.
    Npy,
    /// `table`: dense rows of numbers. It is read only when stated.
    Table,
}

impl FileFormat {
    const ALL: [Self; 6] =
        [Self::MatrixMarket, Self::Edges, Self::Libsvm, Self::Npz, Self::Npy, Self::Table];
}

impl Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::MatrixMarket => "matrix-market",
            Self::Edges => "edges",
            Self::Libsvm => "libsvm",
            Self::Npz => "npz",
            Self::Npy => "npy",
            Self::Table => "table",
        })
    }
}

impl FromStr for FileFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("format", &Self::ALL, name)
    }
}

/// The columns of an edge list. It parses from `SOURCE,TARGET` or `SOURCE,TARGET,WEIGHT`, where
/// each is a name or a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    /// The column of the vertices that edges leave, which become rows.
    pub source: Column,
    /// The column of the vertices that edges reach, which become columns.
    pub target: Column,
    /// With none, every edge is 1.
    pub weight: Option<Column>,
}

/// One of [`Columns`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// As the header has it, in any letter case.
    Name(String),
    /// Counted from 1.
    Position(usize),
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let column = |word: &str| match word.parse() {
            Ok(position) => (position > 0).then_some(Column::Position(position)),
            Err(_) => (!word.is_empty()).then(|| Column::Name(word.into())),
        };
        let columns: Option<Vec<_>> = text.split(',').map(str::trim).map(column).collect();
        let mut columns = columns.unwrap_or_default().into_iter();
        match (columns.next(), columns.next(), columns.next(), columns.next()) {
            (Some(source), Some(target), weight, None) => Ok(Self { source, target, weight }),
            _ => Err(Error::InvalidArgument(format!(
                "the columns {text:?} are not SOURCE,TARGET or SOURCE,TARGET,WEIGHT, each a name \
                 or a position from 1"
            ))),
        }
    }
}

impl Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Position(position) => position.fmt(f),
        }
    }
}

impl Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.source, self.target)?;
        self.weight.iter().try_for_each(|weight| write!(f, ",{weight}"))
    }
}
