//! The types that a matrix's values can have.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::{ScalarKind, ValueType};

/// A type that a matrix can hold: `f32`, `f64`, `i32`, `u32` or `bool`. The trait is sealed.
#[expect(private_bounds, reason = "the supertrait seals this one and hides its methods")]
pub trait Scalar: Element + ValueType + PartialOrd {
    /// This type as a run-time value.
    const KIND: ScalarKind;
}

/// What the library needs of a scalar on the host.
pub(crate) trait Element: Copy {
    const ZERO: Self;
    const ONE: Self;
    /// The least finite value.
    const LEAST: Self;
    /// The greatest finite value.
    const GREATEST: Self;
    /// What the host keeps a running sum in. It is `f64` for `f32`, whose sum of ones stops at 2²⁴.
    type Sum: Scalar;

    fn widen(self) -> Self::Sum;
    fn narrow(sum: Self::Sum) -> Self;
    /// How it compares with another, unless one of them is NaN.
    fn order(self, other: Self) -> Option<Ordering>;
    /// Exact for every scalar.
    fn to_f64(self) -> f64;
    /// As Rust's `as` converts; for `bool`, whether it is not zero.
    fn from_f64(value: f64) -> Self;
    /// Wraps for integers; *or* for `bool`.
    fn plus(self, other: Self) -> Self;
    /// Like `plus`, but integers stop at their bounds.
    fn saturating_plus(self, other: Self) -> Self;
    /// Wraps for integers; *and* for `bool`.
    fn times(self, other: Self) -> Self;
    /// The values as the device stores them.
    fn to_device(values: &[Self]) -> Cow<'_, [u8]>;
    /// Appends the values that the device stores as `bytes`.
    fn extend_from_device(values: &mut Vec<Self>, bytes: &[u8]);
}

/// A value in another scalar, as Rust's `as` converts it. As a `bool` it is whether it is not zero.
#[inline]
pub(crate) fn convert<T: Scalar, U: Scalar>(value: T) -> U {
    use ScalarKind::{I32, U32};
    let exact = value.to_f64();
    U::from_f64(match (T::KIND, U::KIND) {
        (I32, U32) => (exact as i32 as u32).into(),
        (U32, I32) => (exact as u32 as i32).into(),
        _ => exact,
    })
}

/// The sum of a value and the later ones, in their order.
pub(crate) fn sum<T: Scalar>(first: T, later: &[T]) -> T {
    T::narrow(later.iter().fold(first.widen(), |sum, value| sum.plus(value.widen())))
}

/// The lesser value. A NaN loses to any number, and -0 is less than 0, so the order of the two
/// plays no part.
#[inline]
pub(crate) fn lesser<T: Scalar>(one: T, other: T) -> T {
    if wins(other, one, Ordering::Less) { other } else { one }
}

/// The greater value, by the rules of [`lesser`].
#[inline]
pub(crate) fn greater<T: Scalar>(one: T, other: T) -> T {
    if wins(other, one, Ordering::Greater) { other } else { one }
}

#[inline]
fn wins<T: Scalar>(value: T, rival: T, winning: Ordering) -> bool {
    let (value, rival) = (value.to_f64(), rival.to_f64());
    rival.is_nan() || (!value.is_nan() && value.total_cmp(&rival) == winning)
}

macro_rules! number {
    ($type:ty, $sum:ty, $kind:ident, $plus:path, $saturating_plus:path, $times:path) => {
        impl Scalar for $type {
            const KIND: ScalarKind = ScalarKind::$kind;
        }

        impl Element for $type {
            const ZERO: Self = 0 as $type;
            const ONE: Self = 1 as $type;
            const LEAST: Self = <$type>::MIN;
            const GREATEST: Self = <$type>::MAX;
            type Sum = $sum;

            #[inline]
            fn widen(self) -> $sum {
                self.into()
            }
            #[inline]
            fn narrow(sum: $sum) -> Self {
                sum as $type
            }
            #[inline]
            fn order(self, other: Self) -> Option<Ordering> {
                self.partial_cmp(&other)
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }
            #[inline]
            fn from_f64(value: f64) -> Self {
                value as $type
            }
            #[inline]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
            #[inline]
            fn saturating_plus(self, other: Self) -> Self {
                $saturating_plus(self, other)
            }
            #[inline]
            fn times(self, other: Self) -> Self {
                $times(self, other)
            }
            fn to_device(values: &[Self]) -> Cow<'_, [u8]> {
                Cow::Borrowed(bytemuck::cast_slice(values))
            }
            fn extend_from_device(values: &mut Vec<Self>, bytes: &[u8]) {
                let chunks = bytes.as_chunks().0;
                values.extend(chunks.iter().map(|&chunk| <$type>::from_ne_bytes(chunk)));
            }
        }
    };
}

number!(f32, f64, F32, std::ops::Add::add, std::ops::Add::add, std::ops::Mul::mul);
number!(f64, f64, F64, std::ops::Add::add, std::ops::Add::add, std::ops::Mul::mul);
number!(i32, i32, I32, i32::wrapping_add, i32::saturating_add, i32::wrapping_mul);
number!(u32, u32, U32, u32::wrapping_add, u32::saturating_add, u32::wrapping_mul);

impl Scalar for bool {
    const KIND: ScalarKind = ScalarKind::Bool;
}

impl Element for bool {
    const ZERO: Self = false;
    const ONE: Self = true;
    const LEAST: Self = false;
    const GREATEST: Self = true;
    type Sum = Self;

    fn widen(self) -> Self {
        self
    }
    fn narrow(sum: Self) -> Self {
        sum
    }
    fn order(self, other: Self) -> Option<Ordering> {
        Some(self.cmp(&other))
    }
    fn to_f64(self) -> f64 {
        self.into()
    }
    fn from_f64(value: f64) -> Self {
        value != 0.0
    }
    fn plus(self, other: Self) -> Self {
        self | other
    }
    fn saturating_plus(self, other: Self) -> Self {
        self | other
    }
    fn times(self, other: Self) -> Self {
        self & other
    }
    fn to_device(values: &[Self]) -> Cow<'_, [u8]> {
        values.iter().flat_map(|&value| u32::from(value).to_ne_bytes()).collect()
    }
    fn extend_from_device(values: &mut Vec<Self>, bytes: &[u8]) {
        values.extend(bytes.as_chunks().0.iter().map(|chunk| chunk != &[0; 4]));
    }
}
