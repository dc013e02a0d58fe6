//! Reads the operands of one operation, which share what their files leave open.

use std::fs::File;
use std::path::PathBuf;

use super::edge_list::{self, Dictionary};
use super::listing::{Content, Listing};
use super::shapes::Extent;
use super::source::Origin;
use super::values::Values;
use super::{
    AnyMatrix, FileFormat, Loaded, ReadOptions, Reading, Source, generate, libsvm, recognise,
    unpack,
};
use crate::{Error, Result, Scalar};

/// Reads several matrices that belong together, such as the operands and the mask of a product.
///
/// LIBSVM files get one base and one width. Edge lists get one set of vertices, and if those have
/// names, one dictionary. Nothing is widened or shifted to suit a file of another format.
///
/// ```
/// use wgsparse::io::{OperandReader, ReadOptions, Source};
///
/// let options = ReadOptions::new();
/// let mut reader = OperandReader::<f64>::new(&options)?;
/// reader.add(Source::stream("train", &b"+1 0:1 1:2 4:3"[..]))?;
/// reader.add(Source::stream("test", &b"-1 1:5"[..]))?;
/// let test = reader.finish()?.remove(1).matrix.into_csr()?;
/// assert_eq!((test.cols(), test.columns()), (5, &[1][..]));
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub struct OperandReader<'a, T> {
    options: &'a ReadOptions,
    dictionary: Dictionary,
    operands: Vec<Operand<T>>,
}

enum Operand<T> {
    Whole(Loaded<T>),
    Open(Draft<T>),
}

/// An edge list or a LIBSVM file, whose shape and numbering may depend on the other operands.
pub(super) struct Draft<T> {
    pub name: Option<PathBuf>,
    pub listing: Listing<T>,
    pub reading: Reading,
    /// The base that the options or the file's header give.
    pub stated_base: Option<u32>,
}

/// What the reader of a format is given, and what it records.
pub(super) struct Task<'a> {
    pub options: &'a ReadOptions,
    pub dictionary: &'a mut Dictionary,
    pub reading: Reading,
    pub stated_base: Option<u32>,
    pub is_mask: bool,
}

impl Task<'_> {
    /// Records the file's kind of values, and gives the kind to read them as.
    pub fn expect(&mut self, values: Values) -> Values {
        self.reading.values = if self.is_mask { Values::Truths } else { values };
        self.reading.values
    }
}

impl<'a, T: Scalar> OperandReader<'a, T> {
    /// Checks the options.
    pub fn new(options: &'a ReadOptions) -> Result<Self> {
        options.semiring.check(T::KIND)?;
        if let Some(base @ 2..) = options.index_base {
            return Err(Error::InvalidArgument(format!("--index-base is {base}, not 0 or 1")));
        }
        Error::check_index("the number of features", options.features.unwrap_or(0) as u64)?;
        Ok(Self { options, dictionary: Dictionary::default(), operands: Vec::new() })
    }

    /// Reads one more operand to its end.
    pub fn add(&mut self, source: Source) -> Result<()> {
        let name = source.name.clone();
        let operand = self.read(source).map_err(|error| named(error, &name))?;
        self.operands.push(operand);
        Ok(())
    }

    /// The matrices, in the order in which they were added.
    pub fn finish(mut self) -> Result<Vec<Loaded<T>>> {
        self.refuse_idle_options()?;
        let (options, count) = (self.options, self.operands.len());
        libsvm::reconcile(&mut drafts(&mut self.operands, FileFormat::Libsvm), options)?;
        let mut lists = drafts(&mut self.operands, FileFormat::Edges);
        let has_others = lists.len() < count;
        edge_list::reconcile(&mut lists, self.dictionary, has_others, options)?;
        let finish = |operand| match operand {
            Operand::Whole(loaded) => Ok(loaded),
            Operand::Open(Draft { name, listing, mut reading, .. }) => {
                reading.extent.shared = (listing.rows, listing.cols);
                let matrix = listing.assemble(&options.semiring, &mut reading);
                Ok(Loaded { matrix: matrix.map_err(|error| named(error, &name))?, reading })
            }
        };
        self.operands.into_iter().map(finish).collect()
    }

    fn read(&mut self, Source { name, origin, is_mask }: Source) -> Result<Operand<T>> {
        let mut bytes = match origin {
            Origin::File(path) => Box::new(File::open(path)?),
            Origin::Stream(bytes) => bytes,
            Origin::Workload(name) => {
                return Ok(whole(AnyMatrix::Sparse(generate(&name)?), Reading::default()));
            }
        };
        let (options, dictionary) = (self.options, &mut self.dictionary);
        let (reading, stated_base) = (Reading::default(), options.index_base);
        let mut task = Task { options, dictionary, reading, stated_base, is_mask };
        let (mut content, mut packing) = (None, Vec::new());
        unpack::unpack(&mut bytes, &mut packing, &mut |start, bytes| {
            content = Some(recognise::read(start, bytes, &mut task)?);
            Ok(())
        })?;
        let Task { mut reading, stated_base, .. } = task;
        reading.packing = packing;
        Ok(match (content.expect("unpacking gives a file or an error"), reading.format) {
            (Content::Dense(matrix), _) => whole(AnyMatrix::Dense(matrix), reading),
            (Content::Listed(listing), Some(FileFormat::Edges | FileFormat::Libsvm)) => {
                Operand::Open(Draft { name, listing, reading, stated_base })
            }
            (Content::Listed(listing), _) => {
                whole(listing.assemble(&options.semiring, &mut reading)?, reading)
            }
        })
    }

    /// An option that changes nothing shows that a file is not what the user takes it for.
    fn refuse_idle_options(&self) -> Result<()> {
        use FileFormat::{Edges, Libsvm};
        let format = |operand: &Operand<T>| match operand {
            Operand::Whole(Loaded { reading, .. }) | Operand::Open(Draft { reading, .. }) => {
                reading.format
            }
        };
        let found: Vec<_> = self.operands.iter().filter_map(format).collect();
        let options = self.options;
        for (flag, is_given, formats) in [
            ("--format", options.format.is_some(), options.format.as_slice()),
            ("--index-base", options.index_base.is_some(), &[Edges, Libsvm]),
            ("--features", options.features.is_some(), &[Libsvm]),
            ("--columns", options.columns.is_some(), &[Edges]),
            ("--names", options.names, &[Edges]),
        ] {
            if is_given && !formats.iter().any(|format| found.contains(format)) {
                let list = |formats: &[FileFormat], joint| {
                    Vec::from_iter(formats.iter().map(FileFormat::to_string)).join(joint)
                };
                return Err(Error::InvalidArgument(format!(
                    "{flag} applies to no operand: it is for {}, and they are {}",
                    list(formats, " or "),
                    if found.is_empty() { "no files".into() } else { list(&found, " and ") }
                )));
            }
        }
        Ok(())
    }
}

impl<T> std::fmt::Debug for OperandReader<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OperandReader").field("options", self.options).finish_non_exhaustive()
    }
}

impl<T> Draft<T> {
    /// The error for a file that does not go with the options or with the other operands.
    pub fn refusal(&self, cause: String) -> Error {
        named(Error::InvalidArgument(cause), &self.name)
    }
}

fn whole<T: Scalar>(matrix: AnyMatrix<T>, reading: Reading) -> Operand<T> {
    let (shape, own_width) = (matrix.shape(), matrix.shape().1);
    let extent =
        Extent { shared: shape, own: shape, width_alone: Some(own_width), ..Extent::default() };
    Operand::Whole(Loaded { reading: Reading { own_width, extent, ..reading }, matrix })
}

fn drafts<T>(operands: &mut [Operand<T>], format: FileFormat) -> Vec<&mut Draft<T>> {
    let drafts = operands.iter_mut().filter_map(|operand| match operand {
        Operand::Open(draft) if draft.reading.format == Some(format) => Some(draft),
        _ => None,
    });
    drafts.collect()
}

pub(super) fn named(error: Error, name: &Option<PathBuf>) -> Error {
    match name {
        Some(name) => error.in_file(name),
        None => error,
    }
}
