//! PageRank by the power method, with one number read back for every ten iterations.
//!
//! ```sh
//! cargo run --release --example pagerank -- [GRAPH [K]]
//! ```
//!
//! GRAPH is a square matrix or an edge list. Every entry is a link from its row to its column, whatever
//! its value. The K best vertices are printed, 5 by default.

#[path = "checks/pagerank.rs"]
mod check;
mod common;

use std::ffi::OsString;
use std::process::ExitCode;

use common::Result;
use wgsparse::{Context, DenseMatrix, Matrix, Monoid, Semiring};

/// The chance that a surfer follows a link, and does not jump to any vertex.
const DAMPING: f32 = 0.85;
/// The ranks sum to 1, and have settled when an iteration moves less than this in all.
const TOLERANCE: f32 = 1e-5;

fn main() -> ExitCode {
    common::main("pagerank [GRAPH [K]]", run)
}

fn run([graph, k]: [Option<OsString>; 2]) -> Result {
    let k = k.map_or(Ok(5), |k| common::number(k, "K", 1))?;
    let graph = common::load::<bool>(graph.unwrap_or("gen:rmat:9:8".into()), Semiring::PLUS_TIMES)?;
    let (rows, cols) = graph.shape();
    if rows != cols {
        return Err(format!("GRAPH is {rows}×{cols}, but must be square").into());
    }

    let gpu = Context::open().wait()?;
    println!("{rows} vertices and {} links, on {}", graph.nnz(), gpu.device_info().name());
    let links = gpu.upload(&graph)?.cast::<f32>().wait()?.map("1", None).wait()?;
    let ranks = pagerank(&gpu, &links)?.download().wait()?.into_values();

    let mut best = Vec::from_iter(ranks.iter().enumerate());
    best.sort_by(|one, other| other.1.total_cmp(one.1));
    for (vertex, rank) in best.into_iter().take(k as usize) {
        println!("{vertex:>10} {rank:.6}");
    }
    check::ranks(&graph, DAMPING.into(), &ranks)
}

fn pagerank(gpu: &Context, links: &Matrix<f32>) -> Result<DenseMatrix<f32>> {
    let (n, even) = (links.rows(), 1.0 / links.rows() as f32);
    let degrees = links.reduce_rows(Monoid::Plus).wait()?;
    // Row j has the share of its rank that each vertex passes on to j.
    let shares = links.scale_rows(&degrees, "a / b").wait()?.transpose().wait()?;
    let (mut rank, mut next) = (gpu.zeros(n, 1).wait()?, gpu.zeros(n, 1).wait()?);
    let (mut stuck, mut moved) = (gpu.zeros(1, 1).wait()?, gpu.zeros(1, 1).wait()?);
    gpu.run([&gpu.evaluate("even").constant("even", even).step(&mut rank).wait()?]).wait()?;

    // What a vertex with no links holds is spread evenly.
    let held = gpu.evaluate("rank * (degree == 0)").with("rank", &rank).with("degree", &degrees);
    let jumped = gpu
        .evaluate("d * next + (d * stuck + 1 - d) * even")
        .with("next", &next)
        .with("stuck", &stuck);
    let change = gpu.evaluate("abs(next - rank)").with("next", &next).with("rank", &rank);
    let iteration = gpu.chain(&[
        held.reduce(Monoid::Plus).step(&mut stuck).wait()?,
        shares.matmul_dense(&rank).step(&mut next).wait()?,
        jumped.constant("d", DAMPING).constant("even", even).step(&mut next).wait()?,
        change.reduce(Monoid::Plus).step(&mut moved).wait()?,
        rank.copy_step(&next).wait()?,
    ])?;
    for round in 1..=20 {
        gpu.run([&iteration; 10]).wait()?;
        if moved.download().wait()?.values()[0] < TOLERANCE {
            println!("The ranks settled within {} iterations.", 10 * round);
            return Ok(rank);
        }
    }
    Err("the ranks did not settle".into())
}
