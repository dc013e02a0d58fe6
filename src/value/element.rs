//! Each scalar's arithmetic and conversions on the host.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Add, Mul};

use num_complex::Complex;
use rayon::prelude::*;

use crate::copy::{SHARE_BYTES, extend_from_bytes};
use crate::{Scalar, ScalarKind};

/// A value in the widest scalar of its sort, which holds it with no loss.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exact {
    /// An integer, or a `bool` as 0 or 1.
    Whole(i64),
    Real(f64),
    Complex(Complex<f64>),
}

impl Exact {
    /// Whether neither part is infinite or NaN.
    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::Whole(_) => true,
            Self::Real(value) => value.is_finite(),
            Self::Complex(value) => value.is_finite(),
        }
    }
}

/// What the library needs of a scalar on the host.
pub(crate) trait Element: Copy {
    const ZERO: Self;
    const ONE: Self;
    /// Adding it changes no value, not even -0. Each part of a float or a complex one is -0.
    const NEGATIVE_ZERO: Self;
    /// What the host keeps a running sum in. It is `f64` for `f32`, whose sum of ones stops at 2²⁴,
    /// and likewise `c128` for `c64`.
    type Sum: Scalar;

    fn widen(self) -> Self::Sum;
    fn narrow(sum: Self::Sum) -> Self;
    /// How it compares with another, unless one of them is NaN or they are complex.
    fn order(self, other: Self) -> Option<Ordering>;
    fn to_exact(self) -> Exact;
    /// By the rules of [`convert`](super::scalar::convert).
    fn from_exact(value: Exact) -> Self;
    /// Wraps for integers; *or* for `bool`.
    fn plus(self, other: Self) -> Self;
    /// Like `plus`, but integers stop at their bounds.
    fn saturating_plus(self, other: Self) -> Self;
    /// Wraps for integers; *and* for `bool`.
    fn times(self, other: Self) -> Self;
    /// The complex conjugate. Any other value is its own.
    #[inline]
    fn conjugate(self) -> Self {
        self
    }
    /// The values as the device stores them.
    fn to_device(values: &[Self]) -> Cow<'_, [u8]>;
    /// Appends the values that the device stores as `bytes`.
    fn extend_from_device(values: &mut Vec<Self>, bytes: &[u8]);
}

/// The arithmetic of a scalar that a device stores as the host does, with the rest of its items.
macro_rules! number {
    ($type:ty, $kind:ident, [$plus:path, $saturating_plus:path, $times:path], $($rest:tt)*) => {
        impl Scalar for $type {
            const KIND: ScalarKind = ScalarKind::$kind;
        }

        impl Element for $type {
            $($rest)*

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
                extend_from_bytes(values, bytes);
            }
        }
    };
}

macro_rules! real {
    ($type:ty, $sum:ty, $kind:ident, $exact:ident, $arithmetic:tt) => {
        number! {
            $type, $kind, $arithmetic,
            const ZERO: Self = 0 as $type;
            const ONE: Self = 1 as $type;
            const NEGATIVE_ZERO: Self = -0f64 as $type;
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
            fn to_exact(self) -> Exact {
                Exact::$exact(self.into())
            }
            #[inline]
            fn from_exact(value: Exact) -> Self {
                match value {
                    Exact::Whole(value) => value as $type,
                    Exact::Real(re) | Exact::Complex(Complex { re, .. }) => re as $type,
                }
            }
        }
    };
}

macro_rules! complex {
    ($part:ty, $kind:ident) => {
        number! {
            Complex<$part>, $kind, [Add::add, Add::add, Mul::mul],
            const ZERO: Self = Self::new(0.0, 0.0);
            const ONE: Self = Self::new(1.0, 0.0);
            const NEGATIVE_ZERO: Self = Self::new(-0.0, -0.0);
            type Sum = Complex<f64>;

            #[inline]
            fn widen(self) -> Complex<f64> {
                Complex::new(self.re.into(), self.im.into())
            }
            #[inline]
            fn narrow(sum: Complex<f64>) -> Self {
                Self::new(sum.re as $part, sum.im as $part)
            }
            #[inline]
            fn order(self, _: Self) -> Option<Ordering> {
                None
            }
            #[inline]
            fn to_exact(self) -> Exact {
                Exact::Complex(self.widen())
            }
            #[inline]
            fn from_exact(value: Exact) -> Self {
                match value {
                    Exact::Whole(_) | Exact::Real(_) => Self::new(<$part>::from_exact(value), 0.0),
                    Exact::Complex(value) => Self::narrow(value),
                }
            }
            #[inline]
            fn conjugate(self) -> Self {
                self.conj()
            }
        }
    };
}

real!(f32, f64, F32, Real, [Add::add, Add::add, Mul::mul]);
real!(f64, f64, F64, Real, [Add::add, Add::add, Mul::mul]);
real!(i32, i32, I32, Whole, [i32::wrapping_add, i32::saturating_add, i32::wrapping_mul]);
real!(u32, u32, U32, Whole, [u32::wrapping_add, u32::saturating_add, u32::wrapping_mul]);
real!(i64, i64, I64, Whole, [i64::wrapping_add, i64::saturating_add, i64::wrapping_mul]);
complex!(f32, C64);
complex!(f64, C128);

impl Scalar for bool {
    const KIND: ScalarKind = ScalarKind::Bool;
}

impl Element for bool {
    const ZERO: Self = false;
    const ONE: Self = true;
    const NEGATIVE_ZERO: Self = false;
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
    #[inline]
    fn to_exact(self) -> Exact {
        Exact::Whole(self.into())
    }
    #[inline]
    fn from_exact(value: Exact) -> Self {
        match value {
            Exact::Whole(value) => value != 0,
            Exact::Real(value) => value != 0.0,
            Exact::Complex(value) => value.re != 0.0 || value.im != 0.0,
        }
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
        let values = values.par_iter().with_min_len(SHARE_BYTES / 4);
        let words: Vec<_> = values.map(|&value| u32::from(value).to_ne_bytes()).collect();
        words.into_flattened().into()
    }
    fn extend_from_device(values: &mut Vec<Self>, bytes: &[u8]) {
        let words = bytes.as_chunks().0.par_iter().with_min_len(SHARE_BYTES / 4);
        values.par_extend(words.map(|word| *word != [0; 4]));
    }
}
