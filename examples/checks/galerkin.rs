//! The triple product term by term, in a hash map and in `f64`.

use std::collections::HashMap;

use wgsparse::Csr;

use crate::common::{Result, entries};

#[derive(Default)]
struct Sum {
    value: f64,
    magnitude: f64,
    terms: f64,
}

/// Fails unless `found` is Pᵀ·S·A·S·P for the diagonal `s`: exactly in pattern, and within rounding.
pub fn coarse(a: &Csr<f32>, s: &[f32], p: &Csr<f32>, found: &Csr<f32>) -> Result {
    let mut sums = HashMap::<(usize, usize), Sum>::new();
    for i in 0..a.rows() {
        for (j, middle) in entries(a, i) {
            for (row, left) in entries(p, i) {
                for (column, right) in entries(p, j) {
                    let factors = [left, s[i], middle, s[j], right].map(f64::from);
                    let term: f64 = factors.iter().product();
                    let sum = sums.entry((row, column)).or_default();
                    sum.value += term;
                    sum.magnitude += term.abs();
                    sum.terms += 1.0;
                }
            }
        }
    }
    if found.nnz() != sums.len() {
        return Err(format!("Pᵀ·A·P has {} entries, not {}", sums.len(), found.nnz()).into());
    }
    for (&(row, column), &Sum { value, magnitude, terms }) in &sums {
        if magnitude > f32::MAX.into() {
            return Err(format!("the entry ({row}, {column}) overflows f32: scale A down").into());
        }
        let step = f64::from(f32::EPSILON) * magnitude + f64::from(f32::MIN_POSITIVE);
        let is_near = |x: f32| (f64::from(x) - value).abs() <= (terms + 4.0) * step;
        match entries(found, row).find(|entry| entry.0 == column) {
            Some((_, x)) if is_near(x) => {}
            Some((_, x)) => return Err(format!("({row}, {column}) is {value}, not {x}").into()),
            None => return Err(format!("the entry ({row}, {column}) is missing").into()),
        }
    }
    Ok(())
}
