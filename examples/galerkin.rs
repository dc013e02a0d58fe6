//! Multigrid's coarse operator Pᵀ·A·P: found once, then refilled through plans as A's values change.
//!
//! ```sh
//! cargo run --release --example galerkin -- [A [P [UPDATES]]]
//! ```
//!
//! A is square. The prolongation P has a row for each of A's, and a column for each coarse unknown;
//! by default it interpolates linearly from every second unknown. All values are finite. There are
//! 3 updates by default.

#[path = "checks/galerkin.rs"]
mod check;
mod common;

use std::ffi::OsString;
use std::process::ExitCode;

use common::Result;
use wgsparse::{Context, Csr, Dense, Matrix, Monoid, Operator, Select, Semiring};

fn main() -> ExitCode {
    common::main("galerkin [A [P [UPDATES]]]", run)
}

fn run([a, p, updates]: [Option<OsString>; 3]) -> Result {
    let updates = updates.map_or(Ok(3), |updates| common::number(updates, "UPDATES", 0))?;
    let host_a = common::load::<f32>(a.unwrap_or("gen:grid5:20".into()), Semiring::PLUS_TIMES)?;
    let n = host_a.rows();
    let host_p = p.map_or_else(|| interpolation(n), |p| common::load(p, Semiring::PLUS_TIMES))?;
    require_operands(&host_a, &host_p)?;

    let gpu = Context::open().wait()?;
    println!("A has {n} rows and {} entries, on {}", host_a.nnz(), gpu.device_info().name());
    let (a, p) = (gpu.upload(&host_a)?, gpu.upload(&host_p)?);
    // Each plan comes with its first result, which later refills write into.
    let (right, mut ap) = a.matmul(&p).plan().wait()?;
    let (left, mut coarse) = p.t().matmul(&ap).plan().wait()?;
    println!("Pᵀ·A·P has {} rows and {} entries", coarse.rows(), coarse.nnz());
    println!("   at first, its trace is {:e}", trace(&coarse)?);
    check::coarse(&host_a, &vec![1.0; n], &host_p, &coarse.download().wait()?)?;

    for update in 1..=updates {
        // In place of a solver's new coefficients: S·A·S, for a diagonal S that moves like a wave.
        let wave = (0..n).map(|row| 1.0 + 0.5 * (0.1 * row as f32 + update as f32).sin());
        let host_s = Dense::new(n, 1, wave.collect())?;
        let s = gpu.upload_dense(&host_s)?;
        let scaled = a.scale_rows(&s, Operator::Times).wait()?;
        let new_a = scaled.scale_columns(&s, Operator::Times).wait()?;

        // Both products go in one submit, with no search for a pattern and no read-back.
        let first = right.refill(&new_a, &p, &mut ap).wait()?;
        let second = left.refill(&p, &ap, &mut coarse).wait()?;
        gpu.run([&first, &second]).wait()?;

        println!("   update {update}, its trace is {:e}", trace(&coarse)?);
        check::coarse(&host_a, host_s.values(), &host_p, &coarse.download().wait()?)?;
    }
    Ok(())
}

fn trace(matrix: &Matrix<f32>) -> wgsparse::Result<f32> {
    let diagonal = matrix.select(Select::Diagonal).wait()?;
    Ok(diagonal.reduce(Monoid::Plus).wait()?.unwrap_or(0.0))
}

/// An odd unknown takes half of each neighbour. An even one takes both halves from itself.
fn interpolation(n: usize) -> Result<Csr<f32>> {
    let halves = (0..n as u32).flat_map(|row| [(row, row / 2, 0.5), (row, row.div_ceil(2), 0.5)]);
    Ok(Csr::from_triplets(n, n / 2 + 1, halves)?)
}

fn require_operands(a: &Csr<f32>, p: &Csr<f32>) -> Result {
    let (rows, cols) = (a.rows(), a.cols());
    if rows != cols {
        return Err(format!("A is {rows}×{cols}, but must be square").into());
    }
    if p.rows() != rows {
        return Err(format!("P has {} rows, but must have A's {rows}", p.rows()).into());
    }
    for (name, matrix) in [("A", a), ("P", p)] {
        if let Some(x) = matrix.values().iter().find(|x| !x.is_finite()) {
            return Err(format!("{name} has the value {x}, but all must be finite").into());
        }
    }
    Ok(())
}
