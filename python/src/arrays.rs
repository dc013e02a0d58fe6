//! Matrices between NumPy and the library, with no copy either way.

use std::panic::{AssertUnwindSafe, RefUnwindSafe};

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyUntypedArray, dtype};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use wgsparse::io::AnyMatrix;
use wgsparse::{
    Array, Context, Csr, Dense, DenseMatrix, Error, Factor, Index, Matrix, Result, Scalar,
    ScalarKind, Value, with_scalar,
};

/// A NumPy array's items, with the reference that keeps them where they are.
struct Lender<T: 'static> {
    items: &'static [T],
    _array: AssertUnwindSafe<Py<PyAny>>,
}

impl<T> AsRef<[T]> for Lender<T> {
    fn as_ref(&self) -> &[T] {
        self.items
    }
}

fn lend<T: Element + RefUnwindSafe + 'static>(array: &Bound<'_, PyAny>) -> PyResult<Array<T>> {
    let array = array.cast::<PyArrayDyn<T>>()?;
    if !array.is_c_contiguous() {
        return Err(PyTypeError::new_err("the array is not in row order"));
    }
    let items = array.try_readonly()?;
    // SAFETY: NumPy neither frees nor moves the items while the lender has a reference to their
    // array, and the slice leaves the lender only for as long as that is borrowed. As for NumPy's own
    // functions, it is for the user not to write to an operand during a call.
    let items = unsafe { &*std::ptr::from_ref(items.as_slice()?) };
    Ok(Array::lent(Lender { items, _array: AssertUnwindSafe(array.clone().into_any().unbind()) }))
}

/// The scalar of a dtype.
pub fn kind_of(found: &Bound<'_, numpy::PyArrayDescr>) -> PyResult<ScalarKind> {
    let is_it =
        |&kind: &ScalarKind| with_scalar!(kind, T => found.is_equiv_to(&dtype::<T>(found.py())));
    let kind = ScalarKind::ALL.iter().copied().find(is_it);
    kind.ok_or_else(|| PyTypeError::new_err(format!("there is no arithmetic in {found}")))
}

/// The one item of an array.
pub struct Item(pub Value);

impl FromPyObject<'_, '_> for Item {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let kind = kind_of(&array.cast::<PyUntypedArray>()?.dtype())?;
        let item = with_scalar!(kind, T => lend::<T>(&array)?.first().copied().map(Value::from));
        item.map(Self).ok_or_else(|| PyTypeError::new_err("the array is empty"))
    }
}

/// An array of `uint32`.
pub struct Indices(pub Array<u32>);

impl FromPyObject<'_, '_> for Indices {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        lend(&array).map(Self)
    }
}

/// The package's `Arrays`: a shape, `indptr` and `indices` unless it is dense, values, and a transpose.
#[derive(FromPyObject)]
struct Arrays<'py>(
    (usize, usize),
    Option<[Bound<'py, PyUntypedArray>; 2]>,
    Bound<'py, PyUntypedArray>,
    bool,
);

/// A matrix in Python's memory, whose indices have yet to be checked.
pub struct Operand {
    pub kind: ScalarKind,
    source: Box<dyn Source>,
    is_transposed: bool,
}

trait Source: Send {
    fn factor(&self) -> Result<Factor>;
    fn upload(&self, context: &Context) -> Result<Matrix<Value>>;
    fn upload_dense(&self, context: &Context) -> Result<DenseMatrix<Value>>;
}

struct Typed<T>(Box<dyn Fn() -> Result<AnyMatrix<T>> + Send>);

impl<T: Scalar + Element + RefUnwindSafe> Typed<T> {
    fn new(Arrays((rows, cols), indices, values, _): &Arrays) -> PyResult<Self> {
        let (shape, values) = ((*rows, *cols), lend::<T>(values)?);
        match indices {
            Some(pair) if pair[0].dtype().itemsize() == 4 => {
                Self::sparse::<i32>(shape, pair, values)
            }
            Some(pair) => Self::sparse::<i64>(shape, pair, values),
            None => Ok(Self(Box::new(move || {
                Dense::from_array(shape.0, shape.1, values.clone()).map(AnyMatrix::Dense)
            }))),
        }
    }

    fn sparse<I: Index + Element + RefUnwindSafe + 'static>(
        (rows, cols): (usize, usize),
        [offsets, columns]: &[Bound<'_, PyUntypedArray>; 2],
        values: Array<T>,
    ) -> PyResult<Self> {
        let (offsets, columns) = (lend::<I>(offsets)?, lend::<I>(columns)?);
        Ok(Self(Box::new(move || {
            Csr::from_arrays(rows, cols, offsets.clone(), columns.clone(), values.clone())
                .map(AnyMatrix::Sparse)
        })))
    }

    /// A shape past the limits is the caller's mistake, where other limits are a want of memory.
    fn checked(&self) -> Result<AnyMatrix<T>> {
        self.0().map_err(|error| match error {
            Error::Limit { .. } => Error::InvalidArgument(error.to_string()),
            error => error,
        })
    }
}

impl<T: Scalar + Element + RefUnwindSafe> Source for Typed<T> {
    fn factor(&self) -> Result<Factor> {
        Ok(Factor::from(&self.checked()?))
    }

    fn upload(&self, context: &Context) -> Result<Matrix<Value>> {
        match self.checked()? {
            AnyMatrix::Dense(cells) => context.upload_dense(&cells)?.untyped().to_matrix().wait(),
            sparse => Ok(context.upload_any(&sparse)?.untyped()),
        }
    }

    fn upload_dense(&self, context: &Context) -> Result<DenseMatrix<Value>> {
        match self.checked()? {
            AnyMatrix::Dense(cells) => Ok(context.upload_dense(&cells)?.untyped()),
            _ => Err(Error::InvalidArgument("the matrix is not dense".into())),
        }
    }
}

impl FromPyObject<'_, '_> for Operand {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let arrays: Arrays = object.extract()?;
        let kind = kind_of(&arrays.2.dtype())?;
        let source: Box<dyn Source> = with_scalar!(kind, T => Box::new(Typed::<T>::new(&arrays)?));
        Ok(Self { kind, source, is_transposed: arrays.3 })
    }
}

impl Operand {
    pub fn factor(&self) -> Result<Factor> {
        self.source.factor().map(|factor| if self.is_transposed { factor.t() } else { factor })
    }

    pub fn upload(&self, context: &Context) -> Result<Matrix<Value>> {
        let matrix = self.source.upload(context)?;
        if self.is_transposed { matrix.transpose().wait() } else { Ok(matrix) }
    }

    pub fn upload_dense(&self, context: &Context) -> Result<DenseMatrix<Value>> {
        match self.is_transposed {
            true => Err(Error::InvalidArgument("the matrix is not in row order".into())),
            false => self.source.upload_dense(context),
        }
    }
}

/// A result that becomes NumPy's once the GIL is held, as the fields of the package's `Arrays`.
pub struct Output(Box<Conversion>);

type Conversion = dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send;

impl Output {
    pub fn new<T: Scalar + Element>(matrix: AnyMatrix<T>) -> Result<Self> {
        let shape = matrix.shape();
        let (indices, values) = match matrix {
            AnyMatrix::Dense(cells) => (None, cells.into_values()),
            sparse => {
                let (offsets, columns, values) = sparse.into_csr()?.into_parts();
                (Some((offsets, columns)), values)
            }
        };
        Ok(Self(Box::new(move |py| {
            let indices = indices.map(|(offsets, columns)| {
                (PyArray1::from_vec(py, offsets), PyArray1::from_vec(py, columns))
            });
            (shape, indices, PyArray1::from_vec(py, values), false).into_py_any(py)
        })))
    }

    pub fn of_dense(matrix: DenseMatrix<Value>) -> Result<Self> {
        with_scalar!(matrix.kind(), T => {
            let cells = matrix.typed::<T>()?.download().wait()?;
            // On the host it shares the cells, which would then be copied.
            drop(matrix);
            Self::new(AnyMatrix::Dense(cells))
        })
    }
}

impl<'py> IntoPyObject<'py> for Output {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.0(py)?.into_bound(py))
    }
}
