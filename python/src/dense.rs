//! Dense matrices that stay on a context, and formulas of them.

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use wgsparse::{DenseMatrix, Evaluate, Result, Value, with_scalar};

use crate::arrays::{Item, Operand, Output, kind_of};
use crate::device::Context;
use crate::fork::Guarded;
use crate::options::monoid_of;

type Untyped = DenseMatrix<Value>;

#[pyclass(frozen, module = "wgsparse._native")]
pub struct Dense {
    #[pyo3(get)]
    context: Py<Context>,
    inner: Guarded<Untyped>,
}

/// A dense operand: the package's `Arrays`, or a [`Dense`].
pub enum Cells {
    Host(Operand),
    Resident(Py<Context>, Untyped),
}

/// A dense result.
#[derive(IntoPyObject)]
pub enum Answer {
    Host(Output),
    Resident(Dense),
}

impl FromPyObject<'_, '_> for Cells {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Ok(dense) = object.cast::<Dense>() else { return object.extract().map(Self::Host) };
        let Dense { context, inner } = dense.get();
        Ok(Self::Resident(context.clone_ref(object.py()), Untyped::clone(inner)))
    }
}

impl Cells {
    /// Uploads it, unless it is resident.
    pub fn on(&self, context: &wgsparse::Context) -> Result<Untyped> {
        match self {
            Self::Host(operand) => operand.upload_dense(context),
            Self::Resident(_, inner) => Ok(inner.clone()),
        }
    }

    /// Downloads a result, unless this operand is resident.
    pub fn answer(self, result: Untyped) -> Result<Answer> {
        match self {
            Self::Host(_) => Output::of_dense(result).map(Answer::Host),
            Self::Resident(context, _) => {
                Ok(Answer::Resident(Dense { context, inner: result.into() }))
            }
        }
    }
}

/// A text, and the matrices and the constants that its names stand for.
#[derive(FromPyObject)]
pub struct Formula(String, Vec<(String, Cells)>, Vec<(String, Item)>);

impl Formula {
    fn on(&self, context: &wgsparse::Context) -> Result<Evaluate<Value>> {
        let Self(text, matrices, constants) = self;
        let mut formula = context.evaluate(text);
        for (name, cells) in matrices {
            formula = formula.with(name, &cells.on(context)?);
        }
        Ok(constants.iter().fold(formula, |it, (name, value)| it.constant(name, value.0)))
    }
}

/// On the host, the matrix shares the operand's array.
#[pyfunction]
pub fn upload_dense(py: Python<'_>, context: Py<Context>, operand: Operand) -> PyResult<Dense> {
    Dense::made_by(py, context, move |context| operand.upload_dense(context))
}

#[pyfunction]
pub fn zeros(
    py: Python<'_>,
    context: Py<Context>,
    shape: (usize, usize),
    dtype: &Bound<'_, PyArrayDescr>,
) -> PyResult<Dense> {
    let (kind, (rows, cols)) = (kind_of(dtype)?, shape);
    Dense::made_by(
        py,
        context,
        move |context| with_scalar!(kind, T => Ok(context.zeros::<T>(rows, cols).wait()?.untyped())),
    )
}

/// The formula's cells, or with a `monoid` their sums: of each column (axis 0), each row, or all.
#[pyfunction]
#[pyo3(signature = (context, formula, monoid = None, axis = None))]
pub fn evaluate(
    py: Python<'_>,
    context: Py<Context>,
    formula: Formula,
    monoid: Option<&str>,
    axis: Option<u8>,
) -> PyResult<Dense> {
    let monoid = monoid.map(monoid_of).transpose()?;
    Dense::made_by(py, context, move |context| {
        let cells = formula.on(context)?;
        match (monoid, axis) {
            (None, _) => cells.wait(),
            (Some(monoid), None) => cells.reduce(monoid).wait(),
            (Some(monoid), Some(0)) => cells.reduce_columns(monoid).wait(),
            (Some(monoid), Some(_)) => cells.reduce_rows(monoid).wait(),
        }
    })
}

impl Dense {
    fn made_by(
        py: Python<'_>,
        context: Py<Context>,
        work: impl FnOnce(&wgsparse::Context) -> Result<Untyped> + Send + 'static,
    ) -> PyResult<Self> {
        let inner = context.get().run(py, None, work)?.into();
        Ok(Self { context, inner })
    }

    fn derive(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Untyped) -> Result<Untyped> + Send + 'static,
    ) -> PyResult<Self> {
        let own = self.inner.clone();
        Self::made_by(py, self.context.clone_ref(py), move |_| work(&own))
    }
}

#[pymethods]
impl Dense {
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.inner.rows(), self.inner.cols())
    }

    fn download(&self, py: Python<'_>) -> PyResult<Output> {
        let own = self.inner.clone();
        self.context.get().run(py, None, move |_| Output::of_dense(own))
    }

    /// Overwrites the cells with those of a formula, which are repeated to fit.
    fn assign(&self, py: Python<'_>, formula: Formula) -> PyResult<()> {
        let mut own = self.inner.clone();
        self.context.get().run(py, None, move |context| {
            context.run([&formula.on(context)?.step(&mut own).wait()?]).wait()
        })
    }

    fn cast(&self, py: Python<'_>, dtype: &Bound<'_, PyArrayDescr>) -> PyResult<Self> {
        let kind = kind_of(dtype)?;
        self.derive(py, move |own| own.cast_to(kind).wait())
    }

    fn transpose_vector(&self, py: Python<'_>) -> PyResult<Self> {
        self.derive(py, Untyped::transpose_vector)
    }

    fn norms(&self, py: Python<'_>, by_row: bool) -> PyResult<Self> {
        self.derive(py, move |own| if by_row { own.row_norms() } else { own.norms() }.wait())
    }
}
