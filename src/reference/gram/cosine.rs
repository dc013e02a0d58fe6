//! The cosine, which the scale of a row does not change.

use super::squares;
use crate::value::scalar::convert;
use crate::{Csr, Result, Scalar};

/// Each row times the power of two that brings its greatest value near 1, so that no sum of
/// products overflows or underflows. That rounds no value which matters.
pub(super) fn near_one<T: Scalar>(x: &Csr<T>) -> Result<Csr<f64>> {
    x.with_values((0..x.rows()).flat_map(|row| {
        let values = x.entries(row).1.iter().map(|&value| convert::<T, f64>(value));
        let greatest = values.clone().map(f64::abs).fold(0.0, f64::max);
        let scale = 2f64.powi(-greatest.log2().clamp(-1000.0, 1000.0) as i32);
        values.map(move |value| value * scale)
    }))
}

/// The squared lengths of the rows of X and of Y.
pub(super) struct Cosine([Vec<f64>; 2]);

impl Cosine {
    pub(super) fn new([x, y]: [&Csr<f64>; 2]) -> Result<Self> {
        Ok(Self([squares(x)?, squares(y)?]))
    }

    pub(super) fn cell(&self, row: usize, column: usize, dot: f64) -> f64 {
        match [self.0[0][row], self.0[1][column]] {
            [0.0, _] | [_, 0.0] => 0.0,
            [x, y] if !(x + y).is_finite() => f64::NAN,
            [x, y] => (dot / (x * y).sqrt()).clamp(-1.0, 1.0),
        }
    }
}
