"""Counts the work of a product, and chooses where to cut A's rows and B's columns."""

# mypy: allow-untyped-calls

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, TypeAlias

import dask.array as da
import numpy as np
import scipy.sparse as sp
from dask.array.core import Array
from dask.base import compute
from dask.system import CPU_COUNT
from distributed import get_client
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._blocks import Csr, Operand

Counts: TypeAlias = NDArray[np.int64]

# Several blocks a thread even out the errors of the count.
BLOCKS_PER_THREAD = 4
# With fewer products, a task takes about as long to schedule as to run.
LEAST_PRODUCTS = 1 << 21


def _row_sums(block: Csr, weights: Counts | None = None) -> Counts:
    if weights is None:
        return np.diff(block.indptr).astype(np.int64)[:, None]
    ones = np.ones(block.nnz, np.int64)
    pattern = sp.csr_array((ones, block.indices, block.indptr), shape=block.shape)
    return np.asarray(pattern @ weights)[:, None]


def _column_sums(block: Csr) -> Counts:
    return np.bincount(block.indices, minlength=block.shape[1]).astype(np.int64)[None, :]


def _lengths(x: Operand, axis: int, weights: Counts | None = None) -> Counts | Array:
    """The entries of each row (axis 1) or column (axis 0); in a row, each may have a weight."""
    count = _row_sums if axis else _column_sums
    extra: tuple[Any, ...] = () if weights is None else (weights,)
    if not isinstance(x, Array):
        return count(x, *extra).ravel()
    if extra:
        extra = (da.from_array(weights, chunks=(x.chunks[1],), name=False), "j")
    options: dict[str, Any] = {"adjust_chunks": {"ij"[axis]: 1}, "meta": np.empty((0, 0), np.int64)}
    lengths: Array = da.blockwise(count, "ij", x, "ij", *extra, align_arrays=False, **options)
    lengths = lengths.sum(axis)
    return lengths


def _threads() -> int:
    try:
        client = get_client()
    except ValueError:
        return int(CPU_COUNT)
    return max(1, sum(client.nthreads().values()))


def _cut(shares: NDArray[np.floating[Any]]) -> list[int]:
    """The bounds of runs whose shares add up to about the same, and to 1 at most, bar one item."""
    ends = np.cumsum(shares)
    runs = math.ceil(round(ends[-1], 6)) if len(ends) else 0
    if runs <= 1:
        return [0, len(shares)]
    # An item goes to the run that holds its middle.
    inner = np.searchsorted(ends - shares / 2, np.arange(1, runs) * (ends[-1] / runs))
    return sorted({0, *map(int, inner), len(shares)})


def by_work(
    a: Operand,
    b: Operand,
    mask: Operand | None,
    *,
    complement: bool,
    top_k: int | None,
    block_products: int | None,
    block_bytes: int,
) -> tuple[list[int], list[int]]:
    """The bounds of A's row blocks and of B's column blocks. Computes Dask operands to count."""
    in_mask = 0 if mask is None else _lengths(mask, 1)
    b_rows, b_columns, in_mask = compute(_lengths(b, 1), _lengths(b, 0), in_mask)
    a_rows, products = compute(_lengths(a, 1), _lengths(a, 1, b_rows))

    # A row of the result has no more entries than this.
    kept = np.minimum(products, b.shape[1] if top_k is None else min(top_k, b.shape[1]))
    if mask is not None and not complement:
        kept = np.minimum(kept, in_mask)

    if block_products is None:
        block_products = max(LEAST_PRODUCTS, products.sum() / (BLOCKS_PER_THREAD * _threads()))
    entry = (a.dtype.itemsize + 4) / block_bytes
    shares = np.maximum(products / block_products, (a_rows + in_mask + kept) * entry)
    return _cut(shares), _cut(b_columns * entry)
