"""Checks the arguments of a product, and builds its graph."""

# mypy: allow-untyped-calls

from __future__ import annotations

import operator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from dask.array.core import Array, normalize_chunks

import wgsparse as ws

from .._formats import Host
from .._native import parse_size
from ._blocks import Graph, Key, as_csr, bounds_of, check_matrix
from ._cuts import by_work
from ._gpus import check_device
from ._resident import Panel
from ._tasks import Settings, merge, multiply

if TYPE_CHECKING:
    from ._blocks import Operand

    Sparse: TypeAlias = sp.sparray[Any, Any] | sp.spmatrix[Any] | Array
    Chunks: TypeAlias = int | tuple[int, ...]

# The most tiles that one merge takes, which bounds its memory however many blocks B has.
FAN_IN = 8


def matmul(
    A: Sparse,
    B: Sparse,
    *,
    mask: Sparse | np.ndarray[Any, Any] | None = None,
    complement: bool = False,
    semiring: str = "plus-times",
    top_k: int | None = None,
    threshold: float | None = None,
    diagonal: bool = True,
    diagonal_offset: int = 0,
    memory: int | str | None = None,
    device: ws.Device | str | None = None,
    block_products: int | None = None,
    block_bytes: int | str = "256M",
    cache_bytes: int | str = "2G",
    chunks: tuple[Chunks, Chunks] | None = None,
) -> Array:
    """The product of two sparse matrices, as a lazy Dask array of CSR row blocks.

    A task multiplies a block of A's rows by a block of B's columns. To cut these by work, the call
    counts entries, which computes operands that are Dask arrays: persist those that are costly to
    make, or give `chunks`.

    Parameters
    ----------
    A, B
        SciPy sparse matrices, or Dask arrays of them with any chunks.
    mask, complement, semiring, top_k, threshold, diagonal, diagonal_offset, memory
        As in `wgsparse.matmul`. The mask may be a Dask array, and `memory` holds for each task.
    device
        With None, "wgpu" or "cuda", each worker takes a GPU of its own: see `worker_device`.
        With None, a worker that has no GPU uses its CPU.
    block_products
        The products in a row block. By default, each thread of the cluster gets four blocks.
    block_bytes
        The size of a block of B, and of a block of A with its mask and its result.
    cache_bytes
        How much of B a worker keeps on its device. The rest is uploaded for each task.
    chunks
        The chunks of A's rows and of B's columns: a size, sizes, or -1 for all. They take the
        place of `block_products` and `block_bytes`, and the call computes nothing.

    Examples
    --------
    >>> A = sp.csr_array([[1, 2, 0], [0, 3, 4], [5, 0, 6]])
    >>> C = matmul(A, A.T, top_k=1, diagonal=False, block_products=4, device="cpu")
    >>> C.chunks
    ((1, 1, 1), (3,))
    >>> C.compute().toarray().tolist()
    [[0, 6, 0], [0, 0, 24], [0, 24, 0]]
    """
    shape, dtype = _check_operands(A, B, mask, is_counted=chunks is None)
    check_device(device)
    options: dict[str, Any] = {"complement": complement, "semiring": semiring, "top_k": top_k}
    options |= {"threshold": threshold, "diagonal": diagonal, "memory": memory}
    # An empty product has the library check these options now, in its own words.
    empty = sp.csr_array((1, 1), dtype=dtype)
    no_mask = None if mask is None else sp.csr_array((1, 1), dtype=bool)
    ws.matmul(empty, empty, mask=no_mask, diagonal_offset=diagonal_offset, device="cpu", **options)
    settings = Settings(options, device, _at_least(0, "cache_bytes", _bytes(cache_bytes)))
    block_bytes = _at_least(1, "block_bytes", _bytes(block_bytes))
    if block_products is not None:
        block_products = _at_least(1, "block_products", block_products)

    a, b = as_csr(A, dtype), as_csr(B, dtype)
    selected = None if mask is None else as_csr(mask, np.dtype(bool), is_mask=True)
    if chunks is None:
        rows, columns = by_work(
            a,
            b,
            selected,
            complement=complement,
            top_k=top_k,
            block_products=block_products,
            block_bytes=block_bytes,
        )
    else:
        rows, columns = _given_bounds(chunks, shape)
    return _product(a, b, selected, rows, columns, settings, operator.index(diagonal_offset))


def _check_operands(
    A: Host, B: Host, mask: Host, *, is_counted: bool
) -> tuple[tuple[int, int], np.dtype[Any]]:
    """The shape and the dtype of the product."""
    for name, x in ("A", A), ("B", B):
        check_matrix(name, x)
        # A count sees the blocks themselves. Without one, only Dask's sample of them can tell.
        if isinstance(x, Array) and not is_counted and not sp.issparse(x._meta):
            raise TypeError(f"the meta of {name} must be a SciPy sparse matrix")
    if A.shape[1] != B.shape[0]:
        raise ValueError(f"cannot multiply the shapes {A.shape} and {B.shape}")
    shape = (A.shape[0], B.shape[1])
    if mask is not None:
        check_matrix("mask", mask, may_be_dense=True)
        if mask.shape != shape:
            raise ValueError(f"the mask has the shape {mask.shape}, but the product {shape}")
    return shape, ws.result_type(A.dtype, B.dtype)


def _bytes(size: int | str) -> int:
    return parse_size(size) if isinstance(size, str) else size


def _at_least(least: int, name: str, value: int) -> int:
    if operator.index(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return value


def _given_bounds(chunks: tuple[Chunks, Chunks], shape: tuple[int, int]) -> list[list[int]]:
    if not isinstance(chunks, tuple) or len(chunks) != 2:
        raise TypeError(f"chunks must be a pair, for A's rows and B's columns, not {chunks!r}")
    for sizes, length in zip(chunks, shape, strict=True):
        if isinstance(sizes, tuple):
            for size in sizes:
                _at_least(0, "a chunk", size)
        elif isinstance(sizes, str):
            raise TypeError(f"a chunk is a number of rows or columns, not {sizes!r}: omit chunks")
        elif sizes != -1:
            _at_least(min(1, length), "a chunk", sizes)
    return [bounds_of(sizes) for sizes in normalize_chunks(chunks, shape)]


def _product(
    a: Operand,
    b: Operand,
    mask: Operand | None,
    rows: list[int],
    columns: list[int],
    settings: Settings,
    offset: int,
) -> Array:
    """The inner dimension is never cut, so each entry is summed by one task, as in one call."""
    graph = Graph()
    inner = [0, a.shape[1]]
    left = graph.tiles("left", a, rows, inner)
    right = graph.tiles("right", b, inner, columns)
    masks = {} if mask is None else graph.tiles("mask", mask, rows, columns)
    panels = [graph.add("panel", (j,), (Panel, key)) for (_, j), key in right.items()]
    join = partial(merge, settings=settings)
    for i, top in enumerate(rows[:-1]):
        tiles: list[Key] = []
        for j, panel in enumerate(panels):
            task = partial(multiply, settings=settings, offset=offset + top - columns[j])
            tiles.append(
                graph.add("multiply", (i, j), (task, left[i, 0], panel, masks.get((i, j))))
            )
        while settings.options["top_k"] is not None and len(tiles) > FAN_IN:
            tiles = [
                graph.add("merge", (i, len(tiles), j), (join, tiles[j : j + FAN_IN]))
                for j in range(0, len(tiles), FAN_IN)
            ]
        graph.add("matmul", (i, 0), (join, tiles))
    return graph.row_blocks("matmul", rows, b.shape[1], a.dtype)
