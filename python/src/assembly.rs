//! Assembly plans.

use std::sync::Arc;

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use wgsparse::{DenseMatrix, Result, Scalar, Step, Triplets, Value, with_scalar};

use crate::arrays::{Indices, kind_of};
use crate::dense::Cells;
use crate::device::Context;
use crate::fork::Guarded;
use crate::resident::{Matrix, Untyped};

/// A plan's refill, whatever its scalar.
type Refill = dyn Fn(&DenseMatrix<Value>, &Untyped) -> Result<Step> + Send + Sync;

#[pyclass(frozen, module = "wgsparse._native")]
pub struct AssemblyPlan {
    refill: Guarded<Arc<Refill>>,
    /// A matrix of zeros, whose pattern all results share.
    #[pyo3(get)]
    first: Py<Matrix>,
}

#[pyfunction]
pub fn assembly_plan(
    py: Python<'_>,
    context: Py<Context>,
    places: (Indices, Indices),
    shape: (usize, usize),
    dtype: &Bound<'_, PyArrayDescr>,
) -> PyResult<AssemblyPlan> {
    let (kind, (Indices(rows), Indices(columns))) = (kind_of(dtype)?, places);
    let (refill, first) = context.get().run(
        py,
        None,
        move |context| with_scalar!(kind, T => planned::<T>(context, shape, &rows, &columns)),
    )?;
    Ok(AssemblyPlan { refill: refill.into(), first: Py::new(py, Matrix::new(context, first))? })
}

fn planned<T: Scalar + Default>(
    context: &wgsparse::Context,
    shape: (usize, usize),
    rows: &[u32],
    columns: &[u32],
) -> Result<(Arc<Refill>, Untyped)> {
    let zeros = vec![T::default(); rows.len()];
    let triplets = Triplets::on_host(rows, columns, &zeros);
    let (plan, first) = context.assembly_plan(shape.0, shape.1, triplets).wait()?;
    let refill = move |values: &DenseMatrix<Value>, a: &Untyped| {
        plan.refill(&values.typed()?, &mut a.typed()?).wait()
    };
    Ok((Arc::new(refill), first.untyped()))
}

#[pymethods]
impl AssemblyPlan {
    /// The matrix, in values of its own.
    fn refill(&self, py: Python<'_>, values: Cells) -> PyResult<Matrix> {
        let refill = self.refill.clone();
        self.first.get().refilled(py, move |context, a| refill(&values.on(context)?, a))
    }
}
