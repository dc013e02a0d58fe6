//! Where a result is written.

mod interrupt;
mod matrix;

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wgsparse::io::{OutputFile, OutputFormat};

use crate::cli::console;
use crate::cli::failure::{Failure, Result, require};

/// An open destination. Until [`Output::commit`], a file that was there is as it was.
pub struct Output {
    path: PathBuf,
    /// That of a matrix which is written here.
    format: OutputFormat,
    /// None for standard output.
    file: Option<RefCell<OutputFile>>,
}

impl Output {
    /// Opens the destination now, so that a bad path is reported before any long work.
    pub fn open(path: &Path, json: bool) -> Result<Self> {
        let is_stdout =
            matches!(path.to_str(), Some("-" | "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1"));
        require(!(is_stdout && json), "--json and -o - both need standard output")?;
        let file = (!is_stdout).then(|| interrupt::create(path)).transpose()?;
        Ok(Self {
            path: path.into(),
            format: OutputFormat::default(),
            file: file.map(RefCell::new),
        })
    }

    /// Like [`Output::open`], for a matrix in the format that the name asks for.
    pub fn for_matrix(path: &Path, json: bool) -> Result<Self> {
        let format =
            OutputFormat::of_path(path).map_err(|cause| Failure::Usage(cause.to_string()))?;
        Ok(Self { format, ..Self::open(path, json)? })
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
        file.into_inner().commit()?;
        console::print(summary)
    }

    pub fn failure(&self, cause: impl Into<wgsparse::Error>) -> Failure {
        match self.file {
            Some(_) => Failure::of_file(self.path.display(), cause.into()),
            None => Failure::of_stdout(cause),
        }
    }
}
