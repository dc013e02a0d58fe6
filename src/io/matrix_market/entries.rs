//! Parses one chunk of the lines after the size line.

use super::header::{Header, Symmetry};
use crate::allocate::try_with_capacity;
use crate::io::any::Triplet;
use crate::io::text::{Cause, Chunk, Fields, number, quote};
use crate::{Error, Result, Scalar};

/// The chunk's entries, of which there may be `allowed`. An array's all lie at (0, 0).
pub(super) fn parse<T: Scalar>(
    chunk: &Chunk,
    header: &Header,
    allowed: u64,
) -> Result<Vec<Triplet<T>>> {
    let mut entries = try_with_capacity(chunk.lines())?;
    let mut fields = Fields::new(&chunk.text);
    for line in chunk.first_line..=chunk.last_line {
        if !fields.is_empty() {
            let entry = if entries.len() as u64 == allowed {
                Err(format!("more entries than the {} of the size line", header.entries))
            } else {
                entry(header, &mut fields)
            };
            entries.push(entry.map_err(|cause| Error::Parse { line, cause })?);
        }
        fields.next_line();
    }
    entries.shrink_to_fit();
    Ok(entries)
}

#[inline]
fn entry<T: Scalar>(header: &Header, fields: &mut Fields) -> Result<Triplet<T>, Cause> {
    let banner = &header.banner;
    let row = if banner.array { 0 } else { index("row", fields, header.rows)? };
    let column =
        if banner.array || banner.vector { 0 } else { index("column", fields, header.cols)? };
    let value = if banner.pattern { T::ONE } else { value(fields)? };
    if let Some(field) = fields.next() {
        return Err(format!("{} is one field more than the banner gives an entry", quote(field)));
    }
    if banner.symmetry == Symmetry::Skew {
        if !banner.array && row == column && value != T::ZERO {
            return Err(format!("a skew-symmetric matrix cannot have {value:?} on its diagonal"));
        }
        if number::negate(value).is_none() {
            return Err(format!(
                "the type {} cannot hold the negative of {value:?}, which skew symmetry implies",
                T::KIND
            ));
        }
    }
    Ok((row, column, value))
}

#[inline]
fn value<T: Scalar>(fields: &mut Fields) -> Result<T, Cause> {
    match fields.take_whole(number::leading) {
        Some(value) => Ok(value),
        None => number::parse(fields.next().ok_or("the entry has no value")?),
    }
}

#[inline(always)]
fn index(axis: &str, fields: &mut Fields, size: u32) -> Result<u32, Cause> {
    let plain = |text: &[u8]| number::leading_digits(text).filter(|(i, _)| (1..=size).contains(i));
    match fields.take_whole(plain) {
        Some(index) => Ok(index - 1),
        None => unusual_index(axis, fields, size),
    }
}

#[cold]
fn unusual_index(axis: &str, fields: &mut Fields, size: u32) -> Result<u32, Cause> {
    let field = fields.next().ok_or_else(|| format!("the entry has no {axis}"))?;
    match number::whole(field) {
        Some(index) if (1..=size.into()).contains(&index) => Ok(index as u32 - 1),
        Some(0) => Err(format!("the {axis} index is 0, but Matrix Market counts from 1")),
        Some(_) => Err(format!("the {axis} index {} is outside 1 to {size}", quote(field))),
        None => Err(format!("the {axis} index {} is not a whole number", quote(field))),
    }
}
