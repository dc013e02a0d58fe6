"""A resident matrix for SciPy's solvers."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ._devices import DeviceLike
from ._formats import Host
from ._matrix import Matrix, on_host
from ._products import matmul

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator


def aslinearoperator(A: object, *, device: DeviceLike = None) -> "LinearOperator[Any]":
    """A `LinearOperator` for `cg`, `eigsh`, `svds` and the like. Only vectors travel at each step.

    >>> from scipy.sparse.linalg import cg
    >>> x, info = cg(aslinearoperator([[2.0, 0.0], [0.0, 4.0]]), [2.0, 2.0])
    >>> x.round(6)
    array([1. , 0.5])
    """
    # It is slow to import.
    from scipy.sparse.linalg import LinearOperator

    matrix = A if isinstance(A, Matrix) and device is None else Matrix(A, device)
    times, adjoint_times = partial(_times, matrix), partial(_adjoint_times, matrix)
    return LinearOperator(
        matrix.shape,
        matvec=times,
        matmat=times,
        rmatvec=adjoint_times,
        rmatmat=adjoint_times,
        dtype=matrix.dtype,
    )


def _times(matrix: Matrix, x: Host) -> Host:
    return on_host(matmul(matrix, x))


def _adjoint_times(matrix: Matrix, x: Host) -> Host:
    return _times(matrix.T, x.conj()).conj()
