"""The call of sparse_dot_topn, with its meaning."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike

from . import _native
from ._arrays import arrays_of, check_on_host
from ._devices import DeviceLike
from ._dtypes import DType, result_type
from ._formats import Host, compressed
from ._products import matmul, matmul_blocks
from ._progress import Progress


def sp_matmul_topn(
    A: Host,
    B: Host,
    top_n: int,
    threshold: float | None = None,
    sort: bool = False,
    density: float | None = None,
    n_threads: int | None = None,
    idx_dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    progress: Progress = False,
) -> Any:  # noqa: ANN401
    """Each row's `top_n` greatest values of `A @ B` as a csr_matrix, in place of sparse_dot_topn's.

    As there, values must be greater than `threshold`, zeros are dropped, `sort` puts each row's
    greatest first, and `B` is transposed if only that fits. Ties go to the lower column.
    `density` and `n_threads` are ignored.

    >>> A = sp.csr_matrix([[1, 2], [0, 3]])
    >>> sp_matmul_topn(A, A, top_n=1).toarray()
    array([[0, 8],
           [0, 9]])
    """
    if not all(sp.issparse(it) for it in (A, B)) or not A.ndim == B.ndim == 2:
        raise TypeError("A and B must be sparse matrices")
    if idx_dtype is not None and np.dtype(idx_dtype) not in (np.int32, np.int64):
        raise TypeError(f"idx_dtype must be int32 or int64, not {idx_dtype}")
    check_on_host(threshold=threshold)
    are_csc = A.format == B.format == "csc"
    A, B = (compressed(it, result_type(it.dtype)) for it in (A, B))
    if are_csc and A.shape[1] != B.shape[0] and A.shape[0] == B.shape[1]:
        A, B = A.T, B.T
    elif B.shape[0] != A.shape[1] == B.shape[1]:
        B = B.T
    least = None if threshold is None else _just_above(threshold, result_type(A.dtype, B.dtype))
    best = matmul(A, B, top_k=top_n, threshold=least, device=device, progress=progress)
    if not best.data.all():
        best = _without_zeros(best, A, B, top_n, least, device)

    result: Host = sp.csr_matrix(best)
    if sort:
        places = _native.ranking(arrays_of(best, best.dtype))
        result.data, result.indices = best.data[places], best.indices[places]
    else:
        result.has_canonical_format = True
    if idx_dtype is not None and np.dtype(idx_dtype) == np.int64:
        result.indptr, result.indices = (
            it.astype(np.int64) for it in (result.indptr, result.indices)
        )
    return result


def _just_above(threshold: float, dtype: DType) -> Any:  # noqa: ANN401
    """The least value that passes. For integers the threshold is rounded first."""
    if dtype.kind != "f":
        return round(threshold) + 1 if np.isfinite(threshold) else threshold
    with np.errstate(over="ignore", under="ignore"):
        return np.nextafter(dtype.type(threshold), dtype.type(np.inf))


def _without_zeros(
    best: Host, A: Host, B: Host, top_n: int, least: float | None, device: DeviceLike
) -> Host:
    """A sum that cancels may have taken the place of a negative one, so those are chosen again."""
    if all(it.data.min(initial=0) >= 0 for it in (A, B)):
        best.eliminate_zeros()
        return best
    blocks = []
    for _, block in matmul_blocks(A, B, threshold=least, device=device):
        block.eliminate_zeros()
        identity = sp.eye_array(block.shape[0], dtype=block.dtype, format="csr")
        blocks.append(matmul(identity, block, top_k=top_n, device="cpu"))
    return sp.vstack(blocks, format="csr")
