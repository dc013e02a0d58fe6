"""Brings matrices into CSR blocks, and cuts them along new lines."""

# mypy: allow-untyped-calls

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise, product
from typing import TYPE_CHECKING, Any, TypeAlias
from uuid import uuid4

import numpy as np
import scipy.sparse as sp
from dask.array.core import Array
from dask.highlevelgraph import HighLevelGraph
from dask.sizeof import sizeof

from .._arrays import as_host, from_library
from .._devices import opened
from .._formats import Host
from .._matrix import resident

if TYPE_CHECKING:
    Csr: TypeAlias = sp.csr_array[Any, tuple[int, int]]
    Operand: TypeAlias = Csr | Array

Key: TypeAlias = tuple[str | int, ...]


def bytes_of(block: Csr) -> int:
    """The size of a block's arrays."""
    return block.data.nbytes + block.indices.nbytes + block.indptr.nbytes


# Older versions of Dask take a csr_array for a few bytes, and so would never spill one.
if sizeof(sp.csr_array((1024, 1))) < 1024:
    sizeof.register(sp.csr_array, bytes_of)


def check_matrix(name: str, x: Host, *, may_be_dense: bool = False) -> None:
    """Refuses all but a SciPy or Dask matrix of known shape. Dask's blocks are not looked at."""
    is_dense = isinstance(x, np.ndarray)
    if not (may_be_dense if is_dense else isinstance(x, (Array, sp.sparray, sp.spmatrix))):
        raise TypeError(f"{name} must be a SciPy sparse matrix or a Dask array, not {type(x)}")
    shape = x.shape
    if len(shape) != 2:
        raise ValueError(f"{name} must have two dimensions, but has the shape {shape}")
    if np.isnan(shape).any():
        raise ValueError(f"{name} has chunks of unknown size: call compute_chunk_sizes() first")


def _operand_block(x: Host, dtype: np.dtype[Any]) -> Csr:
    own = getattr(x, "dtype", dtype)
    if not sp.issparse(x):
        raise TypeError(f"the blocks of an operand must be SciPy sparse matrices, not {type(x)}")
    if not np.can_cast(own, dtype):
        raise TypeError(f"a block has {own}, more than its Dask array's dtype says")
    return _canonical(x, dtype)


def _canonical(x: Host, dtype: np.dtype[Any]) -> Csr:
    # The library checks the indices and sums repeated entries, as it does in a single call.
    block: Csr = from_library(resident(x, opened("cpu"), dtype).download(), dtype)
    return block


def _mask_block(x: Host, dtype: np.dtype[Any]) -> Csr:
    by_value = x.dtype == bool
    if not sp.issparse(x):
        return sp.csr_array(as_host(x, "mask") != 0)
    block = _canonical(x, dtype)
    selects = block.data if by_value else np.ones(block.nnz, dtype)
    return sp.csr_array((selects, block.indices, block.indptr), shape=block.shape)


def as_csr(x: object, dtype: np.dtype[Any], *, is_mask: bool = False) -> Operand:
    """`x`, or lazily each of its blocks, as canonical CSR. A mask is true where it selects."""
    convert = partial(_mask_block if is_mask else _operand_block, dtype=dtype)
    if not isinstance(x, Array):
        return convert(x)
    blocks: Array = x.map_blocks(convert, meta=sp.csr_array((0, 0), dtype=dtype))
    return blocks


def bounds_of(chunks: Iterable[int]) -> list[int]:
    """Where each chunk starts, and the last one ends."""
    return [0, *accumulate(chunks)]


def side_by_side(blocks: Sequence[Csr]) -> Csr:
    """Joins blocks of the same rows, with their stored zeros."""
    return blocks[0] if len(blocks) == 1 else sp.csr_array(sp.hstack(blocks, format="csr"))


def _assemble(grid: Sequence[Sequence[Csr]]) -> Csr:
    rows = [side_by_side(row) for row in grid]
    return rows[0] if len(rows) == 1 else sp.csr_array(sp.vstack(rows, format="csr"))


def _piece(block: Csr, rows: slice, columns: slice) -> Csr:
    return block[rows, columns]


def _overlaps(bounds: Sequence[int], start: int, stop: int) -> Iterator[tuple[int, slice]]:
    """Each chunk that meets start:stop, and the part of it that does."""
    for i in range(bisect_right(bounds, start) - 1, bisect_left(bounds, stop)):
        yield i, slice(max(start, bounds[i]) - bounds[i], min(stop, bounds[i + 1]) - bounds[i])


class Graph:
    """A Dask graph in the making. Its keys are its own, so no two calls share a result."""

    def __init__(self) -> None:
        self.token = uuid4().hex
        self.tasks: dict[Any, object] = {}
        self.sources: list[Any] = []

    def add(self, name: str, index: tuple[int, ...], task: object) -> Key:
        """Adds a task or a value, and gives its key."""
        key: Key = (f"{name}-{self.token}", *index)
        self.tasks[key] = task
        return key

    def tiles(
        self, name: str, x: Operand, rows: Sequence[int], columns: Sequence[int]
    ) -> dict[tuple[int, int], Key]:
        """Adds the tiles of `x` between the given bounds, and gives their keys."""
        if isinstance(x, Array):
            self.sources.append(x)
            old_rows, old_columns = map(bounds_of, x.chunks)
        keys = {}
        spans = product(enumerate(pairwise(rows)), enumerate(pairwise(columns)))
        for (i, (top, bottom)), (j, (left, right)) in spans:
            tile: object
            if top == bottom or left == right:
                tile = sp.csr_array((bottom - top, right - left), dtype=x.dtype)
            elif isinstance(x, Array):
                # Each piece is a task, so that it travels rather than the block it comes from.
                grid = [
                    [
                        self._piece(f"{name}-piece", (i, j, r, c), x, down, across)
                        for c, across in _overlaps(old_columns, left, right)
                    ]
                    for r, down in _overlaps(old_rows, top, bottom)
                ]
                tile = (_assemble, grid)
            else:
                tile = x[top:bottom, left:right]
            keys[i, j] = self.add(name, (i, j), tile)
        return keys

    def _piece(
        self, name: str, index: tuple[int, ...], x: Array, down: slice, across: slice
    ) -> Key:
        r, c = index[2:]
        block = (x.name, r, c)
        if (down, across) == (slice(0, x.chunks[0][r]), slice(0, x.chunks[1][c])):
            return block
        return self.add(name, index, (partial(_piece, rows=down, columns=across), block))

    def row_blocks(self, name: str, rows: Sequence[int], width: int, dtype: np.dtype[Any]) -> Array:
        """The array whose blocks were added under `name`, with the indices (i, 0)."""
        name = f"{name}-{self.token}"
        graph = HighLevelGraph.from_collections(name, self.tasks, dependencies=self.sources)
        chunks = (tuple(bottom - top for top, bottom in pairwise(rows)), (width,))
        return Array(graph, name, chunks, meta=sp.csr_array((0, 0), dtype=dtype))
