//! Tells the formats apart, and hands a file to the reader of its own.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;

use super::listing::Content;
use super::matrix_market::{self, Banner};
use super::operands::Task;
use super::text::{LineEnds, Lines, Preamble, quote};
use super::{FileFormat, edge_list, libsvm, numpy, table};
use crate::{Error, Result, Scalar};

/// Ends the error for a file that may be in none of them.
pub(super) const FORMATS: &str = "The formats that can be read are Matrix Market with its banner, \
    edge lists, LIBSVM, .npz, .npy and, with --format table, rows of numbers";

/// Reads an unpacked file. `start` is a copy of its first bytes.
pub(super) fn read<T: Scalar>(
    start: &[u8],
    source: &mut dyn Read,
    task: &mut Task,
) -> Result<Content<T>> {
    let binary = [(numpy::ZIP_MAGIC, FileFormat::Npz), (numpy::NPY_MAGIC, FileFormat::Npy)];
    if let Some((_, format)) = binary.into_iter().find(|(magic, _)| start.starts_with(magic)) {
        task.reading.format = Some(format);
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes)?;
        return match format {
            FileFormat::Npz if is_plain_zip(&bytes) => Err(Error::InvalidMatrix(
                "the zip archive is not from scipy.sparse.save_npz: unpack it, and give the file \
                 inside"
                    .into(),
            )),
            FileFormat::Npz => numpy::read_npz(&bytes, task).map(Content::Listed),
            _ => numpy::read_npy(&bytes, task).map(Content::Dense),
        };
    }
    read_text(&mut Lines::new(&mut decoded(source)?), task)
}

/// Text as UTF-8, without any mark of its byte order, and with line feeds.
pub(super) fn decoded(source: &mut dyn Read) -> Result<impl BufRead> {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    Ok(BufReader::new(LineEnds::new(BufReader::new(text))?))
}

/// Whether an archive has the record that ends a whole one, and no member of NumPy's.
fn is_plain_zip(archive: &[u8]) -> bool {
    memmem::find(archive, b".npy").is_none() && memmem::rfind(archive, b"PK\x05\x06").is_some()
}

fn read_text<T: Scalar>(lines: &mut Lines, task: &mut Task) -> Result<Content<T>> {
    let stated = task.options.format;
    let (mut preamble, mut damaged_banner) = (Preamble::default(), None);
    while !preamble.is_complete()
        && let Some(whole_line) = lines.line()?
    {
        let (number, line) = (lines.number(), whole_line.trim_ascii());
        if line.iter().any(|&byte| byte < b'\t') {
            let cause = format!("the file is not text in UTF-8 or marked UTF-16. {FORMATS}");
            return Err(Error::at_line(number, cause));
        } else if line.contains(&b'\r') {
            let cause = "a line ends in a lone CR: convert all line ends to LF or CRLF";
            return Err(Error::at_line(number, cause));
        } else if let Some(banner) = Banner::parse(line) {
            if let Some(first) = preamble.first() {
                return Err(Banner::missing(first.number, &quote(first.text)));
            }
            task.reading.format = Some(FileFormat::MatrixMarket);
            let banner = banner.map_err(|cause| Error::at_line(number, cause))?;
            return matrix_market::read(banner, lines, task);
        } else if stated.is_none() && preamble.first().is_none() && Banner::resembles(line) {
            damaged_banner.get_or_insert_with(|| Banner::missing(number, &quote(line)));
        }
        preamble.push(&whole_line)?;
    }
    if let Some(error) = damaged_banner {
        return Err(error);
    }
    let Some(first) = preamble.first() else {
        let found =
            if lines.number() == 0 { "an empty file" } else { "only comments and blank lines" };
        return Err(Error::at_line(
            lines.number().max(1),
            format!("expected a matrix, found {found}"),
        ));
    };
    let is_libsvm = libsvm::resembles(&preamble, first);
    let format = stated.unwrap_or(if is_libsvm { FileFormat::Libsvm } else { FileFormat::Edges });
    task.reading.format = Some(format);
    match format {
        FileFormat::Edges => edge_list::read(&preamble, first, lines, task).map(Content::Listed),
        FileFormat::Libsvm => libsvm::read(&preamble, first, lines, task).map(Content::Listed),
        FileFormat::Table => table::read(&preamble, first, lines, task).map(Content::Dense),
        FileFormat::MatrixMarket => Err(Banner::missing(first.number, &quote(first.text))),
        FileFormat::Npz | FileFormat::Npy => {
            Err(Error::InvalidMatrix(format!("the file is text, and no .{format}")))
        }
    }
}
