//! Matrices and plans that stay on a context.

use std::sync::Arc;

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use wgsparse::{Ending, Mask, Matmul, Result, Semiring, Step, Value, with_scalar};

use crate::arrays::{Indices, Item, Operand, Output, kind_of};
use crate::dense::{Answer, Cells};
use crate::device::Context;
use crate::fork::Guarded;
use crate::options::{Options, extract_semiring, monoid_of, with_options};
use crate::worker::Reporter;

pub type Untyped = wgsparse::Matrix<Value>;

#[pyclass(frozen, module = "wgsparse._native")]
pub struct Matrix {
    #[pyo3(get)]
    context: Py<Context>,
    inner: Guarded<Untyped>,
}

/// On the host, the matrix shares the operand's arrays.
#[pyfunction]
pub fn upload(py: Python<'_>, context: Py<Context>, operand: Operand) -> PyResult<Matrix> {
    let inner = context.get().run(py, None, move |context| operand.upload(context))?;
    Ok(Matrix::new(context, inner))
}

impl Matrix {
    pub fn new(context: Py<Context>, inner: Untyped) -> Self {
        Self { context, inner: inner.into() }
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        reporter: Reporter<'_>,
        work: impl FnOnce(&wgsparse::Context, &Untyped) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let own = self.inner.clone();
        self.context.get().run(py, reporter, move |context| work(context, &own))
    }

    /// Another matrix of this one's context.
    fn beside(&self, py: Python<'_>, inner: Untyped) -> Self {
        Self::new(self.context.clone_ref(py), inner)
    }

    fn derive(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Untyped) -> Result<Untyped> + Send + 'static,
    ) -> PyResult<Self> {
        Ok(self.beside(py, self.run(py, None, |_, own| work(own))?))
    }

    /// This pattern in values of its own, which a plan's step writes.
    pub fn refilled(
        &self,
        py: Python<'_>,
        refill: impl FnOnce(&wgsparse::Context, &mut Untyped) -> Result<Step> + Send + 'static,
    ) -> PyResult<Self> {
        let c = self.run(py, None, move |context, own| {
            let mut c = own.cast_to(own.kind()).wait()?;
            context.run([&refill(context, &mut c)?]).wait()?;
            Ok(c)
        });
        Ok(self.beside(py, c?))
    }
}

fn matmul<'a>(
    [a, b]: [&'a Untyped; 2],
    mask: Option<&'a Untyped>,
    options: &Options,
) -> Matmul<'a, Value> {
    let product = with_options!(a.matmul(b), options);
    let Some(mask) = mask.map(Mask::from) else { return product };
    let mask = if options.by_value { mask.by_value() } else { mask };
    product.mask(if options.complement { mask.complement() } else { mask })
}

#[pymethods]
impl Matrix {
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.inner.rows(), self.inner.cols())
    }

    #[getter]
    fn nnz(&self) -> usize {
        self.inner.nnz()
    }

    fn download(&self, py: Python<'_>) -> PyResult<Output> {
        self.run(py, None, |_, own| {
            with_scalar!(own.kind(), T => Output::new(own.typed::<T>()?.download_any().wait()?))
        })
    }

    fn cast(&self, py: Python<'_>, dtype: &Bound<'_, PyArrayDescr>) -> PyResult<Self> {
        let kind = kind_of(dtype)?;
        self.derive(py, move |own| own.cast_to(kind).wait())
    }

    fn transpose(&self, py: Python<'_>) -> PyResult<Self> {
        self.derive(py, |own| own.transpose().wait())
    }

    fn map(&self, py: Python<'_>, op: String, b: Option<Item>) -> PyResult<Self> {
        self.derive(py, move |own| own.map(op.as_str(), b.map(|b| b.0)).wait())
    }

    fn union(&self, py: Python<'_>, other: &Self, op: String) -> PyResult<Self> {
        let other = other.inner.clone();
        self.derive(py, move |own| own.union(&other, op.as_str()).wait())
    }

    fn intersection(&self, py: Python<'_>, other: &Self, op: String) -> PyResult<Self> {
        let other = other.inner.clone();
        self.derive(py, move |own| own.intersection(&other, op.as_str()).wait())
    }

    fn subtract(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        let other = other.inner.clone();
        self.derive(py, move |own| own.subtract(&other).wait())
    }

    fn select(&self, py: Python<'_>, test: String, b: Option<Item>) -> PyResult<Self> {
        self.derive(py, move |own| own.select_values(test.as_str(), b.map(|b| b.0)).wait())
    }

    fn top_k(&self, py: Python<'_>, k: usize, is_largest: bool) -> PyResult<Self> {
        self.derive(py, move |own| if is_largest { own.top_k(k) } else { own.bottom_k(k) }.wait())
    }

    fn scale(&self, py: Python<'_>, vector: Cells, op: String, by_row: bool) -> PyResult<Self> {
        let scaled = self.run(py, None, move |context, own| {
            let (vector, op) = (vector.on(context)?, op.as_str());
            if by_row { own.scale_rows(&vector, op) } else { own.scale_columns(&vector, op) }.wait()
        });
        Ok(self.beside(py, scaled?))
    }

    fn slice_rows(&self, py: Python<'_>, start: usize, stop: usize) -> PyResult<Self> {
        self.derive(py, move |own| own.slice_rows(start..stop).wait())
    }

    fn take_rows(&self, py: Python<'_>, rows: Indices) -> PyResult<Self> {
        self.derive(py, move |own| own.take_rows(&rows.0).wait())
    }

    fn diagonal(&self, py: Python<'_>) -> PyResult<Output> {
        self.run(py, None, |_, own| Output::of_dense(own.diagonal().wait()?))
    }

    fn reduce_rows(&self, py: Python<'_>, monoid: &str) -> PyResult<Output> {
        let monoid = monoid_of(monoid)?;
        self.run(py, None, move |_, own| Output::of_dense(own.reduce_rows(monoid).wait()?))
    }

    fn triangles(&self, py: Python<'_>, reporter: Reporter<'_>) -> PyResult<u64> {
        self.run(py, reporter, |_, own| own.triangles().wait())
    }

    fn matmul(
        &self,
        py: Python<'_>,
        b: &Self,
        mask: Option<&Self>,
        options: Options,
        reporter: Reporter<'_>,
    ) -> PyResult<Self> {
        let (b, mask) = (b.inner.clone(), mask.map(|mask| mask.inner.clone()));
        let c = self.run(py, reporter, move |_, a| matmul([a, &b], mask.as_ref(), &options).wait());
        Ok(self.beside(py, c?))
    }

    fn matmul_dense(
        &self,
        py: Python<'_>,
        x: Cells,
        #[pyo3(from_py_with = extract_semiring)] semiring: Semiring,
        reporter: Reporter<'_>,
    ) -> PyResult<Answer> {
        self.run(py, reporter, move |context, a| {
            let y = a.matmul_dense(&x.on(context)?).semiring(semiring).wait()?;
            x.answer(y)
        })
    }

    /// Gives X, and each column's ending and iterations. `inverse` is a preconditioner to multiply by.
    fn cg(
        &self,
        py: Python<'_>,
        vectors: (Cells, Option<Cells>),
        goal: (f64, f64, u32),
        is_jacobi: bool,
        inverse: Option<&Self>,
    ) -> PyResult<(Answer, Vec<(&'static str, u32)>)> {
        let ((right, guess), (relative, absolute, limit)) = (vectors, goal);
        let inverse = inverse.map(|inverse| inverse.inner.clone());
        self.run(py, None, move |context, a| {
            let b = right.on(context)?;
            let mut solve =
                a.cg(&b).tolerance(relative).absolute_tolerance(absolute).max_iterations(limit);
            if let Some(guess) = guess {
                solve = solve.guess(&guess.on(context)?);
            }
            if is_jacobi {
                solve = solve.jacobi();
            }
            if let Some(inverse) = inverse {
                let (mut r, mut z) = (b.cast_to(b.kind()).wait()?, b.cast_to(b.kind()).wait()?);
                let step = inverse.matmul_dense(&r).step(&mut z).wait()?;
                solve = solve.preconditioner(&step, &mut r, &z);
            }
            let (x, columns) = solve.reported().wait()?;
            let endings = columns.iter().map(|column| match column.ending {
                _ if column.is_solved() => ("solved", column.iterations),
                Ending::Breakdown => ("breakdown", column.iterations),
                _ => ("unsolved", column.iterations),
            });
            Ok((right.answer(x)?, endings.collect()))
        })
    }

    fn plan(
        &self,
        py: Python<'_>,
        b: &Self,
        mask: Option<&Self>,
        options: Options,
    ) -> PyResult<Plan> {
        let (b, mask) = (b.inner.clone(), mask.map(|mask| mask.inner.clone()));
        let (plan, first) =
            self.run(py, None, move |_, a| matmul([a, &b], mask.as_ref(), &options).plan().wait())?;
        Ok(Plan { inner: Arc::new(plan).into(), first: Py::new(py, self.beside(py, first))? })
    }
}

#[pyclass(frozen, module = "wgsparse._native")]
pub struct Plan {
    inner: Guarded<Arc<wgsparse::Plan<Value>>>,
    /// The result that planning gave, whose pattern all later ones share.
    #[pyo3(get)]
    first: Py<Matrix>,
}

#[pymethods]
impl Plan {
    /// The product, in values of its own.
    fn refill(&self, py: Python<'_>, a: &Matrix, b: &Matrix) -> PyResult<Matrix> {
        let (plan, a, b) = (self.inner.clone(), a.inner.clone(), b.inner.clone());
        self.first.get().refilled(py, move |_, c| plan.refill(&a, &b, c).wait())
    }
}
