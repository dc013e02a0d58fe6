//! Cuts a stream into lines, or into chunks of whole lines, and a line into fields.

use std::io::{BufRead, ErrorKind, Read};

use crate::allocate::try_reserve;
use crate::{Error, Result};

/// A longer line is refused, so that a file with no line ends cannot fill the memory.
pub(super) const LONGEST_LINE: u64 = 16 << 20;
/// What can stand between the fields of a table, besides white space.
pub(super) const SEPARATORS: [u8; 3] = *b",;|";

/// A stream that knows how many lines it has given.
pub(in crate::io) struct Lines<'a> {
    source: &'a mut dyn BufRead,
    count: u64,
    put_back: Vec<u8>,
    is_at_long_line: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> Self {
        Self { source, count: 0, put_back: Vec::new(), is_at_long_line: false }
    }

    /// The number of the last line given, counted from 1.
    pub fn number(&self) -> u64 {
        self.count
    }

    /// The next line, or `None` at the end.
    pub fn line(&mut self) -> Result<Option<Vec<u8>>> {
        let line = self.chunk(0, Vec::new())?;
        self.count += u64::from(line.is_some());
        self.check_length().map(|()| line)
    }

    /// Makes the last lines given, of which the first has this number, start the next chunk.
    pub(super) fn put_back(&mut self, text: &[u8], number: u64) {
        self.put_back = text.into();
        self.count = number - 1;
    }

    /// The next `bytes` and the rest of the line that they end in, in the place of what `text` holds.
    /// It stops before a line that is too long, and is `None` there or at the end.
    ///
    /// The caller counts the lines, which other threads can do, and tells [`Self::advance_to`].
    pub(super) fn chunk(&mut self, bytes: usize, mut text: Vec<u8>) -> Result<Option<Vec<u8>>> {
        if self.is_at_long_line {
            return Ok(None);
        }
        // What `text` holds is overwritten and not cleared, since a reader may otherwise zero it first.
        let (mut filled, end) = (self.put_back.len(), self.put_back.len() + bytes);
        let more = (end + 128).saturating_sub(text.len());
        try_reserve(&mut text, more)?;
        text.resize(end, 0);
        text[..filled].copy_from_slice(&std::mem::take(&mut self.put_back));
        while filled < end {
            match self.source.read(&mut text[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        text.truncate(filled);
        let rest = self.source.take(LONGEST_LINE).read_until(b'\n', &mut text)?;
        if rest as u64 == LONGEST_LINE && !text.ends_with(b"\n") {
            text.truncate(memchr::memrchr(b'\n', &text).map_or(0, |end| end + 1));
            self.is_at_long_line = true;
        }
        Ok((!text.is_empty()).then_some(text))
    }

    pub(super) fn advance_to(&mut self, number: u64) {
        self.count = number;
    }

    /// Refuses the line that the chunks stopped before, once theirs are counted.
    pub(super) fn check_length(&self) -> Result<()> {
        if self.is_at_long_line {
            let cause = format!("the line is longer than {} MiB", LONGEST_LINE >> 20);
            return Err(Error::at_line(self.count + 1, cause));
        }
        Ok(())
    }
}

/// A line of a table without its comment, its outer white space and any empty fields at its end.
pub(in crate::io) fn data(line: &[u8]) -> &[u8] {
    let comment = memchr::memchr2_iter(b'#', b'%', line).find(|&at| starts_comment(line, at));
    trimmed(&line[..comment.unwrap_or(line.len())])
}

/// The [`data`] of a line that has no comment.
#[inline]
pub(super) fn trimmed(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii_start();
    let last = line.iter().rposition(|b| !b.is_ascii_whitespace() && !SEPARATORS.contains(b));
    last.map_or(&[], |last| &line[..=last])
}

/// Whether a `#` or a `%` is not part of a value such as `50%`, `1.#INF` or `#N/A`.
fn starts_comment(line: &[u8], at: usize) -> bool {
    const SPREADSHEET_ERRORS: [&str; 7] =
        ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let (before, rest) = (line[..at].last(), &line[at..]);
    if rest[0] == b'%' {
        return before.is_none_or(u8::is_ascii_whitespace);
    }
    before != Some(&b'.')
        && !SPREADSHEET_ERRORS.iter().any(|name| rest.starts_with(name.as_bytes()))
}

/// The fields of a Matrix Market line: the runs between white space, up to a `%` comment.
pub(in crate::io) struct Fields<'a> {
    rest: &'a [u8],
}

impl<'a> Fields<'a> {
    /// The fields of the first line of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text }
    }

    /// The text after this line.
    #[inline]
    pub fn later_lines(self) -> &'a [u8] {
        let end = self.rest.iter().position(|&byte| byte == b'\n');
        end.map_or(&[], |end| &self.rest[end + 1..])
    }

    /// Whether the line has no more fields.
    #[inline]
    pub fn is_empty(&mut self) -> bool {
        while let [b' ' | b'\t' | b'\r', rest @ ..] = self.rest {
            self.rest = rest;
        }
        matches!(self.rest, [] | [b'\n' | b'%', ..])
    }

    /// Takes the next field if `prefix`, which gives a value and the bytes it used, reads all of it.
    /// This saves a pass over the field to find its end.
    #[inline]
    pub fn take_whole<V>(&mut self, prefix: impl Fn(&[u8]) -> Option<(V, usize)>) -> Option<V> {
        if self.is_empty() {
            return None;
        }
        let (value, length) = prefix(self.rest)?;
        self.rest.get(length).is_none_or(ends_field).then(|| {
            self.rest = &self.rest[length..];
            value
        })
    }
}

#[inline]
fn ends_field(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b'%')
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        if self.is_empty() {
            return None;
        }
        let length = self.rest.iter().position(ends_field).unwrap_or(self.rest.len());
        self.rest.split_off(..length)
    }
}
