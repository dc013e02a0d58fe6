//! Writes the value of an entry.

use num_complex::Complex;

use crate::Scalar;
use crate::io::text::number;
use crate::value::scalar::convert;

/// Appends a value, or the two parts of a complex one, and ends the line.
#[inline]
pub(in crate::io) fn append_value<T: Scalar>(value: T, text: &mut Vec<u8>) {
    match T::KIND.is_complex() {
        true if T::KIND.part() == f32::KIND => append_parts::<f32>(convert(value), text),
        true => append_parts::<f64>(convert(value), text),
        false => number::format(value, text),
    }
    text.push(b'\n');
}

fn append_parts<P: Scalar>(value: Complex<P>, text: &mut Vec<u8>) {
    number::format(value.re, text);
    text.push(b' ');
    number::format(value.im, text);
}
