//! The members of a zip archive.

use std::io::{self, BufWriter, ErrorKind, Read, Write};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

use crate::allocate::try_with_capacity;
use crate::io::write::Deflater;
use crate::{Error, Result};

/// A member that is inflated only as far as it is read.
pub(super) struct Member<'a> {
    pub name: &'a str,
    source: &'a mut dyn Read,
    remaining: u64,
}

impl<'a> Member<'a> {
    pub fn new(name: &'a str, source: &'a mut dyn Read, length: u64) -> Self {
        Self { name, source, remaining: length }
    }

    /// How many more bytes the archive's table says there are.
    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    /// The next bytes, if so many remain. With the last of them, the checksum is checked.
    pub fn bytes(&mut self, length: u64) -> Result<Option<Vec<u8>>> {
        let Some(remaining) = self.remaining.checked_sub(length) else { return Ok(None) };
        self.remaining = remaining;
        // Asking for one more finds the member's end.
        let most = length.saturating_add((remaining == 0).into());
        let mut bytes = try_with_capacity(usize::try_from(most).unwrap_or(usize::MAX))?;
        let fault = match self.source.take(most).read_to_end(&mut bytes) {
            Ok(found) if found as u64 == length => return Ok(Some(bytes)),
            Ok(_) => "its size is not that in the table".into(),
            Err(error) => error.to_string(),
        };
        Err(damaged(format!("{}: {fault}", self.name)))
    }
}

/// What `read` makes of the member `name`, if there is one.
pub(super) fn extract<R>(
    archive: &[u8],
    name: &str,
    read: impl FnOnce(&mut Member) -> Result<R>,
) -> Result<Option<R>> {
    let archive = ZipArchive::from_slice(archive).map_err(damaged)?;
    let mut records = archive.entries();
    while let Some(record) = records.next_entry().map_err(damaged)? {
        if record.file_path().as_ref() != name.as_bytes() {
            continue;
        }
        let member = archive.get_entry(record.wayfinder()).map_err(damaged)?;
        let source: &mut dyn Read = match record.compression_method() {
            CompressionMethod::STORE => &mut member.data(),
            CompressionMethod::DEFLATE => &mut DeflateDecoder::new(member.data()),
            _ => return Err(damaged(format!("{name} has a compression that NumPy does not use"))),
        };
        let source = &mut member.verifying_reader(source);
        return read(&mut Member::new(name, source, record.uncompressed_size_hint())).map(Some);
    }
    Ok(None)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = format!("the zip archive is cut or damaged: {cause}");
    io::Error::new(ErrorKind::InvalidData, cause).into()
}

/// An archive that is being written.
pub(super) struct Archive<W>(ZipArchiveWriter<W>);

impl<W: Write> Archive<W> {
    pub fn new(sink: W) -> Self {
        Self(ZipArchiveWriter::new(sink))
    }

    /// Adds a compressed member, whose bytes `fill` may write a few at a time.
    pub fn add(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
    ) -> io::Result<()> {
        let member = self.0.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut member, checks) = member.start().map_err(of_sink)?;
        let mut checked = checks.wrap(Deflater::raw(&mut member));
        let mut buffered = BufWriter::new(&mut checked as &mut dyn Write);
        fill(&mut buffered)?;
        buffered.into_inner()?;
        let (encoder, descriptor) = checked.finish().map_err(of_sink)?;
        encoder.finish()?;
        member.finish(descriptor).map(drop).map_err(of_sink)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish().map_err(of_sink)?.flush()
    }
}

/// Keeps the kind of a sink's own error, such as a closed pipe.
fn of_sink(error: rawzip::Error) -> io::Error {
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) => error,
        other => io::Error::other(other.to_string()),
    }
}
