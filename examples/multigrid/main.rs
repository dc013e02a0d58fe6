//! Solves A·x = b by conjugate gradients, preconditioned by algebraic multigrid. The levels are made on
//! the device too, and only counts are read back.
//!
//! ```sh
//! cargo run --release --example multigrid -- [A [B]]
//! ```
//!
//! A is a symmetric positive definite matrix, or a number N for Poisson's equation on an N×N×N grid,
//! 20 by default. B is one column, of ones by default. The device must have `f64`.
//!
//! The method suits problems of diffusion, in which A maps a constant to almost zero. Others, such as
//! elasticity, take more iterations, and may run out of them.

mod aggregates;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod cycle;
mod input;
mod levels;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Instant;

use common::Result;
use levels::Level;
use wgsparse::{Context, Dense};

/// Of the residual's norm, relative to that of b.
const TOLERANCE: f64 = 1e-8;
const MOST_ITERATIONS: u32 = 1000;

fn main() -> ExitCode {
    common::main("multigrid [A [B]]", run)
}

fn run([a, b]: [Option<OsString>; 2]) -> Result {
    let a = a.unwrap_or("20".into());
    let is_grid = a.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    let a = if is_grid { input::poisson(a)? } else { input::matrix(a)? };
    let (n, b) = (a.rows(), input::right_side(b, a.rows())?);

    let gpu = Context::open().wait()?;
    println!("{n} unknowns, on {}", gpu.device_info().name());
    // The first run compiles the kernels.
    for run in ["first", "warm"] {
        let start = Instant::now();
        let levels = levels::levels(&gpu, gpu.upload(&a)?)?;
        let set_up = start.elapsed();
        let (x, iterations) = solve(&gpu, &levels, &b)?;
        let solve = start.elapsed() - set_up;

        let residual = check::residual(&a, b.values(), x.values(), TOLERANCE)?;
        if run == "first" {
            show(&levels);
            let (cycle, z) = cycle::v_cycle(&gpu, &levels, &gpu.upload_dense(&b)?)?;
            gpu.run([&cycle]).wait()?;
            check::cycle(b.values(), x.values(), z.download().wait()?.values(), is_grid)?;
        }
        println!(
            "{run:>5}: set-up {:.1} ms, solve {:.1} ms, {iterations} iterations to {residual:.1e}",
            1e3 * set_up.as_secs_f64(),
            1e3 * solve.as_secs_f64(),
        );
    }
    Ok(())
}

/// The solution, and the iterations that it took.
fn solve(gpu: &Context, levels: &[Level], b: &Dense<f64>) -> Result<(Dense<f64>, u32)> {
    let mut r = gpu.zeros(b.rows(), 1).wait()?;
    let (cycle, z) = cycle::v_cycle(gpu, levels, &r)?;
    let cg = levels[0].a.cg(&gpu.upload_dense(b)?).preconditioner(&cycle, &mut r, &z);
    let (x, endings) = cg.tolerance(TOLERANCE).max_iterations(MOST_ITERATIONS).reported().wait()?;
    match endings[0] {
        ending if ending.is_solved() => Ok((x.download().wait()?, ending.iterations)),
        ending => Err(format!("the solve {ending}").into()),
    }
}

fn show(levels: &[Level]) {
    println!("level   unknowns    entries");
    for (depth, Level { a, .. }) in levels.iter().enumerate() {
        println!("{depth:>5} {:>10} {:>10}", a.rows(), a.nnz());
    }
}
