//! NumPy's element types, and their values as scalars.

use crate::io::cast;
use crate::io::operands::Task;
use crate::io::values::{Values, exactly, remedy, truth};
use crate::{Scalar, ScalarKind};

/// An element of any real type, exactly.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(i128),
    Float(f64),
}

/// A real type, which NumPy describes as, for instance, `<f8`.
#[derive(Clone, Copy)]
pub(super) struct Dtype {
    /// `b`, `i`, `u` or `f`.
    kind: u8,
    pub bytes: usize,
    big_endian: bool,
}

impl Dtype {
    /// The type of this description, or what its values are that keeps it from being one.
    pub fn parse(description: &str) -> Result<Self, &'static str> {
        match *description.as_bytes() {
            [
                order @ (b'<' | b'>' | b'|'),
                kind @ (b'i' | b'u'),
                size @ (b'1' | b'2' | b'4' | b'8'),
            ]
            | [order @ (b'<' | b'>'), kind @ b'f', size @ (b'2' | b'4' | b'8')]
            | [order @ b'|', kind @ b'b', size @ b'1'] => {
                Ok(Self { kind, bytes: (size - b'0').into(), big_endian: order == b'>' })
            }
            [_, b'c', ..] => Err("complex values, which are not supported"),
            [_, b'f', b'1', b'2' | b'6'] => {
                Err("long doubles, whose bits depend on the machine: save them as float64")
            }
            _ => Err("values that are not numbers"),
        }
    }

    /// Records this as the type of the file's values, and gives the kind to read them as.
    pub fn declare(self, task: &mut Task) -> Values {
        let (values, scalar) = match (self.kind, self.bytes) {
            (b'b', _) => (Values::Booleans, ScalarKind::Bool),
            (b'f', 8) => (Values::Reals, ScalarKind::F64),
            (b'f', _) => (Values::Reals, ScalarKind::F32),
            (b'u', _) => (Values::Integers, ScalarKind::U32),
            _ => (Values::Integers, ScalarKind::I32),
        };
        task.reading.declared_type = Some(scalar);
        task.expect(values)
    }

    /// The element at `place` among `elements`.
    #[inline]
    pub fn decode(self, elements: &[u8], place: usize) -> Number {
        let bytes = elements[place * self.bytes..][..self.bytes].iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        let unused = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (b'f', 2) => Number::Float(half::f16::from_bits(bits as u16).into()),
            (b'f', 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (b'f', _) => Number::Float(f64::from_bits(bits)),
            (b'i', _) => Number::Whole(((bits << unused) as i64 >> unused).into()),
            _ => Number::Whole(bits.into()),
        }
    }
}

impl Number {
    /// The nearest `T`, unless that would change an integer, or turn a float into zero or infinity.
    #[inline]
    pub fn to_scalar<T: Scalar>(self, values: Values) -> Option<T> {
        match (T::KIND, self) {
            _ if values == Values::Truths => Some(truth(self.whole() != Some(0))),
            (_, Self::Whole(value)) => exactly(value),
            (ScalarKind::F32, Self::Float(value)) => {
                let near = value as f32;
                let kept = (near == 0.0, near.is_finite()) == (value == 0.0, value.is_finite());
                kept.then(|| cast(near))
            }
            (ScalarKind::F64, Self::Float(value)) => Some(cast(value)),
            (ScalarKind::I32, _) => i32::try_from(self.whole()?).ok().map(cast),
            (ScalarKind::U32, _) => u32::try_from(self.whole()?).ok().map(cast),
            (ScalarKind::Bool, Self::Float(value)) if value.is_nan() => None,
            (ScalarKind::Bool, _) => Some(cast(self.whole() != Some(0))),
        }
    }

    /// Why the number at a place cannot be read.
    pub fn refusal(self, kind: ScalarKind, (row, column): (usize, usize)) -> String {
        let remedy = match self {
            Self::Whole(value) => remedy(value, "save the array as floats"),
            Self::Float(_) => "use --type f64".into(),
        };
        format!("the type {kind} cannot hold the value {self} at ({row}, {column}): {remedy}")
    }

    /// The number if it is whole. It saturates.
    #[inline]
    pub fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(value) => Some(value),
            Self::Float(value) => (value.fract() == 0.0).then_some(value as i128),
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}
