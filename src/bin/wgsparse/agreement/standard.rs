//! What agreement means for a semiring and a scalar.

use wgsparse::{Error, ScalarKind, Semiring};

use crate::args;
use crate::failure::{Result, require};

pub enum Standard {
    /// Integers and booleans.
    Exact,
    /// Floats under a named semiring.
    Bounded(Bound),
    /// Floats under a user's own semiring, whose rounding has no known bound.
    PatternOnly,
}

/// (n + 2)·ε·Σ|product| + n·MIN_POSITIVE on an entry of n products.
pub struct Bound {
    /// It gives Σ|product|, which is not finite where a non-finite value feeds the entry.
    pub magnitude: Semiring,
    /// It is 0 for an add that only chooses among the products, and so does not round.
    epsilon: f64,
    min_positive: f64,
    max: f64,
    keeps_least: bool,
}

impl Standard {
    pub fn of(args: &args::Product, scalar: ScalarKind) -> Result<Self> {
        let [epsilon, min_positive, max] = match scalar {
            ScalarKind::F32 => [f32::EPSILON, f32::MIN_POSITIVE, f32::MAX].map(f64::from),
            ScalarKind::F64 => [f64::EPSILON, f64::MIN_POSITIVE, f64::MAX],
            _ => return Ok(Self::Exact),
        };
        let Some([add, multiply]) = args.arithmetic.names() else {
            require(
                !args.prunes_by_value(),
                "no bound covers your own semiring on floats, so neither does any say which entries \
                 --top-k or --threshold must keep: compare without them, or in an integer --type",
            )?;
            return Ok(Self::PatternOnly);
        };
        let unknown = || {
            let cause = format!("no bound is known for {add}-{multiply} on floats");
            Err(Error::Unsupported(cause).into())
        };
        let product = match multiply.as_str() {
            "times" => "abs(a * b)",
            "plus" => "abs(a) + abs(b)",
            "min" => "abs(min(a, b)) + 0 * a + 0 * b",
            "max" => "abs(max(a, b)) + 0 * a + 0 * b",
            "first" => "abs(a)",
            "second" => "abs(b)",
            "pair" => "1",
            "and" | "or" => "1 + 0 * a + 0 * b",
            _ => return unknown(),
        };
        let magnitude = Semiring::custom("a + b", "0", product)?;
        let epsilon = match add.as_str() {
            "plus" => epsilon,
            "min" | "max" | "or" | "and" => 0.0,
            _ => return unknown(),
        };
        Ok(Self::Bounded(Bound {
            magnitude,
            epsilon,
            min_positive,
            max,
            keeps_least: add == "min",
        }))
    }

    /// Whether pruning keeps the least values, where that matters.
    pub(super) fn keeps_least(&self) -> bool {
        matches!(self, Self::Bounded(bound) if bound.keeps_least)
    }
}

impl Bound {
    /// There is no bound on an entry that overflows, or that a non-finite value feeds.
    pub(super) fn on(&self, magnitude: f64, count: f64) -> f64 {
        if magnitude <= self.max {
            (count + 2.0) * self.epsilon * magnitude + count * self.min_positive
        } else {
            f64::INFINITY
        }
    }
}
