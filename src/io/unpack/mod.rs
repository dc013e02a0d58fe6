//! Takes a file out of its compression and its tar archive, which their first bytes tell.

mod tarball;
mod zstd;

use std::io::{self, BufReader, ErrorKind, Read};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;

use crate::{Error, Result};

/// Where a tar archive has its signature. No other lies so far in.
const TAR_SIGNATURE: std::ops::Range<usize> = 257..263;
/// A compressed file in a compressed archive has three layers. An archive can contain itself.
const MOST_LAYERS: usize = 4;

/// Reads a file. It gets a copy of the first bytes, and then all of them.
type Visit<'a> = dyn FnMut(&[u8], &mut dyn Read) -> Result<()> + 'a;

/// Visits the one file that `source` is or holds, and adds the layers around it to `packing`.
pub(super) fn unpack(
    source: &mut dyn Read,
    packing: &mut Vec<String>,
    visit: &mut Visit,
) -> Result<()> {
    if packing.len() > MOST_LAYERS {
        let cause = format!("the file is packed more than {MOST_LAYERS} times over: unpack it");
        return Err(Error::InvalidMatrix(cause));
    }
    let mut start = Vec::new();
    source.take(TAR_SIGNATURE.end as u64).read_to_end(&mut start)?;
    let mut source = start.as_slice().chain(source);
    let (name, mut inner): (_, Box<dyn Read>) = match start[..] {
        [0x1f, 0x8b, ..] => ("gzip", Box::new(MultiGzDecoder::new(source))),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..] => {
            ("bzip2", Box::new(MultiBzDecoder::new(source)))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            ("xz", Box::new(XzReader::new(BufReader::new(source), true)))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            ("zstd", Box::new(zstd::Frames::new(BufReader::new(source))))
        }
        // GNU's signature ends in a space, which text can have too, but text has no zero byte.
        _ if matches!(start.get(TAR_SIGNATURE), Some(b"ustar\0" | b"ustar "))
            && start.contains(&0) =>
        {
            return tarball::unpack(&mut source, packing, visit);
        }
        _ => return visit(&start, &mut source),
    };
    packing.push(name.into());
    unpack(&mut inner, packing, visit).map_err(|error| match error {
        Error::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
            let cause = format!("the file is cut short: its {name} data ends early");
            io::Error::new(ErrorKind::UnexpectedEof, cause).into()
        }
        other => other,
    })
}
