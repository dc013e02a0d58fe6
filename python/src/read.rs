//! Reads a file.

use std::path::PathBuf;

use numpy::{PyArrayDescr, dtype};
use pyo3::prelude::*;
use wgsparse::io::{Labels, ReadOptions, Source};
use wgsparse::{Result, Semiring, with_scalar};

use crate::arrays::Output;
use crate::errors::naming;
use crate::options::extract_semiring;
use crate::worker;

/// The keywords of the package's `read`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Stated {
    format: Option<String>,
    index_base: Option<u32>,
    features: Option<usize>,
    columns: Option<String>,
    names: bool,
    #[pyo3(from_py_with = extract_semiring)]
    semiring: Semiring,
}

impl Stated {
    fn options(self) -> Result<ReadOptions> {
        let mut options = ReadOptions::new().names(self.names).semiring(self.semiring);
        options = self.index_base.into_iter().fold(options, ReadOptions::index_base);
        options = self.features.into_iter().fold(options, ReadOptions::features);
        if let Some(format) = self.format {
            options = options.format(format.parse()?);
        }
        if let Some(columns) = self.columns {
            options = options.columns(columns.parse()?);
        }
        Ok(options)
    }
}

/// What a file calls its rows and columns: the first one's number, or a name for each.
#[derive(IntoPyObject)]
pub enum Names {
    From(u32),
    Listed(Vec<String>),
}

/// The matrix in the widest type that it may need, its own type, and its labels.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    stated: Stated,
) -> PyResult<(Output, Bound<'_, PyArrayDescr>, Names)> {
    let named = path.clone();
    let work = move || {
        let workload = path.to_str().filter(|name| name.starts_with("gen:"));
        let mut source = workload.map_or_else(|| Source::file(&path), Source::workload);
        with_scalar!(source.widest_type()?, T => {
            let loaded = stated.options()?.read::<T>(source)?;
            let names = match &loaded.reading.labels {
                Labels::Names(names) => Names::Listed(names.to_vec()),
                Labels::Numbers(first) => Names::From(*first),
                _ => Names::From(0),
            };
            let kind = loaded.own_type();
            Ok((Output::new(loaded.matrix)?, kind, names))
        })
    };
    let (matrix, kind, names) =
        worker::run(py, None, None, work)?.map_err(|error| naming(py, error, named))?;
    Ok((matrix, with_scalar!(kind, T => dtype::<T>(py)), names))
}
