//! A semiring as WGSL.

use super::{Form, Monoid, Operator, Semiring, saturates};
use crate::value::wgsl::{self, binary_function, choose, from_bits, literal, local};
use crate::value::{Class, Element, by_kind};
use crate::{Expression, ScalarKind, Value};

impl Semiring {
    /// The functions that a kernel computes with, on the type `Value`:
    ///
    /// | function | gives |
    /// |---|---|
    /// | `multiply(a, b)` | a product |
    /// | `add(a, b)` | the sum of two products or sums; it takes no other values |
    /// | `empty_sum()` | the sum that changes no other |
    /// | `is_empty_sum(sum)` | whether a sum equals that |
    /// | `dense_cell(sum)` | what a dense result holds for a sum |
    pub(crate) fn source(&self, kind: ScalarKind) -> String {
        let identity = self.identity_in(kind);
        let (empty, arithmetic) = match self.monoid() {
            Some(monoid @ (Monoid::Min | Monoid::Max)) if kind.is_float() => {
                self.choosing(monoid, kind)
            }
            // Adding 0 would turn -0 into 0, unless the compiler happened to drop the sum.
            Some(Monoid::Plus) => {
                (literal(by_kind!(kind, T => T::NEGATIVE_ZERO.into())), self.arithmetic(kind))
            }
            _ => (literal(identity), self.arithmetic(kind)),
        };
        let is_empty = match identity == Value::zero(kind) {
            true => "is_zero(sum)",
            false if kind.is_complex() => "are_equal(sum, empty_sum())",
            false => "bits_of(sum) == bits_of(empty_sum())",
        };
        let cell = choose("is_empty_sum(sum)", &literal(identity), "sum");
        format!(
            "fn empty_sum() -> Value {{\n    return {empty};\n}}\n\
             fn is_empty_sum(sum: Value) -> bool {{\n    return {is_empty};\n}}\n\
             fn dense_cell(sum: Value) -> Value {{\n    return {cell};\n}}\n{arithmetic}"
        )
    }

    /// The empty sum, and the add and multiply, for the min or max of floats.
    ///
    /// A NaN loses to every number, so the sum that changes no other is a NaN and not an infinity. The
    /// multiply gives all its NaNs the usual bits and the sign that puts them last in the total
    /// order, where only the empty sum comes later. The add then compares two integers.
    fn choosing(&self, monoid: Monoid, kind: ScalarKind) -> (String, String) {
        let (sign_bit, usual_nan) =
            if kind.bytes() == 4 { (1 << 31, 0x7fc << 20) } else { (1 << 63, 0x7ff8 << 48) };
        let (sign, wins) = if monoid == Monoid::Min { (0, '<') } else { (sign_bit, '>') };
        let sum = choose(&format!("total_key_of(b) {wins} total_key_of(a)"), "b", "a");
        let product = choose("is_nan(product)", &from_bits(sign | usual_nan), "product");
        let functions = binary_function("add", "", &sum)
            + &self.multiply_source("bare_multiply", kind)
            + &binary_function("multiply", &local("product", "bare_multiply(a, b)"), &product);
        (from_bits(sign | (sign_bit - 1)), functions)
    }

    /// The add and the multiply, for any other sum.
    fn arithmetic(&self, kind: ScalarKind) -> String {
        let add = match &self.0 {
            Form::Named(add, _) => add.operator().into(),
            Form::Custom(custom) => custom.add.clone(),
        };
        let add = match self.identity_in(kind).is_finite() {
            true => add.source("add", kind),
            false => skipping_identity(&add, kind),
        };
        add + &self.multiply_source("multiply", kind)
    }

    fn multiply_source(&self, name: &str, kind: ScalarKind) -> String {
        let (add, multiply) = match &self.0 {
            &Form::Named(add, multiply) => (add, multiply),
            Form::Custom(custom) => return custom.multiply.source(name, kind),
        };
        let truth = |test: &str| binary_function(name, "", &wgsl::truth(test));
        match (multiply, kind.class()) {
            (_, Class::Signed | Class::Unsigned) if saturates(add, multiply) => {
                saturating(name, kind)
            }
            // Only the truth of a product counts, which underflow must not change.
            (Operator::Times, Class::Float) if add.is_logical() => {
                truth("!(is_zero(a) || is_zero(b)) || is_nan(a * b)")
            }
            (Operator::Times, Class::Complex) if add.is_logical() => {
                truth("!(is_zero(a) || is_zero(b)) || is_nan(product_of(a, b))")
            }
            (Operator::Plus, Class::Float | Class::Complex) if add.is_logical() => {
                truth("!are_equal(a, negated(b)) || is_nan(a + b)")
            }
            // Dense products are bound by this one instruction, so it has no test for subnormal values.
            (Operator::Times, Class::Float) if add == Monoid::Plus => {
                binary_function(name, "", "a * b")
            }
            _ => Expression::from(multiply).source(name, kind),
        }
    }
}

/// An infinite identity never reaches the add, whose formula could make a NaN of it.
fn skipping_identity(add: &Expression, kind: ScalarKind) -> String {
    let sum = choose("is_empty_sum(a)", "b", &choose("is_empty_sum(b)", "a", "bare_add(a, b)"));
    add.source("bare_add", kind) + &binary_function("add", "", &sum)
}

/// The multiply that stops the integer sum at the bounds.
fn saturating(name: &str, kind: ScalarKind) -> String {
    let [least, greatest] = kind.bounds().map(literal);
    let product = if kind.class() == Class::Unsigned {
        choose("sum < a", &greatest, "sum")
    } else {
        choose("(sum < a) != (b < 0)", &choose("b < 0", &least, &greatest), "sum")
    };
    binary_function(name, &local("sum", "a + b"), &product)
}
