"""Which dtype a result has, and which one the library computes it in."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

DType: TypeAlias = np.dtype[Any]

BOOL: DType = np.dtype(np.bool_)
UINT64: DType = np.dtype(np.uint64)

# For each kind of dtype, the least and the greatest size that there is arithmetic for.
_BYTES = {"b": (1, 1), "i": (4, 8), "u": (4, 8), "f": (4, 8), "c": (8, 16)}


def result_type(*dtypes: DTypeLike) -> DType:
    """The dtype of a product: NumPy's, except that float16 and narrow integers widen.

    >>> result_type("float32", "int64"), result_type("int8"), result_type("float16")
    (dtype('float64'), dtype('int32'), dtype('float32'))
    """
    for dtype in (np.dtype(it) for it in dtypes):
        if dtype.kind not in _BYTES or dtype.itemsize > _BYTES[dtype.kind][1]:
            raise TypeError(f"there is no arithmetic in {dtype}: convert it with astype")
    common = np.result_type(*dtypes)
    return np.dtype(f"{common.kind}{max(common.itemsize, _BYTES[common.kind][0])}")


def computed_as(dtype: DType) -> DType:
    """The library has no uint64, whose sums and products have the same bits in int64."""
    return np.dtype(np.int64) if dtype == UINT64 else dtype


def check_order(dtype: DType, what: str) -> None:
    """Refuses uint64, which the int64 that stands in for it would order wrongly."""
    if dtype == UINT64:
        raise TypeError(f"uint64 has no {what}: use int64")
