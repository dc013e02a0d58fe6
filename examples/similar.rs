//! Each document's most similar others: TF-IDF weights, rows of length 1, and the top k cosines.
//!
//! ```sh
//! cargo run --release --example similar -- [COUNTS [K]]
//! ```
//!
//! COUNTS has a row for each document and a column for each term, as a LIBSVM file does. A value is
//! how often the term occurs: 0, or from 1e-6 to 1e9. K is 5 by default. Documents that share no term
//! are not neighbours, so some may have fewer than K.

#[path = "checks/similar.rs"]
mod check;
mod common;

use std::ffi::OsString;
use std::process::ExitCode;

use common::{Result, entries};
use wgsparse::{Context, Csr, Matrix, Monoid, Operator, Semiring};

const DOCUMENTS_SHOWN: usize = 10;

fn main() -> ExitCode {
    common::main("similar [COUNTS [K]]", run)
}

fn run([counts, k]: [Option<OsString>; 2]) -> Result {
    let k = k.map_or(Ok(5), |k| common::number(k, "K", 1))? as usize;
    let counts =
        common::load::<f32>(counts.unwrap_or("gen:docs:400:2000:30".into()), Semiring::PLUS_TIMES)?;
    // Within this range no square or product leaves `f32`'s.
    if let Some(x) = counts.values().iter().find(|&&x| x != 0.0 && !(1e-6..=1e9).contains(&x)) {
        return Err(format!("COUNTS has the value {x:?}: use 0, or 1e-6 to 1e9").into());
    }

    let gpu = Context::open().wait()?;
    println!(
        "{} documents of {} terms, on {}",
        counts.rows(),
        counts.cols(),
        gpu.device_info().name()
    );
    // A stored zero is an entry, and would count as an occurrence.
    let occurring = gpu.upload(&counts)?.select_values("a > 0", None).wait()?;
    let x = normalised(&tf_idf(&gpu, &occurring)?)?;
    // The product is pruned as it is made, so all the cosines never exist at once.
    let nearest = x.matmul(x.t()).no_diagonal().top_k(k).wait()?;

    let nearest = nearest.download().wait()?;
    show(&nearest);
    check::nearest(&counts, k, &nearest)
}

/// Each count times ln((1 + n) / (1 + d)) + 1, for a term that is in d of the n documents.
fn tf_idf(gpu: &Context, counts: &Matrix<f32>) -> wgsparse::Result<Matrix<f32>> {
    let documents = counts.map("1", None).wait()?.reduce_columns(Monoid::Plus).wait()?;
    let weights = gpu.evaluate("log((1 + n) / (1 + d)) + 1").with("d", &documents);
    let weights = weights.constant("n", counts.rows() as f32).wait()?;
    counts.scale_columns(&weights, Operator::Times).wait()
}

/// Each row over its length. An empty row has no entry to divide by its 0.
fn normalised(x: &Matrix<f32>) -> wgsparse::Result<Matrix<f32>> {
    let squares = x.map("a * a", None).wait()?.reduce_rows(Monoid::Plus).wait()?;
    x.scale_rows(&squares, "a / sqrt(b)").wait()
}

fn show(nearest: &Csr<f32>) {
    println!("  document  nearest (cosine)");
    for document in 0..nearest.rows().min(DOCUMENTS_SHOWN) {
        // A row is in the order of its columns, also after a top-k.
        let mut others: Vec<_> = entries(nearest, document).collect();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        let others = others.iter().map(|(other, cosine)| format!("  {other} ({cosine:.3})"));
        println!("{document:>10}{}", others.collect::<String>());
    }
    println!("{} neighbours in all.", nearest.nnz());
}
