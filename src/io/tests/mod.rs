//! The formats, through the functions that users call.

mod complex;
mod declared;
mod dense;
mod edge_list;
mod libsvm;
mod mutated;
mod names;
mod npy;
mod packing;
mod recognise;
mod shapes;
mod structure;
mod table;
mod values;
mod vast;
mod write;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use super::{Loaded, OperandReader, ReadOptions, Source};
use crate::{Csr, Error, Result, Scalar};

fn parse<T: Scalar>(text: impl AsRef<[u8]>) -> Result<Csr<T>> {
    super::read_from(text.as_ref())
}

/// The files `a`, `b` and so on, read together.
fn load<T: Scalar>(options: &ReadOptions, texts: &[&str]) -> Result<Vec<Loaded<T>>> {
    let mut reader = OperandReader::new(options)?;
    for (text, name) in texts.iter().zip('a'..) {
        reader.add(Source::stream(name.to_string(), text.as_bytes()))?;
    }
    reader.finish()
}

#[track_caller]
fn assert_read(options: &ReadOptions, texts: &[&str], pictures: &[&str]) {
    let found = load::<f64>(options, texts).unwrap().into_iter();
    let found: Vec<_> = found.map(|loaded| loaded.matrix.into_csr().unwrap()).collect();
    let expected: Vec<_> = pictures.iter().map(|picture| Csr::from_picture(picture)).collect();
    assert_eq!(found, expected, "{texts:?}");
}

#[track_caller]
fn assert_fails(options: &ReadOptions, texts: &[&str], because: &str) {
    let message = load::<f64>(options, texts).expect_err(texts[0]).to_string();
    assert!(message.contains(because), "{texts:?}: {message}");
}

fn plain() -> ReadOptions {
    ReadOptions::new()
}

fn format(name: &str) -> ReadOptions {
    plain().format(name.parse().unwrap())
}

fn columns(text: &str) -> ReadOptions {
    plain().columns(text.parse().unwrap())
}

#[track_caller]
pub(super) fn assert_refused(result: Result<impl Debug>, at: u64, because: &str) {
    match result {
        Err(Error::Parse { line, cause, .. }) if line == at && cause.contains(because) => {}
        other => panic!("expected line {at}: {because}; got {other:?}"),
    }
}

pub(super) fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("WGSPARSE_DATA").expect("WGSPARSE_DATA is not set")).join(path)
}
