"""A dense array that stays on a device, and formulas of such arrays."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arrays import Arrays, as_cells, as_item, check_download, from_library, in_rows
from ._description import Device
from ._devices import DeviceLike, shared_context
from ._dtypes import BOOL, UINT64, DType, check_order, computed_as, result_type
from ._formulas import formula_type
from ._options import MOST_ROWS, whole_number

_MOST_ARRAYS = 6
# The powers of integers and complex values, which are written out as products.
_WHOLE_POWERS = range(64)


def _binary(formula: str) -> Callable[["Dense", object], "Dense"]:
    return lambda x, y: evaluate(formula, x=x, y=y)


def _comparison(formula: str) -> Callable[["Dense", object], "Dense"]:
    return lambda x, y: evaluate(formula, x=x, y=y).astype(BOOL)


def _power(base: object, power: object) -> "Dense":
    x, y = _operand(base, "the base"), _operand(power, "the power")
    dtype = formula_type("", x, y)
    if dtype.kind == "f":
        return evaluate("pow(x, y)", x=x, y=y)
    if dtype == BOOL or _is_array(y) or y not in _WHOLE_POWERS:
        raise TypeError(f"a power in {dtype} must be a whole number from 0 to 63")
    return evaluate(" * ".join("x" * _WHOLE_POWERS.index(y)) or "1", x=x, y=y)


def _in_place(operation: Callable[[Any, Any], Any]) -> Callable[["Dense", object], "Dense"]:
    def update(x: "Dense", y: object) -> "Dense":
        result = operation(x, y)
        if not isinstance(result, Dense) or not np.can_cast(result.dtype, x.dtype, "same_kind"):
            raise TypeError(f"a Dense of {x.dtype} cannot hold {result!r}")
        if result.shape != x.shape:
            raise ValueError(f"a Dense of the shape {x.shape} cannot hold {result!r}")
        x[...] = result
        return x

    return update


class Dense:
    """A copy of an array of up to two dimensions on a device, where it stays until `to_numpy()`.

    It has NumPy's arithmetic, comparisons and broadcasting, with numbers, ndarrays and others of
    its device. Each operator is a pass over the cells; `evaluate` does several in one. Every result
    is a Dense, even a single number. `x[...] = values` overwrites it.

    >>> x = Dense([3.0, 4.0])
    >>> (Dense([[1.0], [10.0]]) * x / x.norm()).to_numpy()
    array([[0.6, 0.8],
           [6. , 8. ]])
    >>> x[...] = 2
    >>> float(x.dot(x))
    8.0
    """

    # NumPy then leaves `array + x` to this class, and its ufuncs download nothing.
    __array_ufunc__ = None
    # Python would otherwise iterate by `__getitem__`.
    __iter__ = None

    def __init__(self, array: object, device: DeviceLike = None) -> None:
        cells = array if isinstance(array, Dense) else as_cells(array, "the array")
        dtype = result_type(cells.dtype)
        context = _context_of(device, dtype, [cells])
        if isinstance(cells, Dense):
            native = cells.copy()._native
        else:
            arrays = in_rows(np.atleast_1d(cells), dtype)
            native = _native.upload_dense(context, arrays.unshared(context))
        # A vector is held as one column.
        self._native: _native.Dense = native
        self._dtype: DType = dtype
        self._ndim: int = cells.ndim

    @classmethod
    def _of(cls, native: _native.Dense, dtype: DType, ndim: int) -> "Dense":
        dense = cls.__new__(cls)
        is_row = ndim == 1 and native.shape[1] != 1
        dense._native = native.transpose_vector() if is_row else native
        dense._dtype, dense._ndim = dtype, ndim
        return dense

    def _in(self, dtype: DType) -> _native.Dense:
        return (self if dtype == self._dtype else self.astype(dtype))._native

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each dimension."""
        return self._native.shape[: self._ndim]

    @property
    def ndim(self) -> int:
        """The number of dimensions: 0, 1 or 2."""
        return self._ndim

    @property
    def dtype(self) -> DType:
        """The type of the cells."""
        return self._dtype

    @property
    def device(self) -> Device:
        """Where it is."""
        return Device(*self._native.context.description)

    def to_numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        cells: NDArray[Any] = from_library(self._native.download(), self._dtype)
        return cells.reshape(self.shape)

    def item(self) -> Any:  # noqa: ANN401
        """Reads back the only cell, as `float`, `complex`, `int` and `bool` do."""
        if math.prod(self.shape) != 1:
            raise ValueError(f"a Dense of the shape {self.shape} is not a single number")
        return self.to_numpy().item()

    def astype(self, dtype: DTypeLike) -> "Dense":
        """A copy in another type."""
        wanted = result_type(dtype)
        if UINT64 in (self._dtype, wanted) and {self._dtype.kind, wanted.kind} & {"f", "c"}:
            raise TypeError("uint64 does not convert to or from floats on a device: use int64")
        _context_of(None, wanted, [self])
        return Dense._of(self._native.cast(computed_as(wanted)), wanted, self._ndim)

    def copy(self) -> "Dense":
        """A copy on the same device."""
        return self.astype(self._dtype)

    def conj(self) -> "Dense":
        """The complex conjugate."""
        return evaluate("conj(x)", x=self)

    def sum(self, axis: int | None = None) -> "Dense":
        """The sum of all cells, or along an axis."""
        return self._reduced("x", "plus", axis, np.empty(0, self._dtype).sum().dtype)

    def max(self, axis: int | None = None) -> "Dense":
        """The greatest of all cells, or along an axis. It is NaN if any is."""
        return self._extreme("max", axis)

    def min(self, axis: int | None = None) -> "Dense":
        """The least of all cells, or along an axis. It is NaN if any is."""
        return self._extreme("min", axis)

    def dot(self, other: object) -> "Dense":
        """The dot product of two vectors, with no conjugate."""
        y = other if isinstance(other, Dense) else as_cells(other, "the other vector")
        if self._ndim != 1 or y.shape != self.shape:
            raise ValueError(f"dot takes vectors of one length, not {self.shape} and {y.shape}")
        dtype = result_type(self._dtype, y.dtype)
        context = _context_of(None, dtype, [self, y])
        formula = _formula("x * y", {"x": self, "y": y}, dtype, 1)
        return Dense._of(_native.evaluate(context, formula, "plus"), dtype, 0)

    def norm(self, axis: int | None = None) -> "Dense":
        """The Euclidean norm of all cells, or along an axis. No square on the way overflows."""
        dtype = self._dtype if self._dtype.kind in "fc" else np.dtype(np.float64)
        axis = self._axis(axis)
        norms = self._in(dtype).norms(by_row=axis == 1)
        if axis is None and self._ndim == 2:
            norms = norms.norms(by_row=True)
        return Dense._of(norms, dtype, 0 if axis is None else self._ndim - 1)._real()

    __add__, __radd__ = _binary("x + y"), _binary("y + x")
    __sub__, __rsub__ = _binary("x - y"), _binary("y - x")
    __truediv__, __rtruediv__ = _binary("x / y"), _binary("y / x")
    __rmul__ = _binary("y * x")
    __iadd__, __isub__ = _in_place(operator.add), _in_place(operator.sub)
    __imul__, __itruediv__ = _in_place(operator.mul), _in_place(operator.truediv)
    __ipow__, __imatmul__ = _in_place(operator.pow), _in_place(operator.matmul)
    __lt__, __le__ = _comparison("x < y"), _comparison("x <= y")
    __gt__, __ge__ = _comparison("x > y"), _comparison("x >= y")
    __eq__, __ne__ = _comparison("x == y"), _comparison("x != y")  # type: ignore[assignment]

    def __mul__(self, other: object) -> Any:  # noqa: ANN401
        from ._matrix import Matrix

        return other * self if isinstance(other, Matrix) else evaluate("x * y", x=self, y=other)

    def __pow__(self, power: object) -> "Dense":
        return _power(self, power)

    def __rpow__(self, base: object) -> "Dense":
        return _power(base, self)

    def __neg__(self) -> "Dense":
        return evaluate("-x", x=self)

    def __abs__(self) -> "Dense":
        return self.copy() if self._dtype.kind in "bu" else evaluate("abs(x)", x=self)._real()

    def __matmul__(self, other: object) -> Any:  # noqa: ANN401
        from ._products import matmul

        return matmul(self, other)

    def __rmatmul__(self, other: object) -> Any:  # noqa: ANN401
        from ._products import matmul

        return matmul(other, self)

    def __getitem__(self, key: object) -> "Dense":
        """All the cells, in the same memory: `x[:, None]` is a vector as a column."""
        parts = key if isinstance(key, tuple) else (key,)
        if not all(it is None or it is ... or _is_whole_slice(it) for it in parts):
            raise TypeError("a Dense is indexed only by :, ... and None: for a part, to_numpy()")
        shape = np.broadcast_to(0, self.shape)[parts or ...].shape
        if len(shape) > 2:
            raise IndexError(f"a Dense has at most 2 dimensions, so not the shape {shape}")
        is_row = len(shape) == 2 and shape != self._native.shape
        native = self._native.transpose_vector() if is_row else self._native
        return Dense._of(native, self._dtype, len(shape))

    def __setitem__(self, key: object, values: Any) -> None:  # noqa: ANN401
        """Overwrites all the cells. `values` are converted and repeated to fit, as in NumPy."""
        target, source = self[key], _operand(values, "the value")
        shape = getattr(source, "shape", ())
        while target.ndim < len(shape):
            target = target[None]
        if np.broadcast_shapes(shape, target.shape) != target.shape:
            raise ValueError(f"values of the shape {shape} do not fit {self[key].shape}")
        _context_of(None, self._dtype, [self, source])
        target._native.assign(_formula("x", {"x": source}, self._dtype, target.ndim))

    def __len__(self) -> int:
        if self._ndim == 0:
            raise TypeError("a Dense of no dimensions has no length")
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        check_download()
        if copy is False:
            raise ValueError("a Dense becomes an ndarray only as a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if spec else str(self)

    def __copy__(self) -> "Dense":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Dense":
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        return Dense, (self.to_numpy(), self.device)

    def __repr__(self) -> str:
        return f"<wgsparse.Dense {self.shape} of {self._dtype}, on {self.device}>"

    def _real(self) -> "Dense":
        return self.astype(np.finfo(self._dtype).dtype) if self._dtype.kind == "c" else self

    def _axis(self, axis: int | None) -> int | None:
        if axis is not None and not -self._ndim <= operator.index(axis) < self._ndim:
            raise ValueError(f"a Dense of the shape {self.shape} has no axis {axis}")
        return None if axis is None else operator.index(axis) % self._ndim

    def _reduced(self, text: str, monoid: str, axis: int | None, dtype: DType) -> "Dense":
        axis, formula = self._axis(axis), _formula(text, {"x": self}, dtype, self._ndim)
        sums = _native.evaluate(self._native.context, formula, monoid, axis)
        return Dense._of(sums, dtype, 0 if axis is None else self._ndim - 1)

    def _extreme(self, monoid: str, axis: int | None) -> "Dense":
        axis = self._axis(axis)
        check_order(self._dtype, monoid)
        if 0 in (self.shape if axis is None else [self.shape[axis]]):
            raise ValueError(f"there is no {monoid} of no values")
        best = self._reduced("x", monoid, axis, self._dtype)
        if self._dtype.kind != "f":
            return best
        # The library lets a NaN lose, and NumPy lets it win.
        nan = self._reduced("select(x != x, x, 0)", "plus", axis, self._dtype)
        return evaluate("select(nan != nan, nan, best)", nan=nan, best=best)


def zeros(
    shape: int | tuple[int, ...], dtype: DTypeLike = np.float64, *, device: DeviceLike = None
) -> Dense:
    """A Dense of zeros, which is made on the device.

    >>> zeros(3, "int32").to_numpy()
    array([0, 0, 0], dtype=int32)
    """
    given = shape if isinstance(shape, tuple | list) else [shape]
    sides, wanted = [whole_number(side, "a side") for side in given], result_type(dtype)
    if len(sides) > 2 or max(sides, default=0) > MOST_ROWS:
        raise ValueError(f"the shape {shape} has over 2 sides, or one over {MOST_ROWS}")
    rows, cols, *_ = *sides, 1, 1
    native = _native.zeros(_context_of(device, wanted, []), (rows, cols), computed_as(wanted))
    return Dense._of(native, wanted, len(sides))


def evaluate(formula: str, /, *, device: DeviceLike = None, **operands: object) -> Dense:
    """A formula of named operands, computed cell by cell in one pass.

    It has `+ - * /`, comparisons, `&&` and `||` (which give 1 or 0), `abs`, `conj`, `sqrt`, `exp`,
    `log`, `pow`, `min` and `max` (in which a NaN loses), and `select(test, x, y)`. `row` and
    `column` are the cell's place; where the result is a vector, they are its index and 0.

    The operands are numbers and up to six arrays, Dense or ndarrays, which broadcast as in NumPy.
    All of the formula is computed in the one dtype that NumPy gives for them and for the numbers in
    the text. With a `/`, `sqrt`, `exp`, `log` or `pow`, integers become float64. Each new text
    compiles a kernel, and new operands do not.

    >>> x, v = Dense([1.0, 2.0]), Dense([10.0, 20.0])
    >>> evaluate("x + h * v + 100 * row", x=x, v=v, h=0.5).to_numpy()
    array([  6., 112.])
    """
    if not isinstance(formula, str) or not operands:
        raise TypeError('evaluate takes a text and its operands, as in evaluate("2 * x", x=x)')
    named = {name: _operand(value, name) for name, value in operands.items()}
    shapes = [it.shape for it in named.values() if _is_array(it)]
    if len(shapes) > _MOST_ARRAYS:
        raise ValueError(f"a formula has at most {_MOST_ARRAYS} arrays, not {len(shapes)}")
    ndim, dtype = len(np.broadcast_shapes(*shapes)), formula_type(formula, *named.values())
    context = _context_of(device, dtype, named.values())
    return Dense._of(_native.evaluate(context, _formula(formula, named, dtype, ndim)), dtype, ndim)


def as_dense(operand: object, name: str) -> Dense | NDArray[Any]:
    """A Dense or an ndarray, of one or two dimensions."""
    cells = operand if isinstance(operand, Dense) else as_cells(operand, name)
    if cells.ndim == 0:
        raise ValueError(f"{name} must have 1 or 2 dimensions, but is a single number")
    return cells


def dense_operand(cells: Dense | NDArray[Any], dtype: DType) -> "_native.Dense | Arrays":
    """The cells as the library takes them, where a vector is one column."""
    return cells._in(dtype) if isinstance(cells, Dense) else in_rows(cells, dtype)


def dense_result(answer: "_native._Answer", dtype: DType, ndim: int) -> Any:  # noqa: ANN401
    """A Dense if the library left the result on its device, and else an ndarray."""
    if isinstance(answer, _native.Dense):
        return Dense._of(answer, dtype, ndim)
    cells = from_library(answer, dtype)
    return cells.ravel() if ndim == 1 else cells


def _context_of(device: DeviceLike, dtype: DType, operands: Iterable[object]) -> _native.Context:
    homes = [it._native.context for it in operands if isinstance(it, Dense)]
    return shared_context(device, dtype, homes)


def _operand(value: object, name: str) -> Any:  # noqa: ANN401
    """A Dense, an ndarray, or a number of Python's, which has no width of its own."""
    return value if isinstance(value, Dense | int | float | complex) else as_cells(value, name)


def _is_array(operand: object) -> bool:
    return isinstance(operand, Dense) or (isinstance(operand, np.ndarray) and operand.ndim > 0)


def _is_whole_slice(key: object) -> bool:
    return isinstance(key, slice) and key.start is key.stop is key.step is None


def _formula(text: str, operands: dict[str, Any], dtype: DType, ndim: int) -> "_native._Formula":
    """A formula in the library's terms, for a result of `ndim` dimensions."""
    arrays, constants = [], []
    for name, operand in operands.items():
        if _is_array(operand):
            is_row = (operand.ndim, ndim) == (1, 2)
            arrays.append((name, dense_operand(operand[None] if is_row else operand, dtype)))
            continue
        try:
            constants.append((name, as_item(operand, dtype)))
        except OverflowError as error:
            raise ValueError(f"{operand} is out of range for {dtype}") from error
    return text, arrays, constants
