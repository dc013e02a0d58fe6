"""The dtype in which a formula is computed."""

import re
from typing import Any

import numpy as np

from ._dtypes import BOOL, DType, check_order, result_type

# What makes a Python expression at least a float, and what makes it at least an integer.
_FLOAT = re.compile(r"[/.]|\b\d+[eE]|\b(sqrt|exp|log|pow)\s*\(")
_INTEGER = re.compile(r"\b(\d|row\b|column\b)")
# What differs between uint64 and the int64 that stands in for it.
_SIGNED = re.compile(r"[<>]|\b(min|max|abs)\s*\(")


def formula_type(formula: str, *operands: Any) -> DType:  # noqa: ANN401
    """NumPy's dtype for arithmetic on arrays and numbers, those in the text among them.

    >>> x = np.arange(3, dtype="int32")
    >>> formula_type("x * h + 1", x, 2), formula_type("x / 2", x)
    (dtype('int32'), dtype('float64'))
    """
    literal = 1.0 if _FLOAT.search(formula) else 1 if _INTEGER.search(formula) else True
    kinds = (
        it if isinstance(it, np.ndarray | int | float | complex) else it.dtype for it in operands
    )
    dtype = result_type(np.result_type(np.result_type(*kinds), literal))
    if dtype == BOOL and "-" in formula:
        raise TypeError("booleans cannot be subtracted or negated: convert them with astype")
    if _SIGNED.search(formula):
        check_order(dtype, "order")
    return dtype
