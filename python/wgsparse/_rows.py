"""Which rows an index names."""

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_ndarray


def rows_of(key: object, rows: int) -> range | NDArray[np.uint32]:
    """A range of step 1 that lies within so many rows, or else a list of them."""
    if isinstance(key, tuple):
        if len(key) != 2 or not (isinstance(key[1], slice) and key[1] == slice(None)):
            raise IndexError("only rows can be taken: for columns, use g.T[columns].T")
        key = key[0]
    if isinstance(key, slice):
        start, stop, step = key.indices(rows)
        if step == 1:
            return range(start, max(start, stop))
        return np.arange(start, stop, step).astype(np.uint32)
    listed = as_ndarray(key, "the index")
    if listed.ndim != 1 or (listed.size and listed.dtype.kind not in "biu"):
        raise IndexError("rows are taken by a slice, a list of integers or a mask, as in g[[0]]")
    if listed.dtype.kind == "b":
        if len(listed) != rows:
            raise IndexError(f"the mask has {len(listed)} items, but the matrix has {rows} rows")
        return np.flatnonzero(listed).astype(np.uint32)
    if listed.size and not -rows <= int(listed.min()) <= int(listed.max()) < rows:
        raise IndexError(f"a row is out of range for a matrix of {rows}")
    return (listed.astype(np.int64) % max(rows, 1)).astype(np.uint32)
