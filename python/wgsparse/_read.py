"""Reads a matrix from a file."""

import os
from typing import Any

from . import _native
from ._arrays import from_library
from ._options import whole_number


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    index_base: int | None = None,
    features: int | None = None,
    columns: str | None = None,
    names: bool = False,
    semiring: str = "plus-times",
    return_labels: bool = False,
) -> Any:  # noqa: ANN401
    """Reads Matrix Market, an edge list, LIBSVM, `.npz` or `.npy`, plain or compressed.

    The result is a csr_array in the file's own type, or an ndarray for a dense file. A path such
    as "gen:grid5:100" generates a workload. The keywords state what a file leaves open, as the
    command line's flags of those names do; repeated entries combine by the add of `semiring`.
    With `return_labels` the result is a pair: the matrix, and what the file calls each row.

    >>> read("gen:grid5:4").shape
    (16, 16)
    """
    if index_base not in (None, 0, 1):
        raise ValueError(f"index_base must be 0 or 1, not {index_base!r}")
    if features is not None and whole_number(features, "features") >= 2**32:
        raise ValueError(f"{features} features are too many")
    # This refuses a wrong semiring with a ValueError that says why.
    _native.keeps_least(semiring)
    stated: dict[str, object] = {
        "format": format,
        "index_base": index_base,
        "features": features,
        "columns": columns,
        "names": bool(names),
        "semiring": semiring,
    }
    (shape, indices, values, _), dtype, labels = _native.read(path, stated)
    matrix = from_library((shape, indices, values.astype(dtype, copy=False), False), dtype)
    if not return_labels:
        return matrix
    return matrix, range(labels, labels + shape[0]) if isinstance(labels, int) else labels
