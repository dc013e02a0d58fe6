"""Products of two matrices, whole or in blocks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from . import _native
from ._arrays import Arrays, arrays_of, from_library
from ._dense import Dense, as_dense, dense_result
from ._devices import DeviceLike, context_for
from ._dtypes import BOOL, DType, result_type
from ._formats import Host, as_row
from ._masks import as_mask, resident_mask
from ._matrix import Matrix, as_operand, choice_of, context_of, on_host, resident
from ._options import Options, checked_options
from ._progress import Progress, Reporter, reporter_for

# With no `memory`, a block on a GPU has this room, or this much for each entry of the operands.
_BLOCK_BYTES = 1 << 30
_SCRATCH_PER_ENTRY = 32


def matmul(
    A: object,
    B: object,
    *,
    mask: object = None,
    complement: bool = False,
    semiring: str = "plus-times",
    top_k: int | None = None,
    threshold: float | None = None,
    diagonal: bool = True,
    diagonal_offset: int = 0,
    memory: int | str | None = None,
    device: DeviceLike = None,
    progress: Progress = False,
) -> Any:  # noqa: ANN401
    """The product `A @ B` of SciPy matrices of any format, ndarrays or resident matrices.

    The result is a canonical `scipy.sparse.csr_array`, or a `Matrix` if an operand is one. With a
    dense operand it is an ndarray, unless entries are masked or pruned. With a `Dense`, as `B` or
    as a vector `A`, it is a Dense, and there can be no mask, pruning or `memory`.

    Parameters
    ----------
    mask
        Computes only the places where this has a stored entry; if it is boolean or dense, where
        it is true. `complement` computes the other places.
    semiring
        Such as "min-plus" or "plus-pair", or your own: "max(a, b); 0; abs(a - b)".
    top_k, threshold
        Keeps each row's `top_k` greatest values, and only values >= `threshold`. Under a "min-"
        semiring those are the least, and <=. Ties go to the lower column, and NaN is dropped.
    diagonal
        False drops the entries whose column is their row plus `diagonal_offset`, before `top_k`.
    memory
        A cap such as "2G" on the GPU's scratch and its part of the result, not on the operands.
    device
        None for the best GPU or else the CPU; "cpu", "wgpu", "cuda", or one of `devices()`.
    progress
        True shows a bar during long work. A function gets a stage's name and the fraction done.

    Examples
    --------
    >>> import scipy.sparse as sp
    >>> X = sp.csr_array([[3, 0], [2, 1], [0, 4]])
    >>> matmul(X, X.T, top_k=1, diagonal=False).toarray()
    array([[0, 6, 0],
           [6, 0, 0],
           [0, 4, 0]])
    """
    if isinstance(A, Dense) or isinstance(B, Dense):
        if (
            complement
            or not diagonal
            or any(it is not None for it in (mask, top_k, threshold, memory))
        ):
            raise TypeError(
                "a product with a Dense has no mask, pruning or memory: call to_numpy()"
            )
        with reporter_for(progress) as reporter:
            return _resident_product(A, B, semiring, device, reporter)
    left, right = as_operand(A, "A", vectors=True), as_operand(B, "B", vectors=True)
    a = as_row(left) if left.ndim == 1 else left
    b = as_row(right).T if right.ndim == 1 else right
    if mask is not None and left.ndim != right.ndim:
        places = as_operand(mask, "mask", vectors=True)
        if places.ndim == 1:
            mask = as_row(places) if left.ndim == 1 else as_row(places).T
    dtype, mask, device = result_type(a.dtype, b.dtype), as_mask(mask), choice_of(device, a, b)
    options = checked_options(
        dtype, mask, complement, semiring, top_k, threshold, diagonal, diagonal_offset, memory
    )
    with reporter_for(progress) as reporter:
        result = _product(a, b, mask, dtype, options, device, reporter)
    if left.ndim == right.ndim == 1:
        return result[0, 0]
    if left.ndim == 1 or right.ndim == 1:
        return on_host(result).reshape(result.shape[0] * result.shape[1])
    return result


def _resident_product(
    A: object, B: object, semiring: str, device: DeviceLike, reporter: Reporter | None
) -> Any:  # noqa: ANN401
    """A product with a Dense, which stays on its device."""
    a: Host
    b: Host
    a, b = (
        as_dense(it, name) if isinstance(it, Dense) else as_operand(it, name, vectors=True)
        for it, name in ((A, "A"), (B, "B"))
    )
    if a.shape[-1] != b.shape[0]:
        raise ValueError(f"cannot multiply the shapes {a.shape} and {b.shape}")
    dtype, ndim = result_type(a.dtype, b.dtype), a.ndim + b.ndim - 2
    context = context_of(device, dtype, a, b)
    checked_options(dtype, None, False, semiring)
    is_plain = semiring == Options().semiring
    if ndim == 0 and is_plain and not (sp.issparse(a) or sp.issparse(b)):
        return a.dot(b) if isinstance(a, Dense) else b.dot(a)
    if isinstance(a, Dense):
        if a.ndim != 1 or isinstance(b, Dense) or not is_plain:
            raise TypeError(
                "a Dense on the left must be a vector, under plus-times, by a matrix that is not a "
                "Dense: transpose the product, or call to_numpy()"
            )
        a, b = b if b.ndim == 1 else b.T, a
    matrix = resident(as_row(a) if a.ndim == 1 else a, context, dtype)
    return dense_result(matrix.matmul_dense(b._in(dtype), semiring, reporter), dtype, ndim)


def _product(
    a: Host,
    b: Host,
    mask: Host,
    dtype: DType,
    options: Options,
    device: DeviceLike,
    reporter: Reporter | None,
) -> Host:
    context = context_for(device, dtype)
    has_dense_side = isinstance(a, np.ndarray) or isinstance(b, np.ndarray)
    is_dense = has_dense_side and mask is None and not options.prunes
    if not is_dense and (isinstance(a, Matrix) or isinstance(b, Matrix)):
        left, right = resident(a, context, dtype), resident(b, context, dtype)
        places = None if mask is None else resident_mask(mask, context)
        return Matrix._of(left.matmul(right, places, options, reporter), dtype, device)
    if isinstance(a, Matrix) and options.memory is None:
        x = arrays_of(np.ascontiguousarray(b), dtype)
        y = resident(a, context, dtype).matmul_dense(x, options.semiring, reporter)
        return dense_result(y, dtype, 2)
    if isinstance(b, Matrix) and options == Options() and a.shape[1] == b.shape[0]:
        return _product(b.T, a.T, None, dtype, options, device, reporter).T
    operands = _operands(a, b, mask, dtype)
    return from_library(_native.matmul(context, operands, options, reporter), dtype)


def _operands(
    a: Host, b: Host, mask: Host, dtype: DType
) -> tuple[Arrays, Arrays | None, Arrays | None]:
    left = arrays_of(on_host(a), dtype)
    right = None if b is a else arrays_of(on_host(b), dtype)
    if mask is None:
        return left, right, None
    return left, right, left if mask is a else arrays_of(on_host(mask), BOOL)


def matmul_blocks(
    A: object,
    B: object,
    *,
    mask: object = None,
    complement: bool = False,
    semiring: str = "plus-times",
    top_k: int | None = None,
    threshold: float | None = None,
    diagonal: bool = True,
    diagonal_offset: int = 0,
    memory: int | str | None = None,
    device: DeviceLike = None,
    progress: Progress = False,
) -> Iterator[tuple[int, Any]]:
    """`matmul` for a result larger than memory: yields each block of rows after its first row.

    A block is a csr_array or an ndarray. `memory` bounds it: by default to 64 MiB on the CPU, and
    on a GPU to 1 GiB or what the operands' scratch needs. The result is counted before the first
    block, which for a masked or pruned one of several blocks doubles the work.

    >>> import scipy.sparse as sp
    >>> A = sp.eye_array(1000, format="csr")
    >>> sum(block.nnz for first_row, block in matmul_blocks(A, A, memory="1M"))
    1000
    """
    a, b = as_operand(A, "A"), as_operand(B, "B")
    dtype, mask = result_type(a.dtype, b.dtype), as_mask(mask)
    options = checked_options(
        dtype, mask, complement, semiring, top_k, threshold, diagonal, diagonal_offset, memory
    )
    context = context_for(choice_of(device, a, b), dtype)
    left, right, places = _operands(a, b, mask, dtype)
    if a.shape[0] == 0 or b.shape[1] == 0:
        # An empty result is still one block, so that the blocks can be stacked.
        whole = _native.matmul(context, (left, right, places), options, None)
        return iter([(0, from_library(whole, dtype))])
    if memory is None and context.description[0] != "cpu":
        entries = max(left.values.size, (right or left).values.size)
        options = options._replace(memory=max(_BLOCK_BYTES, _SCRATCH_PER_ENTRY * entries))
    copies = left.copied(), right and right.copied(), places and places.copied()
    with reporter_for(progress) as reporter:
        blocks = _native.matmul_blocks(context, copies, options, reporter)
    return _numbered(blocks, dtype, a.shape[0], progress)


def _numbered(
    blocks: _native.Blocks, dtype: DType, rows: int, progress: Progress
) -> Iterator[tuple[int, Any]]:
    done = 0
    with reporter_for(progress) as reporter:
        while (output := blocks.next_block()) is not None:
            first_row, done = done, done + output[0][0]
            if reporter:
                reporter("rows", done / max(rows, 1))
            yield first_row, from_library(output, dtype)
            del output
