//! LIBSVM (SVMlight) files: a line for each row, with a label and then `INDEX:VALUE` features.

mod shared;

pub(super) use shared::reconcile;

use super::listing::Listing;
use super::operands::Task;
use super::recognise::FORMATS;
use super::text::{Cause, Chunk, Line, Lines, Preamble, data, number, parse_chunks, quote};
use super::values::Values;
use crate::allocate::try_with_capacity;
use crate::matrix::Triplet;
use crate::{Csr, Error, Result, Scalar};

/// The last column of the widest matrix.
const LAST_INDEX: u32 = u32::MAX - 1;
const QUERY: &[u8] = b"qid";

/// The rows of one chunk, counted from 0, with the file's indices for columns.
struct Rows<T> {
    count: u32,
    features: Vec<Triplet<T>>,
    /// Some row has no label or several.
    is_multi_label: bool,
    /// The number and the row of each line that is one space.
    spaces: Vec<(u64, u32)>,
}

/// Whether a file starts with a label alone, or has a feature in one of its first two lines.
pub(super) fn resembles(preamble: &Preamble, first: Line) -> bool {
    let has_feature = |line: Line| {
        let is_key = |key: &[u8]| key.eq_ignore_ascii_case(QUERY) || number::is_number(key);
        let (labels, features) = split_labels(data(line.text));
        let feature = fields(features).next().and_then(pair);
        are_labels(labels) && feature.is_some_and(|(key, _)| is_key(key))
    };
    // Under the header of a CSV, `0,1,20240101 12:30` is an edge with a time.
    let is_csv_header = first.text.contains(&b',') && !are_labels(data(first.text));
    number::is_number(data(first.text))
        || has_feature(first)
        || !is_csv_header && preamble.second().is_some_and(has_feature)
}

/// The columns of the result are the file's indices as they stand, until [`reconcile`].
pub(super) fn read<T: Scalar>(
    preamble: &Preamble,
    first: Line,
    lines: &mut Lines,
    task: &mut Task,
) -> Result<Listing<T>> {
    task.stated_base = task.stated_base.or_else(|| preamble.comments().find_map(stated_base));
    task.reading.has_header = !first.text.iter().any(u8::is_ascii_digit)
        && !number::is_number(data(first.text))
        && preamble.second().is_some();
    match task.reading.has_header {
        true => preamble.rewind_past(first, lines),
        false => preamble.rewind(lines),
    }
    let values = task.expect(Values::Undeclared);
    let (mut batches, mut rows, mut cols) = (Vec::new(), 0u32, 0);
    let (mut has_label_lists, mut space_count, mut first_space) = (false, 0, None);
    let accept = |_: &Chunk, parsed| {
        let Rows { count, mut features, is_multi_label, spaces } = parsed?;
        has_label_lists |= is_multi_label;
        space_count += spaces.len() as u32;
        first_space =
            first_space.or(spaces.first().map(|&(line, row)| (line, rows.saturating_add(row))));
        Csr::<T>::check_shape(u64::from(rows) + u64::from(count), 0)?;
        for (row, index, _) in &mut features {
            *row += rows;
            cols = cols.max(*index + 1);
        }
        rows += count;
        batches.push(features);
        Ok(())
    };
    parse_chunks(lines, |chunk| parse::<T>(chunk, values), accept)?;
    if let Some((line, row)) = first_space.filter(|_| !has_label_lists) {
        rows -= space_count;
        if row < rows {
            let cause = "a line of one space may be a row with no labels and no features: if so \
                         write a 0 on it, and otherwise remove it";
            return Err(Error::at_line(line, cause));
        }
    }
    if cols == 0 && task.options.format.is_none() && task.options.features.is_none() {
        let cause = format!(
            "every line has one number: give --format table for a vector, or --format libsvm for \
             labels alone. {FORMATS}"
        );
        return Err(Error::at_line(first.number, cause));
    }
    Ok(Listing { rows: rows as usize, cols: cols as usize, batches })
}

/// The base in a comment such as scikit-learn's "Column indices are zero-based".
fn stated_base(comment: Line) -> Option<u32> {
    let text = String::from_utf8_lossy(comment.remark()).to_ascii_lowercase();
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric()).collect();
    let mut bases = words.windows(2).filter_map(|pair| match pair {
        ["zero" | "0", "based" | "indexed"] => Some(0),
        ["one" | "1", "based" | "indexed"] => Some(1),
        _ => None,
    });
    let is_about_labels = text.contains("label") || text.contains("class");
    bases.next().filter(|&base| !is_about_labels && bases.all(|other| other == base))
}

fn parse<T: Scalar>(chunk: &Chunk, values: Values) -> Result<Rows<T>> {
    let features = try_with_capacity(memchr::memchr_iter(b':', &chunk.text).count())?;
    let mut rows = Rows { count: 0, features, is_multi_label: false, spaces: Vec::new() };
    for (number, line) in chunk.numbered_lines() {
        // scikit-learn writes this for a multi-label row that has nothing.
        if matches!(line, b" \n" | b" \r\n") {
            rows.spaces.push((number, rows.count));
            rows.count += 1;
        } else if let line @ [_, ..] = data(line) {
            rows.push(line, values).map_err(|cause| Error::at_line(number, cause))?;
        }
    }
    Ok(rows)
}

impl<T: Scalar> Rows<T> {
    fn push(&mut self, line: &[u8], values: Values) -> Result<(), Cause> {
        let (labels, features) = split_labels(line);
        if !are_labels(labels) {
            return Err(format!("the LIBSVM label {} is not a number", quote(labels)));
        }
        self.is_multi_label |= labels.is_empty() || labels.contains(&b',');
        for field in fields(features) {
            let (key, value) = pair(field).ok_or_else(|| {
                format!("expected a LIBSVM feature INDEX:VALUE, found {}", quote(field))
            })?;
            if !key.eq_ignore_ascii_case(QUERY) {
                let index = number::index("feature index", key, 0..=LAST_INDEX)?;
                self.features.push((self.count, index, values.parse(value)?));
            }
        }
        self.count += 1;
        Ok(())
    }
}

/// A line's labels and the rest. A row of a multi-label file has any number of labels, with commas
/// and perhaps spaces between them.
fn split_labels(line: &[u8]) -> (&[u8], &[u8]) {
    let (mut labels, mut rest) = (&line[..0], line);
    while let Some(field) = fields(rest).next()
        && pair(field).is_none()
        && (labels.is_empty() || labels.ends_with(b",") || field.starts_with(b","))
    {
        rest = &rest.trim_ascii_start()[field.len()..];
        labels = &line[..line.len() - rest.len()];
    }
    (labels, rest)
}

fn are_labels(text: &[u8]) -> bool {
    text.is_empty() || text.split(|&b| b == b',').all(|label| number::is_number(label.trim_ascii()))
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty())
}

fn pair(field: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = field.iter().position(|&byte| byte == b':')?;
    Some((&field[..colon], &field[colon + 1..]))
}
