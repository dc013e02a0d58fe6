//! Turns the name of an operand into the matrix that its file or workload holds.

use std::fs::File;
use std::path::Path;
use std::rc::Rc;

use wgsparse::io::{self, AnyMatrix};
use wgsparse::{Csr, Scalar, reference};

use crate::allocate::try_copy;
use crate::failure::{Failure, Result};
use crate::measurement::Size;
use crate::progress::Progress;

/// A matrix as it was read. Clones share it.
#[derive(Clone)]
pub struct Input<T> {
    pub name: String,
    pub rows: usize,
    /// The file is an array, so every cell is an entry.
    pub is_dense: bool,
    /// Every row or, of a hypersparse matrix, those with entries.
    pub stored: Rc<Csr<T>>,
    /// Those of the stored rows of a hypersparse matrix.
    row_numbers: Option<Rc<Vec<u32>>>,
}

impl<T: Scalar> Input<T> {
    pub fn read(operand: &Path) -> Result<Self> {
        let is_piped = operand == Path::new("-");
        let name = if is_piped { "standard input".into() } else { operand.display().to_string() };
        let progress = Progress::new(format_args!("loading {name}"));
        let matrix = match operand.to_str() {
            _ if is_piped => io::read_any_from(std::io::stdin()),
            Some(workload) if workload.starts_with("gen:") => {
                io::generate(workload).map(AnyMatrix::Sparse)
            }
            _ => read_file(operand, &progress),
        };
        let input = matrix.and_then(|matrix| Self::new(name.clone(), matrix));
        input.map_err(|cause| Failure::named(name, cause))
    }

    /// A matrix that is named twice is read once, and shared.
    pub fn read_pair(first: &Path, second: &Path) -> Result<[Self; 2]> {
        let input = Self::read(first)?;
        let other = if is_same(first, second) { input.clone() } else { Self::read(second)? };
        Ok([input, other])
    }

    pub fn new(name: String, matrix: AnyMatrix<T>) -> wgsparse::Result<Self> {
        let is_dense = matches!(matrix, AnyMatrix::Dense(_));
        let (rows, stored, row_numbers) = match matrix {
            AnyMatrix::Hypersparse(matrix) => {
                let (stored, numbers) = (matrix.stored_rows(), matrix.row_numbers());
                // Unlike clones, these copies can fail.
                (
                    matrix.rows(),
                    stored.slice_rows(0..stored.rows())?,
                    Some(try_copy(numbers)?.into()),
                )
            }
            matrix => matrix.into_csr().map(|matrix| (matrix.rows(), matrix, None))?,
        };
        Ok(Self { name, rows, is_dense, stored: stored.into(), row_numbers })
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.stored.cols())
    }

    pub fn size(&self) -> Size {
        (self.rows, self.stored.cols(), self.stored.nnz() as u64)
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, T)> {
        let number =
            |row: u32| self.row_numbers.as_ref().map_or(row, |numbers| numbers[row as usize]);
        self.stored.triplets().map(move |(row, column, value)| (number(row), column, value))
    }

    /// For a command that looks at the pattern alone: an array has no other way to leave out an entry.
    pub fn without_array_zeros(self) -> Result<Self> {
        if !self.is_dense {
            return Ok(self);
        }
        let stored = reference::select_values(&self.stored, "a != 0", None)?.into();
        Ok(Self { stored, is_dense: false, ..self })
    }

    pub fn cast<U: Scalar>(self) -> Result<Input<U>> {
        let Self { name, rows, is_dense, stored, row_numbers } = self;
        Ok(Input { name, rows, is_dense, stored: reference::cast(&stored)?.into(), row_numbers })
    }
}

/// Whether two operands name one matrix.
pub fn is_same(first: &Path, second: &Path) -> bool {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    identity(first) == identity(second)
}

fn read_file<T: Scalar>(path: &Path, progress: &Progress) -> wgsparse::Result<AnyMatrix<T>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        progress.measure(metadata.len());
    }
    io::read_any_from(progress.wrap_read(file))
}
