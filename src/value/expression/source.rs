//! An expression as a function in WGSL, on the functions of `shaders/lib/value.wgsl` or
//! `complex.wgsl`. None of the user's text is copied.
//!
//! Each step is a local of its own. That keeps the source linear though guards repeat their
//! operands, and WGSL, which refuses a constant that overflows or divides by zero, never takes a
//! `let` for a constant.

use super::{Action, Arithmetic, Binary, Expression, Test, Unary};
use crate::ScalarKind;
use crate::value::Class;
use crate::value::wgsl::{self, binary_function, choose, function, literal, truth};

const ZERO: &str = "Value(0)";

impl Expression {
    /// The function `name(a, b)` on the type `Value`, for a scalar that has passed
    /// [`Expression::check`]. With other variables it takes them as one array.
    pub(crate) fn source(&self, name: &str, kind: ScalarKind) -> String {
        let steps = self.steps.iter().enumerate();
        let locals: String = steps
            .map(|(i, step)| wgsl::local(&local(i), &self.action(step.action, kind)))
            .collect();
        let result = local(self.steps.len() - 1);
        match &self.names {
            None => binary_function(name, &locals, &result),
            Some(names) => function(
                name,
                &format!("variables: array<Value, {}>", names.len()),
                &locals,
                &result,
            ),
        }
    }

    fn action(&self, action: Action, kind: ScalarKind) -> String {
        match action {
            Action::Variable(index) if self.names.is_none() => ["a", "b"][index].into(),
            Action::Variable(index) => format!("variables[{index}]"),
            Action::Number(number) => literal(number.value_in(kind)),
            Action::Unary(function, x) => unary(function, kind, &local(x)),
            Action::Binary(operator, x, y) => binary(operator, kind, &local(x), &local(y)),
            Action::Select { condition, then, otherwise } => {
                if_zero(&local(condition), &local(otherwise), &local(then))
            }
        }
    }
}

fn local(step: usize) -> String {
    format!("t{step}")
}

fn unary(function: Unary, kind: ScalarKind, x: &str) -> String {
    use Class::*;
    match (function, kind.class()) {
        (Unary::Sqrt, _) => format!("root_of({x})"),
        (Unary::Exp, _) => format!("exp_of({x})"),
        (Unary::Log, _) => format!("log_of({x})"),
        (Unary::Negate, Float | Complex) => format!("negated({x})"),
        (Unary::Negate, Signed | Unsigned | Logical) => {
            arithmetic(Arithmetic::Minus, kind, ZERO, x)
        }
        (Unary::Abs, Float | Complex) => format!("absolute({x})"),
        (Unary::Abs, Signed) => choose(&format!("{x} < 0"), &unary(Unary::Negate, kind, x), x),
        (Unary::Abs, Unsigned | Logical) => x.into(),
        (Unary::Conjugate, Complex) => format!("conjugate({x})"),
        (Unary::Conjugate, Float | Signed | Unsigned | Logical) => x.into(),
    }
}

fn binary(operator: Binary, kind: ScalarKind, x: &str, y: &str) -> String {
    match operator {
        Binary::Arithmetic(operator) => arithmetic(operator, kind, x, y),
        Binary::Test(test) => truth(&condition(test, x, y)),
        Binary::Min => format!("lesser_of({x}, {y})"),
        Binary::Max => format!("greater_of({x}, {y})"),
        Binary::Power => format!("pow_of({x}, {y})"),
    }
}

fn arithmetic(operator: Arithmetic, kind: ScalarKind, x: &str, y: &str) -> String {
    let (on_numbers, on_bool) = match operator {
        Arithmetic::Plus => ('+', '|'),
        Arithmetic::Minus => ('-', '^'),
        Arithmetic::Times => ('*', '&'),
        Arithmetic::Divide => ('/', '&'),
    };
    match (operator, kind.class()) {
        (_, Class::Logical) => format!("({x} {on_bool} {y})"),
        (Arithmetic::Times, Class::Float | Class::Complex) => format!("product_of({x}, {y})"),
        (Arithmetic::Divide, Class::Float | Class::Complex) => format!("quotient_of({x}, {y})"),
        (Arithmetic::Divide, Class::Signed | Class::Unsigned) => quotient(kind, x, y),
        (Arithmetic::Times, Class::Signed | Class::Unsigned)
        | (Arithmetic::Plus | Arithmetic::Minus, _) => format!("({x} {on_numbers} {y})"),
    }
}

/// Shaders run unchecked, so the hardware must not divide by 0, nor the least signed value by -1.
fn quotient(kind: ScalarKind, x: &str, y: &str) -> String {
    let mut divisor = if_zero(y, "Value(1)", y);
    let mut dividend = if_zero(y, ZERO, x);
    if kind.class() == Class::Signed {
        let negates = format!("{y} == -1");
        divisor = choose(&negates, "Value(1)", &divisor);
        dividend = choose(&negates, &unary(Unary::Negate, kind, x), &dividend);
    }
    format!("({dividend} / {divisor})")
}

fn if_zero(x: &str, then: &str, otherwise: &str) -> String {
    choose(&format!("is_zero({x})"), then, otherwise)
}

fn condition(test: Test, x: &str, y: &str) -> String {
    let compare = |sign| format!("are_numbers({x}, {y}) && key_of({x}) {sign} key_of({y})");
    match test {
        Test::Less => compare("<"),
        Test::AtMost => compare("<="),
        Test::Greater => compare(">"),
        Test::AtLeast => compare(">="),
        Test::Equal => format!("are_equal({x}, {y})"),
        Test::Unequal => format!("!are_equal({x}, {y})"),
        Test::And => format!("!(is_zero({x}) || is_zero({y}))"),
        Test::Or => format!("!(is_zero({x}) && is_zero({y}))"),
    }
}
