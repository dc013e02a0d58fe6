//! A semiring as the host's inner loops take it, so that they are compiled apart for plus-times.

use crate::{Scalar, Semiring};

pub(super) trait Arithmetic<T: Scalar>: Copy + Sync {
    /// A sum with the product of `a` and `b` in it. A sum that has none yet is [`empty_sum`].
    fn add_product(self, sum: T::Sum, is_first: bool, a: T, b: T) -> T::Sum;
}

/// It is -0 for floats, since adding that changes no value.
#[inline]
pub(super) fn empty_sum<T: Scalar>() -> T::Sum {
    T::NEGATIVE_ZERO.widen()
}

#[derive(Clone, Copy)]
pub(super) struct PlusTimes;

impl<T: Scalar> Arithmetic<T> for PlusTimes {
    #[inline]
    fn add_product(self, sum: T::Sum, _: bool, a: T, b: T) -> T::Sum {
        crate::value::Element::plus(sum, a.times(b).widen())
    }
}

impl<T: Scalar> Arithmetic<T> for &Semiring {
    #[inline]
    fn add_product(self, sum: T::Sum, is_first: bool, a: T, b: T) -> T::Sum {
        self.extend((!is_first).then_some(sum), self.multiply(a, b))
    }
}

/// Evaluates the body with the [`Arithmetic`] of a `&Semiring`.
macro_rules! with_arithmetic {
    ($semiring:expr, |$arithmetic:ident| $body:expr) => {
        if $semiring.is_plus_times() {
            let $arithmetic = $crate::reference::arithmetic::PlusTimes;
            $body
        } else {
            let $arithmetic: &$crate::Semiring = $semiring;
            $body
        }
    };
}
pub(super) use with_arithmetic;
