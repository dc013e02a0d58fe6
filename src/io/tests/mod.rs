//! The formats, through the functions that users call.

mod dense;
mod edge_list;
mod libsvm;
mod mutated;
mod recognise;
mod vast;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use crate::{Csr, Error, Result, Scalar};

fn parse<T: Scalar>(text: impl AsRef<[u8]>) -> Result<Csr<T>> {
    super::read_from(text.as_ref())
}

#[track_caller]
pub(super) fn assert_refused(result: Result<impl Debug>, at: u64, because: &str) {
    match result {
        Err(Error::Parse { line, cause }) if line == at && cause.contains(because) => {}
        other => panic!("expected line {at}: {because}; got {other:?}"),
    }
}

pub(super) fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("WGSPARSE_DATA").expect("WGSPARSE_DATA is not set")).join(path)
}
