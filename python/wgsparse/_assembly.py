"""A matrix from triplets whose places are sorted once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arrays import as_ndarray
from ._dense import Dense, as_dense, dense_operand
from ._devices import DeviceLike, context_for
from ._dtypes import DType, computed_as, result_type
from ._matrix import Matrix, context_of
from ._options import MOST_ROWS, whole_number


class AssemblyPlan:
    """From `assembly_plan`. Call it with a value for each triplet to get their Matrix."""

    def __init__(self, native: _native.AssemblyPlan, dtype: DType, device: DeviceLike) -> None:
        self._native, self._first = native, Matrix._of(native.first, dtype, device)

    def __call__(self, data: ArrayLike | Dense) -> Matrix:
        """A new Matrix, in which the repeats of a cell are added up."""
        values, dtype = as_dense(data, "data"), self._first.dtype
        # Python's own numbers have no width, so they are rounded to the plan's floats.
        rounds = isinstance(data, list | tuple) and dtype.kind in "fc"
        if 0 not in values.shape and not np.can_cast(
            values.dtype, dtype, "same_kind" if rounds else "safe"
        ):
            raise TypeError(f"the plan is for {dtype}, which cannot hold {values.dtype}")
        if isinstance(values, Dense):
            context_of(None, dtype, self._first, values)
        return self._first._like(self._native.refill(dense_operand(values, dtype)))

    def __repr__(self) -> str:
        return f"<wgsparse.AssemblyPlan of a matrix like {self._first!r}>"


def assembly_plan(
    coords: tuple[ArrayLike, ArrayLike],
    shape: tuple[int, int],
    dtype: DTypeLike = np.float64,
    *,
    device: DeviceLike = None,
) -> AssemblyPlan:
    """Sorts the places `coords = (row, col)` once, for triplets whose values change.

    The plan then does what `coo_array((data, coords), shape).tocsr()` does, on the device.

    >>> stiffness = assembly_plan(([1, 0, 1], [1, 0, 1]), (2, 2))
    >>> stiffness([5.0, 1.0, 0.5]).to_scipy().toarray()
    array([[1. , 0. ],
           [0. , 5.5]])
    """
    (row, col), (rows, cols) = coords, (whole_number(side, "a side") for side in shape)
    if max(rows, cols) > MOST_ROWS:
        raise ValueError(f"a side of the shape {shape} is over {MOST_ROWS}")
    places, wanted = (_indices(row, rows, "row"), _indices(col, cols, "col")), result_type(dtype)
    context = context_for(device, wanted)
    native = _native.assembly_plan(context, places, (rows, cols), computed_as(wanted))
    return AssemblyPlan(native, wanted, device)


def _indices(given: ArrayLike, bound: int, name: str) -> NDArray[Any]:
    indices = as_ndarray(given, name)
    if indices.size and indices.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {indices.dtype}")
    if indices.ndim != 1:
        raise ValueError(f"{name} must have 1 dimension, but its shape is {indices.shape}")
    if indices.size and not 0 <= int(indices.min()) <= int(indices.max()) < bound:
        raise ValueError(f"{name} has an index that is negative, or not below {bound}")
    return indices.astype(np.uint32)
