//! What kind of values a file has, and so which of them a scalar may round.

use num_complex::Complex;

use super::text::{Cause, number, quote};
use crate::value::Class;
use crate::value::scalar::convert;
pub(super) use crate::value::scalar::truth;
use crate::{Scalar, ScalarKind};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Values {
    /// The file lists places alone, and every entry is 1.
    #[default]
    Absent,
    /// Only whether a value is zero is kept.
    Truths,
    /// NumPy's `bool`, whose sum is *or*.
    Booleans,
    /// Floats or pairs of them, which round to the nearest.
    Reals,
    /// Integers, which never round.
    Integers,
    /// Text that declares no type. In `f32` it rounds, as the user asked. In `f64`, which is the
    /// default, what is written as a 64-bit integer does not.
    Undeclared,
}

impl Values {
    /// The value of a field.
    #[inline]
    pub fn parse<T: Scalar>(self, field: &[u8]) -> Result<T, Cause> {
        let is_long_integer = || {
            T::KIND.part() == ScalarKind::F64
                && (16..=20).contains(&field.len())
                && field[1..].iter().all(u8::is_ascii_digit)
        };
        match self {
            Self::Truths => number::truth(field).map(truth),
            Self::Integers => integer(field, "write \"real\" in the banner"),
            Self::Undeclared if is_long_integer() => {
                integer(field, "write it with a decimal point")
            }
            _ => number::parse(field),
        }
    }

    /// The value that starts `text`, with its length, if it needs no checks. [`Self::parse`] gives
    /// the same for those, and takes the rest too.
    #[inline(always)]
    pub fn leading<T: Scalar>(self, text: &[u8]) -> Option<(T, usize)> {
        // A float keeps every number of this many digits.
        let digits = if T::KIND.part() == ScalarKind::F32 { f32::DIGITS } else { f64::DIGITS };
        let is_short = |&(value, length): &(T, usize)| {
            length <= digits as usize && convert::<T, f64>(value).abs() < 10u64.pow(digits) as f64
        };
        match self {
            Self::Reals => number::leading(text),
            Self::Truths => number::leading::<f64>(text).map(|(_, length)| (T::ONE, length)),
            _ => number::leading(text).filter(is_short),
        }
    }

    /// Refuses to read a file of complex values as a `T` that would lose their imaginary parts.
    pub fn check_complex<T: Scalar>(self) -> Result<(), Cause> {
        match T::KIND.class() {
            Class::Complex | Class::Logical => Ok(()),
            Class::Float | Class::Signed | Class::Unsigned if self == Self::Truths => Ok(()),
            Class::Float | Class::Signed | Class::Unsigned => Err(format!(
                "the file has complex values, which the type {} cannot hold: use --type c64 or c128",
                T::KIND
            )),
        }
    }

    /// The value whose two parts were read each as a real number, for a `T` that has passed
    /// [`Self::check_complex`].
    #[inline]
    pub fn join<T: Scalar>(self, real: T, imaginary: T) -> T {
        let value = Complex::<f64>::new(convert(real), convert(imaginary));
        if self == Self::Truths { truth(convert(value)) } else { convert(value) }
    }

    /// The negative of a value, where `T` holds it. A truth does not depend on its sign.
    #[inline]
    pub fn negate<T: Scalar>(self, value: T) -> Option<T> {
        if self == Self::Truths { Some(value) } else { number::negate(value) }
    }

    /// The sum of repeated entries, or else what to tell the user. Only the total has to fit.
    pub fn sum<T: Scalar>(self, first: T, later: &[T]) -> Result<T, String> {
        let terms = || [first].into_iter().chain(later.iter().copied());
        let exact =
            |sum| exactly(sum).ok_or_else(|| remedy(T::KIND, sum, "save the values as floats"));
        match T::KIND.class() {
            Class::Logical => return Ok(later.iter().copied().fold(first, T::plus)),
            Class::Signed | Class::Unsigned => {
                return exact(terms().map(|term| i128::from(convert::<T, i64>(term))).sum());
            }
            Class::Float | Class::Complex => {}
        }
        let are_whole_up_to = |most| {
            (terms().map(convert::<T, Complex<f64>>))
                .all(|term| term.im == 0.0 && term.re.fract() == 0.0 && term.re.abs() <= most)
        };
        let is_exact = match self {
            Self::Integers => are_whole_up_to(u64::MAX as f64),
            Self::Undeclared => {
                T::KIND.part() == ScalarKind::F64 && are_whole_up_to(number::EXACT_BELOW as f64)
            }
            _ => false,
        };
        if is_exact {
            return exact(terms().map(|term| convert::<T, f64>(term) as i128).sum());
        }
        let is_finite = |value: T| value.to_exact().is_finite();
        let sum = crate::value::scalar::sum(first, later);
        let overflows = !is_finite(sum) && terms().all(is_finite);
        if overflows { Err("it overflows".into()) } else { Ok(sum) }
    }
}

/// A field of a file of integers. `to_round` is how a user can ask for the nearest float.
fn integer<T: Scalar>(field: &[u8], to_round: &str) -> Result<T, Cause> {
    let refusal = |remedy| {
        format!("the type {} cannot hold the value {} exactly: {remedy}", T::KIND, quote(field))
    };
    match number::whole(field) {
        Some(whole) => exactly(whole).ok_or_else(|| refusal(remedy(T::KIND, whole, to_round))),
        // Some programs write any number under that banner. Only a fraction that is lost does harm.
        None => match number::parse::<T>(field)? {
            value if T::KIND.part().is_float() && convert::<T, f64>(value).fract() == 0.0 => {
                Err(refusal(format!("it is no integer; to have it rounded, {to_round}")))
            }
            value => Ok(value),
        },
    }
}

/// An integer as a `T`, if that is the same number. Any has a truth.
#[inline]
pub(super) fn exactly<T: Scalar>(whole: i128) -> Option<T> {
    // Converting from 64 bits is much the quicker, and only floats hold anything larger.
    let value = i64::try_from(whole).map_or_else(|_| convert(whole as f64), convert);
    (T::KIND == ScalarKind::Bool || holds(T::KIND, whole)).then_some(value)
}

/// Whether a scalar has this very integer among its values.
#[inline]
pub(super) fn holds(kind: ScalarKind, whole: i128) -> bool {
    let size = whole.unsigned_abs();
    let bits = (u128::BITS - size.leading_zeros()).saturating_sub(size.trailing_zeros());
    match kind {
        ScalarKind::F32 | ScalarKind::C64 => bits <= f32::MANTISSA_DIGITS,
        ScalarKind::F64 | ScalarKind::C128 => bits <= f64::MANTISSA_DIGITS,
        ScalarKind::I32 => i32::try_from(whole).is_ok(),
        ScalarKind::U32 => u32::try_from(whole).is_ok(),
        ScalarKind::I64 => i64::try_from(whole).is_ok(),
        ScalarKind::Bool => matches!(whole, 0 | 1),
    }
}

/// What a user can do about an integer that the chosen scalar cannot hold. It names the widest type of
/// the same class if it can, since the file's other values and their products have to fit too.
#[cold]
pub(super) fn remedy(chosen: ScalarKind, whole: i128, to_round: &str) -> String {
    let wider = match chosen.class() {
        Class::Complex => [ScalarKind::C128, ScalarKind::I64],
        Class::Float => [ScalarKind::F64, ScalarKind::I64],
        Class::Signed | Class::Unsigned | Class::Logical => [ScalarKind::I64, ScalarKind::F64],
    };
    match wider.into_iter().find(|&kind| holds(kind, whole)) {
        Some(kind) => format!("use --type {kind}"),
        None => format!(
            "no type holds it; to have it rounded, {to_round}, or for the pattern alone use \
             --type bool"
        ),
    }
}
