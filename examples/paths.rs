//! Breadth-first search and shortest paths, from many sources at once.
//!
//! ```sh
//! cargo run --release --example paths -- [GRAPH [SOURCES]]
//! ```
//!
//! GRAPH is a square matrix or an edge list. The entry (i, j) is an edge from i to j, and its value
//! is its length: 0, or from 1e-25 to 1e25. In a file with no values every length is 1, and of parallel
//! edges the shortest counts. The sources are SOURCES vertices, 4 by default, spread evenly over
//! those that have an edge out.
//!
//! Each source has a row in the matrices below, so one product takes all the searches a step on.

#[path = "checks/paths.rs"]
mod check;
mod common;

use std::ffi::OsString;
use std::process::ExitCode;

use common::{Result, entries};
use wgsparse::{Context, Csr, Mask, Matrix, Operator, Semiring};

fn main() -> ExitCode {
    common::main("paths [GRAPH [SOURCES]]", run)
}

fn run([graph, count]: [Option<OsString>; 2]) -> Result {
    let count = count.map_or(Ok(4), |count| common::number(count, "SOURCES", 1))?;
    let graph =
        common::load::<f32>(graph.unwrap_or("gen:uniform:2000:3".into()), Semiring::MIN_PLUS)?;
    require_lengths(&graph)?;
    let sources = spread_sources(&graph, count as usize);
    let start = (0..).zip(&sources).map(|(row, &source)| (row, source as u32, 0.0));
    let start = Csr::from_triplets(sources.len(), graph.cols(), start)?;

    let gpu = Context::open().wait()?;
    println!(
        "{} vertices and {} edges, on {}",
        graph.rows(),
        graph.nnz(),
        gpu.device_info().name()
    );
    let (lengths, start) = (gpu.upload(&graph)?, gpu.upload(&start)?);
    let hops = hops(&lengths.cast().wait()?, start.cast().wait()?)?.download().wait()?;
    let distances = distances(&lengths, start)?.download().wait()?;

    println!("    source    reaches  most hops   farthest  at distance");
    for (row, &source) in sources.iter().enumerate() {
        let reached = entries(&hops, row).count();
        let most = entries(&hops, row).map(|(_, hops)| hops).max().unwrap_or(0);
        let farthest = entries(&distances, row).max_by(|a, b| a.1.total_cmp(&b.1));
        let (vertex, distance) = farthest.unwrap_or((source, 0.0));
        println!("{source:>10} {reached:>10} {most:>10} {vertex:>10} {distance:>12}");
    }
    check::paths(&graph, &sources, &hops, &distances)
}

/// The fewest edges from each source to each vertex that it reaches.
fn hops(graph: &Matrix<u32>, start: Matrix<u32>) -> wgsparse::Result<Matrix<u32>> {
    let (mut frontier, mut hops) = (start.clone(), start);
    let one_more = Semiring::custom("min(a, b)", "inf", "a + 1")?;
    while frontier.nnz() > 0 {
        // The mask goes by the pattern, so a source's 0 counts as visited too.
        let unvisited = Mask::from(&hops).complement();
        frontier = frontier.matmul(graph).mask(unvisited).semiring(one_more.clone()).wait()?;
        hops = hops.union(&frontier, Operator::First).wait()?;
    }
    Ok(hops)
}

/// The length of the shortest path from each source to each vertex that it reaches, by Bellman and
/// Ford's method. The frontier holds the distances that the last round lowered.
fn distances(graph: &Matrix<f32>, start: Matrix<f32>) -> wgsparse::Result<Matrix<f32>> {
    let (mut frontier, mut distances) = (start.clone(), start);
    while frontier.nnz() > 0 {
        let offers = frontier.matmul(graph).semiring(Semiring::MIN_PLUS).wait()?;
        // An offer that is no shorter than a known distance becomes -1, and is dropped.
        let compared = offers.intersection(&distances, "select(a < b, a, -1)").wait()?;
        let offers = offers.union(&compared, Operator::Second).wait()?;
        frontier = offers.select_values("a >= 0", None).wait()?;
        distances = distances.union(&frontier, Operator::Second).wait()?;
    }
    Ok(distances)
}

/// With a negative length the search might never end. Within this range no sum leaves `f32`'s.
fn require_lengths(graph: &Csr<f32>) -> Result {
    let (rows, cols) = (graph.rows(), graph.cols());
    if rows != cols {
        return Err(format!("GRAPH is {rows}×{cols}, but must be square").into());
    }
    match graph.values().iter().find(|&&x| x != 0.0 && !(1e-25..=1e25).contains(&x)) {
        Some(x) => Err(format!("GRAPH has the length {x:?}: use 0, or 1e-25 to 1e25").into()),
        None if graph.nnz() == 0 => Err("GRAPH has no edges".into()),
        None => Ok(()),
    }
}

fn spread_sources(graph: &Csr<f32>, count: usize) -> Vec<usize> {
    let able: Vec<_> = (0..graph.rows()).filter(|&v| entries(graph, v).next().is_some()).collect();
    let count = count.min(able.len());
    (0..count).map(|source| able[source * able.len() / count]).collect()
}
