//! The types that a matrix's values can have, and what the host does with any of them.

use std::cmp::Ordering;

use super::{Class, Element};
use crate::{ScalarKind, ValueType};

/// A type that a matrix can hold: `f32`, `f64`, `i32`, `u32`, `i64`, `bool`, or a
/// [`Complex`](num_complex::Complex) of `f32` or `f64`. The trait is sealed.
#[expect(private_bounds, reason = "the supertrait seals this one and hides its methods")]
pub trait Scalar: Element + ValueType {
    /// This type as a run-time value.
    const KIND: ScalarKind;
}

/// A value in another scalar, as Rust's `as` converts it. As a `bool` it is whether it is not zero,
/// and as any other real scalar a complex value is its real part.
#[inline]
pub(crate) fn convert<T: Scalar, U: Scalar>(value: T) -> U {
    U::from_exact(value.to_exact())
}

/// 1 or 0.
#[inline]
pub(crate) fn truth<T: Scalar>(holds: bool) -> T {
    if holds { T::ONE } else { T::ZERO }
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
    match T::KIND.class() {
        Class::Float => {
            let [value, rival] = [value, rival].map(convert::<T, f64>);
            rival.is_nan() || (!value.is_nan() && value.total_cmp(&rival) == winning)
        }
        Class::Complex | Class::Signed | Class::Unsigned | Class::Logical => {
            value.order(rival) == Some(winning)
        }
    }
}
