//! What text formats have in common: lines, fields and numbers. All of it works on bytes, so a
//! comment can be in any encoding that extends ASCII.

mod chunks;
mod complex;
mod line_ends;
mod lines;
pub(super) mod number;
mod preamble;
mod records;
mod separator;

pub(super) use chunks::{Chunk, parse_chunks, write_chunks};
pub(super) use line_ends::LineEnds;
use lines::SEPARATORS;
pub(super) use lines::{Fields, Lines, data};
pub(super) use preamble::{Line, Preamble};
pub(super) use records::{Dialect, Record, parse_records};
pub(super) use separator::separator;

/// What is wrong with a line. The caller knows its number.
pub(super) type Cause = String;

/// The start of `text`, quoted and safe to print.
pub(super) fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 48;
    let rest = if text.len() > SHOWN { "…" } else { "" };
    format!("{:?}{rest}", String::from_utf8_lossy(&text[..text.len().min(SHOWN)]))
}

/// Whether some fields are `0,1,2` and so on, which pandas writes over columns that have no names.
pub(super) fn is_numbered_header(fields: &[Vec<u8>]) -> bool {
    fields.len() > 1
        && fields.iter().zip(0..).all(|(name, place)| name == place.to_string().as_bytes())
}

/// Whether some fields are a header over a first column of row labels, which pandas and R leave
/// unnamed. Columns that were given no names have their numbers.
pub(super) fn is_index_header(fields: &[Vec<u8>]) -> bool {
    let is_name = |(name, place): (&Vec<u8>, i128)| {
        !name.is_empty() && (!number::is_number(name) || number::whole(name) == Some(place))
    };
    matches!(fields, [index, names @ ..] if index.is_empty() && names.iter().zip(0..).all(is_name))
}
