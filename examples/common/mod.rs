//! The arguments and the exit status of the examples that run in a terminal.

use std::error::Error;
use std::ffi::OsString;
use std::process::ExitCode;

use wgsparse::io::{ReadOptions, Source};
use wgsparse::{Csr, Scalar, Semiring};

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Runs an example on its `N` arguments, of which the last ones may be left out.
pub fn main<const N: usize>(usage: &str, run: fn([Option<OsString>; N]) -> Result) -> ExitCode {
    let given: Vec<_> = std::env::args_os().skip(1).collect();
    if given.len() > N || given.iter().any(|one| one == "-h" || one == "--help") {
        eprintln!("usage: {usage}");
        return ExitCode::from(2);
    }
    if let Err(error) = run(std::array::from_fn(|place| given.get(place).cloned())) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    println!("The host's own algorithm agrees.");
    ExitCode::SUCCESS
}

/// The matrix of a file, or of a workload such as `gen:grid5:100`. The semiring's add combines
/// repeated entries.
pub fn load<T: Scalar>(name: OsString, semiring: Semiring) -> Result<Csr<T>> {
    let source = match name.to_str() {
        Some(workload) if workload.starts_with("gen:") => Source::workload(workload),
        _ => Source::file(&name),
    };
    Ok(ReadOptions::new().semiring(semiring).read(source)?.matrix.into_csr()?)
}

/// The argument called `name`, as a whole number of at least `least`.
pub fn number(text: OsString, name: &str, least: u32) -> Result<u32> {
    let number = text.to_str().and_then(|text| text.parse().ok()).filter(|&n| n >= least);
    let most = u32::MAX;
    Ok(number.ok_or(format!("{name} is {text:?}, but must be from {least} to {most}"))?)
}

/// The columns and values of a row.
pub fn entries<T: Scalar>(matrix: &Csr<T>, row: usize) -> impl Iterator<Item = (usize, T)> {
    let (columns, values) = matrix.row(row).unwrap_or_default();
    columns.iter().zip(values).map(|(&column, &value)| (column as usize, value))
}
