"""A sparse matrix that stays on a device."""

import functools
import numbers
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arrays import arrays_of, as_host, from_library
from ._description import Device
from ._devices import DeviceLike, context_for, opened
from ._dtypes import BOOL, UINT64, DType, computed_as, result_type
from ._formats import Host


class Matrix:
    """A copy of a matrix on a device, where it stays between operations. It never changes.

    `A` is any SciPy matrix, or a dense one, whose zeros are left out. It has `@`, `+` and `-`, an
    elementwise `*` with a sparse matrix or a number, and `/` by a number. A sparse result is a
    Matrix, and a dense one an ndarray. For anything else, take `to_scipy()`.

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
        return Matrix._of(self._native.transpose(), self._dtype, self._choice)

    def to_scipy(self) -> "sp.csr_array[Any]":
        """A copy on the host."""
        result: sp.csr_array[Any] = from_library(self._native.download(), self._dtype)
        return result

    def astype(self, dtype: DTypeLike) -> "Matrix":
        """The same entries in another type."""
        wanted = result_type(dtype)
        native = resident(self, context_for(self._choice, wanted), wanted)
        return Matrix._of(native, wanted, self._choice)

    def conj(self) -> "Matrix":
        """The complex conjugate."""
        return self._mapped("conj(a)", self._dtype) if self._dtype.kind == "c" else self

    def sum(self, axis: int | None = None) -> Any:  # noqa: ANN401
        """The sum of all values, or an ndarray of each column's (axis 0) or row's (axis 1)."""
        if axis not in (None, 0, 1, -1, -2):
            raise ValueError(f"axis must be None, 0 or 1, not {axis!r}")
        dtype = np.empty(0, self._dtype).sum().dtype
        by_rows = self.T if axis in (0, -2) else self
        native = resident(by_rows, context_for(self._choice, dtype), dtype)
        sums = from_library(native.row_sums(), dtype).ravel()
        return sums.sum() if axis is None else sums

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
        return _combined(self, "*", other)

    def __rmul__(self, other: object) -> "Matrix":
        if isinstance(other, sp.spmatrix):
            raise TypeError("* is a product for an spmatrix, and elementwise for a Matrix: use @")
        return self * other

    def __truediv__(self, other: object) -> "Matrix":
        return self._scaled("a / b", np.divide, other) if _is_scalar(other) else NotImplemented

    def __neg__(self) -> "Matrix":
        if self._dtype == BOOL:
            raise TypeError("booleans cannot be negated")
        return self._mapped("-a", self._dtype)

    def _scaled(self, op: str, ufunc: np.ufunc, b: Any) -> "Matrix":  # noqa: ANN401
        try:
            dtype = ufunc(np.empty(0, self._dtype), b).dtype
        except OverflowError as error:
            raise ValueError(f"{b} is out of range for a Matrix of {self._dtype}") from error
        return self._mapped(op, result_type(dtype), b)

    def _mapped(self, op: str, dtype: DType, b: complex | None = None) -> "Matrix":
        item: NDArray[Any] | None = None if b is None else np.array([b], dtype)
        native = resident(self, context_for(self._choice, dtype), dtype)
        mapped = native.map(op, None if item is None else item.view(computed_as(dtype)))
        return Matrix._of(mapped, dtype, self._choice)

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
    arrays = arrays_of(operand, dtype)
    is_shared = context.description[0] == "cpu" and not arrays.is_transposed
    return _native.upload(context, arrays.copied() if is_shared else arrays)


def _is_scalar(operand: object) -> bool:
    if isinstance(operand, (np.generic, np.ndarray)):
        return operand.ndim == 0
    return isinstance(operand, numbers.Number)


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
    return Matrix._of(a.union(b.map("-a", None) if sign == "-" else b, "a + b"), dtype, device)
