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
//! Each source has a column in a dense matrix, so one launch takes all the searches a step on. One
//! number is read back for many such rounds.

#[path = "checks/paths.rs"]
mod check;
mod common;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use common::{Result, entries};
use wgsparse::{Context, Csr, Dense, Matrix, Monoid, Operator, Scalar, Semiring};

const ROUNDS_TO_A_READ_BACK: usize = 32;
/// The sources go in batches whose distances have at most this many cells, or else one by one.
const MOST_CELLS: usize = 1 << 24;

fn main() -> ExitCode {
    common::main("paths [GRAPH [SOURCES]]", run)
}

fn run([graph, count]: [Option<OsString>; 2]) -> Result {
    let count = count.map_or(Ok(4), |count| common::number(count, "SOURCES", 1))?;
    let graph =
        common::load::<f32>(graph.unwrap_or("gen:uniform:2000:3".into()), Semiring::MIN_PLUS)?;
    require_lengths(&graph)?;
    let (n, sources) = (graph.rows(), spread_sources(&graph, count as usize));

    let gpu = Context::open().wait()?;
    println!("{n} vertices and {} edges, on {}", graph.nnz(), gpu.device_info().name());
    let lengths = gpu.upload(&graph)?;
    println!("    source    reaches  most hops   farthest  at distance");
    // Everything runs twice, since the first run compiles the kernels.
    let mut times = [Duration::ZERO; 2];
    for sources in sources.chunks((MOST_CELLS / n).max(1)) {
        for (run, time) in times.iter_mut().enumerate() {
            let start = Instant::now();
            let into = lengths.transpose().wait()?;
            let ones = into.map("1", None).wait()?.cast().wait()?;
            let hops = search(&gpu, &ones, sources, [0, u32::MAX])?;
            let distances = search(&gpu, &into, sources, [0.0, f32::INFINITY])?;
            *time += start.elapsed();

            check::paths(&graph, sources, &hops, &distances)?;
            if run == 0 {
                show(sources, &hops, &distances);
            }
        }
    }
    let [first, warm] = times.map(|time| 1e3 * time.as_secs_f64());
    println!("The searches took {first:.1} ms at first, and {warm:.1} ms warm.");
    Ok(())
}

/// The length of the shortest path to each vertex from each source, or else `unreached`, by Bellman and
/// Ford's method. Row j of `into` has the lengths of the edges into j.
fn search<T: Scalar>(
    gpu: &Context,
    into: &Matrix<T>,
    sources: &[usize],
    [zero, unreached]: [T; 2],
) -> wgsparse::Result<Dense<T>> {
    let (n, sources) = (into.rows(), sources.iter().map(|&source| source as u32));
    // With a loop of length 0 a path can wait at its source. So no round loses what an earlier one
    // found, and the product alone is the whole round.
    let loops = Csr::from_triplets(n, n, sources.clone().map(|source| (source, source, zero)))?;
    let into = into.union(&gpu.upload(&loops)?, Operator::Min).wait()?;
    let start = sources.zip(0..).map(|(source, column)| (source, column, zero));
    let start = Csr::from_triplets(n, loops.nnz(), start)?;
    let mut even = gpu.upload(&start)?.to_dense(unreached).wait()?;
    let (mut odd, mut changed) = (gpu.zeros(n, even.cols()).wait()?, gpu.zeros(1, 1).wait()?);

    let two_rounds = gpu.chain(&[
        into.matmul_dense(&even).semiring(Semiring::MIN_PLUS).step(&mut odd).wait()?,
        into.matmul_dense(&odd).semiring(Semiring::MIN_PLUS).step(&mut even).wait()?,
    ])?;
    let differ = gpu.evaluate("even != odd").with("even", &even).with("odd", &odd);
    let compare = differ.reduce(Monoid::Max).step(&mut changed).wait()?;
    let rounds =
        gpu.chain([&two_rounds; ROUNDS_TO_A_READ_BACK / 2].into_iter().chain([&compare]))?;
    loop {
        gpu.run([&rounds]).wait()?;
        if changed.download().wait()?.values() == [zero] {
            return even.download().wait();
        }
    }
}

fn show(sources: &[usize], hops: &Dense<u32>, distances: &Dense<f32>) {
    for (column, &source) in sources.iter().enumerate() {
        let reached = check::reached(hops, column, u32::MAX).map(|(_, hops)| hops);
        let (count, most) = reached.fold((0, 0), |(count, most), hops| (count + 1, hops.max(most)));
        let reached = check::reached(distances, column, f32::INFINITY);
        let (vertex, distance) =
            reached.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((source, 0.0));
        println!("{source:>10} {count:>10} {most:>10} {vertex:>10} {distance:>12}");
    }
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
