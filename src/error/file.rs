//! Puts the name of a file into an error.

use std::io;
use std::path::{Path, PathBuf};

use super::Error;

/// What an [`Error::Io`] holds once it names its file. The system's own error is its source.
#[derive(Debug, thiserror::Error)]
#[error("{}: {source}", path.display())]
struct InFile {
    path: PathBuf,
    source: io::Error,
}

impl Error {
    /// The same variant, with the path in its message. The limits on sizes and on memory have no
    /// place for one, and stay as they are.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        let named = |cause| format!("{}: {cause}", path.display());
        match self {
            Self::Io(error) => Self::Io(Self::io_in_file(error, path)),
            Self::Parse { line, cause, .. } => Self::Parse { path: Some(path.into()), line, cause },
            Self::InvalidMatrix(cause) => Self::InvalidMatrix(named(cause)),
            Self::InvalidArgument(cause) => Self::InvalidArgument(named(cause)),
            other => other,
        }
    }

    /// An error of the same kind that names the path, unless it names one already.
    pub(crate) fn io_in_file(source: io::Error, path: &Path) -> io::Error {
        if source.get_ref().is_some_and(|inner| inner.is::<InFile>()) {
            return source;
        }
        io::Error::new(source.kind(), InFile { path: path.into(), source })
    }

    /// A fault in a line of a file whose name is not known here.
    pub(crate) fn at_line(line: u64, cause: impl Into<String>) -> Self {
        Self::Parse { path: None, line, cause: cause.into() }
    }
}
