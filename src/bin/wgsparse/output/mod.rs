//! Where a result is written.

mod interrupt;
mod matrix;

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wgsparse::io::OutputFile;

use crate::console;
use crate::failure::{Failure, Result, require};

/// An open destination. Until [`Output::commit`], a file that was there is as it was.
pub struct Output {
    path: PathBuf,
    /// None for standard output.
    file: Option<RefCell<OutputFile>>,
}

impl Output {
    /// Opens the destination now, so that a bad path is reported before any long work.
    pub fn open(path: &Path, json: bool) -> Result<Self> {
        let is_zipped_twice = path.to_string_lossy().to_ascii_lowercase().ends_with(".npz.gz");
        require(!is_zipped_twice, "an .npz is compressed already: drop the .gz")?;
        let is_stdout =
            matches!(path.to_str(), Some("-" | "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1"));
        require(!(is_stdout && json), "--json and -o - both need standard output")?;
        let file = (!is_stdout).then(|| interrupt::create(path)).transpose();
        let file = file.map_err(|cause| Failure::named(path.display(), cause))?;
        Ok(Self { path: path.into(), file: file.map(RefCell::new) })
    }

    /// The extension of the name, in lower case.
    pub fn extension(&self) -> Option<String> {
        Some(self.path.extension()?.to_string_lossy().to_ascii_lowercase())
    }

    /// Lends the destination.
    pub fn write_with(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let sink: &mut dyn Write = match &self.file {
            Some(file) => &mut *file.borrow_mut(),
            None => &mut io::stdout(),
        };
        write(sink)?;
        sink.flush().map_err(|cause| self.failure(cause))
    }

    /// Puts the file in its place, and prints the summary where it cannot mix with the matrix.
    pub fn commit(self, summary: impl Display) -> Result<()> {
        let Some(file) = self.file else {
            console::aside(summary);
            return Ok(());
        };
        file.into_inner().commit().map_err(|cause| Failure::named(self.path.display(), cause))?;
        console::print(summary)
    }

    pub fn failure(&self, cause: impl Into<wgsparse::Error>) -> Failure {
        match self.file {
            Some(_) => Failure::named(self.path.display(), cause),
            None => Failure::of_stdout(cause),
        }
    }
}
