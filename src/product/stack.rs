//! Puts the row panels of a sparse result together.

use rayon::prelude::*;

use crate::allocate::try_with_capacity;
use crate::io::{AnyMatrix, check_rows};
use crate::{Csr, Error, Result, Scalar};

/// Gathers the panels of a sparse result into one [`Csr`], for a format that is not written in panels.
///
/// ```
/// use wgsparse::{Csr, PanelStack, io::AnyMatrix};
///
/// let row = Csr::from_triplets(1, 3, [(0, 2, 5)])?;
/// let mut stack = PanelStack::new(2, 3, 2)?;
/// (0..2).try_for_each(|_| stack.push(AnyMatrix::Sparse(row.clone())))?;
/// assert_eq!(stack.finish()?, Csr::from_triplets(2, 3, [(0, 2, 5), (1, 2, 5)])?);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Debug)]
pub struct PanelStack<T> {
    size: (usize, usize, usize),
    row_offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
    /// A panel that has all the rows is not copied.
    only: Option<Csr<T>>,
}

impl<T: Scalar> PanelStack<T> {
    /// Takes the room for a matrix of this size now, so that one too large is refused before any panel
    /// is computed. The limits are those of [`AnyMatrix::into_csr`].
    pub fn new(rows: usize, cols: usize, nnz: u64) -> Result<Self> {
        check_rows(rows as u64, nnz)?;
        let nnz = Error::check_index("the number of entries to hold as one matrix", nnz)? as usize;
        let mut row_offsets = try_with_capacity(rows + 1)?;
        row_offsets.push(0);
        let (columns, values) = (try_with_capacity(nnz)?, try_with_capacity(nnz)?);
        Ok(Self { size: (rows, cols, nnz), row_offsets, columns, values, only: None })
    }

    /// Adds the next rows. Every cell of a dense panel is an entry.
    pub fn push(&mut self, panel: AnyMatrix<T>) -> Result<()> {
        let panel = match panel {
            AnyMatrix::Hypersparse(panel) => panel.into_csr()?,
            panel => panel.into_csr()?,
        };
        let ((rows, cols, nnz), start) = (self.size, self.columns.len());
        let rows_left = if self.only.is_some() { 0 } else { rows + 1 - self.row_offsets.len() };
        if panel.cols() != cols || panel.rows() > rows_left || panel.nnz() > nnz - start {
            return Err(Error::InvalidArgument("the panel does not fit the matrix".into()));
        }
        if (panel.rows(), panel.nnz()) == (rows, nnz) {
            self.only = Some(panel);
            return Ok(());
        }
        self.row_offsets
            .extend(panel.row_offsets()[1..].iter().map(|offset| start as u32 + offset));
        self.columns.par_extend(panel.columns().par_iter().with_min_len(1 << 16));
        self.values.par_extend(panel.values().par_iter().with_min_len(1 << 16));
        Ok(())
    }

    /// The matrix, once it has all its rows and entries.
    pub fn finish(self) -> Result<Csr<T>> {
        let Self { size: (rows, cols, nnz), row_offsets, columns, values, only } = self;
        match only {
            Some(only) => Ok(only),
            None if (row_offsets.len(), columns.len()) == (rows + 1, nnz) => {
                Ok(Csr::from_valid_parts(cols, row_offsets, columns, values))
            }
            None => Err(Error::InvalidArgument("the panels do not make up the matrix".into())),
        }
    }
}
