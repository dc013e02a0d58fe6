//! Numbers as users write them, before the scalar is known.

use std::fmt::{self, Display};

use super::parse;
use crate::value::scalar::convert;
use crate::value::{Class, Erase, by_kind, decimal};
use crate::{Error, Result, Scalar, ScalarKind, Value};

/// A number, rounded from its text to each float. It is kept as bits, to be compared and hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Number {
    double: u64,
    single: u32,
    /// Its exact value, if that is whole.
    whole: Option<i128>,
}

impl Number {
    pub(super) const INFINITY: Self =
        Self { double: f64::INFINITY.to_bits(), single: f32::INFINITY.to_bits(), whole: None };

    /// Reads decimal digits with no sign, or says what is wrong with them.
    pub(super) fn read(digits: &str) -> Result<Self, &'static str> {
        let (Ok(double), Ok(single)) = (digits.parse::<f64>(), digits.parse::<f32>()) else {
            return Err("this is not a number: write one as 2, 0.5 or 1e-3");
        };
        let mut mantissa = digits.chars().take_while(|digit| !matches!(digit, 'e' | 'E'));
        let underflows = double == 0.0 && mantissa.any(|digit| matches!(digit, '1'..='9'));
        if underflows || double.is_infinite() {
            return Err("no type can hold this number");
        }
        let whole = decimal::whole(digits.as_bytes());
        Ok(Self { double: double.to_bits(), single: single.to_bits(), whole })
    }

    pub(super) fn negated(self) -> Self {
        let whole = self.whole.map(|whole| -whole);
        Self { double: self.double ^ (1 << 63), single: self.single ^ (1 << 31), whole }
    }

    /// The nearest `T`, where [`Number::fault`] has no objection.
    pub(crate) fn value<T: Scalar>(self) -> T {
        let double = f64::from_bits(self.double);
        match T::KIND.class() {
            Class::Float | Class::Complex if T::KIND.part() == ScalarKind::F32 => {
                convert(f32::from_bits(self.single))
            }
            Class::Float | Class::Complex => convert(double),
            Class::Signed | Class::Unsigned | Class::Logical => match self.whole {
                Some(whole) => convert(whole as i64),
                None => T::from_value(T::KIND.bounds()[usize::from(double > 0.0)]),
            },
        }
    }

    /// [`Number::value`] for a scalar that is chosen at run time.
    pub(crate) fn value_in(self, kind: ScalarKind) -> Value {
        by_kind!(kind, T => self.value::<T>().into())
    }

    /// Why a scalar cannot hold it. Floats may round, but not to 0 or infinity.
    pub(super) fn fault(self, kind: ScalarKind) -> Option<String> {
        let (double, value) = (f64::from_bits(self.double), self.value_in(kind));
        let fits = match kind.class() {
            Class::Float | Class::Complex => {
                value.is_finite() && (value == Value::zero(kind)) == (double == 0.0)
            }
            Class::Signed | Class::Unsigned | Class::Logical => {
                self.whole == Some(i64::from_value(value).into())
            }
        };
        (!fits && double.is_finite()).then(|| format!("the type {kind} cannot hold this number"))
    }
}

/// A text that is one number, or `inf` or `-inf`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal {
    text: String,
    pub number: Number,
}

impl Literal {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        Ok(Self { number: parse::literal(text)?, text: text.into() })
    }

    /// Refuses a number that the scalar cannot hold.
    pub(crate) fn check(&self, kind: ScalarKind) -> Result<()> {
        self.number.fault(kind).map_or(Ok(()), |cause| Err(self.error(cause)))
    }

    pub(crate) fn error(&self, cause: String) -> Error {
        Error::expression(&self.text, 0, cause)
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
