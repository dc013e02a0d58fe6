//! An expression as the argument of an operation.

use crate::{Expression, Result, ScalarKind, Value, ValueType};

/// What an operation takes as an [`Expression`]: one that is parsed, its text, or an
/// [`Operator`](crate::Operator).
/// A fault in the text is the operation's error. This trait is sealed.
#[expect(private_bounds, reason = "the supertrait seals this one and hides its method")]
pub trait IntoExpression: Parse {}

pub(crate) trait Parse {
    /// The expression, or the fault in its text.
    fn into_expression(self) -> Result<Expression>;
}

macro_rules! into_expression {
    ($($type:ty => $convert:expr,)*) => {$(
        impl IntoExpression for $type {}

        impl Parse for $type {
            fn into_expression(self) -> Result<Expression> {
                $convert(self)
            }
        }
    )*};
}

into_expression! {
    Expression => Ok,
    &Expression => |parsed: &Expression| Ok(parsed.clone()),
    &str => str::parse,
    &String => str::parse,
    String => |text: String| text.parse(),
}

/// The expression, if it has a meaning on `T`.
pub(crate) fn checked(op: impl IntoExpression, kind: ScalarKind) -> Result<Expression> {
    let op = op.into_expression()?;
    op.check(kind)?;
    Ok(op)
}

/// The same for the entries of a matrix of this shape, whose places it may use, with a value for `b`.
/// Only an expression without `b` can do without one.
pub(crate) fn checked_with(
    op: impl IntoExpression,
    b: Option<impl ValueType>,
    kind: ScalarKind,
    shape: (usize, usize),
) -> Result<(Expression, Value)> {
    let op = checked(op.into_expression()?.with_place(), kind)?;
    op.check_places(kind, shape)?;
    if b.is_none() {
        op.check_unary()?;
    }
    Ok((op, b.map_or(Value::zero(kind), |b| b.to_value()).check("scalar b", kind)?))
}
