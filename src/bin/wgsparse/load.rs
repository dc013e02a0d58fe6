//! Hands the operands that the user named to the library's reader.

use std::fs::File;
use std::path::Path;

use wgsparse::Scalar;
use wgsparse::io::{Loaded, OperandReader, ReadOptions, Source};

use crate::failure::{Failure, Result};
use crate::progress::Progress;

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

    fn source(self, progress: &Progress) -> Result<Source<'static>> {
        let source = match self.path.to_str() {
            _ if self.is_piped() => Source::stream(self.name(), std::io::stdin()),
            Some(workload) if workload.starts_with("gen:") => Source::workload(workload),
            _ => {
                let file =
                    File::open(self.path).map_err(|cause| Failure::named(self.name(), cause))?;
                if let Some(metadata) = file.metadata().ok().filter(|metadata| metadata.is_file()) {
                    progress.measure(metadata.len());
                }
                Source::stream(self.path, progress.wrap_read(file))
            }
        };
        Ok(if self.is_mask { source.as_mask() } else { source })
    }
}

/// The matrix of each request, all read together.
pub fn load<T: Scalar>(requests: &[Request], options: &ReadOptions) -> Result<Vec<Loaded<T>>> {
    let mut reader = OperandReader::new(options)?;
    for request in requests {
        let progress = Progress::new(format_args!("loading {}", request.name()));
        let source = request.source(&progress)?;
        reader.add(source).map_err(|cause| Failure::of_file(request.name(), cause))?;
    }
    let _progress = Progress::new("sorting the entries");
    let names: Vec<_> = requests.iter().map(|request| request.name()).collect();
    reader.finish().map_err(|cause| Failure::of_file(names.join(" and "), cause))
}

/// The matrix of a command that has one operand.
pub fn load_one<T: Scalar>(request: Request, options: &ReadOptions) -> Result<Loaded<T>> {
    Ok(load(&[request], options)?.remove(0))
}
