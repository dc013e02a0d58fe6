"""Stores an array of sparse blocks as a folder of ``.npz`` files, and opens such a folder."""

# mypy: allow-untyped-calls

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO
from uuid import uuid4

import numpy as np
import scipy.sparse as sp
from dask.array.core import Array
from dask.base import compute
from dask.delayed import delayed

import wgsparse as ws

from ._blocks import Graph, as_csr, bounds_of, check_matrix

if TYPE_CHECKING:
    from ._blocks import Csr

INDEX = "blocks.json"
# The files that `write` makes, bar the index. It deletes no others.
OURS = re.compile(r"rows-\d+-[0-9a-f]{32}\.npz|\.wgsparse-[0-9a-f]{32}\.tmp")


@contextmanager
def _atomic(path: Path) -> Iterator[BinaryIO]:
    """A file that gets its name when it is whole. Each try at a task has a draft of its own."""
    draft = path.with_name(f".wgsparse-{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _save(block: Csr, path: Path, compressed: bool) -> None:
    with _atomic(path) as file:
        sp.save_npz(file, block, compressed=compressed)


def _load(path: Path, shape: tuple[int, int], dtype: np.dtype[Any]) -> Csr:
    block: Csr = sp.csr_array(sp.load_npz(path))
    if (block.shape, block.dtype) != (shape, dtype):
        raise ValueError(f"{path} holds {block.shape} of {block.dtype}, not {shape} of {dtype}")
    return block


def _check_present(folder: Path, files: list[str]) -> None:
    if missing := set(files).difference(os.listdir(folder)):
        raise FileNotFoundError(f"{folder} lacks {len(missing)} of its blocks: {min(missing)}")


def write(array: Array, folder: str | os.PathLike[str], *, compressed: bool = False) -> None:
    """Computes a Dask array of sparse blocks into `folder`, one ``.npz`` file a row block.

    Each worker writes the blocks that it makes, so all must see the folder under the same path.
    The index ``blocks.json`` comes last. A matrix that was written there before stays readable
    until then, and its files are deleted afterwards.

    >>> import tempfile
    >>> A = sp.csr_array([[1, 2], [0, 3]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(ws.dask.matmul(A, A, device="cpu"), folder)
    ...     read(folder).compute().toarray().tolist()
    [[1, 8], [0, 9]]
    """
    if not isinstance(array, Array):
        raise TypeError(f"array must be a Dask array of sparse blocks, not {type(array)}")
    check_matrix("array", array)
    dtype = ws.result_type(array.dtype)
    folder = Path(folder).absolute()
    folder.mkdir(parents=True, exist_ok=True)

    graph, rows, width = Graph(), bounds_of(array.chunks[0]), array.shape[1]
    graph.tiles("rows", as_csr(array, dtype), rows, [0, width])
    blocks = graph.row_blocks("rows", rows, width, dtype).to_delayed().ravel()
    files = [f"rows-{i:06}-{graph.token}.npz" for i in range(len(blocks))]
    save = delayed(_save)
    compute([save(x, folder / file, compressed) for x, file in zip(blocks, files, strict=True)])

    _check_present(folder, files)
    index = {"dtype": dtype.name, "columns": int(width), "rows": [*map(int, rows)], "files": files}
    with _atomic(folder / INDEX) as file:
        file.write(json.dumps(index, indent=1).encode())
    for stale in filter(OURS.fullmatch, set(os.listdir(folder)).difference(files)):
        (folder / stale).unlink(missing_ok=True)


def read(folder: str | os.PathLike[str]) -> Array:
    """The matrix that `write` stored in `folder`, as a lazy Dask array of CSR row blocks."""
    folder = Path(folder).absolute()
    try:
        index = json.loads((folder / INDEX).read_bytes())
        dtype, width, rows = np.dtype(index["dtype"]), index["columns"], index["rows"]
        heights = [bottom - top for top, bottom in pairwise(rows)]
        blocks = list(zip(index["files"], heights, strict=True))
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{folder / INDEX} is no index of blocks: {error!r}") from error
    _check_present(folder, index["files"])
    graph = Graph()
    for i, (file, height) in enumerate(blocks):
        graph.add("read", (i, 0), (partial(_load, folder / file, (height, width), dtype),))
    return graph.row_blocks("read", rows, width, dtype)
