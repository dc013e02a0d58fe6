//! LIBSVM (SVMlight) files: a line for each row, with a label and then `INDEX:VALUE` features.

use super::AnyMatrix;
use super::any::Listing;
use super::text::{Cause, Chunk, Lines, number, parse_chunks, quote};
use crate::allocate::try_with_capacity;
use crate::matrix::Triplet;
use crate::{Csr, Error, Result, Scalar};

/// The last column of the widest matrix.
const LAST_INDEX: u32 = u32::MAX - 1;
const QUERY: &[u8] = b"qid";

/// The rows of one chunk, counted from 0, with the file's indices for columns.
struct Rows<T> {
    count: u32,
    features: Vec<Triplet<T>>,
}

/// Whether a line starts like a row: with a feature, with a label and a feature, or a label alone.
pub(super) fn resembles(line: &[u8]) -> bool {
    let is_key = |key: &[u8]| key.eq_ignore_ascii_case(QUERY) || number::is_number(key);
    number::is_number(line) || fields(line).take(2).filter_map(pair).any(|(key, _)| is_key(key))
}

pub(super) fn read<T: Scalar>(lines: &mut Lines) -> Result<AnyMatrix<T>> {
    let first_line = lines.number() + 1;
    let (mut batches, mut rows) = (Vec::new(), 0);
    let (mut origin, mut last) = (1, None);
    parse_chunks(lines, parse::<T>, |_, parsed| {
        let Rows { count, mut features } = parsed?;
        Csr::<T>::check_shape(u64::from(rows) + u64::from(count), 0)?;
        for (row, index, _) in &mut features {
            *row += rows;
            (origin, last) = (origin.min(*index), last.max(Some(*index)));
        }
        rows += count;
        batches.push(features);
        Ok(())
    })?;
    let Some(last) = last else {
        let cause = "no line has more than a LIBSVM label; a Matrix Market file needs its banner";
        return Err(Error::Parse { line: first_line, cause: cause.into() });
    };
    batches.iter_mut().flatten().for_each(|feature| feature.1 -= origin);
    let (rows, cols) = (rows as usize, (last + 1 - origin) as usize);
    Listing { rows, cols, batches, logical: false, origin: origin as usize }.assemble()
}

fn parse<T: Scalar>(chunk: &Chunk) -> Result<Rows<T>> {
    let features = try_with_capacity(memchr::memchr_iter(b':', &chunk.text).count())?;
    let mut rows = Rows { count: 0, features };
    chunk.for_each_line(|line| rows.push(line))?;
    Ok(rows)
}

impl<T: Scalar> Rows<T> {
    fn push(&mut self, line: &[u8]) -> Result<(), Cause> {
        let mut fields = fields(line).peekable();
        // A row of a multi-label file has any number of labels, with commas between them.
        if let Some(labels) = fields.next_if(|field| pair(field).is_none())
            && !labels.split(|&byte| byte == b',').all(number::is_number)
        {
            return Err(format!("the LIBSVM label {} is not a number", quote(labels)));
        }
        for field in fields {
            let (key, value) = pair(field).ok_or_else(|| {
                format!("expected a LIBSVM feature INDEX:VALUE, found {}", quote(field))
            })?;
            if !key.eq_ignore_ascii_case(QUERY) {
                let index = number::index("feature index", key, LAST_INDEX)?;
                self.features.push((self.count, index, number::parse(value)?));
            }
        }
        self.count += 1;
        Ok(())
    }
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty())
}

fn pair(field: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = field.iter().position(|&byte| byte == b':')?;
    Some((&field[..colon], &field[colon + 1..]))
}
