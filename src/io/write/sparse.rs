//! Writes a sparse matrix from panels of rows.

use std::io::Write;
use std::ops::Range;

use super::delimited::Delimited;
use super::{Encoding, OutputFormat, WriteOptions};
use crate::io::matrix_market::{append_value, banner};
use crate::io::numpy::{append_element, npy_header};
use crate::io::text::write_chunks;
use crate::{Csr, Error, Hypersparse, Result, Scalar};

/// The most cells of an `.npy` that is made from a sparse matrix, whose few lines could fill a disk.
const MOST_CELLS: u64 = 1 << 32;

/// Writes a sparse matrix one row panel after another, so that it need never be in memory whole and
/// can have any number of entries.
///
/// Values read back to the same bits, except that text has all NaNs alike, and `bool` as the
/// integers 0 and 1. The sink needs no buffering.
///
/// ```
/// use wgsparse::{Csr, io::Writer};
///
/// let row = Csr::from_triplets(1, 3, [(0, 2, 0.5)])?;
/// let mut writer = Writer::new(Vec::new(), 2, 3, 2)?;
/// writer.write_panel(&row)?;
/// writer.write_panel(&row)?;
/// assert!(writer.finish()?.ends_with(b"2 3 2\n1 3 0.5\n2 3 0.5\n"));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "`finish` checks that the file is whole"]
pub struct Writer<W, T> {
    sink: W,
    rows: usize,
    cols: usize,
    rows_left: usize,
    entries_left: u64,
    encoding: Encoding,
    /// What an `.npy` has where there is no entry.
    absent: T,
}

impl<W: Write, T: Scalar> Writer<W, T> {
    /// Writes the header of a `rows`×`cols` matrix with `nnz` entries in all, as Matrix Market
    /// (coordinate, general).
    pub fn new(sink: W, rows: usize, cols: usize, nnz: u64) -> Result<Self> {
        Self::with_options(sink, rows, cols, nnz, &WriteOptions::default())
    }

    /// Like [`new`](Self::new), in any format but `.npz`, for which there is
    /// [`write_npz_to`](crate::io::write_npz_to). An `.npy` has every cell, and at most 2³².
    pub fn with_options(
        mut sink: W,
        rows: usize,
        cols: usize,
        nnz: u64,
        options: &WriteOptions,
    ) -> Result<Self> {
        let (header, encoding) = match options.format {
            OutputFormat::MatrixMarket => {
                let header = format!("{}\n{rows} {cols} {nnz}\n", banner("coordinate", T::KIND));
                (header.into(), Encoding::MatrixMarket)
            }
            OutputFormat::Csv | OutputFormat::Tsv => {
                let table = Delimited::new(options, rows, cols)?;
                (table.header(), Encoding::Delimited(table))
            }
            OutputFormat::Npy => {
                let size = (rows as u64).saturating_mul(cols as u64);
                if size > MOST_CELLS {
                    let what = "the number of cells in an .npy of a sparse matrix";
                    return Err(Error::Limit { what, size, limit: MOST_CELLS });
                }
                (npy_header(T::KIND, &[rows, cols], false), Encoding::Npy)
            }
            OutputFormat::Npz => {
                return Err(Error::InvalidArgument("an .npz cannot be written in panels".into()));
            }
        };
        options.semiring.check(T::KIND)?;
        if options.best_first {
            T::KIND.check_order("putting the best first")?;
        }
        sink.write_all(&header)?;
        let absent = options.semiring.identity();
        Ok(Self { sink, rows, cols, rows_left: rows, entries_left: nnz, encoding, absent })
    }

    /// Writes the next rows.
    pub fn write_panel(&mut self, panel: &Csr<T>) -> Result<()> {
        self.write_rows(panel.rows(), panel, |row| row)
    }

    /// Writes the next rows, in time and memory that do not depend on how many of them are empty.
    pub fn write_hypersparse(&mut self, panel: &Hypersparse<T>) -> Result<()> {
        self.write_rows(panel.rows(), panel.stored_rows(), |row| panel.row_numbers()[row] as usize)
    }

    /// Writes `rows` rows, among which `place` gives the position of each of the stored ones.
    fn write_rows(
        &mut self,
        rows: usize,
        stored: &Csr<T>,
        place: impl Fn(usize) -> usize + Sync,
    ) -> Result<()> {
        let (cols, nnz) = (stored.cols(), stored.nnz());
        if cols != self.cols || rows > self.rows_left || nnz as u64 > self.entries_left {
            return Err(Error::InvalidArgument(format!(
                "a {rows}×{cols} panel with {nnz} entries does not fit the {}",
                self.remainder()
            )));
        }
        let (sink, first_row) = (&mut self.sink, self.rows - self.rows_left);
        match &self.encoding {
            Encoding::MatrixMarket => write_chunks(sink, nnz, |entries, lines| {
                format_entries(stored, |row| first_row + place(row), entries, lines)
            }),
            Encoding::Delimited(table) => {
                let ranking = table.ranking(stored)?;
                write_chunks(sink, nnz, |entries, lines| {
                    for (row, entries) in by_row(stored, entries) {
                        for entry in entries {
                            let entry =
                                ranking.as_ref().map_or(entry, |order| order[entry] as usize);
                            let (column, value) = (stored.columns()[entry], stored.values()[entry]);
                            table.line(first_row + place(row), column as usize, value, lines);
                        }
                    }
                })
            }
            Encoding::Npy => {
                let cell = |row: u32| place(row as usize) as u64 * cols as u64;
                let entries =
                    stored.triplets().map(|(i, j, value)| (cell(i) + u64::from(j), value));
                write_cells(sink, rows as u64 * cols as u64, entries, self.absent)
            }
        }?;
        self.rows_left -= rows;
        self.entries_left -= nnz as u64;
        Ok(())
    }

    /// Checks that the panels had all the rows and entries of the header, and flushes the sink.
    pub fn finish(mut self) -> Result<W> {
        if self.rows_left > 0 || self.entries_left > 0 {
            return Err(Error::InvalidArgument(format!("no panel gave the {}", self.remainder())));
        }
        self.sink.flush()?;
        Ok(self.sink)
    }

    fn remainder(&self) -> String {
        format!("remaining {}×{} with {} entries", self.rows_left, self.cols, self.entries_left)
    }
}

/// Each row that has some of these consecutive entries of a panel, with those that it has.
fn by_row<T: Scalar>(
    panel: &Csr<T>,
    entries: Range<usize>,
) -> impl Iterator<Item = (usize, Range<usize>)> {
    let first = panel.row_offsets().partition_point(|&start| start as usize <= entries.start) - 1;
    let spans = (first..panel.rows()).map(|row| (row, panel.span(row)));
    (spans.take_while(move |(_, span)| span.start < entries.end))
        .map(move |(row, span)| (row, span.start.max(entries.start)..span.end.min(entries.end)))
}

/// Appends a line of Matrix Market for each of some consecutive entries of a panel.
fn format_entries<T: Scalar>(
    panel: &Csr<T>,
    row_in_file: impl Fn(usize) -> usize,
    entries: Range<usize>,
    lines: &mut Vec<u8>,
) {
    let (mut row_digits, mut column_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
    for (row, entries) in by_row(panel, entries) {
        let row_text = row_digits.format(row_in_file(row) + 1).as_bytes();
        for entry in entries {
            lines.extend_from_slice(row_text);
            lines.push(b' ');
            lines.extend_from_slice(column_digits.format(panel.columns()[entry] + 1).as_bytes());
            lines.push(b' ');
            append_value(panel.values()[entry], lines);
        }
    }
}

/// Writes `count` elements of an `.npy`, which are `absent` but for some at rising places.
fn write_cells<T: Scalar>(
    sink: &mut dyn Write,
    count: u64,
    entries: impl Iterator<Item = (u64, T)>,
    absent: T,
) -> Result<()> {
    const AT_ONCE: u64 = 1 << 16;
    let (mut entries, mut bytes) = (entries.peekable(), Vec::new());
    for start in (0..count).step_by(AT_ONCE as usize) {
        bytes.clear();
        for place in start..count.min(start + AT_ONCE) {
            let entry = entries.next_if(|entry| entry.0 == place);
            append_element(entry.map_or(absent, |entry| entry.1), &mut bytes);
        }
        sink.write_all(&bytes)?;
    }
    Ok(())
}
