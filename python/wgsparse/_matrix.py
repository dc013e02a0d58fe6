"""A sparse matrix that stays on a device."""

import functools
import numbers
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arrays import arrays_of, as_cells, as_host, as_item, check_on_host, from_library
from ._dense import Dense, dense_operand
from ._description import Device
from ._devices import DeviceLike, context_for, opened, shared_context
from ._dtypes import BOOL, UINT64, DType, check_order, computed_as, result_type
from ._formats import Host
from ._formulas import formula_type
from ._options import whole_number
from ._rows import rows_of


class Matrix:
    """A copy of a matrix on a device, where it stays between operations. It never changes.

    `A` is any SciPy matrix, or a dense one, whose zeros are left out. It has `@`, `+`, `-`, `abs`
    and `g[rows]`. Elementwise, it has `*` by a sparse matrix, `*` and `/` by a number or a dense
    row or column, and `**` to a positive number. A sparse result is a Matrix, and a dense one an
    ndarray, or a Dense if an operand is one. For anything else, take `to_scipy()`.

    >>> g = Matrix(sp.csr_array([[1.0, 2.0], [0.0, 3.0]]))
    >>> (g @ g.T - g).to_scipy().toarray()
    array([[4., 4.],
           [6., 6.]])
    >>> g @ np.ones(2)
    array([3., 3.])
    """

    ndim = 2
    # NumPy then leaves `x @ g` to this class.
    __array_ufunc__ = None
    # Python would otherwise iterate by `__getitem__`.
    __iter__ = None

    def __init__(self, A: object, device: DeviceLike = None) -> None:
        host = A.to_scipy() if isinstance(A, Matrix) else as_host(A, "A")
        dtype, device = result_type(host.dtype), choice_of(device, A)
        if isinstance(host, np.ndarray):
            host = sp.csr_array(host.astype(dtype, copy=False))
        self._hold(resident_copy(host, context_for(device, dtype), dtype), dtype, device)

    def _hold(self, native: _native.Matrix, dtype: DType, device: DeviceLike) -> None:
        self._native, self._dtype = native, dtype
        # The user's choice, which with None may be another device for another dtype.
        self._choice = device
        self._last_conversion = native, dtype

    @classmethod
    def _of(cls, native: _native.Matrix, dtype: DType, device: DeviceLike) -> "Matrix":
        matrix = cls.__new__(cls)
        matrix._hold(native, dtype, device)
        return matrix

    def _like(self, native: _native.Matrix) -> "Matrix":
        return Matrix._of(native, self._dtype, self._choice)

    def _in(self, dtype: DType) -> _native.Matrix:
        return resident(self, context_for(self._choice, dtype), dtype)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._native.shape

    @property
    def dtype(self) -> DType:
        """The type of the values."""
        return self._dtype

    @property
    def nnz(self) -> int:
        """The number of stored entries, zeros among them."""
        return self._native.nnz

    @property
    def device(self) -> Device:
        """Where it is."""
        return Device(*self._native.context.description)

    @functools.cached_property
    def T(self) -> "Matrix":
        """The transpose, which is made at its first use and kept."""
        return self._like(self._native.transpose())

    def to_scipy(self) -> "sp.csr_array[Any]":
        """A copy on the host."""
        result: sp.csr_array[Any] = from_library(self._native.download(), self._dtype)
        return result

    def astype(self, dtype: DTypeLike) -> "Matrix":
        """The same entries in another type."""
        wanted = result_type(dtype)
        return Matrix._of(self._in(wanted), wanted, self._choice)

    def conj(self) -> "Matrix":
        """The complex conjugate."""
        return self._mapped("conj(a)", self._dtype) if self._dtype.kind == "c" else self

    def sum(self, axis: int | None = None) -> Any:  # noqa: ANN401
        """The sum of all values, or an ndarray of each column's (axis 0) or row's (axis 1)."""
        dtype = np.empty(0, self._dtype).sum().dtype
        sums = self._along(axis)._reduced("plus", dtype)
        return sums.sum() if axis is None else sums

    def max(self, axis: int | None = None) -> Any:  # noqa: ANN401
        """The greatest value, or an ndarray of them as from `sum`. An absent entry is a zero."""
        return self._extreme("max", np.maximum, axis)

    def min(self, axis: int | None = None) -> Any:  # noqa: ANN401
        """The least value, or an ndarray of them as from `sum`. An absent entry is a zero."""
        return self._extreme("min", np.minimum, axis)

    def diagonal(self) -> NDArray[Any]:
        """The main diagonal."""
        cells: NDArray[Any] = from_library(self._native.diagonal(), self._dtype)
        return cells.ravel()

    def top_k(self, k: int, *, largest: bool = True) -> "Matrix":
        """Each row's `k` largest or smallest stored entries. Ties go left, and NaN is dropped.

        >>> Matrix([[3, -1, 7], [0, 2, 0]]).top_k(1).to_scipy().toarray().tolist()
        [[0, 0, 7], [0, 2, 0]]
        """
        check_order(self._dtype, "top_k")
        return self._like(self._native.top_k(min(whole_number(k, "k"), self.nnz), bool(largest)))

    def map(self, expression: str, b: complex | None = None) -> "Matrix":
        """An expression of each stored value `a`, its `row` and `column`, and the number `b`.

        Its dtype is chosen as in `evaluate`, so `a / 2` or `log(a)` of integers is float64. Each
        new text compiles a kernel, and a new `b` does not. Absent entries stay absent.

        >>> Matrix([[1.0, 0.0], [4.0, 9.0]]).map("sqrt(a) + b * row", 10).to_scipy().toarray()
        array([[ 1.,  0.],
               [12., 13.]])
        """
        return self._mapped(expression, self._expression_type(expression, b), b)

    def select(self, test: str, b: complex | None = None) -> "Matrix":
        """The stored entries for which an expression, as in `map`, holds. They keep their dtype.

        >>> Matrix([[1, 5], [4, 2]]).select("a >= b && row <= column", 2).to_scipy().data.tolist()
        [5, 2]
        """
        dtype = self._expression_type(test, b)
        kept = self._in(dtype).select(test, _item(b, dtype))
        if dtype == self._dtype:
            return self._like(kept)
        # The conversion may have rounded the values, so only their places count.
        places = self._like(kept.cast(computed_as(self._dtype)))._in(self._dtype)
        return self._like(self._in(self._dtype).intersection(places, "a"))

    def __matmul__(self, other: object) -> Any:  # noqa: ANN401
        from ._products import matmul

        return matmul(self, other)

    def __rmatmul__(self, other: object) -> Any:  # noqa: ANN401
        from ._products import matmul

        return matmul(other, self)

    def __add__(self, other: object) -> "Matrix":
        # `sum` starts from 0.
        if isinstance(other, int) and other == 0:
            return self
        return _combined(self, "+", other)

    __radd__ = __add__

    def __sub__(self, other: object) -> "Matrix":
        return _combined(self, "-", other)

    def __rsub__(self, other: object) -> "Matrix":
        return _combined(other, "-", self)

    def __mul__(self, other: object) -> "Matrix":
        if _is_scalar(other):
            return self._scaled("a * b", np.multiply, other)
        if _is_dense(other):
            return self._scaled_lines("a * b", np.multiply, other)
        return _combined(self, "*", other)

    def __rmul__(self, other: object) -> "Matrix":
        if isinstance(other, sp.spmatrix):
            raise TypeError("* is a product for an spmatrix, and elementwise for a Matrix: use @")
        return self * other

    def __truediv__(self, other: object) -> "Matrix":
        if _is_scalar(other):
            return self._scaled("a / b", np.divide, other)
        return self._scaled_lines("a / b", np.divide, other) if _is_dense(other) else NotImplemented

    def __pow__(self, power: float) -> "Matrix":
        if not isinstance(power, numbers.Real):
            return NotImplemented
        if not float(power) > 0:
            raise ValueError(f"the power {power} would fill the matrix: for its entries, use map")
        dtype = self._promoted(np.power, power)
        if dtype.kind == "f":
            return self._mapped("pow(a, b)", dtype, power)
        if power % 1:
            raise TypeError(f"{dtype} has only whole powers")
        result = base = self.astype(dtype)
        for bit in f"{int(power):b}"[1:]:
            result = result._mapped("a * a", dtype)
            result = result * base if bit == "1" else result
        return result

    def __abs__(self) -> "Matrix":
        if self._dtype.kind in "bu":
            return self
        real = np.empty(0, self._dtype).real.dtype
        return Matrix._of(self._native.map("abs(a)", None).cast(real), real, self._choice)

    def __getitem__(self, key: object) -> "Matrix":
        """A copy of the rows that a slice, a list or a boolean mask names."""
        rows = rows_of(key, self.shape[0])
        if isinstance(rows, range):
            return self._like(self._native.slice_rows(rows.start, rows.stop))
        return self._like(self._native.take_rows(rows))

    def __neg__(self) -> "Matrix":
        if self._dtype == BOOL:
            raise TypeError("booleans cannot be negated")
        return self._mapped("-a", self._dtype)

    def _along(self, axis: int | None) -> "Matrix":
        """The matrix whose rows run along an axis."""
        if axis not in (None, 0, 1, -1, -2):
            raise ValueError(f"axis must be None, 0 or 1, not {axis!r}")
        return self.T if axis in (0, -2) else self

    def _reduced(self, monoid: str, dtype: DType) -> NDArray[Any]:
        sums: NDArray[Any] = from_library(self._in(dtype).reduce_rows(monoid), dtype)
        return sums.ravel()

    def _extreme(self, monoid: str, ufunc: np.ufunc, axis: int | None) -> Any:  # noqa: ANN401
        check_order(self._dtype, monoid)
        lines, counts = self._along(axis), np.dtype(np.uint32)
        if lines.shape[1] == 0:
            raise ValueError(f"there is no {monoid} of no values")
        best = lines._reduced(monoid, self._dtype)
        ones = Matrix._of(lines._native.cast(counts).map("1", None), counts, self._choice)
        has_gaps = ones._reduced("plus", counts) < lines.shape[1]
        best = np.where(has_gaps, ufunc(best, np.zeros(1, self._dtype)), best)
        if self._dtype.kind == "f":
            # The library lets a NaN lose, and NumPy lets it win.
            best[lines.map("a != a")._reduced("plus", self._dtype) > 0] = np.nan
        return ufunc.reduce(best) if axis is None else best

    def _promoted(self, ufunc: np.ufunc, b: Any) -> DType:  # noqa: ANN401
        try:
            return result_type(ufunc(np.empty(0, self._dtype), b).dtype)
        except OverflowError as error:
            raise ValueError(f"{b} is out of range for a Matrix of {self._dtype}") from error

    def _expression_type(self, expression: str, b: object) -> DType:
        if b is not None and not _is_scalar(b):
            check_on_host(b=b)
            raise TypeError(f"b must be a number, not {type(b).__name__}")
        dtype = self._dtype if b is None else self._promoted(np.multiply, b)
        check_order(dtype, "expressions")
        return formula_type(expression, np.empty(0, dtype))

    def _scaled(self, op: str, ufunc: np.ufunc, b: object) -> "Matrix":
        return self._mapped(op, self._promoted(ufunc, b), b)

    def _mapped(self, op: str, dtype: DType, b: object = None) -> "Matrix":
        return Matrix._of(self._in(dtype).map(op, _item(b, dtype)), dtype, self._choice)

    def _scaled_lines(self, op: str, ufunc: np.ufunc, other: object) -> "Matrix":
        """`op` of each entry and what a dense row, column or single cell has for it."""
        rows, cols = self.shape
        line = other if isinstance(other, Dense) else as_cells(other, "the factor")
        is_one_cell = all(side == 1 for side in line.shape)
        if not is_one_cell and line.shape not in ((rows, 1), (1, cols), (cols,)):
            wanted = f"({rows}, 1), (1, {cols}) or ({cols},)"
            raise ValueError(f"a dense factor must have the shape {wanted}, not {line.shape}")
        dtype = self._promoted(ufunc, np.empty(0, line.dtype))
        own = resident(self, context_of(None, dtype, self, line), dtype)
        vector = Dense._of(line._native, line.dtype, 1) if isinstance(line, Dense) else line.ravel()
        scaled = own.scale(dense_operand(vector, dtype), op, line.shape == (rows, 1))
        return Matrix._of(scaled, dtype, self._choice)

    def __reduce__(self) -> tuple[object, ...]:
        return Matrix, (self.to_scipy(), self._choice)

    def __repr__(self) -> str:
        rows, cols = self.shape
        return (
            f"<wgsparse.Matrix {rows}x{cols}, {self.nnz} entries of {self.dtype}, on {self.device}>"
        )


def as_operand(operand: object, name: str, vectors: bool = False) -> Host:
    """A Matrix, a sparse matrix or an ndarray."""
    return operand if isinstance(operand, Matrix) else as_host(operand, name, vectors)


def on_host(operand: Host) -> Host:
    return operand.to_scipy() if isinstance(operand, Matrix) else operand


def choice_of(device: DeviceLike, *operands: object) -> DeviceLike:
    """The device that the call names, or else the one that its operands were put on."""
    if device is not None:
        return device
    choices = [it._choice for it in operands if isinstance(it, Matrix) and it._choice is not None]
    if len({opened(choice) for choice in choices}) > 1:
        places = " and ".join(map(str, choices))
        raise ValueError(f"the operands are on {places}: say where to compute, with device=")
    return next(iter(choices), None)


def context_of(device: DeviceLike, dtype: DType, *operands: object) -> _native.Context:
    """Where a call computes. A Dense ties it to its device, and a Matrix moves only if asked."""
    if not any(isinstance(it, Dense) for it in operands):
        return context_for(choice_of(device, *operands), dtype)
    tied = [
        it._native.context
        for it in operands
        if isinstance(it, Dense) or (isinstance(it, Matrix) and device is None)
    ]
    return shared_context(device, dtype, tied)


def resident(operand: Host, context: _native.Context, dtype: DType) -> _native.Matrix:
    """The operand on a context, in `dtype`. A Matrix keeps its last conversion for reuse."""
    if not isinstance(operand, Matrix):
        return _native.upload(context, arrays_of(operand, dtype))
    for native, held in (operand._native, operand.dtype), operand._last_conversion:
        if native.context is context and held == dtype:
            return native
    # Other casts are NumPy's to define.
    is_plain = operand.dtype != UINT64 and np.can_cast(operand.dtype, dtype)
    if is_plain and operand._native.context is context:
        native = operand._native.cast(computed_as(dtype))
    else:
        native = resident(operand.to_scipy(), context, dtype)
    operand._last_conversion = native, dtype
    return native


def resident_copy(operand: Host, context: _native.Context, dtype: DType) -> _native.Matrix:
    """As `resident`, but sharing no array that the user may change."""
    if isinstance(operand, Matrix):
        return resident(operand, context, dtype)
    return _native.upload(context, arrays_of(operand, dtype).unshared(context))


def _is_scalar(operand: object) -> bool:
    if isinstance(operand, (np.generic, np.ndarray)):
        return operand.ndim == 0
    return isinstance(operand, numbers.Number)


def _is_dense(operand: object) -> bool:
    return isinstance(operand, (np.ndarray, list, Dense))


def _item(b: object, dtype: DType) -> NDArray[Any] | None:
    return None if b is None else as_item(b, dtype)


def _combined(left: Host, sign: str, right: Host) -> Matrix:
    """The elementwise sum, difference or product, where an absent entry is a zero."""
    if not all(isinstance(it, Matrix) or sp.issparse(it) for it in (left, right)):
        return NotImplemented  # type: ignore[no-any-return]
    if left.shape != right.shape:
        raise ValueError(f"the shapes {left.shape} and {right.shape} differ")
    dtype, device = result_type(left.dtype, right.dtype), choice_of(None, left, right)
    if sign == "-" and dtype == BOOL:
        raise TypeError("booleans cannot be subtracted")
    context = context_for(device, dtype)
    a, b = resident(left, context, dtype), resident(right, context, dtype)
    if sign == "*":
        return Matrix._of(a.intersection(b, "a * b"), dtype, device)
    return Matrix._of(a.subtract(b) if sign == "-" else a.union(b, "a + b"), dtype, device)
