//! The monoids and multiplies that have names.

use std::fmt::{self, Display};

use crate::value::expression::Parse;
use crate::value::scalar::{greater, lesser, truth};
use crate::{Expression, IntoExpression, Result, Scalar, ScalarKind, Value};

/// How the products that fall on one entry are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Monoid {
    /// The sum. Integers wrap; for `bool` it is *or*.
    Plus,
    /// The least. A NaN loses to any number, and complex values are refused.
    Min,
    /// The greatest. A NaN loses to any number, and complex values are refused.
    Max,
    /// 1 if any is not zero, else 0.
    Or,
    /// 1 if none is zero, else 0.
    And,
}

/// How an entry `a` of the left operand and an entry `b` of the right one make a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operator {
    /// `a · b`. Integers wrap; for `bool` it is *and*.
    Times,
    /// `a + b`. Integers saturate under [`Monoid::Min`] and [`Monoid::Max`], and wrap otherwise.
    Plus,
    /// The lesser. Complex values are refused.
    Min,
    /// The greater. Complex values are refused.
    Max,
    /// `a`.
    First,
    /// `b`.
    Second,
    /// 1.
    Pair,
    /// 1 if neither is zero, else 0.
    And,
    /// 1 if either is not zero, else 0.
    Or,
}

impl Monoid {
    pub(crate) const ALL: [Self; 5] = [Self::Plus, Self::Min, Self::Max, Self::Or, Self::And];

    pub(super) fn operator(self) -> Operator {
        match self {
            Self::Plus => Operator::Plus,
            Self::Min => Operator::Min,
            Self::Max => Operator::Max,
            Self::Or => Operator::Or,
            Self::And => Operator::And,
        }
    }

    /// Whether it asks of a product only if it is zero.
    pub(super) fn is_logical(self) -> bool {
        matches!(self, Self::Or | Self::And)
    }

    pub(super) fn identity(self, kind: ScalarKind) -> Value {
        let [least, greatest] = kind.bounds();
        match self {
            Self::Plus | Self::Or => Value::zero(kind),
            Self::And => Value::U32(1).cast(kind),
            Self::Min => greatest,
            Self::Max => least,
        }
    }
}

impl Operator {
    pub(crate) const ALL: [Self; 9] = [
        Self::Times,
        Self::Plus,
        Self::Min,
        Self::Max,
        Self::First,
        Self::Second,
        Self::Pair,
        Self::And,
        Self::Or,
    ];

    /// The value of its [`Expression`], with no interpreter in between.
    #[inline]
    pub(crate) fn apply<T: Scalar>(self, a: T, b: T) -> T {
        match self {
            Self::Times => a.times(b),
            Self::Plus => a.plus(b),
            Self::Min => lesser(a, b),
            Self::Max => greater(a, b),
            Self::First => a,
            Self::Second => b,
            Self::Pair => T::ONE,
            Self::And => truth(a != T::ZERO && b != T::ZERO),
            Self::Or => truth(a != T::ZERO || b != T::ZERO),
        }
    }
}

impl IntoExpression for Operator {}

impl Parse for Operator {
    fn into_expression(self) -> Result<Expression> {
        Ok(self.into())
    }
}

impl From<Operator> for Expression {
    fn from(operator: Operator) -> Self {
        let text = match operator {
            Operator::Times => "a * b",
            Operator::Plus => "a + b",
            Operator::Min => "min(a, b)",
            Operator::Max => "max(a, b)",
            Operator::First => "a",
            Operator::Second => "b",
            Operator::Pair => "1",
            Operator::And => "a && b",
            Operator::Or => "a || b",
        };
        Self::parse(text).expect("each of these is in the grammar")
    }
}

impl Display for Monoid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.operator().fmt(f)
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
