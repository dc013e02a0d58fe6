//! The semiring for a product's transpose.

use super::{Form, Monoid, Operator, Semiring};
use crate::Result;

impl Semiring {
    /// The add and the multiply, unless the semiring is the user's own.
    pub(crate) fn names(&self) -> Option<(Monoid, Operator)> {
        match self.0 {
            Form::Named(add, multiply) => Some((add, multiply)),
            Form::Custom(_) => None,
        }
    }

    /// The semiring under which Bᵀ·Aᵀ is the transpose of A·B: its multiply swaps `a` and `b`.
    pub(crate) fn mirrored(&self) -> Result<Self> {
        use Operator::*;
        Ok(match &self.0 {
            &Form::Named(add, First) => Self::new(add, Second),
            &Form::Named(add, Second) => Self::new(add, First),
            Form::Named(_, Times | Plus | Min | Max | Pair | And | Or) => self.clone(),
            Form::Custom(custom) => {
                let mut mirrored = (**custom).clone();
                mirrored.multiply = custom.multiply.mirrored()?;
                Self(Form::Custom(mirrored.into()))
            }
        })
    }
}

#[test]
fn a_mirrored_semiring_swaps_the_operands_of_its_multiply_alone() {
    for (text, expected) in [
        ("plus-times", "plus-times"),
        ("min-first", "min-second"),
        ("max(a, b); -inf; abs(a) - max(b,2e1)", "max(a, b); -inf; abs(b) - max(a,2e1)"),
    ] {
        assert_eq!(
            text.parse::<Semiring>().unwrap().mirrored().unwrap(),
            expected.parse().unwrap()
        );
    }
}
