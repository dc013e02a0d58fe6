//! The lines of CSV and TSV.

use csv_core::{QuoteStyle, WriterBuilder};

use super::{OutputFormat, WriteOptions};
use crate::io::Labels;
use crate::io::text::number;
use crate::{Csr, Error, Result, Scalar, Semiring};

#[derive(Debug)]
pub(super) struct Delimited {
    separator: u8,
    rows: Fields,
    cols: Fields,
    /// What decides which value is the best, if rows are ranked.
    ranked_under: Option<Semiring>,
}

/// The labels of one side, as they are written.
#[derive(Debug)]
enum Fields {
    Numbers(u32),
    /// Each ends with the separator.
    Names(Vec<Vec<u8>>),
}

impl Delimited {
    pub fn new(options: &WriteOptions, rows: usize, cols: usize) -> Result<Self> {
        let separator = if options.format == OutputFormat::Tsv { b'\t' } else { b',' };
        let fields = |labels: &Labels, count| match labels {
            Labels::Numbers(first) => Ok(Fields::Numbers(*first)),
            Labels::Names(names) if names.len() >= count => {
                Ok(Fields::Names(encode(names, separator)))
            }
            Labels::Names(names) => Err(Error::InvalidArgument(format!(
                "{} names are too few for a {rows}×{cols} matrix",
                names.len()
            ))),
        };
        Ok(Self {
            separator,
            rows: fields(&options.labels[0], rows)?,
            cols: fields(&options.labels[1], cols)?,
            ranked_under: options.best_first.then(|| options.semiring.clone()),
        })
    }

    pub fn header(&self) -> Vec<u8> {
        [&b"row"[..], b"col", b"value\n"].join(&self.separator)
    }

    /// Appends the line of an entry.
    pub fn line<T: Scalar>(&self, row: usize, column: usize, value: T, text: &mut Vec<u8>) {
        for (fields, index) in [(&self.rows, row), (&self.cols, column)] {
            match fields {
                Fields::Names(names) => text.extend_from_slice(&names[index]),
                Fields::Numbers(first) => {
                    let mut digits = itoa::Buffer::new();
                    text.extend_from_slice(
                        digits.format(index as u64 + u64::from(*first)).as_bytes(),
                    );
                    text.push(self.separator);
                }
            }
        }
        number::format(value, text);
        text.push(b'\n');
    }

    /// The places of a panel's entries with each row's best first, if rows are ranked.
    pub fn ranking<T: Scalar>(&self, panel: &Csr<T>) -> Result<Option<Vec<u32>>> {
        self.ranked_under.as_ref().map(|semiring| panel.ranking(semiring)).transpose()
    }
}

/// Names as fields that stay text, each with the separator after it.
fn encode(names: &[String], separator: u8) -> Vec<Vec<u8>> {
    let writer = |style| WriterBuilder::new().delimiter(separator).quote_style(style).build();
    let (mut where_needed, mut always) =
        (writer(QuoteStyle::Necessary), writer(QuoteStyle::Always));
    let field = |name: &String| {
        // A spreadsheet runs a formula even from a quoted field, but not after an apostrophe. A name
        // that has its own gets one more, so that two names never become one.
        let is_formula =
            name.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
                && !number::has_value(name.as_bytes());
        let text = if is_formula { format!("'{name}") } else { name.clone() };
        // Quotes keep these from being taken for a comment, or for another separator.
        let writer = match text.starts_with(['#', '%']) || text.contains([';', '|', '\t']) {
            true => &mut always,
            false => &mut where_needed,
        };
        let mut field = vec![0; 2 * text.len() + 3];
        let (_, _, length) = writer.field(text.as_bytes(), &mut field);
        let (_, end) = writer.delimiter(&mut field[length..]);
        field.truncate(length + end);
        field
    };
    names.iter().map(field).collect()
}
