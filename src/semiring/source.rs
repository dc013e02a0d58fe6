//! A semiring as kernel source.

use super::{Form, Monoid, Semiring, saturates};
use crate::{Expression, ScalarKind, language};

impl Semiring {
    /// The kernel prelude: `IDENTITY`, `add` and `multiply` on the type `Value`.
    pub(crate) fn source(&self, kind: ScalarKind) -> String {
        let (add, multiply) = match &self.0 {
            Form::Named(add, multiply) => (add.operator().into(), (*multiply).into()),
            Form::Custom(custom) => (custom.add.clone(), custom.multiply.clone()),
        };
        let identity = match self.0 {
            // Adding 0 would turn -0 into 0, unless the compiler happened to drop the sum.
            Form::Named(Monoid::Plus, _) => -0.0,
            _ => self.identity_in(kind),
        };
        let add = match identity.is_infinite() {
            true => skipping_identity(&add, kind),
            false => add.source("add", kind),
        };
        let multiply = match (&self.0, kind) {
            (&Form::Named(add, operator), ScalarKind::I32 | ScalarKind::U32)
                if saturates(add, operator) =>
            {
                saturating(&multiply, kind)
            }
            _ => multiply.source("multiply", kind),
        };
        language::value_constant("IDENTITY", &language::literal(kind, identity)) + &add + &multiply
    }
}

/// WGSL has no infinity to be the identity, and its finite stand-in would not act as one.
fn skipping_identity(add: &Expression, kind: ScalarKind) -> String {
    let sum = language::choose("b == IDENTITY", "a", "bare_add(a, b)");
    let sum = language::choose("a == IDENTITY", "b", &sum);
    add.source("bare_add", kind) + &language::binary_function("add", "", &sum)
}

/// The multiply that stops the integer sum `plus` at the bounds.
fn saturating(plus: &Expression, kind: ScalarKind) -> String {
    let [least, greatest] = kind.bounds().map(|bound| language::literal(kind, bound));
    let product = if kind == ScalarKind::U32 {
        language::choose("sum < a", &greatest, "sum")
    } else {
        language::choose(
            "(sum < a) != (b < 0)",
            &language::choose("b < 0", &least, &greatest),
            "sum",
        )
    };
    let sum = language::local("sum", "wrapping_plus(a, b)");
    plus.source("wrapping_plus", kind) + &language::binary_function("multiply", &sum, &product)
}
