//! A user's own semiring.

use std::fmt::{self, Display};

use crate::value::by_kind;
use crate::value::expression::Literal;
use crate::{Expression, Monoid, Operator, Result, Scalar, ScalarKind, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Custom {
    pub add: Expression,
    identity: Literal,
    pub multiply: Expression,
    /// The named monoid with this add and this identity, if there is one.
    pub monoid: Option<Monoid>,
}

impl Custom {
    pub fn parse(add: &str, identity: &str, multiply: &str) -> Result<Self> {
        let (add, identity) = (Expression::parse(add)?, Literal::parse(identity)?);
        let monoid = (add.monoid()).filter(|monoid| {
            monoid.identity(ScalarKind::F64) == identity.number.value_in(ScalarKind::F64)
        });
        Ok(Self { add, identity, multiply: multiply.parse()?, monoid })
    }

    pub fn identity(&self, kind: ScalarKind) -> Value {
        self.identity.number.value_in(kind)
    }

    /// The monoid's laws need hold only for the values that a user has, which are unknown here. The
    /// identity is the exception, since idle lanes add it to itself.
    pub fn check(&self, kind: ScalarKind) -> Result<()> {
        self.add.check(kind)?;
        self.identity.check(kind)?;
        self.multiply.check(kind)?;
        let identity = self.identity(kind);
        let twice = by_kind!(kind, T => {
            let identity: T = self.identity.number.value();
            Value::from(self.add.apply(identity, identity))
        });
        if identity.is_finite() && twice != identity {
            return Err(self.identity.error(format!(
                "this is no identity of the add: in {kind}, adding it to itself gives {twice}"
            )));
        }
        Ok(())
    }

    /// A sum, which may be empty, with one more product. As in a kernel, an infinite identity never
    /// reaches the add.
    pub fn extend<T: Scalar>(&self, sum: Option<T>, product: T) -> T {
        let identity: T = self.identity.number.value();
        let is_skipped = |value: T| value == identity && !identity.to_exact().is_finite();
        match sum.unwrap_or(identity) {
            sum if is_skipped(sum) => product,
            sum if is_skipped(product) => sum,
            sum => self.add.apply(sum, product),
        }
    }

    pub fn summing(&self) -> Self {
        Self { multiply: Operator::Second.into(), ..self.clone() }
    }
}

impl Display for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}; {}", self.add, self.identity, self.multiply)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Csr, Dense, Error, GramKernel, Semiring, reference};

    fn parsed(text: &str) -> Semiring {
        text.parse().unwrap()
    }

    #[test]
    fn the_text_form_round_trips() {
        let semiring = Semiring::custom(" max(a, b)", "-inf\n", "a - b").unwrap();
        assert_eq!(semiring.to_string(), "max(a, b); -inf; a - b");
        assert_eq!(parsed(&semiring.to_string()), semiring);
        assert_ne!(parsed("max(a, b); 0; a - b"), semiring);
        for (text, cause) in [
            ("a - b", "'ADD; IDENTITY; MULTIPLY'"),
            ("a + b; a * b", "'ADD; IDENTITY; MULTIPLY'"),
            ("a + b; 0; a; b", "'ADD; IDENTITY; MULTIPLY'"),
            ("min-sum", "unknown multiply"),
            ("a + b; a; a", "expected a number, inf or -inf"),
            ("a + b; 1 - 1; a", "expected nothing after the number"),
        ] {
            let error = text.parse::<Semiring>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn an_infinite_identity_is_the_bound_of_each_scalar_and_never_reaches_the_add() {
        let (top, bottom) = (parsed("a * b / (a + b); inf; a + b"), parsed("max(a, b); -inf; a"));
        assert_eq!(
            (top.identity(), top.identity(), top.identity()),
            (f32::INFINITY, i32::MAX, true)
        );
        assert_eq!(
            (bottom.identity(), bottom.identity(), bottom.identity()),
            (i32::MIN, 0u32, false)
        );
        let (a, b) = (Csr::<f32>::from_picture("1 2"), Csr::from_picture("5 4; 1 ."));
        assert_eq!(reference::matmul(&a, &b, &top).unwrap(), Csr::from_picture("2 5"));
    }

    #[test]
    fn one_product_alone_is_added_to_the_identity() {
        let a = Csr::<i32>::from_picture("3");
        assert_eq!(reference::dot(&a, &a, &parsed("a || b; 0; a * b")).unwrap(), Some(1));
    }

    #[test]
    fn only_a_plain_min_keeps_the_least_and_only_an_a_reads_the_left() {
        let keeps_least = |add| Semiring::custom(add, "inf", "a").unwrap().keeps_least();
        assert_eq!(["min(a,b)", "(min( b, (a) ))"].map(keeps_least), [true; 2]);
        assert_eq!(["max(a, b)", "min(a, a)", "-min(a, b)"].map(keeps_least), [false; 3]);
        let reads_left = |multiply| Semiring::custom("a + b", "0", multiply).unwrap().reads_left();
        assert_eq!(["b / a", "abs(b)"].map(reads_left), [true, false]);
    }

    #[test]
    fn every_reference_checks_every_part_even_with_nothing_to_multiply() {
        let (a, x) = (Csr::<u32>::from_picture("."), Dense::new(1, 1, vec![1]).unwrap());
        for (text, part) in [
            ("a + b * 0.5; 0; a", "a + b * 0.5"),
            ("max(a, b); -1; a", "-1"),
            ("a + b; 1; a", "1"),
            ("a + b; 0; sqrt(a)", "sqrt(a)"),
        ] {
            let semiring = &parsed(text);
            for error in [
                reference::matmul(&a, &a, semiring).err(),
                reference::dot(&a, &a, semiring).err(),
                reference::matmul_dense(&a, &x, semiring).err(),
                reference::gram(&a, &a, GramKernel::Linear, semiring).err(),
            ] {
                assert!(matches!(error, Some(Error::Expression { text, .. }) if text == part));
            }
        }
    }
}
