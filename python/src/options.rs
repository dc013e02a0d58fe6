//! The options of a product.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wgsparse::{Monoid, Semiring};

use crate::arrays::Item;
use crate::errors::to_python;

/// The package's `Options`.
#[derive(FromPyObject)]
pub struct Options {
    #[pyo3(from_py_with = extract_semiring)]
    pub semiring: Semiring,
    pub complement: bool,
    pub by_value: bool,
    pub top_k: Option<usize>,
    pub threshold: Option<Item>,
    /// The offset of a diagonal to drop.
    pub diagonal: Option<i64>,
    pub memory: Option<u64>,
}

/// Gives a `Product` or a `Matmul` all the options but those of its mask.
macro_rules! with_options {
    ($product:expr, $options:expr) => {{
        let (options, mut product) = (&$options, $product);
        product = product.semiring(options.semiring.clone());
        product = options.top_k.iter().fold(product, |it, &k| it.top_k(k));
        product = options.threshold.iter().fold(product, |it, least| it.threshold(least.0));
        product = options.diagonal.iter().fold(product, |it, &offset| it.no_diagonal_at(offset));
        options.memory.iter().fold(product, |it, &bytes| it.memory(bytes))
    }};
}
pub(crate) use with_options;

pub fn extract_semiring(text: &Bound<'_, PyAny>) -> PyResult<Semiring> {
    text.extract::<&str>()?.parse().map_err(to_python)
}

pub fn monoid_of(name: &str) -> PyResult<Monoid> {
    let monoid =
        [Monoid::Plus, Monoid::Min, Monoid::Max].into_iter().find(|it| it.to_string() == name);
    monoid.ok_or_else(|| PyValueError::new_err("the monoid is not plus, min or max"))
}

/// Whether a top-k and a threshold keep the least values under this semiring.
#[pyfunction]
pub fn keeps_least(#[pyo3(from_py_with = extract_semiring)] semiring: Semiring) -> bool {
    semiring.keeps_least()
}

#[pyfunction]
pub fn parse_size(text: &str) -> PyResult<u64> {
    wgsparse::parse_size(text).map_err(to_python)
}
