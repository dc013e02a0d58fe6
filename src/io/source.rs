//! Where an operand comes from.

use std::fmt::{self, Debug};
use std::io::Read;
use std::path::{Path, PathBuf};

/// A file, a stream or a workload to read, with the name that errors call it by.
#[must_use]
pub struct Source<'a> {
    pub(super) name: Option<PathBuf>,
    pub(super) origin: Origin<'a>,
    pub(super) is_mask: bool,
}

pub(super) enum Origin<'a> {
    File(PathBuf),
    Stream(Box<dyn Read + 'a>),
    Workload(String),
}

impl<'a> Source<'a> {
    /// The file at a path.
    pub fn file(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self { name: Some(path.into()), origin: Origin::File(path.into()), is_mask: false }
    }

    /// Any source of bytes. It needs no buffering.
    pub fn stream(name: impl AsRef<Path>, bytes: impl Read + 'a) -> Self {
        Self { name: Some(name.as_ref().into()), ..Self::unnamed(bytes) }
    }

    /// A workload of [`generate`](super::generate).
    pub fn workload(name: &str) -> Self {
        Self { name: Some(name.into()), origin: Origin::Workload(name.into()), is_mask: false }
    }

    /// Keeps only whether each value of a file is zero, as 0 or 1, so that none need fit the
    /// scalar. Repeated entries give 1 if any of them is not zero, under every semiring.
    pub fn as_mask(self) -> Self {
        Self { is_mask: true, ..self }
    }

    pub(super) fn unnamed(bytes: impl Read + 'a) -> Self {
        Self { name: None, origin: Origin::Stream(Box::new(bytes)), is_mask: false }
    }
}

impl Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
