//! Parses and formats text on all cores. The calling thread reads or writes some chunks while the
//! others work on the next ones.

use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::Lines;
use crate::Result;

const CHUNK_BYTES: usize = if cfg!(test) { 1 << 10 } else { 1 << 18 };
const CHUNK_ITEMS: usize = if cfg!(test) { 1 << 6 } else { 1 << 14 };
const CHUNKS_PER_THREAD: usize = 4;

/// Whole lines of a file.
pub(in crate::io) struct Chunk {
    pub text: Vec<u8>,
    /// Their numbers, once [`number_lines`] has found them.
    pub lines: Range<u64>,
}

impl Chunk {
    pub fn line_count(&self) -> usize {
        (self.lines.end - self.lines.start) as usize
    }

    /// Each line with its end, after its number.
    pub fn numbered_lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.lines.clone().zip(self.text.split_inclusive(|&byte| byte == b'\n'))
    }
}

/// Runs `parse` on chunks of the remaining lines, and `accept` on its results in the file's order.
pub(in crate::io) fn parse_chunks<P: Send>(
    lines: &mut Lines,
    parse: impl Fn(&Chunk) -> P + Sync,
    mut accept: impl FnMut(&Chunk, P) -> Result<()>,
) -> Result<()> {
    let (mut chunks, mut spent) = (Vec::new(), Vec::new());
    // A failure to read comes after any fault in the chunks before it.
    let mut read = read_chunks(lines, &mut chunks);
    while !chunks.is_empty() {
        crate::watch::check()?;
        let (mut parsed, mut last_line, has_failed) = (Vec::new(), lines.number(), read.is_err());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                last_line = number_lines(&mut chunks, last_line);
                parsed.par_extend(chunks.par_iter().map(&parse));
            });
            if !has_failed {
                read = read_chunks(lines, &mut spent);
            }
        });
        lines.advance_to(last_line);
        chunks.iter().zip(parsed).try_for_each(|(chunk, parsed)| accept(chunk, parsed))?;
        if has_failed {
            break;
        }
        std::mem::swap(&mut chunks, &mut spent);
    }
    read.and_then(|()| lines.check_length())
}

/// Numbers the lines that follow `last_line`, and gives the new last. With many cores the thread that
/// reads sets the pace, so this is left to the others.
fn number_lines(chunks: &mut [Chunk], mut last_line: u64) -> u64 {
    let count = |Chunk { text, .. }: &Chunk| {
        memchr::memchr_iter(b'\n', text).count() as u64 + u64::from(!text.ends_with(b"\n"))
    };
    let counts: Vec<_> = chunks.par_iter().map(count).collect();
    for (chunk, count) in chunks.iter_mut().zip(counts) {
        chunk.lines = last_line + 1..last_line + 1 + count;
        last_line += count;
    }
    last_line
}

/// Replaces `chunks` by the next ones, in the same memory, because first touching new pages is slow.
fn read_chunks(lines: &mut Lines, chunks: &mut Vec<Chunk>) -> Result<()> {
    let mut spent = std::mem::take(chunks);
    for _ in 0..rayon::current_num_threads() * CHUNKS_PER_THREAD {
        let buffer = spent.pop().map(|chunk| chunk.text).unwrap_or_default();
        let Some(text) = lines.chunk(CHUNK_BYTES, buffer)? else { break };
        chunks.push(Chunk { text, lines: 0..0 });
    }
    Ok(())
}

/// Writes the text of `count` items, which `format` appends for any range of them.
pub(in crate::io) fn write_chunks(
    sink: &mut dyn Write,
    count: usize,
    format: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
) -> Result<()> {
    let mut write = |texts: &[Vec<u8>]| texts.iter().try_for_each(|text| sink.write_all(text));
    let chunks = rayon::current_num_threads() * CHUNKS_PER_THREAD;
    let (mut ready, mut filling) = (vec![Vec::new(); chunks], vec![Vec::new(); chunks]);
    for start in (0..count).step_by(chunks * CHUNK_ITEMS) {
        let fill = |(chunk, slot): (usize, &mut Vec<u8>)| {
            let edge = |chunk| start + (count - start).min(chunk * CHUNK_ITEMS);
            // Neighbouring vectors share a cache line, so each thread grows its own on its stack.
            let mut text = std::mem::take(slot);
            text.clear();
            format(edge(chunk)..edge(chunk + 1), &mut text);
            *slot = text;
        };
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| filling.par_iter_mut().enumerate().for_each(fill));
            write(&ready)
        })?;
        std::mem::swap(&mut ready, &mut filling);
    }
    Ok(write(&ready)?)
}
