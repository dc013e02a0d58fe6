//! An operation under way, whose result is a matrix that comes in panels.

use std::time::Duration;

use wgsparse::io::AnyMatrix;
use wgsparse::{Csr, Dense, DenseMatrix, Matrix, Scalar, reference};

use crate::allocate::try_with_capacity;
use crate::failure::{Result, check_limit};
use crate::measurement::{Measurement, Size, Work, timed};
use crate::tiles;

/// The panels follow the order of the file: rows of a sparse result, and columns of a dense one.
pub enum Run<'a, T> {
    Sparse(Stream<'a, Csr<T>>),
    Dense(Stream<'a, Columns<T>>),
}

/// Consecutive columns of a dense result.
pub struct Columns<T> {
    pub cells: Dense<T>,
    /// They are the rows of `cells`.
    pub is_transposed: bool,
}

/// A panel that has been computed, and is downloaded only if it is wanted.
pub struct Panel<P> {
    entries: u64,
    fetch: Box<dyn FnOnce() -> wgsparse::Result<P>>,
}

/// Computes the next panel, and brings the record of the work up to date.
type Source<'a, P> = Box<dyn FnMut(&mut Work) -> wgsparse::Result<Option<Panel<P>>> + 'a>;

/// As an iterator it gives the panels, downloaded.
pub struct Stream<'a, P> {
    /// The time is that of the computing alone.
    so_far: Measurement,
    source: Source<'a, P>,
}

impl<T: Scalar> Run<'_, T> {
    pub fn size(&self) -> Size {
        match self {
            Self::Sparse(stream) => stream.so_far.size,
            Self::Dense(stream) => stream.so_far.size,
        }
    }

    /// Computes the remaining panels without downloading them, and tells `done` each one's entries.
    pub fn finish(self, done: impl Fn(u64)) -> Result<Measurement> {
        match self {
            Self::Sparse(stream) => stream.finish(done),
            Self::Dense(stream) => stream.finish(done),
        }
    }
}

impl<'a, T: Scalar> Run<'a, T> {
    /// The result as panels of rows. A dense one is gathered whole.
    pub fn into_rows(self) -> Result<Box<dyn Iterator<Item = Result<Csr<T>>> + 'a>> {
        let stream = match self {
            Self::Sparse(stream) => return Ok(Box::new(stream)),
            Self::Dense(stream) => stream,
        };
        let (rows, cols, cells) = stream.so_far.size;
        let transposed = stream.map(|panel| {
            let Columns { cells, is_transposed } = panel?;
            let cells = AnyMatrix::Dense(cells).into_csr()?;
            Ok(if is_transposed { cells } else { reference::transpose(&cells)? })
        });
        let whole = reference::transpose(&join((cols, rows, cells), transposed)?)?;
        Ok(Box::new(std::iter::once(Ok(whole))))
    }
}

impl<'a, P> Stream<'a, P> {
    /// `time` is what it took to get this far.
    pub fn new(
        size: Size,
        time: Duration,
        work: Work,
        source: impl FnMut(&mut Work) -> wgsparse::Result<Option<Panel<P>>> + 'a,
    ) -> Self {
        Self { so_far: Measurement { size, time, work }, source: Box::new(source) }
    }

    fn finish(mut self, done: impl Fn(u64)) -> Result<Measurement> {
        while let Some(panel) = self.next_panel()? {
            done(panel.entries);
        }
        Ok(self.so_far)
    }

    fn next_panel(&mut self) -> Result<Option<Panel<P>>> {
        let (panel, time) = timed(|| Ok((self.source)(&mut self.so_far.work)?))?;
        self.so_far.time += time;
        Ok(panel)
    }
}

impl<P> Iterator for Stream<'_, P> {
    type Item = Result<P>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_panel().transpose()?.and_then(|panel| Ok((panel.fetch)()?)))
    }
}

impl<T: Scalar> From<Csr<T>> for Panel<Csr<T>> {
    fn from(panel: Csr<T>) -> Self {
        Self { entries: panel.nnz() as u64, fetch: Box::new(|| Ok(panel)) }
    }
}

impl<T: Scalar> From<Matrix<T>> for Panel<Csr<T>> {
    fn from(panel: Matrix<T>) -> Self {
        Self { entries: panel.nnz() as u64, fetch: Box::new(move || panel.download().wait()) }
    }
}

impl<T: Scalar> Panel<Columns<T>> {
    pub fn on_host(cells: Dense<T>, is_transposed: bool) -> Self {
        let entries = cells.values().len() as u64;
        Self { entries, fetch: Box::new(move || Ok(Columns { cells, is_transposed })) }
    }

    /// A panel from its [tiles].
    pub fn on_device(tiles: Vec<DenseMatrix<T>>, is_transposed: bool) -> Self {
        let entries = tiles.iter().map(|tile| tile.rows() as u64 * tile.cols() as u64).sum();
        let fetch = move || {
            let tiles: wgsparse::Result<_> =
                tiles.iter().map(|tile| tile.download().wait()).collect();
            Ok(Columns { cells: tiles::join(tiles?, is_transposed)?, is_transposed })
        };
        Self { entries, fetch: Box::new(fetch) }
    }
}

/// The size of a dense result.
pub fn dense_size(rows: usize, cols: usize) -> Size {
    (rows, cols, rows as u64 * cols as u64)
}

/// The matrix of this size whose rows the panels hold. It has its room before any is computed.
pub fn join<T: Scalar>(
    (rows, cols, nnz): Size,
    panels: impl Iterator<Item = Result<Csr<T>>>,
) -> Result<Csr<T>> {
    check_limit("the number of entries to hold as one matrix", nnz, u32::MAX.into())?;
    let mut offsets = try_with_capacity(rows + 1)?;
    let (mut columns, mut values) =
        (try_with_capacity(nnz as usize)?, try_with_capacity(nnz as usize)?);
    offsets.push(0);
    for panel in panels {
        let (panel, start) = (panel?, columns.len() as u32);
        if panel.rows() == rows {
            return Ok(panel);
        }
        offsets.extend(panel.row_offsets()[1..].iter().map(|offset| start + offset));
        columns.extend(panel.columns());
        values.extend(panel.values());
    }
    Ok(Csr::new(offsets.len() - 1, cols, offsets, columns, values)?)
}
