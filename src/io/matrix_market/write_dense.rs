//! Writes an `array` file.

use std::io::Write;
use std::marker::PhantomData;

use super::header::banner;
use crate::io::text::{number, write_chunks};
use crate::{Dense, Error, Result, Scalar};

/// Writes a dense matrix as Matrix Market (array, general), some columns at a time, so that it need
/// never be in memory whole.
///
/// The format lists column after column, so the writer takes panels of columns, or row panels of the
/// transpose. Values are written as [`Writer`](super::Writer) writes them. The sink needs no
/// buffering.
///
/// ```
/// use wgsparse::{Dense, io::DenseWriter};
///
/// let mut writer = DenseWriter::new(Vec::new(), 2, 3)?; // [1 3 5; 2 4 6]
/// writer.write_transposed(&Dense::new(2, 2, vec![1, 2, 3, 4])?)?;
/// writer.write_transposed(&Dense::new(1, 2, vec![5, 6])?)?;
/// assert!(writer.finish()?.ends_with(b"2 3\n1\n2\n3\n4\n5\n6\n"));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "`finish` checks that the file is whole"]
pub struct DenseWriter<W, T> {
    sink: W,
    rows: usize,
    cols_left: usize,
    scalar: PhantomData<T>,
}

impl<W: Write, T: Scalar> DenseWriter<W, T> {
    /// Writes the header of a `rows`×`cols` matrix.
    pub fn new(mut sink: W, rows: usize, cols: usize) -> Result<Self> {
        sink.write_all(format!("{}\n{rows} {cols}\n", banner("array", T::KIND)).as_bytes())?;
        Ok(Self { sink, rows, cols_left: cols, scalar: PhantomData })
    }

    /// Writes the next columns, which are the rows of `transposed`.
    pub fn write_transposed(&mut self, transposed: &Dense<T>) -> Result<()> {
        let values = transposed.values();
        self.write_values(transposed.cols(), transposed.rows(), |place| values[place])
    }

    /// Writes the next columns, which are the columns of `panel`. A whole matrix is one panel.
    pub fn write_columns(&mut self, panel: &Dense<T>) -> Result<()> {
        let (rows, cols, values) = (panel.rows(), panel.cols(), panel.values());
        self.write_values(rows, cols, |place| values[place % rows * cols + place / rows])
    }

    /// Checks that all the columns of the header were written, and flushes the sink.
    pub fn finish(mut self) -> Result<W> {
        if self.cols_left > 0 {
            return Err(Error::InvalidArgument(format!("no panel gave the {}", self.remainder())));
        }
        self.sink.flush()?;
        Ok(self.sink)
    }

    fn write_values(
        &mut self,
        rows: usize,
        cols: usize,
        value: impl Fn(usize) -> T + Sync,
    ) -> Result<()> {
        if rows != self.rows || cols > self.cols_left {
            return Err(Error::InvalidArgument(format!(
                "{cols} columns of {rows} values do not fit the {}",
                self.remainder()
            )));
        }
        write_chunks(&mut self.sink, rows * cols, |places, text| {
            for place in places {
                number::format(value(place), text);
                text.push(b'\n');
            }
        })?;
        self.cols_left -= cols;
        Ok(())
    }

    fn remainder(&self) -> String {
        format!("remaining {} columns of {} values", self.cols_left, self.rows)
    }
}

/// Writes a whole matrix.
pub(in crate::io) fn write_dense<T: Scalar>(sink: &mut dyn Write, matrix: &Dense<T>) -> Result<()> {
    let mut writer = DenseWriter::new(sink, matrix.rows(), matrix.cols())?;
    writer.write_columns(matrix)?;
    writer.finish().map(drop)
}
