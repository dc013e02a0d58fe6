"""Checks the options of a product, and puts them in the library's terms."""

import math
import numbers
import operator
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import check_on_host
from ._dtypes import BOOL, UINT64, DType

# No row is longer, and no diagonal is further out.
_BEYOND_ANY_INDEX = 2**32
MOST_ROWS = 2**32 - 2


class Options(NamedTuple):
    semiring: str = "plus-times"
    complement: bool = False
    by_value: bool = False
    top_k: int | None = None
    threshold: NDArray[Any] | None = None
    diagonal: int | None = None
    memory: int | None = None

    @property
    def prunes(self) -> bool:
        return not (self.top_k is None and self.threshold is None and self.diagonal is None)


def checked_options(
    dtype: DType,
    mask: Any,  # noqa: ANN401
    complement: bool,
    semiring: str,
    top_k: int | None = None,
    threshold: float | None = None,
    diagonal: bool = True,
    diagonal_offset: int = 0,
    memory: int | str | None = None,
) -> Options:
    if complement and mask is None:
        raise ValueError("complement needs a mask")
    keeps_least = _native.keeps_least(semiring)
    if dtype == UINT64 and (semiring, top_k, threshold) != ("plus-times", None, None):
        raise TypeError("uint64 has only plus-times, with no top_k or threshold: use int64")
    if top_k is not None:
        top_k = min(whole_number(top_k, "top_k"), _BEYOND_ANY_INDEX)
    bound = None if threshold is None else _bound(threshold, dtype, keeps_least)
    offset = max(-_BEYOND_ANY_INDEX, min(operator.index(diagonal_offset), _BEYOND_ANY_INDEX))
    return Options(
        semiring=semiring,
        complement=bool(complement),
        by_value=mask is not None and mask.dtype == BOOL,
        top_k=0 if threshold is not None and bound is None else top_k,
        threshold=bound,
        diagonal=None if diagonal else offset,
        memory=bytes_in(memory),
    )


def whole_number(number: int, name: str) -> int:
    if not isinstance(number, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {number!r}")
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {number}")
    return int(number)


def bytes_in(memory: float | str | None) -> int | None:
    try:
        return None if memory is None else _native.parse_size(str(memory))
    except ValueError as error:
        raise ValueError(f"memory is {memory!r}: {error}") from None


def _bound(threshold: float, dtype: DType, keeps_least: bool) -> NDArray[Any] | None:
    """The threshold in `dtype` that keeps the same values, or None if it keeps none."""
    check_on_host(threshold=threshold)
    if not isinstance(threshold, (numbers.Real, np.bool_)):
        raise TypeError(f"threshold must be a real number, not {threshold!r}")
    if isinstance(threshold, (float, np.floating)) and math.isnan(threshold):
        raise ValueError("threshold is NaN")
    exact = threshold.item() if isinstance(threshold, np.generic) else threshold
    if dtype.kind in "fc":
        if abs(exact) > sys.float_info.max:
            exact = math.inf if exact > 0 else -math.inf
        with np.errstate(over="ignore"):
            return np.array([exact], dtype)
    least, greatest = (0, 1) if dtype == BOOL else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if exact < least if keeps_least else exact > greatest:
        return None
    exact = max(least, min(exact, greatest))
    return np.array([math.floor(exact) if keeps_least else math.ceil(exact)], dtype)
