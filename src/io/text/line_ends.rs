//! Turns the lone CRs that end lines on the classic Mac OS into LFs.

use std::io::{self, BufRead, Cursor, Read};

/// A file's lines end in lone CRs if so many bytes have one and no LF.
const SAMPLE_BYTES: u64 = 1 << 16;

pub(in crate::io) struct LineEnds<R> {
    text: io::Chain<Cursor<Vec<u8>>, R>,
    are_lone_crs: bool,
}

impl<R: BufRead> LineEnds<R> {
    pub fn new(mut text: R) -> io::Result<Self> {
        let mut start = Vec::new();
        (&mut text).take(SAMPLE_BYTES).read_until(b'\n', &mut start)?;
        let are_lone_crs = !start.ends_with(b"\n") && start.trim_ascii_end().contains(&b'\r');
        Ok(Self { text: Cursor::new(start).chain(text), are_lone_crs })
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(bytes)?;
        if self.are_lone_crs {
            bytes[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(count)
    }
}
