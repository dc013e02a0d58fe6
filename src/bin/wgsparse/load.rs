//! Hands the operands that the user named to the library's reader.

use std::fs::{File, Metadata};
use std::path::Path;

use indicatif::ProgressBar;
use wgsparse::io::{OperandReader, ReadOptions, Source};
use wgsparse::{Scalar, ScalarKind};

use crate::cli::failure::{Failure, Result};
use crate::cli::input::Input;
use crate::cli::progress::Progress;

/// An operand as the user named it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub path: &'a Path,
    /// Only whether each value is zero matters.
    pub is_mask: bool,
}

impl<'a> Request<'a> {
    pub fn values(path: &'a Path) -> Self {
        Self { path, is_mask: false }
    }

    pub fn name(self) -> String {
        if self.is_piped() { "standard input".into() } else { self.path.display().to_string() }
    }

    /// Whether the two give one matrix. Standard input can be read only once.
    pub fn is_same(self, other: Self) -> bool {
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        identity(self.path) == identity(other.path)
            && (self.is_mask == other.is_mask || self.is_piped())
    }

    fn is_piped(self) -> bool {
        self.path == Path::new("-")
    }

    fn open(self) -> Result<Opened<'a>> {
        let (bar, mut length) = (ProgressBar::hidden(), None);
        let source = match self.path.to_str() {
            _ if self.is_piped() => Source::stream(self.name(), std::io::stdin()),
            Some(workload) if workload.starts_with("gen:") => Source::workload(workload),
            _ => {
                let file =
                    File::open(self.path).map_err(|cause| Failure::named(self.name(), cause))?;
                length = file.metadata().ok().filter(Metadata::is_file).map(|found| found.len());
                Source::stream(self.path, bar.wrap_read(file))
            }
        };
        let source = if self.is_mask { source.as_mask() } else { source };
        Ok(Opened { request: self, source, bar, length })
    }
}

struct Opened<'a> {
    request: Request<'a>,
    source: Source<'static>,
    /// It counts the bytes read, of `length` if that is known.
    bar: ProgressBar,
    length: Option<u64>,
}

/// A command's operands, open and not yet read. One that is named twice is read once, and shared.
pub struct Operands<'a> {
    distinct: Vec<Opened<'a>>,
    /// Where each request is in `distinct`.
    places: Vec<usize>,
}

impl<'a> Operands<'a> {
    pub fn open(requests: &[Request<'a>]) -> Result<Self> {
        let (mut distinct, mut places) = (Vec::<Opened>::new(), Vec::new());
        for &request in requests {
            let twin = distinct.iter().position(|other| other.request.is_same(request));
            places.push(twin.unwrap_or(distinct.len()));
            if twin.is_none() {
                distinct.push(request.open()?);
            }
        }
        Ok(Self { distinct, places })
    }

    /// The types that the files give their values, where they do. A mask's is left out.
    fn declared_types(&mut self) -> Result<Vec<ScalarKind>> {
        let values = self.distinct.iter_mut().filter(|opened| !opened.request.is_mask);
        let declared = values.map(|Opened { request, source, .. }| {
            source.declared_type().map_err(|cause| Failure::of_file(request.name(), cause))
        });
        declared.filter_map(Result::transpose).collect()
    }

    /// The type to compute in: the one asked for, or else `c128` if a file is complex, or `f64`.
    pub fn type_for_work(&mut self, asked: Option<ScalarKind>) -> Result<ScalarKind> {
        Ok(match asked {
            Some(scalar) => scalar,
            None if self.declared_types()?.iter().any(|kind| kind.is_complex()) => ScalarKind::C128,
            None => ScalarKind::F64,
        })
    }

    /// The type to read a lone file in: the one asked for, or else one that holds all that it may have.
    pub fn type_for_reading(&mut self, asked: Option<ScalarKind>) -> Result<ScalarKind> {
        let Opened { request, source, .. } = &mut self.distinct[0];
        let widest =
            || source.widest_type().map_err(|cause| Failure::of_file(request.name(), cause));
        asked.map_or_else(widest, Ok)
    }

    /// The matrix of each request, all read together.
    pub fn read<T: Scalar>(self, options: &ReadOptions) -> Result<Vec<Input<T>>> {
        let names: Vec<_> = self.distinct.iter().map(|opened| opened.request.name()).collect();
        let mut reader = OperandReader::new(options)?;
        for (Opened { source, bar, length, .. }, name) in self.distinct.into_iter().zip(&names) {
            let progress = Progress::showing(bar, format_args!("loading {name}"));
            length.into_iter().for_each(|length| progress.measure(length));
            reader.add(source).map_err(|cause| Failure::of_file(name, cause))?;
        }
        let loaded = Progress::new("sorting the entries").during(|| reader.finish());
        let loaded = loaded.map_err(|cause| Failure::of_file(names.join(" and "), cause))?;
        let input =
            |place: usize| Input { name: names[place].clone(), loaded: loaded[place].clone() };
        Ok(self.places.into_iter().map(input).collect())
    }

    /// The matrix of a command that has one operand.
    pub fn read_one<T: Scalar>(self, options: &ReadOptions) -> Result<Input<T>> {
        Ok(self.read(options)?.remove(0))
    }

    pub fn read_pair<T: Scalar>(self, options: &ReadOptions) -> Result<[Input<T>; 2]> {
        let mut both = self.read(options)?;
        Ok([both.remove(0), both.remove(0)])
    }
}
