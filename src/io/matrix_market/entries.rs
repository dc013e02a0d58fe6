//! Parses one chunk of the lines after the size line.

use super::header::{Header, Symmetry};
use crate::allocate::try_with_capacity;
use crate::io::text::{Cause, Chunk, Fields, number, quote};
use crate::io::values::Values;
use crate::matrix::Triplet;
use crate::{Error, Result, Scalar};

/// The chunk's entries, of which there may be `allowed`. An array's all lie at (0, 0).
pub(super) fn parse<T: Scalar>(
    chunk: &Chunk,
    header: &Header,
    allowed: u64,
) -> Result<Vec<Triplet<T>>> {
    let mut entries = try_with_capacity(chunk.line_count())?;
    let banner = &header.banner;
    let can_be_plain =
        !banner.array && !banner.vector && !banner.complex && banner.symmetry != Symmetry::Skew;
    let mut text = chunk.text.as_slice();
    for line in chunk.lines.clone() {
        if can_be_plain
            && (entries.len() as u64) < allowed
            && let Some((entry, rest)) = plain_line(header, text)
        {
            entries.push(entry);
            text = rest;
            continue;
        }
        let mut fields = Fields::new(text);
        if !fields.is_empty() {
            let entry = if entries.len() as u64 == allowed {
                Err(format!("more entries than the {} of the size line", header.entries))
            } else {
                entry(header, &mut fields)
            };
            entries.push(entry.map_err(|cause| Error::at_line(line, cause))?);
        }
        text = fields.later_lines();
    }
    entries.shrink_to_fit();
    Ok(entries)
}

/// The entry of a line as programs write it, with one space between fields that need no checks, and
/// the text after the line. [`entry`] gives the same for those, and takes the rest too.
#[inline(always)]
fn plain_line<'a, T: Scalar>(header: &Header, text: &'a [u8]) -> Option<(Triplet<T>, &'a [u8])> {
    let (row, length) = plain_index(text, header.rows)?;
    let text = text[length..].strip_prefix(b" ")?;
    let (column, length) = plain_index(text, header.cols)?;
    let (value, text) = if header.banner.pattern {
        (T::ONE, &text[length..])
    } else {
        let text = text[length..].strip_prefix(b" ")?;
        header.banner.values.leading(text).map(|(value, length)| (value, &text[length..]))?
    };
    let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = text else { return None };
    Some(((row, column, value), rest))
}

/// The index in plain digits that starts `text`, counted from 0, with their number.
#[inline(always)]
fn plain_index(text: &[u8], size: u32) -> Option<(u32, usize)> {
    let (index, length) = number::leading_digits(text)?;
    (1..=size).contains(&index).then(|| (index - 1, length))
}

#[inline]
fn entry<T: Scalar>(header: &Header, fields: &mut Fields) -> Result<Triplet<T>, Cause> {
    let banner = &header.banner;
    let row = if banner.array { 0 } else { index("row", fields, header.rows)? };
    let column =
        if banner.array || banner.vector { 0 } else { index("column", fields, header.cols)? };
    let mut value = if banner.pattern { T::ONE } else { real(banner.values, fields, "value")? };
    if banner.complex {
        value = banner.values.join(value, real(banner.values, fields, "imaginary part")?);
    }
    if let Some(field) = fields.next() {
        return Err(format!("{} is one field more than the banner gives an entry", quote(field)));
    }
    if banner.symmetry == Symmetry::Skew {
        let shown = value.to_value();
        if !banner.array && row == column && value != T::ZERO {
            return Err(format!("a skew-symmetric matrix cannot have {shown} on its diagonal"));
        }
        if banner.values.negate(value).is_none() {
            return Err(format!(
                "the type {} cannot hold the negative of {shown}, which skew symmetry implies",
                T::KIND
            ));
        }
    }
    Ok((row, column, value))
}

#[inline]
fn real<T: Scalar>(values: Values, fields: &mut Fields, what: &str) -> Result<T, Cause> {
    match fields.take_whole(|text| values.leading(text)) {
        Some(value) => Ok(value),
        None => match fields.next().ok_or_else(|| format!("the entry has no {what}"))? {
            field if number::is_complex(field) => Err(format!(
                "{} is not a real number: a complex file has each part in a field of its own",
                quote(field)
            )),
            field => values.parse(field),
        },
    }
}

#[inline(always)]
fn index(axis: &str, fields: &mut Fields, size: u32) -> Result<u32, Cause> {
    match fields.take_whole(|text| plain_index(text, size)) {
        Some(index) => Ok(index),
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
