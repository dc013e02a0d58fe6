//! A complex number in one field, as Python and NumPy write it: `1.5-2j`.

use num_complex::Complex;

use super::number;
use crate::Scalar;

/// Whether a field ends as only a complex number does.
#[inline]
pub fn is_marked(field: &[u8]) -> bool {
    matches!(field, [.., b'j' | b'i'] | [.., b'j' | b'i', b')'])
}

/// Reads `1.5`, `-2j` or `1.5-2j`, with `part` for each real number. It may have `i` for `j`, and
/// with either it may be in parentheses.
#[inline]
pub fn parse<P>(field: &[u8], part: impl Fn(&[u8]) -> Option<P>) -> Option<Complex<P>> {
    let bare = field.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b")")).unwrap_or(field);
    let (real, imaginary): (&[u8], &[u8]) = match bare {
        [both @ .., b'j' | b'i'] => {
            // A sign after one of these letters belongs to an exponent.
            let is_joint = |pair: &[u8]| b"+-".contains(&pair[1]) && !b"eEdD".contains(&pair[0]);
            both.windows(2).rposition(is_joint).map_or((b"0", both), |at| both.split_at(at + 1))
        }
        _ => (field, b"0"),
    };
    Some(Complex::new(part(real)?, part(imaginary)?))
}

/// Appends the shortest text of each part that reads back as it.
pub fn format<P: Scalar>(value: Complex<P>, text: &mut Vec<u8>) {
    number::format(value.re, text);
    let joint = text.len();
    number::format(value.im, text);
    if text[joint] != b'-' {
        text.insert(joint, b'+');
    }
    text.push(b'j');
}

#[test]
fn each_spelling_is_read_and_the_shortest_is_written() {
    let read = |field: &str| number::parse::<Complex<f64>>(field.as_bytes()).ok();
    for (field, re, im, written) in [
        ("1.5-2j", 1.5, -2.0, "1.5-2j"),
        ("(-1e-1+2E+1j)", -0.1, 20.0, "-0.1+20j"),
        ("-2i", 0.0, -2.0, "0-2j"),
        ("3", 3.0, 0.0, "3+0j"),
        ("inf-infj", f64::INFINITY, f64::NEG_INFINITY, "inf-infj"),
    ] {
        let (value, mut text) = (Complex::new(re, im), Vec::new());
        number::format(value, &mut text);
        assert_eq!((read(field), &text[..]), (Some(value), written.as_bytes()));
    }
    assert_eq!(["j", "1+j", "1+2", "(1+2j", "1j+2", "(12)"].map(read), [None; 6]);
}
