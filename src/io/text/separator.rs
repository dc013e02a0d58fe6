//! Finds what stands between the fields of a table.

use super::{SEPARATORS, number};

/// The separator of a table that starts with these lines. `None` is any run of white space.
pub(in crate::io) fn separator(first: &[u8], second: Option<&[u8]>) -> Option<u8> {
    after_number(first).unwrap_or_else(|| {
        // Text often has commas and spaces in it, and seldom the others.
        let is_in_both = |&byte: &u8| has(first, byte) && second.is_none_or(|line| has(line, byte));
        b"\t;|,".iter().copied().find(is_in_both).or_else(|| after_number(second?)?)
    })
}

/// The separator of a line whose first field is a number, and so cannot have one inside it.
fn after_number(line: &[u8]) -> Option<Option<u8>> {
    fn skip_number(text: &[u8]) -> Option<&[u8]> {
        let end = text.iter().position(|b| b.is_ascii_whitespace() || SEPARATORS.contains(b));
        let (field, rest) = text.split_at(end.unwrap_or(text.len()));
        number::is_number(field).then(|| rest.trim_ascii_start())
    }
    match skip_number(line.trim_ascii_start())? {
        [byte, ..] if SEPARATORS.contains(byte) => Some(Some(*byte)),
        [] | [b'#' | b'%', ..] => Some(None),
        rest => skip_number(rest).map(|_| None),
    }
}

/// Whether a line has this byte outside double quotes.
fn has(line: &[u8], byte: u8) -> bool {
    line.split(|&byte| byte == b'"').step_by(2).any(|unquoted| unquoted.contains(&byte))
}
