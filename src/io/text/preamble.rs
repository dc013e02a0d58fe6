//! The start of a text file, which tells its format and layout and is then read again.

use std::ops::Range;

use super::{Lines, data};
use crate::Result;
use crate::allocate::try_reserve;

/// How many more lines are read to find the end of a quoted field in the second line.
const MOST_CONTINUATIONS: u64 = 100;

/// The lines up to the second that has any data.
#[derive(Default)]
pub(in crate::io) struct Preamble {
    text: Vec<u8>,
    count: u64,
    /// The number and the place in `text` of each line with data.
    with_data: Vec<(u64, Range<usize>)>,
}

/// A line of a [`Preamble`], without its line end.
#[derive(Clone, Copy)]
pub(in crate::io) struct Line<'a> {
    pub number: u64,
    pub text: &'a [u8],
    start: usize,
}

impl Preamble {
    /// Takes the file's next line.
    pub fn push(&mut self, line: &[u8]) -> Result<()> {
        let start = self.text.len();
        if self.text.capacity() - start < line.len() {
            try_reserve(&mut self.text, start + line.len())?;
        }
        self.text.extend_from_slice(line);
        self.count += 1;
        // Excel reads the separator from a first line such as `sep=;`.
        let is_hint = self.count == 1 && matches!(line.trim_ascii(), [b's', b'e', b'p', b'=', ..]);
        if let Some((_, second)) = self.with_data.get_mut(1) {
            second.end = self.text.len();
        } else if !is_hint && !data(line).is_empty() {
            self.with_data.push((self.count, start..self.text.len()));
        }
        Ok(())
    }

    pub fn is_complete(&self) -> bool {
        self.second().is_some_and(|Line { number, text, .. }| {
            memchr::memchr_iter(b'"', text).count().is_multiple_of(2)
                || self.count - number >= MOST_CONTINUATIONS
        })
    }

    /// The first line with data.
    pub fn first(&self) -> Option<Line<'_>> {
        self.with_data.first().map(|(number, place)| self.line(*number, place.clone()))
    }

    /// The second line with data. If it leaves a quote open, it includes the lines that follow.
    pub fn second(&self) -> Option<Line<'_>> {
        self.with_data.get(1).map(|(number, place)| self.line(*number, place.clone()))
    }

    /// The comments above the first line with data.
    pub fn comments(&self) -> impl Iterator<Item = Line<'_>> {
        let above = &self.text[..self.first().map_or(self.text.len(), |first| first.start)];
        let mut end = 0;
        let lines =
            above.split_inclusive(|&byte| byte == b'\n').zip(1..).map(move |(text, number)| {
                end += text.len();
                self.line(number, end - text.len()..end)
            });
        lines.filter(|line| matches!(line.text.trim_ascii_start(), [b'#' | b'%', ..]))
    }

    /// Makes `lines` start again.
    pub fn rewind(&self, lines: &mut Lines) {
        lines.put_back(&self.text, 1);
    }

    /// Makes `lines` give this line and the later ones again.
    pub fn rewind_to(&self, line: Line, lines: &mut Lines) {
        lines.put_back(&self.text[line.start..], line.number);
    }

    /// Makes `lines` give the ones after this line again.
    pub fn rewind_past(&self, line: Line, lines: &mut Lines) {
        let rest = &self.text[line.start..];
        let next = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        lines.put_back(&rest[next..], line.number + 1);
    }

    fn line(&self, number: u64, place: Range<usize>) -> Line<'_> {
        Line { number, start: place.start, text: self.text[place].trim_ascii_end() }
    }
}

impl<'a> Line<'a> {
    /// What a comment says, after its first `#` or `%`.
    pub fn remark(self) -> &'a [u8] {
        self.text.trim_ascii_start().get(1..).unwrap_or_default().trim_ascii_start()
    }
}
