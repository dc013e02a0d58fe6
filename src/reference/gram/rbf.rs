//! The RBF: from ‖x‖² + ‖y‖² - 2 x·y where that is accurate enough, and else from the differences.

use std::cmp::Ordering;

use super::squares;
use crate::{Csr, Result, ScalarKind};

/// A cell that may be further than this from the exact value, in proportion, is not trusted.
const LOOSEST: f64 = 1e-8;
/// The exponential of anything less is 0.
const UNDERFLOW: f64 = -746.0;

pub(super) struct Rbf {
    operands: [Csr<f64>; 2],
    squares: [Vec<f64>; 2],
    gamma: f64,
    /// How far a cell may be from the exact value.
    tolerance: f64,
}

impl Rbf {
    /// For a result of this scalar.
    pub(super) fn new(operands: [Csr<f64>; 2], gamma: f64, kind: ScalarKind) -> Result<Self> {
        let tolerance = if kind == ScalarKind::F32 { LOOSEST } else { 9e-13 };
        let squares = [squares(&operands[0])?, squares(&operands[1])?];
        Ok(Self { operands, squares, gamma, tolerance })
    }

    pub(super) fn cell(&self, row: usize, column: usize, dot: f64) -> f64 {
        let (x, y) = (self.operands[0].entries(row), self.operands[1].entries(column));
        let (x_square, y_square) = (self.squares[0][row], self.squares[1][column]);
        let distance = x_square + y_square - 2.0 * dot;
        // Each term of a row's square and of the dot product may round, or underflow.
        let error_of = |square: f64, entries: usize| {
            (entries + 2) as f64 * square * f64::EPSILON + entries as f64 * f64::MIN_POSITIVE
        };
        let error = error_of(x_square, x.0.len()) + error_of(y_square, y.0.len());
        let (exponent, slack) = (-self.gamma * distance, self.gamma.abs() * error);
        let cell = exponent.exp();
        let is_close = slack <= LOOSEST && slack * cell.min(1.0) <= self.tolerance;
        // Rows that may be equal go by their differences, which gives them exactly 1.
        let is_sure = (is_close && distance >= error) || exponent + slack < UNDERFLOW;
        if is_sure && distance.is_finite() { cell } else { self.by_differences(x, y) }
    }

    fn by_differences(&self, x: (&[u32], &[f64]), y: (&[u32], &[f64])) -> f64 {
        if !x.1.iter().chain(y.1).all(|value| value.is_finite()) {
            return f64::NAN;
        }
        let root = self.gamma.abs().sqrt();
        let (mut i, mut j, mut sum, mut lost) = (0, 0, 0.0, 0.0);
        // Beyond this sum the cell is 0 or infinite.
        while (i < x.0.len() || j < y.0.len()) && sum < -UNDERFLOW {
            let column = |columns: &[u32], entry| columns.get(entry).copied().unwrap_or(u32::MAX);
            let order = column(x.0, i).cmp(&column(y.0, j));
            let gap = root
                * match order {
                    Ordering::Less => x.1[i],
                    Ordering::Equal => x.1[i] - y.1[j],
                    Ordering::Greater => y.1[j],
                };
            // Kahan's summation. A gamma of 0 makes NaN of a gap that overflows.
            let term = (gap * gap).max(0.0) - lost;
            (sum, lost) = (sum + term, (sum + term - sum) - term);
            i += usize::from(order.is_le());
            j += usize::from(order.is_ge());
        }
        (-sum * self.gamma.signum()).exp()
    }
}
