//! The table of scalars, which is all that the untyped core knows of one.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::Error;
use crate::names::by_name;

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
}

/// Scalars of one class differ only in their size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Float,
    Signed,
    Unsigned,
    Logical,
}

/// What a device may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    F64,
}

pub(crate) struct Row {
    pub name: &'static str,
    /// The size of one value on a device.
    pub bytes: u64,
    pub class: Class,
    /// What the host keeps a running sum in.
    pub accumulator: ScalarKind,
    /// The type that holds it in WGSL.
    pub wgsl: &'static str,
    pub needs: Option<Feature>,
}

impl ScalarKind {
    /// Every scalar.
    pub const ALL: &[Self] = &[Self::F32, Self::F64, Self::I32, Self::U32, Self::Bool];

    pub(crate) const fn row(self) -> Row {
        use Class::*;
        let (name, bytes, class, accumulator, wgsl, needs) = match self {
            Self::F32 => ("f32", 4, Float, Self::F64, "f32", None),
            Self::F64 => ("f64", 8, Float, Self::F64, "f64", Some(Feature::F64)),
            Self::I32 => ("i32", 4, Signed, Self::I32, "i32", None),
            Self::U32 => ("u32", 4, Unsigned, Self::U32, "u32", None),
            Self::Bool => ("bool", 4, Logical, Self::Bool, "u32", None),
        };
        Row { name, bytes, class, accumulator, wgsl, needs }
    }

    /// The size of one value on a device.
    pub const fn bytes(self) -> u64 {
        self.row().bytes
    }

    pub(crate) const fn class(self) -> Class {
        self.row().class
    }

    pub(crate) fn is_float(self) -> bool {
        self.class() == Class::Float
    }

    /// The least and the greatest value, which for floats are infinite.
    pub(crate) fn bounds(self) -> [f64; 2] {
        let values = 2f64.powi(8 * self.bytes() as i32);
        match self.class() {
            Class::Float => [f64::NEG_INFINITY, f64::INFINITY],
            Class::Signed => [-values / 2.0, values / 2.0 - 1.0],
            Class::Unsigned => [0.0, values - 1.0],
            Class::Logical => [0.0, 1.0],
        }
    }
}

impl Display for ScalarKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.row().name)
    }
}

impl FromStr for ScalarKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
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
    use super::scalar::Element;
    use crate::Scalar;
    for &kind in ScalarKind::ALL {
        by_kind!(kind, T => {
            assert_eq!((T::KIND, kind.to_string().parse().ok()), (kind, Some(kind)));
            assert_eq!(T::to_device(&[T::ONE]).len() as u64, kind.bytes());
            assert_eq!(<T as Element>::Sum::KIND, kind.row().accumulator);
        });
    }
}
