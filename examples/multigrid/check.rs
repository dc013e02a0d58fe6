//! The residual of a solution, row by row, and how near to it one cycle comes.

use wgsparse::Csr;

use crate::common::{Result, entries};

/// ‖b − A·x‖ over ‖b‖. Fails unless that is within the tolerance, and a tenth more for the rounding of
/// sums in another order.
pub fn residual(a: &Csr<f64>, b: &[f64], x: &[f64], tolerance: f64) -> Result<f64> {
    let product = |row| entries(a, row).map(|(column, value)| value * x[column]).sum::<f64>();
    let norm = (0..a.rows()).map(|row| b[row] - product(row)).fold(0.0, f64::hypot);
    let relative = norm / length(b);
    match relative <= 1.1 * tolerance {
        true => Ok(relative),
        false => Err(format!("the host finds a relative residual of {relative:.1e}").into()),
    }
}

/// Conjugate gradients would hide a poor cycle, so this holds its `z` against the solution `x`. Of the
/// energy b·x, a sound cycle finds no more than all. On a grid it finds most, which sweeps alone do not.
pub fn cycle(b: &[f64], x: &[f64], z: &[f64], is_grid: bool) -> Result {
    let length = length(b);
    let energy = |x: &[f64]| b.iter().zip(x).map(|(b, x)| b / length * x).sum::<f64>();
    let (found, all) = (energy(z), energy(x));
    let least = if is_grid { 0.4 } else { 0.0 };
    match (least * all..=1.01 * all).contains(&found) {
        true => Ok(()),
        false => Err(format!("one cycle finds {:.2} of the solution's energy", found / all).into()),
    }
}

/// Never 0, so that it can divide.
fn length(b: &[f64]) -> f64 {
    b.iter().copied().fold(f64::MIN_POSITIVE, f64::hypot)
}
