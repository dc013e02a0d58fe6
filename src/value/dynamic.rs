//! A value whose scalar is known only at run time.

use std::fmt::{self, Debug, Display};

use num_complex::Complex;

use super::scalar::convert;
use super::{Element, Exact, by_kind};
use crate::{Error, Result, Scalar, ScalarKind};

/// A value of any [`Scalar`].
///
/// A `Matrix<Value>` is a matrix of any scalar, with all the operations of a typed one. They check at
/// run time what the types would have, and fail with [`Error::WrongScalar`]. That suits a binding to
/// another language, which needs a type only where arrays cross.
///
/// ```
/// use wgsparse::{Context, Csr, Matrix, Monoid, ScalarKind, Value};
///
/// let host = Csr::from_triplets(1, 2, [(0, 0, 3), (0, 1, 4)])?;
/// let a: Matrix<Value> = Context::host().upload(&host)?.untyped();
/// let c = a.matmul(a.t()).threshold(Value::I32(1)).wait()?;
/// assert_eq!((c.kind(), c.reduce(Monoid::Plus).wait()?), (ScalarKind::I32, Some(Value::I32(25))));
/// assert_eq!(c.typed::<i32>()?.download().wait()?.values(), [25]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the scalar of its name")]
pub enum Value {
    F32(f32),
    F64(f64),
    I32(i32),
    U32(u32),
    Bool(bool),
    I64(i64),
    C64(Complex<f32>),
    C128(Complex<f64>),
}

/// What a [`Matrix`](crate::Matrix) can be a matrix of: a [`Scalar`], or [`Value`] for any of them.
/// The trait is sealed.
#[expect(private_bounds, reason = "the supertrait seals this one and hides its methods")]
pub trait ValueType: Erase + Copy + Debug + PartialEq + Send + Sync + 'static {}

pub(crate) trait Erase {
    /// A value of another scalar is converted as a cast does.
    fn from_value(value: Value) -> Self;
    /// A public `Into<Value>` would make `into` ambiguous in a caller's generic code.
    fn to_value(self) -> Value;
}

impl ValueType for Value {}

impl Erase for Value {
    fn from_value(value: Value) -> Self {
        value
    }

    fn to_value(self) -> Value {
        self
    }
}

macro_rules! variants {
    ($($variant:ident($type:ty),)*) => {
        /// Evaluates an expression with a name for the typed value inside a [`Value`].
        macro_rules! with_inner {
            ($value:expr, $inner:ident => $body:expr) => {
                match $value {
                    $(Value::$variant($inner) => $body,)*
                }
            };
        }

        $(
            impl ValueType for $type {}

            impl From<$type> for Value {
                fn from(value: $type) -> Self {
                    Self::$variant(value)
                }
            }

            impl Erase for $type {
                #[inline]
                fn from_value(value: Value) -> Self {
                    match value {
                        Value::$variant(own) => own,
                        other => with_inner!(other, inner => convert(inner)),
                    }
                }

                #[inline]
                fn to_value(self) -> Value {
                    self.into()
                }
            }
        )*
    };
}

variants! {
    F32(f32),
    F64(f64),
    I32(i32),
    U32(u32),
    Bool(bool),
    I64(i64),
    C64(Complex<f32>),
    C128(Complex<f64>),
}

impl Value {
    /// Its scalar.
    pub fn kind(self) -> ScalarKind {
        fn kind_of<T: Scalar>(_: T) -> ScalarKind {
            T::KIND
        }
        with_inner!(self, inner => kind_of(inner))
    }

    /// The value itself, if it is a `T`.
    pub fn get<T: Scalar>(self) -> Option<T> {
        (self.kind() == T::KIND).then(|| T::from_value(self))
    }

    /// The value in another scalar, converted as [`Matrix::cast`](crate::Matrix::cast) does.
    pub fn cast(self, kind: ScalarKind) -> Self {
        by_kind!(kind, T => T::from_value(self).into())
    }

    pub(crate) fn zero(kind: ScalarKind) -> Self {
        Self::U32(0).cast(kind)
    }

    pub(crate) fn exact(self) -> Exact {
        with_inner!(self, inner => inner.to_exact())
    }

    /// Whether neither part is infinite or NaN.
    pub(crate) fn is_finite(self) -> bool {
        self.exact().is_finite()
    }

    /// Its real and its imaginary part, each in the scalar's [part](ScalarKind::part).
    pub(crate) fn parts(self) -> [Self; 2] {
        let part = self.kind().part();
        [self.cast(part), Self::F64(Complex::<f64>::from_value(self).im).cast(part)]
    }

    /// Refuses a value, such as the "threshold", that is not of the operation's scalar.
    pub(crate) fn check(self, what: &'static str, kind: ScalarKind) -> Result<Self> {
        Error::check_scalar(what, self.kind(), kind).map(|()| self)
    }

    /// Its bits as a device stores them.
    pub(crate) fn words(self) -> Vec<u32> {
        with_inner!(self, inner => bytemuck::pod_collect_to_vec(&Element::to_device(&[inner])))
    }

    /// The values that a device stores as these words.
    pub(crate) fn from_words(kind: ScalarKind, words: &[u32]) -> Box<dyn Iterator<Item = Self>> {
        by_kind!(kind, T => {
            let mut values = Vec::new();
            T::extend_from_device(&mut values, bytemuck::cast_slice(words));
            Box::new(values.into_iter().map(Self::from))
        })
    }
}

/// In the fewest digits that name the value in its own scalar. A complex one is as in `1.5-2.0j`.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.kind().is_complex() {
            return with_inner!(self, inner => Debug::fmt(inner, f));
        }
        let [real, imaginary] = self.parts().map(|part| part.to_string());
        let sign = if imaginary.starts_with('-') { "" } else { "+" };
        f.pad(&format!("{real}{sign}{imaginary}j"))
    }
}
