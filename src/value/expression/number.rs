//! Numbers as users write them, before the scalar is known.

use std::fmt::{self, Display};

use super::parse;
use crate::{Error, Result, ScalarKind};

/// A number, rounded from its text to each float. It is kept as bits, to be compared and hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Number {
    double: u64,
    single: u32,
}

impl Number {
    pub(super) const INFINITY: Self =
        Self { double: f64::INFINITY.to_bits(), single: f32::INFINITY.to_bits() };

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
        Ok(Self { double: double.to_bits(), single: single.to_bits() })
    }

    pub(super) fn negated(self) -> Self {
        Self { double: self.double ^ (1 << 63), single: self.single ^ (1 << 31) }
    }

    /// The nearest value of a scalar, where [`Number::fault`] has no objection.
    pub(crate) fn value(self, kind: ScalarKind) -> f64 {
        let [least, greatest] = kind.bounds();
        match kind {
            ScalarKind::F32 => f32::from_bits(self.single).into(),
            _ => f64::from_bits(self.double).clamp(least, greatest),
        }
    }

    /// Why a scalar cannot hold it. Floats may round, but not to 0 or infinity.
    pub(super) fn fault(self, kind: ScalarKind) -> Option<String> {
        let (exact, held) = (f64::from_bits(self.double), self.value(kind));
        let fits = match kind.is_float() {
            true => held.is_finite() && (held == 0.0) == (exact == 0.0),
            false => held == exact && exact.fract() == 0.0,
        };
        (!fits && exact.is_finite()).then(|| format!("the type {kind} cannot hold this number"))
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
