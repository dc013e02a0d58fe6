"""A product whose pattern is found once."""

from typing import Any

import numpy as np

from . import _native
from ._devices import DeviceLike, context_for
from ._dtypes import DType, result_type
from ._masks import as_mask, resident_mask
from ._matrix import Matrix, as_operand, choice_of, resident, resident_copy
from ._options import checked_options


class Plan:
    """From `plan`. Call it with operands of the planned patterns to get their product."""

    def __init__(self, native: _native.Plan, dtype: DType, device: DeviceLike) -> None:
        self._native, self._first = native, Matrix._of(native.first, dtype, device)

    def __call__(self, A: object, B: object) -> Any:  # noqa: ANN401
        """A new Matrix if an operand is one, else a csr_array. Another pattern is a ValueError."""
        a, b, dtype = as_operand(A, "A"), as_operand(B, "B"), self._first.dtype
        if not np.can_cast(given := result_type(a.dtype, b.dtype), dtype):
            raise TypeError(f"the plan is for {dtype}, which cannot hold {given}")
        context = self._native.first.context
        left = resident(a, context, dtype)
        right = left if b is a else resident(b, context, dtype)
        product = Matrix._of(self._native.refill(left, right), dtype, self._first._choice)
        return product if isinstance(a, Matrix) or isinstance(b, Matrix) else product.to_scipy()

    def __repr__(self) -> str:
        return f"<wgsparse.Plan of a product like {self._first!r}>"


def plan(
    A: object,
    B: object,
    *,
    mask: object = None,
    complement: bool = False,
    semiring: str = "plus-times",
    diagonal: bool = True,
    device: DeviceLike = None,
) -> Plan:
    """Finds the pattern of `A @ B` once, for operands whose values change. Options are `matmul`'s.

    >>> g = Matrix([[1.0, 2.0], [0.0, 3.0]])
    >>> square = plan(g, g)
    >>> square(2 * g, g).to_scipy().toarray()
    array([[ 2., 16.],
           [ 0., 18.]])
    """
    a, b = as_operand(A, "A"), as_operand(B, "B")
    dtype, mask, device = result_type(a.dtype, b.dtype), as_mask(mask), choice_of(device, a, b)
    options = checked_options(dtype, mask, complement, semiring, diagonal=diagonal)
    context = context_for(device, dtype)
    # A plan keeps the patterns, which must not be the user's own arrays.
    left = resident_copy(a, context, dtype)
    right = left if b is a else resident_copy(b, context, dtype)
    places = None if mask is None else resident_mask(mask, context)
    return Plan(left.plan(right, places, options), dtype, device)
