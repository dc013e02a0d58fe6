"""A resident matrix for SciPy's solvers."""

from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._devices import DeviceLike
from ._matrix import Matrix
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

    def times(x: NDArray[Any]) -> NDArray[Any]:
        y: NDArray[Any] = matmul(matrix, x)
        return y

    def adjoint_times(x: NDArray[Any]) -> NDArray[Any]:
        y: NDArray[Any] = matmul(matrix.T, x.conj()).conj()
        return y

    return LinearOperator(
        matrix.shape,
        matvec=times,
        matmat=times,
        rmatvec=adjoint_times,
        rmatmat=adjoint_times,
        dtype=matrix.dtype,
    )
