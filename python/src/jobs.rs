//! Whole jobs, from Python's arrays to Python's arrays.

use std::sync::Mutex;

use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wgsparse::{
    GramKernel, GramProduct, Prepared, Product, ProductPanels, Result, Semiring, with_scalar,
};

use crate::arrays::{Operand, Output};
use crate::device::Context;
use crate::errors::to_python;
use crate::fork::Guarded;
use crate::options::{Options, with_options};
use crate::worker::{self, Reporter};

/// A, then B unless it is A, then any mask.
type Operands = (Operand, Option<Operand>, Option<Operand>);

fn product((a, b, mask): Operands, options: &Options) -> Result<Product> {
    let a = a.factor()?;
    let b = b.map_or_else(|| Ok(a.clone()), |b| b.factor())?;
    let mut product = with_options!(Product::new(a, b), options);
    if let Some(mask) = mask {
        product = product.mask(mask.factor()?);
    }
    product = if options.by_value { product.by_value() } else { product };
    Ok(if options.complement { product.complement() } else { product })
}

#[pyfunction]
pub fn matmul(
    py: Python<'_>,
    context: &Context,
    operands: Operands,
    options: Options,
    reporter: Reporter<'_>,
) -> PyResult<Output> {
    context.run(py, reporter, move |context| {
        let kind = operands.0.kind;
        let product = product(operands, &options)?;
        with_scalar!(kind, T => Output::new(product.compute::<T>(context).wait()?))
    })
}

#[pyfunction]
pub fn gram(
    py: Python<'_>,
    context: &Context,
    operands: (Operand, Option<Operand>),
    kernel: (String, f64, f64, u32),
    memory: Option<u64>,
    reporter: Reporter<'_>,
) -> PyResult<Output> {
    let ((x, y), (name, gamma, coef0, degree)) = (operands, kernel);
    let kernel = match name.as_str() {
        "linear" => GramKernel::Linear,
        "cosine" => GramKernel::Cosine,
        "poly" | "polynomial" => GramKernel::Polynomial { gamma, coef0, degree },
        "rbf" => GramKernel::Rbf { gamma },
        _ => {
            return Err(PyValueError::new_err(format!(
                "the kernel {name:?} is not \"linear\", \"cosine\", \"poly\" or \"rbf\""
            )));
        }
    };
    context.run(py, reporter, move |context| {
        let first = x.factor()?;
        let second = y.map_or_else(|| Ok(first.clone()), |y| y.factor())?;
        let gram = GramProduct::new(first, second).kernel(kernel);
        let gram = memory.into_iter().fold(gram, GramProduct::memory);
        with_scalar!(x.kind, T => Output::new(gram.compute::<T>(context).wait()?))
    })
}

/// The places of a sparse matrix's entries, with each row's greatest first.
#[pyfunction]
pub fn ranking(py: Python<'_>, matrix: Operand) -> PyResult<Bound<'_, PyArray1<u32>>> {
    let places = worker::run(py, None, None, move || {
        let matrix = matrix.upload(&wgsparse::Context::host())?;
        with_scalar!(matrix.kind(), T => {
            matrix.typed::<T>()?.download().wait()?.ranking(&Semiring::PLUS_TIMES)
        })
    });
    Ok(PyArray1::from_vec(py, places?.map_err(to_python)?))
}

self_cell::self_cell! {
    struct Panels {
        owner: Prepared,
        #[not_covariant]
        dependent: ProductPanels,
    }
}

/// A product that has been counted, and comes a block of rows at a time.
#[pyclass(frozen, module = "wgsparse._native")]
pub struct Blocks {
    context: Py<Context>,
    /// They are away while a block is computed, and gone after the last or after an error.
    panels: Guarded<Mutex<Option<Panels>>>,
}

#[pyfunction]
pub fn matmul_blocks(
    py: Python<'_>,
    context: Py<Context>,
    operands: Operands,
    options: Options,
    reporter: Reporter<'_>,
) -> PyResult<Blocks> {
    let panels = context.get().run(py, reporter, move |context| {
        let prepared = product(operands, &options)?.prepare(context).wait()?;
        Panels::try_new(prepared, |prepared| prepared.panels(false).wait())
    })?;
    Ok(Blocks { context, panels: Mutex::new(Some(panels)).into() })
}

#[pymethods]
impl Blocks {
    fn next_block(&self, py: Python<'_>) -> PyResult<Option<Output>> {
        self.context.get().driver_use()?;
        let home = || self.panels.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let Some(mut panels) = home().take() else {
            return Err(PyValueError::new_err("the blocks have ended, or another thread has them"));
        };
        let (block, panels) = self.context.get().run(py, None, move |_| {
            let block = panels.with_dependent_mut(|prepared, panels| {
                let Some(panel) = panels.next_panel().wait()? else { return Ok(None) };
                with_scalar!(prepared.kind(), T => {
                    let block = panel.download::<T>().wait()?;
                    // On the host it shares the arrays, which would then be copied.
                    drop(panel);
                    Output::new(block).map(Some)
                })
            });
            Ok((block?, panels))
        })?;
        *home() = block.is_some().then_some(panels);
        Ok(block)
    }
}
