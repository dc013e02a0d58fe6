//! Scalars and indices, from text and to text.

use std::ops::RangeInclusive;

use fast_float2::FastFloat;
use num_complex::Complex;

use super::{Cause, complex, quote};
use crate::io::cast;
use crate::io::values::holds;
use crate::value::decimal;
use crate::value::scalar::convert;
use crate::{Scalar, ScalarKind};

/// The `T` nearest to a field. What would turn into zero, infinity or another integer is refused.
#[inline]
pub fn parse<T: Scalar>(field: &[u8]) -> Result<T, Cause> {
    let value = match T::KIND {
        ScalarKind::F32 => finite::<f32>(field).map(cast),
        ScalarKind::F64 => finite::<f64>(field).map(cast),
        ScalarKind::I32 => whole(field).and_then(|value| i32::try_from(value).ok()).map(cast),
        ScalarKind::U32 => whole(field).and_then(|value| u32::try_from(value).ok()).map(cast),
        ScalarKind::I64 => whole(field).and_then(|value| i64::try_from(value).ok()).map(cast),
        ScalarKind::C64 => complex::parse(field, finite::<f32>).map(cast),
        ScalarKind::C128 => complex::parse(field, finite::<f64>).map(cast),
        ScalarKind::Bool if is_complex(field) => {
            complex::parse(field, |part| parse::<bool>(part).ok()).map(|z| cast(z.re || z.im))
        }
        ScalarKind::Bool => float::<f64>(field)
            .filter(|value| !value.is_nan())
            .map(|value| cast(value != 0.0 || !digits_are_zero(field))),
    };
    value.ok_or_else(|| refusal(field, T::KIND))
}

/// Whether a number is anything but zero. A NaN is.
pub fn truth(field: &[u8]) -> Result<bool, Cause> {
    let real = |part: &[u8]| float::<f64>(part).map(|value| value != 0.0 || !digits_are_zero(part));
    let truth = complex::parse(field, real).map(|parts| parts.re || parts.im);
    truth.ok_or_else(|| refusal(field, ScalarKind::Bool))
}

/// The `T` at the start of `text`, with its length, if it is of the kind that needs no checks:
/// a normal float, or plain digits. [`parse`] gives the same for those, and takes the rest too.
#[inline(always)]
pub fn leading<T: Scalar>(text: &[u8]) -> Option<(T, usize)> {
    #[inline(always)]
    fn normal<F: FastFloat + Scalar, T: Scalar>(
        text: &[u8],
        is: fn(F) -> bool,
    ) -> Option<(T, usize)> {
        let (value, length) = fast_float2::parse_partial(text).ok()?;
        is(value).then(|| (convert(value), length))
    }
    match T::KIND {
        ScalarKind::F32 | ScalarKind::C64 => normal(text, f32::is_normal),
        ScalarKind::F64 | ScalarKind::C128 => normal(text, f64::is_normal),
        ScalarKind::I32 | ScalarKind::U32 | ScalarKind::I64 | ScalarKind::Bool => {
            leading_digits(text).map(|(value, length)| (convert(value), length))
        }
    }
}

/// The value and number of the digits that start `text`, up to nine, which any integer type holds.
#[inline(always)]
pub fn leading_digits(text: &[u8]) -> Option<(u32, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    // Up to seven are read as one word, with no branch on their number.
    if let Some(&word) = text.first_chunk() {
        let digits = u64::from_le_bytes(word) ^ (EACH_BYTE * u64::from(b'0'));
        let over_nine =
            (digits | digits.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
        if let length @ 1..8 = over_nine.trailing_zeros() / 8 {
            let ones = digits << (64 - 8 * length);
            let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
            return Some((fours as u32 * 10_000 + (fours >> 32) as u32, length as usize));
        }
    }
    let (mut value, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(length).filter(|_| length < 9) {
        (value, length) = (value * 10 + u32::from(digit - b'0'), length + 1);
    }
    (length > 0).then_some((value, length))
}

#[cold]
fn refusal(field: &[u8], kind: ScalarKind) -> Cause {
    let text = quote(field);
    let with_point: Vec<u8> = field.iter().map(|&b| if b == b',' { b'.' } else { b }).collect();
    if is_number(field) {
        let needs_i64 = |whole| holds(ScalarKind::I64, whole) && !holds(ScalarKind::F64, whole);
        let remedy = match complex::parse(field, finite::<f64>) {
            None => "",
            Some(_) if kind.is_complex() => ": use --type c128",
            Some(_) if is_complex(field) => ": use --type c64 or c128",
            Some(_) if whole(field).is_some_and(needs_i64) => ": use --type i64",
            Some(_) => ": use --type f64",
        };
        format!("the type {kind} cannot hold the value {text}{remedy}")
    } else if is_number(&with_point) {
        format!("the value {text} has a decimal comma: write a decimal point, and no separators")
    } else {
        format!("the value {text} is not a number")
    }
}

/// A number in a range, such as that of a "vertex".
#[inline]
pub fn index(what: &str, field: &[u8], range: RangeInclusive<u32>) -> Result<u32, Cause> {
    let (first, last) = range.into_inner();
    match whole(field) {
        Some(index) if (first.into()..=last.into()).contains(&index) => Ok(index as u32),
        Some(_) => Err(format!("the {what} {} is outside {first} to {last}", quote(field))),
        None => Err(format!("the {what} {} is not a whole number", quote(field))),
    }
}

/// Whether a field is a complex number, such as `1+2j`, and no real one.
#[inline]
pub fn is_complex(field: &[u8]) -> bool {
    complex::is_marked(field) && is_number(field)
}

/// Whether a field is a number, real or complex, however large or small.
pub fn is_number(field: &[u8]) -> bool {
    complex::parse(field, float::<f64>).is_some()
}

/// Whether a field is a number in digits, and not a word such as `Nan`, `Infinity` or `3i`.
pub fn has_value(field: &[u8]) -> bool {
    let is_word = complex::is_marked(field) && !field.iter().any(|byte| b"+-".contains(byte));
    field.iter().any(u8::is_ascii_digit) && is_number(field) && !is_word
}

/// An `f64` holds every integer up to this.
pub const EXACT_BELOW: i128 = 1 << f64::MANTISSA_DIGITS;

/// Exactly the whole number in a field, also when written like `3.0` or `3e+00`. It saturates, at a
/// number that no scalar holds.
#[inline]
pub fn whole(field: &[u8]) -> Option<i128> {
    match leading_digits(field) {
        Some((value, length)) if length == field.len() => Some(value.into()),
        _ if has_value(field) && !complex::is_marked(field) => decimal::whole(field),
        _ => None,
    }
}

/// A float that is zero or infinite only if the field says so.
#[inline]
fn finite<F: FastFloat + Into<f64>>(field: &[u8]) -> Option<F> {
    float::<F>(field).filter(|&value| match value.into() {
        0.0 => digits_are_zero(field),
        f64::INFINITY | f64::NEG_INFINITY => !field.iter().any(u8::is_ascii_digit),
        _ => true,
    })
}

#[inline]
fn float<F: FastFloat>(field: &[u8]) -> Option<F> {
    fast_float2::parse(field).ok().or_else(|| fast_float2::parse(respell_fortran(field)?).ok())
}

/// Fortran writes `1.5D+02`, and drops the letter before three digits, as in `1.5-100`.
#[cold]
fn respell_fortran(field: &[u8]) -> Option<String> {
    let text = str::from_utf8(field).ok()?;
    if let Some((digits, exponent)) = text.split_once(['D', 'd', 'Q', 'q']) {
        return Some(format!("{digits}e{exponent}"));
    }
    let (digits, exponent) = text.split_at(text.rfind(['+', '-'])?);
    (digits.contains('.') && exponent.len() == 4).then(|| format!("{digits}e{exponent}"))
}

/// Whether all the digits before a number's exponent are zero.
fn digits_are_zero(field: &[u8]) -> bool {
    let unsigned = field.iter().skip_while(|byte| matches!(byte, b'+' | b'-'));
    !unsigned.copied().find(|byte| !matches!(byte, b'0' | b'.')).is_some_and(|b| b.is_ascii_digit())
}

/// `-value`, where `T` holds it. The truth of a number does not depend on its sign.
#[inline]
pub fn negate<T: Scalar>(value: T) -> Option<T> {
    match T::KIND {
        ScalarKind::F32 => Some(cast(-cast::<T, f32>(value))),
        ScalarKind::F64 => Some(cast(-cast::<T, f64>(value))),
        ScalarKind::I32 => cast::<T, i32>(value).checked_neg().map(cast),
        ScalarKind::U32 => cast::<T, u32>(value).checked_neg().map(cast),
        ScalarKind::I64 => cast::<T, i64>(value).checked_neg().map(cast),
        ScalarKind::C64 | ScalarKind::C128 => Some(convert(-convert::<T, Complex<f64>>(value))),
        ScalarKind::Bool => Some(value),
    }
}

/// Appends the shortest text that reads back as `value`.
#[inline]
pub fn format<T: Scalar>(value: T, text: &mut Vec<u8>) {
    let (mut float, mut integer) = (zmij::Buffer::new(), itoa::Buffer::new());
    let digits = match T::KIND {
        ScalarKind::F32 => float.format(cast::<T, f32>(value)),
        ScalarKind::F64 => float.format(cast::<T, f64>(value)),
        ScalarKind::I32 => integer.format(cast::<T, i32>(value)),
        ScalarKind::U32 => integer.format(cast::<T, u32>(value)),
        ScalarKind::I64 => integer.format(cast::<T, i64>(value)),
        ScalarKind::C64 => return complex::format(cast::<T, Complex<f32>>(value), text),
        ScalarKind::C128 => return complex::format(cast::<T, Complex<f64>>(value), text),
        ScalarKind::Bool => integer.format(u8::from(cast::<T, bool>(value))),
    };
    text.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value<T: Scalar>(field: &str) -> T {
        parse(field.as_bytes()).unwrap()
    }

    #[track_caller]
    fn refused<T: Scalar>(fields: &[&str], cause: &str) {
        for field in fields {
            let refusal = parse::<T>(field.as_bytes()).unwrap_err();
            assert!(refusal.contains(cause) && refusal.contains(field), "{refusal}");
        }
    }

    #[test]
    fn every_spelling_of_a_number_is_read() {
        for field in ["150", "+150.", "0150", ".15E3", "1.5D+02", "1.5d2", "1.5Q2", "1.5+002"] {
            assert_eq!((value(field), value(field), value(field)), (150f32, 150i32, true));
        }
        assert_eq!(value::<f64>("-1.5-100"), -1.5e-100);
        assert_eq!(value::<f32>("-Infinity"), f32::NEG_INFINITY);
        assert!(value::<f64>("NaN").is_nan());
    }

    #[test]
    fn the_ends_of_each_range_are_read() {
        assert_eq!((value("-2147483648"), value("4294967295")), (i32::MIN, u32::MAX));
        assert_eq!((value("3.4028235e38"), value("1e-45")), (f32::MAX, f32::from_bits(1)));
        assert_eq!((value("-0.0e-999"), value("-0"), value("0.0D+05")), (0f64, 0u32, false));
        assert_eq!((value("1e-999"), value("-inf")), (true, true));
    }

    #[test]
    fn values_that_a_type_cannot_hold_are_refused() {
        refused::<f32>(&["1e39", "-1e39", "1e-46", "0.001D-50"], "f32 cannot hold");
        refused::<f64>(&["1e309", "1e-400"], "f64 cannot hold");
        refused::<i32>(&["1.5", "2147483648", "-2147483649", "nan", "inf"], "i32 cannot hold");
        refused::<u32>(&["-1", "4294967296", "1e-400", "1e30"], "u32 cannot hold");
        refused::<bool>(&["nan"], "bool cannot hold");
    }

    #[test]
    fn other_text_is_refused_with_its_cause() {
        refused::<f64>(&["1,5", "-1,5E+02"], "decimal comma");
        refused::<f64>(
            &["x", "1.5x", "1e", "1-2", "1.2.3", "--1", "0x10", "d", "."],
            "not a number",
        );
    }

    #[test]
    fn digits_end_at_any_other_byte_or_after_nine() {
        for length in 0..=10 {
            for other in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
                let (digits, taken) = ("9081726354", length.min(9));
                let text = [&digits.as_bytes()[..length], &[other], b"99999999"].concat();
                let expected = digits[..taken].parse().ok().map(|value| (value, taken));
                assert_eq!(leading_digits(&text), expected);
            }
        }
    }

    proptest::proptest! {
        #[test]
        fn the_quick_reading_is_the_full_one(field in "[-+]?[0-9]{0,11}\\.?[0-9]{0,3}([eE]-?[0-9]{1,2})?") {
            fn check<T: Scalar>(field: &[u8]) {
                if let Some((value, length)) = leading::<T>(field) {
                    assert_eq!(parse(&field[..length]), Ok(value));
                }
            }
            for check in [check::<f32>, check::<f64>, check::<i32>, check::<u32>, check::<bool>] {
                check(field.as_bytes());
            }
        }
    }

    #[test]
    fn a_whole_number_is_read_to_its_last_digit() {
        for (field, expected) in [
            ("9007199254740993", Some(9_007_199_254_740_993)),
            ("-90071992547409.93e2", Some(-9_007_199_254_740_993)),
            ("1200e-2", Some(12)),
            ("0.0e-99999999999999999999999999999999999999999", Some(0)),
            ("1e999", Some(i128::MAX)),
            ("1.00000000000000001", None),
            ("0.99999999999999999", None),
            ("1201e-2", None),
            ("inf", None),
        ] {
            assert_eq!(whole(field.as_bytes()), expected, "{field}");
        }
    }

    #[test]
    fn negations_do_not_overflow_silently() {
        assert_eq!((negate(i32::MIN), negate(1u32), negate(0u32)), (None, None, Some(0)));
    }
}
