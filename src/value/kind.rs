//! The table of scalars, which is all that the untyped core knows of one.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::names::by_name;
use crate::{Error, Result, Value};

/// A [`Scalar`](crate::Scalar) as a run-time value. [`with_scalar!`](crate::with_scalar) gets the
/// type back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarKind {
    /// `f32`.
    F32,
    /// `f64`, on devices that have it.
    F64,
    /// `i32`.
    I32,
    /// `u32`.
    U32,
    /// `bool`, stored on the device as a `u32` of 0 or 1.
    Bool,
    /// `i64`, on devices that have it.
    I64,
    /// `Complex<f32>`, which NumPy calls `complex64`.
    C64,
    /// `Complex<f64>`, which NumPy calls `complex128`, on devices that have `f64`.
    C128,
}

/// Scalars of one class differ only in their size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Float,
    Complex,
    Signed,
    Unsigned,
    Logical,
}

/// What a device may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    F64,
    I64,
}

pub(crate) struct Row {
    pub name: &'static str,
    /// The size of one value on a device.
    pub bytes: u64,
    pub class: Class,
    /// The scalar of the real and of the imaginary part. Any other than a complex one is its own.
    pub part: ScalarKind,
    /// The type that holds it in WGSL.
    pub wgsl: &'static str,
    pub needs: Option<Feature>,
}

impl ScalarKind {
    /// Every scalar.
    pub const ALL: &[Self] =
        &[Self::F32, Self::F64, Self::I32, Self::U32, Self::Bool, Self::I64, Self::C64, Self::C128];

    #[inline]
    pub(crate) const fn row(self) -> Row {
        use Class::*;
        let (name, bytes, class, part, wgsl, needs) = match self {
            Self::F32 => ("f32", 4, Float, self, "f32", None),
            Self::F64 => ("f64", 8, Float, self, "f64", Some(Feature::F64)),
            Self::I32 => ("i32", 4, Signed, self, "i32", None),
            Self::U32 => ("u32", 4, Unsigned, self, "u32", None),
            Self::Bool => ("bool", 4, Logical, self, "u32", None),
            Self::I64 => ("i64", 8, Signed, self, "i64", Some(Feature::I64)),
            Self::C64 => ("c64", 8, Complex, Self::F32, "vec2<f32>", None),
            Self::C128 => ("c128", 16, Complex, Self::F64, "vec2<f64>", Some(Feature::F64)),
        };
        Row { name, bytes, class, part, wgsl, needs }
    }

    /// The size of one value on a device.
    pub const fn bytes(self) -> u64 {
        self.row().bytes
    }

    /// Whether it is `c64` or `c128`, whose values have no order.
    #[inline]
    pub const fn is_complex(self) -> bool {
        matches!(self.class(), Class::Complex)
    }

    /// The scalar of the real and of the imaginary part. One that is not complex is its own.
    #[inline]
    pub const fn part(self) -> Self {
        self.row().part
    }

    #[inline]
    pub(crate) const fn class(self) -> Class {
        self.row().class
    }

    /// Whether it is a real float. `part().is_float()` holds for the complex scalars too.
    #[inline]
    pub(crate) fn is_float(self) -> bool {
        self.class() == Class::Float
    }

    /// For a real or complex float: the ε of its parts, their least normal value and their greatest.
    pub(crate) fn float_limits(self) -> [f64; 3] {
        match self.part() == Self::F32 {
            true => [f32::EPSILON, f32::MIN_POSITIVE, f32::MAX].map(f64::from),
            false => [f64::EPSILON, f64::MIN_POSITIVE, f64::MAX],
        }
    }

    /// What `-inf` and `inf` stand for: themselves, or the least and the greatest whole value.
    pub(crate) fn bounds(self) -> [Value; 2] {
        [f64::NEG_INFINITY, f64::INFINITY].map(|infinity| match self.class() {
            Class::Logical => Value::Bool(infinity > 0.0),
            Class::Float | Class::Complex | Class::Signed | Class::Unsigned => {
                Value::F64(infinity).cast(self)
            }
        })
    }

    /// It holds every whole number from 0 up to this one.
    pub(crate) fn greatest_count(self) -> u64 {
        match self {
            Self::Bool => 1,
            Self::F32 | Self::C64 => 1 << f32::MANTISSA_DIGITS,
            Self::F64 | Self::C128 => 1 << f64::MANTISSA_DIGITS,
            Self::I32 => i32::MAX as u64,
            Self::U32 => u32::MAX.into(),
            Self::I64 => i64::MAX as u64,
        }
    }

    /// Why `what`, such as "top-k", which compares values, has no meaning on this scalar.
    pub(crate) fn lack_of_order(self, what: &str) -> Option<String> {
        match self.class() {
            Class::Complex => Some(format!("{what} needs an order, which {self} does not have")),
            Class::Float | Class::Signed | Class::Unsigned | Class::Logical => None,
        }
    }

    /// Refuses a scalar that has a [`ScalarKind::lack_of_order`].
    pub(crate) fn check_order(self, what: &str) -> Result<()> {
        self.lack_of_order(what).map_or(Ok(()), |cause| Err(Error::InvalidArgument(cause)))
    }
}

impl Display for ScalarKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.row().name)
    }
}

impl FromStr for ScalarKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("type", Self::ALL, name)
    }
}

/// Evaluates an expression with a name for the type that a [`ScalarKind`] stands for.
///
/// ```
/// use wgsparse::{ScalarKind, io, with_scalar};
///
/// let kind: ScalarKind = "i32".parse()?;
/// let entries = with_scalar!(kind, T => io::generate::<T>("gen:grid5:4")?.nnz());
/// assert_eq!(entries, 64);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[macro_export]
macro_rules! with_scalar {
    ($kind:expr, $T:ident => $body:expr) => {
        $crate::with_scalar!(@arms $kind, $T, $body, _ => unreachable!("the macro lists every scalar"))
    };
    (@arms $kind:expr, $T:ident, $body:expr, $($later:tt)*) => {
        match $kind {
            $crate::ScalarKind::F32 => { type $T = f32; $body }
            $crate::ScalarKind::F64 => { type $T = f64; $body }
            $crate::ScalarKind::I32 => { type $T = i32; $body }
            $crate::ScalarKind::U32 => { type $T = u32; $body }
            $crate::ScalarKind::Bool => { type $T = bool; $body }
            $crate::ScalarKind::I64 => { type $T = i64; $body }
            $crate::ScalarKind::C64 => { type $T = $crate::num_complex::Complex<f32>; $body }
            $crate::ScalarKind::C128 => { type $T = $crate::num_complex::Complex<f64>; $body }
            $($later)*
        }
    };
}

/// [`with_scalar!`] without the wildcard arm that other crates need, so a scalar that it lacks does
/// not compile.
macro_rules! by_kind {
    ($kind:expr, $T:ident => $body:expr) => {
        $crate::with_scalar!(@arms $kind, $T, $body,)
    };
}
pub(crate) use by_kind;

#[test]
fn each_row_agrees_with_its_type() {
    use super::Element;
    use crate::Scalar;
    for &kind in ScalarKind::ALL {
        by_kind!(kind, T => {
            assert_eq!((T::KIND, kind.to_string().parse().ok()), (kind, Some(kind)));
            assert_eq!(T::to_device(&[T::ONE]).len() as u64, kind.bytes());
            assert_eq!(kind.bytes() / kind.part().bytes(), 1 + u64::from(kind.is_complex()));
        });
    }
}
