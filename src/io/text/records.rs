//! Cuts the lines of a table into fields, on all cores. A record is a line, or several if a quoted
//! field has line ends in it.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

use super::lines::{LONGEST_LINE, trimmed};
use super::{Cause, Chunk, Lines, data, parse_chunks};
use crate::{Error, Result};

/// How a table is written.
#[derive(Clone, Copy)]
pub(in crate::io) struct Dialect {
    /// `None` is any run of white space.
    pub separator: Option<u8>,
    /// Some fields are free text, in which `#` and `%` are ordinary characters.
    pub has_text: bool,
}

pub(in crate::io) struct Record<'a> {
    /// Its first line.
    pub line: &'a [u8],
    /// Without quotes, the white space around them, or empty ones at the end.
    pub fields: &'a [&'a [u8]],
    /// It starts like `#word`, which among free text may be a comment or a field.
    pub is_marked: bool,
}

/// Gives each record to `visit`, with a state that `start` makes for its chunk, and then those
/// states to `accept` in the file's order.
pub(in crate::io) fn parse_records<S: Send>(
    lines: &mut Lines,
    dialect: Dialect,
    start: impl Fn(&Chunk) -> Result<S> + Sync,
    visit: impl Fn(&mut S, Record) -> Result<(), Cause> + Sync,
    mut accept: impl FnMut(S) -> Result<()>,
) -> Result<()> {
    let parse = |chunk: &Chunk| -> Result<_> {
        let mut state = start(chunk)?;
        let rest = dialect.for_each_record(chunk, |record| visit(&mut state, record))?;
        Ok((state, rest))
    };
    let unclosed = |rest: Chunk| Error::at_line(rest.lines.start, "a quote is never closed");
    let mut unfinished: Option<Chunk> = None;
    parse_chunks(lines, parse, |chunk, parsed| {
        let (state, rest) = match unfinished.take() {
            None => parsed?,
            Some(rest) if rest.text.len() as u64 > LONGEST_LINE => return Err(unclosed(rest)),
            // Only now is it known that the chunk starts inside a quoted field.
            Some(Chunk { mut text, lines }) => {
                text.extend_from_slice(&chunk.text);
                parse(&Chunk { text, lines: lines.start..chunk.lines.end })?
            }
        };
        unfinished = rest;
        accept(state)
    })?;
    unfinished.map(unclosed).map_or(Ok(()), Err)
}

impl Dialect {
    /// The fields of the first record of `text`, which are none if a quote stays open.
    pub fn fields(self, text: &[u8]) -> Vec<Vec<u8>> {
        let chunk = Chunk { text: text.into(), lines: 0..0 };
        let mut first = None;
        let _ = self.for_each_record(&chunk, |record| {
            first.get_or_insert_with(|| record.fields.iter().map(|&field| field.into()).collect());
            Ok(())
        });
        first.unwrap_or_default()
    }

    /// Gives back the end of the chunk, if that is a record with an open quote.
    fn for_each_record(
        self,
        chunk: &Chunk,
        mut visit: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<Option<Chunk>> {
        let mut quoted = memchr::memchr(b'"', &chunk.text).map(|_| Quoted::new(self.separator));
        let is_bare = !self.has_text && memchr::memchr2(b'#', b'%', &chunk.text).is_none();
        let (mut text, mut number, mut plain) = (&chunk.text[..], chunk.lines.start, Vec::new());
        while !text.is_empty() {
            let mut length = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
            let line = &text[..length];
            let (line, is_marked) =
                if is_bare { (trimmed(line), false) } else { self.content(line) };
            let (mut unquoted, mut line_count) = (Vec::new(), 1);
            let fields = match &mut quoted {
                Some(quoted) if line.contains(&b'"') => {
                    let source = if self.has_text { text } else { line };
                    let Some(taken) = quoted.read(source) else {
                        if !self.has_text {
                            return Err(Error::at_line(number, "a quote is never closed"));
                        }
                        return Ok(Some(Chunk { text: text.into(), lines: number..number }));
                    };
                    length = length.max(taken);
                    line_count = text[..length - 1].split(|&byte| byte == b'\n').count() as u64;
                    self.tidy(quoted.fields(), &mut unquoted);
                    &unquoted
                }
                _ => {
                    match self.separator {
                        Some(known) => self.tidy(line.split(|&byte| byte == known), &mut plain),
                        None => self.tidy(line.split(u8::is_ascii_whitespace), &mut plain),
                    }
                    &plain
                }
            };
            if !fields.is_empty() {
                visit(Record { line, fields, is_marked })
                    .map_err(|cause| Error::at_line(number, cause))?;
            }
            (text, number) = (&text[length..], number + line_count);
        }
        Ok(None)
    }

    /// A line without what is surely a comment, and whether the rest may be one.
    #[inline]
    fn content(self, line: &[u8]) -> (&[u8], bool) {
        if !self.has_text {
            return (data(line), false);
        }
        match line.trim_ascii() {
            [b'#' | b'%'] | [b'#' | b'%', b' ' | b'\t' | b'#' | b'%', ..] => (&[], false),
            [b'#' | b'%', ..] => (line.trim_ascii_end(), true),
            _ => (line.trim_ascii_end(), false),
        }
    }

    /// Puts in `fields` what a [`Record`] has of these pieces.
    #[inline]
    fn tidy<'a>(self, pieces: impl Iterator<Item = &'a [u8]>, fields: &mut Vec<&'a [u8]>) {
        fields.clear();
        if self.separator.is_none() {
            let words = pieces.map(<[u8]>::trim_ascii).filter(|piece| !piece.is_empty());
            return fields.extend(words.take_while(|&word| !matches!(word, b"#" | b"%")));
        }
        fields.extend(pieces.map(|piece| match (piece, piece.trim_ascii()) {
            // CSV has no space before a quote, but people type one.
            ([b' ', ..], [b'"', inner @ .., b'"']) => inner.trim_ascii(),
            (_, field) => field,
        }));
        while fields.pop_if(|field| field.is_empty()).is_some() {}
    }
}

/// Reads the records that have quotes.
struct Quoted {
    reader: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    count: usize,
}

impl Quoted {
    fn new(separator: Option<u8>) -> Self {
        let reader = (ReaderBuilder::new().delimiter(separator.unwrap_or(b' ')))
            .terminator(Terminator::Any(b'\n'))
            .build();
        Self { reader, bytes: vec![0; 256], ends: vec![0; 16], count: 0 }
    }

    /// Reads the record that starts `text`, and gives its length, unless a quote stays open.
    fn read(&mut self, text: &[u8]) -> Option<usize> {
        let (mut taken, mut written) = (0, 0);
        self.count = 0;
        loop {
            // The last line may have no end of its own.
            let is_past_end = taken >= text.len();
            let input = if is_past_end { b"\n" } else { &text[taken..] };
            let (bytes, ends) = (&mut self.bytes[written..], &mut self.ends[self.count..]);
            let (result, read, wrote, ended) = self.reader.read_record(input, bytes, ends);
            (taken, written, self.count) = (taken + read, written + wrote, self.count + ended);
            match result {
                ReadRecordResult::Record => return Some(taken.min(text.len())),
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty if !is_past_end => {}
                ReadRecordResult::InputEmpty | ReadRecordResult::End => return None,
            }
        }
    }

    fn fields(&self) -> impl Iterator<Item = &[u8]> {
        let ends = &self.ends[..self.count];
        [&0].into_iter().chain(ends).zip(ends).map(|(&start, &end)| &self.bytes[start..end])
    }
}
