//! What an expression means, computed on the host.
//!
//! A step is done in the widest scalar of its class, and then wrapped or rounded to its own. `f64` is
//! wide enough that an operation on two `f32`, rounded back, is the `f32` operation.

use std::cmp::Ordering;

use num_complex::Complex;

use super::{Action, Arithmetic, Binary, Expression, Test, Unary};
use crate::Scalar;
use crate::value::Exact;
use crate::value::scalar::{convert, greater, lesser, truth};

impl Expression {
    /// The value, on a scalar that has passed [`Expression::check`].
    pub(crate) fn apply<T: Scalar>(&self, a: T, b: T) -> T {
        self.apply_to(&[a, b])
    }

    /// The same for an entry in this row and column.
    pub(crate) fn apply_at<T: Scalar>(&self, a: T, b: T, (row, column): (u32, u32)) -> T {
        self.apply_to(&[a, b, convert(row), convert(column)])
    }

    /// The same with a value for each of its [variables](Expression::variables).
    pub(crate) fn apply_to<T: Scalar>(&self, variables: &[T]) -> T {
        self.value_of(self.steps.len() - 1, variables)
    }

    fn value_of<T: Scalar>(&self, step: usize, variables: &[T]) -> T {
        let value = |step| self.value_of(step, variables);
        match self.steps[step].action {
            Action::Variable(index) => variables[index],
            Action::Number(number) => number.value(),
            Action::Unary(function, x) => unary(function, value(x)),
            Action::Binary(operator, x, y) => binary(operator, value(x), value(y)),
            Action::Select { condition, then, otherwise } => {
                value(if value(condition) == T::ZERO { otherwise } else { then })
            }
        }
    }
}

fn unary<T: Scalar>(function: Unary, x: T) -> T {
    match (function, x.to_exact()) {
        (Unary::Conjugate, _) => x.conjugate(),
        (Unary::Negate, Exact::Whole(x)) => convert(x.wrapping_neg()),
        (Unary::Negate, Exact::Real(x)) => convert(-x),
        (Unary::Negate, Exact::Complex(x)) => convert(-x),
        (Unary::Abs, Exact::Whole(x)) => convert(x.wrapping_abs()),
        (Unary::Abs, Exact::Real(x)) => convert(x.abs()),
        (Unary::Abs, Exact::Complex(x)) => convert(x.norm()),
        // Only real floats pass the check.
        (Unary::Sqrt, _) => convert(convert::<T, f64>(x).sqrt()),
        (Unary::Exp, _) => convert(convert::<T, f64>(x).exp()),
        (Unary::Log, _) => convert(convert::<T, f64>(x).ln()),
    }
}

fn binary<T: Scalar>(operator: Binary, x: T, y: T) -> T {
    match operator {
        Binary::Arithmetic(Arithmetic::Plus) => x.plus(y),
        Binary::Arithmetic(Arithmetic::Times) => x.times(y),
        Binary::Arithmetic(Arithmetic::Minus) => match x.to_exact() {
            Exact::Whole(x) => convert(x.wrapping_sub(convert(y))),
            Exact::Real(x) => convert(x - convert::<T, f64>(y)),
            Exact::Complex(x) => convert(x - convert::<T, Complex<f64>>(y)),
        },
        Binary::Arithmetic(Arithmetic::Divide) => match x.to_exact() {
            Exact::Whole(_) if y == T::ZERO => T::ZERO,
            Exact::Whole(x) => convert(x.wrapping_div(convert(y))),
            Exact::Real(x) => convert(x / convert::<T, f64>(y)),
            Exact::Complex(x) => convert(complex_quotient(x, convert(y))),
        },
        Binary::Test(test) => truth(holds(test, x, y)),
        Binary::Min => lesser(x, y),
        Binary::Max => greater(x, y),
        Binary::Power => convert(convert::<T, f64>(x).powf(convert(y))),
    }
}

/// Smith's division, which squares no part and so does not overflow halfway through the range.
fn complex_quotient(x: Complex<f64>, y: Complex<f64>) -> Complex<f64> {
    // Turning both by a right angle makes the divisor's real part its greater one.
    let is_steep = y.im.abs() > y.re.abs();
    let [x, y] = [x, y].map(|z| if is_steep { Complex::new(z.im, -z.re) } else { z });
    let slope = y.im / y.re;
    Complex::new(x.re + x.im * slope, x.im - x.re * slope) / (y.re + y.im * slope)
}

fn holds<T: Scalar>(test: Test, x: T, y: T) -> bool {
    match test {
        Test::Less => x.order(y).is_some_and(Ordering::is_lt),
        Test::AtMost => x.order(y).is_some_and(Ordering::is_le),
        Test::Greater => x.order(y).is_some_and(Ordering::is_gt),
        Test::AtLeast => x.order(y).is_some_and(Ordering::is_ge),
        Test::Equal => x == y,
        Test::Unequal => x != y,
        Test::And => x != T::ZERO && y != T::ZERO,
        Test::Or => x != T::ZERO || y != T::ZERO,
    }
}
