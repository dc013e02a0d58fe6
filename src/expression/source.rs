//! An expression as a function in WGSL. None of the user's text is copied.
//!
//! Each step is a local of its own. That keeps the source linear though guards repeat their
//! operands, and WGSL, which refuses a constant that overflows or divides by zero, never takes a
//! `let` for a constant.

use super::{Action, Arithmetic, Binary, Expression, Test, Unary};
use crate::{ScalarKind, language};

const ZERO: &str = "Value(0)";

impl Expression {
    /// The function `name(a, b)` on the type `Value`, for a scalar that has passed
    /// [`Expression::check`].
    pub(crate) fn source(&self, name: &str, kind: ScalarKind) -> String {
        let writer = Writer { kind };
        let steps = self.steps.iter().enumerate();
        let locals: String = steps
            .map(|(i, step)| language::local(&local(i), &writer.action(step.action)))
            .collect();
        language::binary_function(name, &locals, &local(self.steps.len() - 1))
    }
}

fn local(step: usize) -> String {
    format!("t{step}")
}

#[derive(Clone, Copy)]
struct Writer {
    kind: ScalarKind,
}

impl Writer {
    fn action(self, action: Action) -> String {
        match action {
            Action::A => "a".into(),
            Action::B => "b".into(),
            Action::Number(number) => language::literal(self.kind, number.value(self.kind)),
            Action::Unary(function, x) => self.unary(function, &local(x)),
            Action::Binary(operator, x, y) => self.binary(operator, &local(x), &local(y)),
            Action::Select { condition, then, otherwise } => {
                self.if_zero(&local(condition), &local(otherwise), &local(then))
            }
        }
    }

    fn unary(self, function: Unary, x: &str) -> String {
        match (function, self.kind) {
            (Unary::Sqrt, _) => format!("sqrt({x})"),
            (Unary::Negate, ScalarKind::F32 | ScalarKind::F64) => format!("-{x}"),
            (Unary::Negate, _) => self.arithmetic(Arithmetic::Minus, ZERO, x),
            (Unary::Abs, ScalarKind::F32 | ScalarKind::F64) => format!("abs({x})"),
            (Unary::Abs, ScalarKind::I32) => {
                language::choose(&format!("{x} < 0"), &self.unary(Unary::Negate, x), x)
            }
            (Unary::Abs, ScalarKind::U32 | ScalarKind::Bool) => x.into(),
        }
    }

    fn binary(self, operator: Binary, x: &str, y: &str) -> String {
        match operator {
            Binary::Arithmetic(operator) => self.arithmetic(operator, x, y),
            Binary::Test(test) => format!("Value(u32({}))", condition(test, x, y)),
            Binary::Min => language::choose(&format!("{y} < {x}"), y, x),
            Binary::Max => language::choose(&format!("{y} > {x}"), y, x),
        }
    }

    fn arithmetic(self, operator: Arithmetic, x: &str, y: &str) -> String {
        let (on_numbers, on_bool) = match operator {
            Arithmetic::Plus => ('+', '|'),
            Arithmetic::Minus => ('-', '^'),
            Arithmetic::Times => ('*', '&'),
            Arithmetic::Divide => ('/', '&'),
        };
        match (operator, self.kind) {
            (_, ScalarKind::Bool) => format!("({x} {on_bool} {y})"),
            (Arithmetic::Divide, ScalarKind::I32 | ScalarKind::U32) => self.quotient(x, y),
            _ => format!("({x} {on_numbers} {y})"),
        }
    }

    /// Shaders run unchecked, so the hardware must not divide by 0, nor the least `i32` by -1.
    fn quotient(self, x: &str, y: &str) -> String {
        let mut divisor = self.if_zero(y, "Value(1)", y);
        let mut dividend = self.if_zero(y, ZERO, x);
        if self.kind == ScalarKind::I32 {
            let negates = format!("{y} == -1");
            divisor = language::choose(&negates, "Value(1)", &divisor);
            dividend = language::choose(&negates, &self.unary(Unary::Negate, x), &dividend);
        }
        format!("({dividend} / {divisor})")
    }

    fn if_zero(self, x: &str, then: &str, otherwise: &str) -> String {
        language::choose(&format!("{x} == {ZERO}"), then, otherwise)
    }
}

/// There is no `!=`, which naga turns into a comparison that is false for NaN.
fn condition(test: Test, x: &str, y: &str) -> String {
    match test {
        Test::Less => format!("{x} < {y}"),
        Test::AtMost => format!("{x} <= {y}"),
        Test::Greater => format!("{x} > {y}"),
        Test::AtLeast => format!("{x} >= {y}"),
        Test::Equal => format!("{x} == {y}"),
        Test::Unequal => format!("!({x} == {y})"),
        Test::And => format!("!({x} == {ZERO} || {y} == {ZERO})"),
        Test::Or => format!("!({x} == {ZERO} && {y} == {ZERO})"),
    }
}
