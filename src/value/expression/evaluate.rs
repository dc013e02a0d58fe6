//! What an expression means, computed on the host.
//!
//! Values travel as `f64`, which holds every scalar exactly. It is also wide enough that an
//! operation on two `f32`, rounded back, is the `f32` operation.

use super::{Action, Arithmetic, Binary, Expression, Test, Unary};
use crate::value::scalar::{greater, lesser};
use crate::{Scalar, ScalarKind};

impl Expression {
    /// The value, on a scalar that has passed [`Expression::check`].
    pub(crate) fn apply<T: Scalar>(&self, a: T, b: T) -> T {
        T::from_f64(self.evaluate(T::KIND, a.to_f64(), b.to_f64()))
    }

    /// [`Expression::apply`] for a scalar that is chosen at run time.
    pub(crate) fn evaluate(&self, kind: ScalarKind, a: f64, b: f64) -> f64 {
        self.value_of(self.steps.len() - 1, kind, a, b)
    }

    fn value_of(&self, step: usize, kind: ScalarKind, a: f64, b: f64) -> f64 {
        let value = |step| self.value_of(step, kind, a, b);
        match self.steps[step].action {
            Action::A => a,
            Action::B => b,
            Action::Number(number) => number.value(kind),
            Action::Unary(Unary::Negate, x) => narrow(kind, -value(x)),
            Action::Unary(Unary::Abs, x) => narrow(kind, value(x).abs()),
            Action::Unary(Unary::Sqrt, x) => narrow(kind, value(x).sqrt()),
            Action::Binary(operator, x, y) => binary(operator, kind, value(x), value(y)),
            Action::Select { condition, then, otherwise } => {
                value(if value(condition) == 0.0 { otherwise } else { then })
            }
        }
    }
}

fn binary(operator: Binary, kind: ScalarKind, x: f64, y: f64) -> f64 {
    match operator {
        Binary::Arithmetic(operator) if kind.is_float() => narrow(kind, real(operator, x, y)),
        Binary::Arithmetic(operator) => wrap(kind, whole(operator, x as i64, y as i64)),
        Binary::Test(test) => holds(test, x, y).into(),
        Binary::Min => lesser(x, y),
        Binary::Max => greater(x, y),
    }
}

fn real(operator: Arithmetic, x: f64, y: f64) -> f64 {
    match operator {
        Arithmetic::Plus => x + y,
        Arithmetic::Minus => x - y,
        Arithmetic::Times => x * y,
        Arithmetic::Divide => x / y,
    }
}

fn whole(operator: Arithmetic, x: i64, y: i64) -> i64 {
    match operator {
        Arithmetic::Plus => x + y,
        Arithmetic::Minus => x - y,
        Arithmetic::Times => x.wrapping_mul(y),
        Arithmetic::Divide => x.checked_div(y).unwrap_or(0),
    }
}

fn holds(test: Test, x: f64, y: f64) -> bool {
    match test {
        Test::Less => x < y,
        Test::AtMost => x <= y,
        Test::Greater => x > y,
        Test::AtLeast => x >= y,
        Test::Equal => x == y,
        Test::Unequal => x != y,
        Test::And => x != 0.0 && y != 0.0,
        Test::Or => x != 0.0 || y != 0.0,
    }
}

/// A result as the scalar holds it.
fn narrow(kind: ScalarKind, value: f64) -> f64 {
    match kind {
        ScalarKind::F32 => (value as f32).into(),
        ScalarKind::F64 => value,
        _ => wrap(kind, value as i64),
    }
}

/// A result as an integer or `bool` holds it.
fn wrap(kind: ScalarKind, value: i64) -> f64 {
    match kind {
        ScalarKind::I32 => (value as i32).into(),
        ScalarKind::U32 => (value as u32).into(),
        _ => (value != 0).into(),
    }
}
