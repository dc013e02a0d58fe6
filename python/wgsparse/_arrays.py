"""SciPy's and NumPy's matrices as the arrays that the library reads, and its results as theirs."""

from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._devices import opened
from ._dtypes import BOOL, DType, computed_as
from ._formats import Host, compressed

# The name of the argument that NumPy is converting for this package, if any.
_converting: ContextVar[str | None] = ContextVar("converting", default=None)


class Arrays(NamedTuple):
    """A matrix in compressed rows or, with no `indices`, dense in row order; or its transpose."""

    shape: tuple[int, int]
    indices: tuple[NDArray[Any], NDArray[Any]] | None
    values: NDArray[Any]
    is_transposed: bool

    def copied(self) -> "Arrays":
        """For work that outlasts the call, after which the user may change the originals."""
        indices = self.indices and (self.indices[0].copy(), self.indices[1].copy())
        return self._replace(indices=indices, values=self.values.copy())

    def unshared(self, context: _native.Context) -> "Arrays":
        """A copy if an upload to `context` would keep the user's own arrays, as the CPU's does."""
        is_shared = context.description[0] == "cpu" and not self.is_transposed
        return self.copied() if is_shared else self


def as_ndarray(operand: object, name: str) -> NDArray[Any]:
    """`np.asarray`, except that a Dense, even within a list, is refused and not downloaded."""
    token = _converting.set(name)
    try:
        return np.asarray(operand)
    finally:
        _converting.reset(token)


def check_download() -> None:
    """Comes before NumPy downloads a Dense."""
    if (name := _converting.get()) is not None:
        raise TypeError(f"{name} cannot be or hold a Dense here: call to_numpy() to download it")


def check_on_host(**arguments: object) -> None:
    """Refuses a Dense in the place of a number, which `float` would download."""
    for name, argument in arguments.items():
        as_ndarray(argument, name)


def _numbers(operand: object, name: str) -> Host:
    if isinstance(operand, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array: say what its masked values are, with filled")
    host: Host = operand if sp.issparse(operand) else as_ndarray(operand, name)
    if host.dtype.kind not in "biufc":
        raise TypeError(f"{name} is not a matrix of numbers, but {type(operand).__name__}")
    return host


def as_host(operand: object, name: str, vectors: bool = False) -> Host:
    """The operand as a sparse matrix or an ndarray of two dimensions, or with `vectors` of one."""
    host = _numbers(operand, name)
    if host.ndim != 2 and not (vectors and host.ndim == 1):
        raise ValueError(f"{name} must have 2 dimensions, but its shape is {host.shape}")
    return host


def arrays_of(host: Host, dtype: DType) -> Arrays:
    """The matrix in `dtype`. What the library can read as it is, is not copied."""
    if isinstance(host, np.ndarray):
        is_transposed = host.flags.f_contiguous and not host.flags.c_contiguous
        cells = host.T if is_transposed else host
        return Arrays((cells.shape[0], cells.shape[1]), None, _values(cells, dtype), is_transposed)
    if host.dtype == BOOL and dtype != BOOL:
        # A repeated True is still 1, so repeats are merged before they become numbers.
        host = from_library(_native.upload(opened("cpu"), arrays_of(host, BOOL)).download(), BOOL)
    return _sparse_arrays(compressed(host, dtype), dtype)


def as_cells(operand: object, name: str) -> NDArray[Any]:
    """The operand as an ndarray of up to two dimensions."""
    if sp.issparse(operand):
        raise TypeError(f"{name} must be dense: convert it with toarray")
    cells: NDArray[Any] = _numbers(operand, name)
    if cells.ndim > 2:
        raise ValueError(f"{name} must have at most 2 dimensions, but its shape is {cells.shape}")
    return cells


def in_rows(cells: NDArray[Any], dtype: DType) -> Arrays:
    """Dense cells in row order, where a vector is one column."""
    columns = cells[:, np.newaxis] if cells.ndim == 1 else cells
    return arrays_of(np.ascontiguousarray(columns), dtype)


def as_item(number: object, dtype: DType) -> NDArray[Any]:
    """A number as the library takes it."""
    return np.array([number], dtype).view(computed_as(dtype))


def _sparse_arrays(host: Host, dtype: DType) -> Arrays:
    # The arrays may have spare room after the last entry.
    used = slice(host.indptr[-1] if len(host.indptr) else 0)
    index = np.int32 if host.indptr.dtype == host.indices.dtype == np.int32 else np.int64
    indices = _plain(host.indptr, index), _plain(host.indices[used], index)
    is_transposed = host.format == "csc"
    shape = host.shape[::-1] if is_transposed else host.shape
    return Arrays(shape, indices, _values(host.data[used], dtype), is_transposed)


def _values(values: NDArray[Any], dtype: DType) -> NDArray[Any]:
    if values.dtype == dtype == BOOL:
        # NumPy takes any byte but 0 for True, and Rust only 1.
        values = values.view(np.uint8)
    return _plain(values, dtype).view(computed_as(dtype))


def _plain(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])


def from_library(output: "_native._Output", dtype: DType) -> Host:
    """A csr_array or an ndarray on the library's memory."""
    shape, indices, values, _ = output
    values = values.view(dtype)
    if indices is None:
        return values.reshape(shape)
    is_wide = max(*shape, len(values)) > np.iinfo(np.int32).max
    indptr, columns = (it.astype(np.int64) if is_wide else it.view(np.int32) for it in indices)
    result = sp.csr_array((values, columns, indptr), shape=shape, copy=False)
    result.has_canonical_format = True
    return result
