"""Converts SciPy's other formats to compressed rows.

SciPy's conversions trust the indices, and corrupt ones can crash them, so they are checked first.
The library checks compressed rows and columns itself.
"""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp

from ._dtypes import DType

# Any of SciPy's sparse arrays and matrices, or an ndarray.
Host: TypeAlias = Any


def compressed(host: Host, dtype: DType) -> Host:
    """A csr or csc matrix as it is, or any other as a new csr one. Repeats are added in `dtype`."""
    if host.format in ("csr", "csc"):
        return host
    try:
        return _checked(host, dtype).tocsr()
    except (ArithmeticError, IndexError) as error:
        raise ValueError(f"the {host.format} matrix is corrupt: {error}") from error


def as_row(vector: Host) -> Host:
    """A vector as a matrix of one row."""
    shape = 1, vector.shape[0]
    if isinstance(vector, np.ndarray):
        return vector.reshape(shape)
    dtype = vector.dtype.newbyteorder("=")
    if vector.format == "csr":
        values = vector.data.astype(dtype, copy=False)
        return sp.csr_array((values, vector.indices, vector.indptr), shape=shape)
    coo = vector.tocoo()
    (columns,) = coo.coords
    return sp.coo_array((coo.data.astype(dtype), (np.zeros_like(columns), columns)), shape=shape)


def _checked(host: Host, dtype: DType) -> Host:
    """The same matrix, safe to convert. A new wrapper of its arrays does most of the checking."""
    if host.format == "lil":
        lengths = [len(row) for row in host.rows]
        if len(lengths) != host.shape[0] or lengths != [len(row) for row in host.data]:
            raise ValueError("the lil matrix is corrupt: its rows, data and shape disagree")
        return host
    if host.format == "dok":
        places = np.array(list(host.keys()), np.int64).reshape(-1, 2)
        cells = np.fromiter(host.values(), host.dtype)
        return sp.coo_array((cells, (places[:, 0], places[:, 1])), shape=host.shape)
    values = host.data.astype(dtype, copy=False)
    if host.format == "coo":
        return sp.coo_array((values, host.coords), shape=host.shape)
    if host.format == "dia":
        is_inside = (-host.shape[0] < host.offsets) & (host.offsets < host.shape[1])
        return sp.dia_array((values[is_inside], host.offsets[is_inside]), shape=host.shape)
    blocks = sp.bsr_array((values, host.indices, host.indptr), shape=host.shape)
    blocks.check_format(full_check=True)
    # That check passes any indptr that ends in 0, and blocks that do not tile the shape.
    if np.any(blocks.indptr[1:] < blocks.indptr[:-1]) or np.mod(host.shape, blocks.blocksize).any():
        raise ValueError("the bsr matrix is corrupt: its indptr falls, or its blocks do not fit")
    return blocks
