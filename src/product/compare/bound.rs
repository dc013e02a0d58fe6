//! How far two right results of a product of floats can be from each other.

use num_complex::Complex;

use crate::host::HostOperand;
use crate::product::sparse::Problem;
use crate::reference::{self, Sieve};
use crate::value::Class;
use crate::{Csr, Error, Monoid, Operator, Result, ScalarKind, Semiring};

/// What agreement means for a semiring and a scalar.
pub(super) enum Standard {
    /// Integers and booleans.
    Exact,
    /// Floats, real or complex, under a named semiring.
    Bounded(Box<Bound>),
    /// Floats under a user's own semiring, whose rounding has no known bound.
    PatternOnly,
}

/// (n + 2)·ε·Σ|product| + n·MIN_POSITIVE on an entry of n products.
pub(super) struct Bound {
    /// The operands by rows, with the modulus of each complex value.
    operands: [Csr<f64>; 2],
    /// It gives Σ|product|, which is not finite where a non-finite value feeds the entry.
    magnitude: Semiring,
    /// It is 0 for an add that only chooses among the products, and so does not round.
    epsilon: f64,
    min_positive: f64,
    max: f64,
}

impl Standard {
    pub(super) fn of(problem: &Problem) -> Result<Self> {
        let kind = problem.a.matrix.kind();
        let [epsilon, min_positive, max] = match kind.class() {
            Class::Float | Class::Complex => kind.float_limits(),
            Class::Signed | Class::Unsigned | Class::Logical => return Ok(Self::Exact),
        };
        let Some((add, multiply)) = problem.options.semiring.names() else {
            return match problem.options.pruning.is_by_value() {
                false => Ok(Self::PatternOnly),
                true => Err(Error::InvalidArgument(
                    "no bound covers your own semiring on floats, so neither does any say which \
                     entries a top-k or a threshold must keep: compare without them, or in an integer type"
                        .into(),
                )),
            };
        };
        let product = match multiply {
            Operator::Times => "abs(a * b)",
            Operator::Plus => "abs(a) + abs(b)",
            Operator::Min => "abs(min(a, b)) + 0 * a + 0 * b",
            Operator::Max => "abs(max(a, b)) + 0 * a + 0 * b",
            Operator::First => "abs(a)",
            Operator::Second => "abs(b)",
            Operator::Pair => "1",
            Operator::And | Operator::Or => "1 + 0 * a + 0 * b",
        };
        let epsilon = match add {
            Monoid::Plus => epsilon,
            Monoid::Min | Monoid::Max | Monoid::Or | Monoid::And => 0.0,
        };
        let operands = [in_f64(&problem.a)?, in_f64(&problem.b)?];
        let magnitude = Semiring::custom("a + b", "0", product)?;
        Ok(Self::Bounded(Bound { operands, magnitude, epsilon, min_positive, max }.into()))
    }
}

fn in_f64(operand: &HostOperand) -> Result<Csr<f64>> {
    let matrix = operand.by_rows()?;
    if !matrix.kind().is_complex() {
        return matrix.with_values(matrix.values.cast(ScalarKind::F64)?).stored_rows();
    }
    let wide = matrix.with_values(matrix.values.cast(ScalarKind::C128)?);
    let wide = wide.stored_rows::<Complex<f64>>()?;
    wide.with_values(wide.values().iter().map(|value| value.norm()))
}

impl Bound {
    /// The bound at each of some places in order, or `None` where no product falls. It is infinite for
    /// an entry that overflows, or that a non-finite value feeds.
    pub(super) fn at(&self, places: &[(u32, u32)]) -> Result<Vec<Option<f64>>> {
        let (Some(first), Some(last)) = (places.first(), places.last()) else { return Ok(vec![]) };
        let [a, b] = &self.operands;
        let a = a.slice_rows(first.0 as usize..last.0 as usize + 1)?;
        let shifted = || places.iter().map(|&(row, column)| (row - first.0, column));
        let mask = shifted().map(|(row, column)| (row, column, true));
        let mask = Csr::from_triplets(a.rows(), b.cols(), mask)?;
        let sums =
            |semiring| reference::matmul_sieved(&a, b, semiring, &Sieve::default().mask(&mask));
        let (magnitudes, counts) = (sums(&self.magnitude)?, sums(&Semiring::PLUS_PAIR)?);
        let bound = |(row, column): (u32, u32)| {
            let (columns, sizes) = magnitudes.entries(row as usize);
            let entry = columns.binary_search(&column).ok()?;
            let (size, count) = (sizes[entry], counts.entries(row as usize).1[entry]);
            let bound = (count + 2.0) * self.epsilon * size + count * self.min_positive;
            Some(if size <= self.max { bound } else { f64::INFINITY })
        };
        Ok(shifted().map(bound).collect())
    }
}
