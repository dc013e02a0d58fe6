//! Puts the row panels of a sparse result together.

use crate::io::{AnyMatrix, check_rows};
use crate::matrix::growing::GrowingCsr;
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
    pub(super) matrix: GrowingCsr<T>,
    /// A panel that has all the rows is not copied.
    only: Option<Csr<T>>,
}

impl<T: Scalar> PanelStack<T> {
    /// Takes the room for a matrix of this size now, so that one too large is refused before any panel
    /// is computed. The limits are those of [`AnyMatrix::into_csr`].
    pub fn new(rows: usize, cols: usize, nnz: u64) -> Result<Self> {
        check_rows(rows as u64, nnz)?;
        let nnz = Error::check_index("the number of entries to hold as one matrix", nnz)? as usize;
        Ok(Self { size: (rows, cols, nnz), matrix: GrowingCsr::with_room(rows, nnz)?, only: None })
    }

    /// Adds the next rows. Every cell of a dense panel is an entry.
    pub fn push(&mut self, panel: AnyMatrix<T>) -> Result<()> {
        let panel = match panel {
            AnyMatrix::Hypersparse(panel) => panel.into_csr()?,
            panel => panel.into_csr()?,
        };
        let size = (panel.rows(), panel.cols(), panel.nnz());
        self.check_fit(size)?;
        match size == self.size {
            true => self.only = Some(panel),
            false => self.matrix.extend(&panel),
        }
        Ok(())
    }

    pub(super) fn rows_left(&self) -> usize {
        if self.only.is_some() { 0 } else { self.size.0 - self.matrix.size().0 }
    }

    /// Refuses a panel for which there is no room.
    pub(super) fn check_fit(&self, (rows, cols, nnz): (usize, usize, usize)) -> Result<()> {
        if cols != self.size.1
            || rows > self.rows_left()
            || nnz > self.size.2 - self.matrix.size().1
        {
            return Err(Error::InvalidArgument("the panel does not fit the matrix".into()));
        }
        Ok(())
    }

    /// The matrix, once it has all its rows and entries.
    pub fn finish(self) -> Result<Csr<T>> {
        let Self { size: (rows, cols, nnz), matrix, only } = self;
        match only {
            Some(only) => Ok(only),
            None if matrix.size() == (rows, nnz) => Ok(matrix.into_csr(cols)),
            None => Err(Error::InvalidArgument("the panels do not make up the matrix".into())),
        }
    }
}
