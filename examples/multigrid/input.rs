//! The system that the arguments name.

use std::ffi::OsString;

use wgsparse::{Csr, Dense, Semiring};

use crate::common::{self, Result};

/// The values of a much larger grid fit no binding.
const LONGEST_SIDE: u32 = 300;

/// The 7-point stencil on a cube, with zero beyond its faces.
pub fn poisson(side: OsString) -> Result<Csr<f64>> {
    let side = common::number(side, "N", 1)?;
    if side > LONGEST_SIDE {
        return Err(format!("N is {side}, but must be at most {LONGEST_SIDE}").into());
    }
    let n = side.pow(3);
    let links = [1, side, side * side].into_iter().flat_map(|stride| {
        let inner = (0..n).filter(move |i| i / stride % side > 0);
        inner.flat_map(move |i| [(i, i - stride, -1.0), (i - stride, i, -1.0)])
    });
    Ok(Csr::from_triplets(n as usize, n as usize, (0..n).map(|i| (i, i, 6.0)).chain(links))?)
}

/// Refuses a matrix that plainly is not symmetric and positive definite.
pub fn matrix(name: OsString) -> Result<Csr<f64>> {
    let a = common::load::<f64>(name, Semiring::PLUS_TIMES)?;
    let (rows, cols) = a.shape();
    if rows != cols || rows == 0 {
        return Err(format!("A is {rows}×{cols}, but must be square and not empty").into());
    }
    if let Some(x) = a.values().iter().find(|x| !x.is_finite()) {
        return Err(format!("A has the value {x}, but all must be finite").into());
    }
    let at = |i: u32, j: u32| a.get(i as usize, j as usize).unwrap_or(0.0);
    if let Some(i) = (0..rows as u32).find(|&i| at(i, i) <= 0.0) {
        return Err(
            format!("A has {} at ({i}, {i}), but must be positive definite", at(i, i)).into()
        );
    }
    let rounding = |i, j| 1e-12 * at(i, i).sqrt() * at(j, j).sqrt();
    if let Some((i, j, _)) = a.triplets().find(|&(i, j, x)| (x - at(j, i)).abs() > rounding(i, j)) {
        return Err(format!("A differs at ({i}, {j}) and ({j}, {i}), but must be symmetric").into());
    }
    Ok(a)
}

pub fn right_side(name: Option<OsString>, n: usize) -> Result<Dense<f64>> {
    let Some(name) = name else { return Ok(Dense::new(n, 1, vec![1.0; n])?) };
    let b = common::load::<f64>(name, Semiring::PLUS_TIMES)?;
    if b.shape() != (n, 1) {
        return Err(format!("B is {}×{}, but must be {n}×1", b.rows(), b.cols()).into());
    }
    if let Some(x) = b.values().iter().find(|x| !x.is_finite()) {
        return Err(format!("B has the value {x}, but all must be finite").into());
    }
    Ok(Dense::new(n, 1, (0..n).map(|row| b.get(row, 0).unwrap_or(0.0)).collect())?)
}
