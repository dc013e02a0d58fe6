"""A mask as the library takes it."""

import numpy as np
import scipy.sparse as sp

from . import _native
from ._dtypes import BOOL
from ._formats import Host
from ._matrix import Matrix, as_operand, on_host, resident


def as_mask(mask: object) -> Host:
    """None, a Matrix or a sparse matrix."""
    operand = None if mask is None else as_operand(mask, "mask")
    return sp.csr_array(operand != 0) if isinstance(operand, np.ndarray) else operand


def resident_mask(mask: Host, context: _native.Context) -> _native.Matrix:
    if isinstance(mask, Matrix) and mask._native.context is context:
        return mask._native
    return resident(on_host(mask), context, BOOL)
