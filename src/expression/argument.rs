//! An expression as the argument of an operation.

use crate::{Expression, Result, Scalar};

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
pub(crate) fn checked<T: Scalar>(op: impl IntoExpression) -> Result<Expression> {
    let op = op.into_expression()?;
    op.check(T::KIND)?;
    Ok(op)
}

/// The same with a value for `b`, which only an expression without `b` can do without.
pub(crate) fn checked_with<T: Scalar>(
    op: impl IntoExpression,
    b: Option<T>,
) -> Result<(Expression, T)> {
    let op = checked::<T>(op)?;
    if b.is_none() {
        op.check_unary()?;
    }
    Ok((op, b.unwrap_or(T::ZERO)))
}
