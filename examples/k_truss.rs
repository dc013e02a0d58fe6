//! The k-truss of a graph: its largest part in which every edge lies in k − 2 triangles or more.
//!
//! ```sh
//! cargo run --release --example k_truss -- [GRAPH [K]]
//! ```
//!
//! GRAPH is a square matrix or an edge list. Every entry off the diagonal is an undirected edge,
//! a stored zero too. K is at least 3, and 5 by default.

#[path = "checks/k_truss.rs"]
mod check;
mod common;

use std::ffi::OsString;
use std::process::ExitCode;

use common::Result;
use wgsparse::{Context, Matrix, Operator, Select, Semiring};

fn main() -> ExitCode {
    common::main("k_truss [GRAPH [K]]", run)
}

fn run([graph, k]: [Option<OsString>; 2]) -> Result {
    let k = k.map_or(Ok(5), |k| common::number(k, "K", 3))?;
    let graph = common::load::<bool>(graph.unwrap_or("gen:rmat:9:8".into()), Semiring::PLUS_TIMES)?;
    let (rows, cols) = (graph.rows(), graph.cols());
    if rows != cols {
        return Err(format!("GRAPH is {rows}×{cols}, but must be square").into());
    }

    let gpu = Context::open().wait()?;
    let edges = undirected(&gpu.upload(&graph)?)?;
    println!("{rows} vertices and {} edges, on {}", edges.nnz() / 2, gpu.device_info().name());
    let truss = truss(edges, k)?;
    // Each triangle counts for its three edges, in both directions.
    let triangles = truss.exact_sum().wait()? / 6;

    let truss = truss.download().wait()?;
    let vertices = truss.row_offsets().windows(2).filter(|row| row[0] < row[1]).count();
    let edges = truss.nnz() / 2;
    println!("The {k}-truss has {vertices} vertices, {edges} edges and {triangles} triangles.");
    check::truss(&graph, k, &truss)
}

/// Every edge in both directions, with no loops.
fn undirected(graph: &Matrix<bool>) -> wgsparse::Result<Matrix<u32>> {
    let forward = graph.cast::<u32>().wait()?.select(Select::OffDiagonal).wait()?;
    forward.union(&forward.transpose().wait()?, Operator::First).wait()
}

/// The edges of the k-truss, each with the number of its triangles there.
fn truss(mut edges: Matrix<u32>, k: u32) -> wgsparse::Result<Matrix<u32>> {
    loop {
        // Plus-pair counts the neighbours that two vertices share, and the mask asks only about
        // the ends of an edge. An edge in no triangle gets no entry.
        let support = edges.matmul(&edges).mask(&edges).semiring(Semiring::PLUS_PAIR).wait()?;
        let kept = support.select_values("a >= b", k - 2).wait()?;
        if kept.nnz() == edges.nnz() {
            return Ok(kept);
        }
        // The edges that went took triangles from others, so count again.
        println!("{:>10} edges left", kept.nnz() / 2);
        edges = kept;
    }
}
