"""Kernel matrices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import arrays_of, check_on_host, from_library
from ._devices import DeviceLike, context_for
from ._dtypes import result_type
from ._matrix import as_operand, choice_of, on_host
from ._options import bytes_in, whole_number
from ._progress import Progress, reporter_for


def gram(
    X: object,
    Y: object = None,
    kernel: str = "linear",
    *,
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 1,
    memory: int | str | None = None,
    device: DeviceLike = None,
    progress: Progress = False,
) -> NDArray[Any]:
    """The kernel of each row of `X` with each row of `Y`, as scikit-learn's `pairwise_kernels`.

    `kernel` is "linear", "cosine", "poly" or "rbf". `Y` is `X` unless given, and `gamma` is one
    over the number of columns. Integers and booleans become float64. The rest is as for `matmul`.

    >>> gram([[3, 4], [0, 2]], kernel="cosine", device="cpu")
    array([[1. , 0.8],
           [0.8, 1. ]])
    """
    check_on_host(gamma=gamma, coef0=coef0)
    x = as_operand(X, "X")
    y = x if Y is None else as_operand(Y, "Y")
    if x.shape[1] != y.shape[1]:
        raise ValueError(f"X has {x.shape[1]} columns, but Y has {y.shape[1]}")
    dtype = result_type(*(it.dtype if it.dtype.kind in "fc" else np.float64 for it in (x, y)))
    if whole_number(degree, "degree") >= 2**32:
        raise ValueError(f"a degree of {degree} is too large")
    function = kernel, 1 / max(x.shape[1], 1) if gamma is None else gamma, coef0, degree
    context = context_for(choice_of(device, x, y), dtype)
    operands = arrays_of(on_host(x), dtype), None if y is x else arrays_of(on_host(y), dtype)
    with reporter_for(progress) as reporter:
        cells = _native.gram(context, operands, function, bytes_in(memory), reporter)
    result: NDArray[Any] = from_library(cells, dtype)
    return result
