//! Writes a dense matrix from panels of columns.

use std::io::Write;
use std::marker::PhantomData;

use super::delimited::Delimited;
use super::{Encoding, OutputFormat, WriteOptions};
use crate::io::matrix_market::{append_value, banner};
use crate::io::numpy::{append_element, npy_header};
use crate::io::text::write_chunks;
use crate::{Dense, Error, Result, Scalar};

/// Writes a dense matrix some columns at a time, so that it need never be in memory whole.
///
/// Every format lists column after column, so the writer takes panels of columns, or row panels of the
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
    cols: usize,
    cols_left: usize,
    encoding: Encoding,
    scalar: PhantomData<T>,
}

impl<W: Write, T: Scalar> DenseWriter<W, T> {
    /// Writes the header of a `rows`×`cols` matrix, as Matrix Market (array, general).
    pub fn new(sink: W, rows: usize, cols: usize) -> Result<Self> {
        Self::with_options(sink, rows, cols, &WriteOptions::default())
    }

    /// Like [`new`](Self::new), in any format but `.npz`. An `.npy` is in Fortran's order.
    pub fn with_options(
        mut sink: W,
        rows: usize,
        cols: usize,
        options: &WriteOptions,
    ) -> Result<Self> {
        let (header, encoding) = match options.format {
            OutputFormat::MatrixMarket => {
                let header = format!("{}\n{rows} {cols}\n", banner("array", T::KIND));
                (header.into(), Encoding::MatrixMarket)
            }
            OutputFormat::Csv | OutputFormat::Tsv => {
                let table = Delimited::new(options, rows, cols)?;
                (table.header(), Encoding::Delimited(table))
            }
            OutputFormat::Npy => (npy_header(T::KIND, &[rows, cols], true), Encoding::Npy),
            OutputFormat::Npz => {
                let cause = "only a sparse matrix can be written as .npz: write .npy";
                return Err(Error::InvalidArgument(cause.into()));
            }
        };
        sink.write_all(&header)?;
        Ok(Self { sink, rows, cols, cols_left: cols, encoding, scalar: PhantomData })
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

    /// Checks that all the cells of the header were written, and flushes the sink.
    pub fn finish(mut self) -> Result<W> {
        if self.cols_left > 0 && self.rows > 0 {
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
        let first_column = self.cols - self.cols_left;
        write_chunks(&mut self.sink, rows * cols, |places, text| {
            for place in places {
                match &self.encoding {
                    Encoding::MatrixMarket => append_value(value(place), text),
                    Encoding::Npy => append_element(value(place), text),
                    Encoding::Delimited(table) => {
                        table.line(place % rows, first_column + place / rows, value(place), text)
                    }
                }
            }
        })?;
        self.cols_left -= cols;
        Ok(())
    }

    fn remainder(&self) -> String {
        format!("remaining {} columns of {} values", self.cols_left, self.rows)
    }
}
