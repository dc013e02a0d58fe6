//! NumPy's element types, and their values as scalars.

use num_complex::Complex;

use super::invalid;
use crate::io::operands::Task;
use crate::io::values::{Values, exactly, remedy, truth};
use crate::value::Class;
use crate::value::scalar::convert;
use crate::{Result, Scalar, ScalarKind, Value};

/// An element of any type, exactly.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(i128),
    Float(f64),
    Complex(Complex<f64>),
}

/// A type of number, which NumPy describes as, for instance, `<f8`.
#[derive(Clone, Copy)]
pub(super) struct Dtype {
    /// `b`, `i`, `u`, `f` or `c`.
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
            [order @ (b'<' | b'>'), b'c', ref size @ ..] if size == b"8" || size == b"16" => {
                let bytes = if size == b"8" { 8 } else { 16 };
                Ok(Self { kind: b'c', bytes, big_endian: order == b'>' })
            }
            [_, b'f', b'1', b'2' | b'6'] | [_, b'c', b'2', b'4'] | [_, b'c', b'3', b'2'] => Err(
                "long doubles, whose bits depend on the machine: save them as float64 or complex128",
            ),
            _ => Err("values that are not numbers"),
        }
    }

    /// The closest scalar.
    pub fn scalar(self) -> ScalarKind {
        match (self.kind, self.bytes) {
            (b'b', _) => ScalarKind::Bool,
            (b'c', 8) => ScalarKind::C64,
            (b'c', _) => ScalarKind::C128,
            (b'f', 8) => ScalarKind::F64,
            (b'f', _) => ScalarKind::F32,
            (_, 8) => ScalarKind::I64,
            (b'u', _) => ScalarKind::U32,
            _ => ScalarKind::I32,
        }
    }

    /// Records this as the type of the file's values, and gives the kind to read them as.
    pub fn declare<T: Scalar>(self, task: &mut Task) -> Result<Values> {
        task.reading.declared_type = Some(self.scalar());
        let values = task.expect(match self.scalar().class() {
            Class::Logical => Values::Booleans,
            Class::Float | Class::Complex => Values::Reals,
            Class::Signed | Class::Unsigned => Values::Integers,
        });
        if self.scalar().is_complex() {
            values.check_complex::<T>().map_err(invalid)?;
        }
        Ok(values)
    }

    /// The element at `place` among `elements`.
    #[inline]
    pub fn decode(self, elements: &[u8], place: usize) -> Number {
        if self.kind == b'c' {
            let part = Self { kind: b'f', bytes: self.bytes / 2, ..self };
            let [re, im] = [0, 1].map(|at| part.float(part.bits(elements, 2 * place + at)));
            return Number::Complex(Complex::new(re, im));
        }
        let (bits, unused) = (self.bits(elements, place), 64 - 8 * self.bytes);
        match self.kind {
            b'f' => Number::Float(self.float(bits)),
            b'i' => Number::Whole(((bits << unused) as i64 >> unused).into()),
            _ => Number::Whole(bits.into()),
        }
    }

    #[inline]
    fn bits(self, elements: &[u8], place: usize) -> u64 {
        let bytes = elements[place * self.bytes..][..self.bytes].iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) }
    }

    #[inline]
    fn float(self, bits: u64) -> f64 {
        match self.bytes {
            2 => half::f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }
}

impl Number {
    /// The nearest `T`, unless that would change an integer, or turn a float into zero or infinity.
    #[inline]
    pub fn to_scalar<T: Scalar>(self, values: Values) -> Option<T> {
        match self {
            _ if values == Values::Truths => Some(truth(self.whole() != Some(0))),
            Self::Whole(value) => exactly(value),
            Self::Float(value) => Self::of_float(value),
            Self::Complex(value) => {
                Some(values.join(Self::of_float(value.re)?, Self::of_float(value.im)?))
            }
        }
    }

    #[inline]
    fn of_float<T: Scalar>(value: f64) -> Option<T> {
        let near: T = convert(value);
        match T::KIND.class() {
            Class::Float | Class::Complex => {
                let kept = (near == T::ZERO, near.to_exact().is_finite());
                (kept == (value == 0.0, value.is_finite())).then_some(near)
            }
            Class::Signed | Class::Unsigned => exactly(Self::Float(value).whole()?),
            Class::Logical => (!value.is_nan()).then_some(near),
        }
    }

    /// Why the number at a place cannot be read.
    pub fn refusal(self, kind: ScalarKind, (row, column): (usize, usize)) -> String {
        let remedy = match self {
            Self::Whole(value) => remedy(kind, value, "save the array as floats"),
            Self::Float(_) if !kind.is_complex() => "use --type f64".into(),
            Self::Float(_) | Self::Complex(_) => "use --type c128".into(),
        };
        format!("the type {kind} cannot hold the value {self} at ({row}, {column}): {remedy}")
    }

    /// The number if it is whole. It saturates.
    #[inline]
    pub fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(value) => Some(value),
            Self::Float(value) => (value.fract() == 0.0).then_some(value as i128),
            Self::Complex(value) => Self::Float(value.re).whole().filter(|_| value.im == 0.0),
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Complex(value) => write!(f, "{}", Value::C128(*value)),
        }
    }
}
