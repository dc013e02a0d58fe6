//! Learns the type of a file's values before any of them is read.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};

use super::matrix_market::Banner;
use super::operands::named;
use super::source::Origin;
use super::text::{Lines, data};
use super::{Source, numpy, recognise, unpack};
use crate::{Result, ScalarKind};

impl Source<'_> {
    /// The scalar that is closest to the type that the file gives its values. The source can still
    /// be read afterwards, even a stream, whose first bytes are kept for that.
    ///
    /// | file | scalar |
    /// |---|---|
    /// | Matrix Market `real`, `integer`, `complex` | `f64`, `i64`, `c128` |
    /// | `.npy`, `.npz` | the array's own; `f32`, `i32` or `u32` for narrower ones; `i64` for `uint64` |
    /// | a `pattern`, any other text, a workload | `None` |
    ///
    /// ```
    /// use wgsparse::io::{ReadOptions, Source};
    /// use wgsparse::{ScalarKind, with_scalar};
    ///
    /// let text = "%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 3 4\n";
    /// let mut source = Source::stream("input", text.as_bytes());
    /// let kind = source.declared_type()?.unwrap_or(ScalarKind::F64);
    /// let entries = with_scalar!(kind, T => ReadOptions::new().read::<T>(source)?.matrix.values().len());
    /// assert_eq!((kind, entries), (ScalarKind::C128, 2));
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn declared_type(&mut self) -> Result<Option<ScalarKind>> {
        self.origin.declared_type().map_err(|error| named(error, &self.name))
    }

    /// The scalar that holds all that the file may have. [`Loaded::own_type`](super::Loaded::own_type)
    /// then tells what it did have.
    pub fn widest_type(&mut self) -> Result<ScalarKind> {
        Ok(match self.declared_type()? {
            Some(kind) if kind.is_complex() => ScalarKind::C128,
            Some(ScalarKind::I64) => ScalarKind::I64,
            _ => ScalarKind::F64,
        })
    }
}

impl Origin<'_> {
    fn declared_type(&mut self) -> Result<Option<ScalarKind>> {
        match self {
            Self::Workload(_) => Ok(None),
            Self::File(path) => {
                let mut file = File::open(path)?;
                if file.metadata()?.is_file() {
                    return of_packed(&mut file);
                }
                // A pipe gives its bytes only once.
                *self = Self::Stream(Box::new(file));
                self.declared_type()
            }
            Self::Stream(stream) => {
                let rest = std::mem::replace(stream, Box::new(io::empty()));
                let mut recorder = Recorder { rest, taken: Vec::new() };
                let found = of_packed(&mut recorder);
                *stream = Box::new(Cursor::new(recorder.taken).chain(recorder.rest));
                found
            }
        }
    }
}

/// A stream that keeps a copy of what it gives.
struct Recorder<R> {
    rest: R,
    taken: Vec<u8>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.taken.try_reserve(buffer.len())?;
        let count = self.rest.read(buffer)?;
        self.taken.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}

fn of_packed(bytes: &mut dyn Read) -> Result<Option<ScalarKind>> {
    let mut found = None;
    let outcome = unpack::unpack(bytes, &mut Vec::new(), &mut |start, bytes| {
        found = Some(of_unpacked(start, bytes)?);
        // An error stops the unpacking, which would go on to the end of a tar archive.
        Err(io::Error::from(ErrorKind::Other).into())
    });
    found.map_or(outcome.map(|()| None), Ok)
}

fn of_unpacked(start: &[u8], source: &mut dyn Read) -> Result<Option<ScalarKind>> {
    if start.starts_with(numpy::NPY_MAGIC) {
        return numpy::npy_type(source);
    }
    if start.starts_with(numpy::ZIP_MAGIC) {
        // A zip archive has its table at its end.
        let mut archive = Vec::new();
        source.read_to_end(&mut archive)?;
        return numpy::npz_type(&archive);
    }
    let mut text = recognise::decoded(source)?;
    let mut lines = Lines::new(&mut text);
    while let Some(line) = lines.line()? {
        if let Some(banner) = Banner::parse(line.trim_ascii()) {
            // The reader reports a bad banner.
            return Ok(banner.ok().and_then(|banner| banner.widest_type()));
        }
        if !data(&line).is_empty() {
            break;
        }
    }
    Ok(None)
}
