"""Conjugate gradients."""

import operator
from typing import Any

import numpy as np

from ._arrays import check_on_host
from ._dense import as_dense, dense_operand, dense_result
from ._devices import DeviceLike
from ._dtypes import result_type
from ._matrix import as_operand, context_of, resident

_MOST_ITERATIONS = 2**32 - 1


def cg(
    A: object,
    b: object,
    x0: object = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: object = None,
    device: DeviceLike = None,
) -> tuple[Any, int]:
    """Solves `A @ x = b` by conjugate gradients, as SciPy's `cg` does, all on the device.

    `A` is a SciPy matrix, an ndarray or a resident Matrix, and must be symmetric, or Hermitian, and
    positive definite. `b` is a vector, or has a column for each right-hand side.

    Parameters
    ----------
    x0
        Where to start, in the shape of `b`; zero by default.
    rtol, atol
        A solution has `norm(b - A @ x) <= max(rtol * norm(b), atol)`. Unlike in SciPy, that is
        checked on the true residual, so a tolerance that rounding rules out is reported as missed.
    maxiter
        The budget of iterations; ten times the rows by default.
    M
        A preconditioner: "jacobi", or a matrix that is close to the inverse of `A`.
    device
        None for the best GPU or else the CPU; "cpu", "wgpu", "cuda", or one of `devices()`.

    Returns
    -------
    x
        The last iterate, in the shape of `b`, and a Dense if `b` is one. Integers are solved for
        in float64.
    info
        0 if every column is solved. -1 if one broke down, since `A` or `M` is not positive definite
        or a value is not finite. Otherwise the most iterations of an unsolved column, at least 1.

    >>> x, info = cg([[4.0, 1.0], [1.0, 3.0]], [6.0, 7.0], rtol=1e-8)
    >>> x.round(6), info
    (array([1., 2.]), 0)
    """
    check_on_host(rtol=rtol, atol=atol)
    matrix, right = as_operand(A, "A"), as_dense(b, "b")
    guess = None if x0 is None else as_dense(x0, "x0")
    if guess is not None and (*guess.shape, 1)[:2] != (*right.shape, 1)[:2]:
        raise ValueError(f"x0 has the shape {guess.shape}, but b has {right.shape}")
    is_jacobi = isinstance(M, str)
    if is_jacobi and M != "jacobi":
        raise ValueError(f'M must be "jacobi" or a matrix, not {M!r}')
    inverse = None if M is None or is_jacobi else as_operand(M, "M")
    if inverse is not None and inverse.shape != matrix.shape:
        raise ValueError(f"M has the shape {inverse.shape}, but A has {matrix.shape}")
    limit = 10 * matrix.shape[0] if maxiter is None else operator.index(maxiter)
    if limit < 0:
        raise ValueError(f"maxiter must not be negative, but is {limit}")

    dtype = result_type(*(it.dtype for it in (matrix, right, guess, inverse) if it is not None))
    dtype = dtype if dtype.kind in "fc" else np.dtype(np.float64)
    context = context_of(device, dtype, matrix, inverse, right, guess)
    output, columns = resident(matrix, context, dtype).cg(
        (dense_operand(right, dtype), None if guess is None else dense_operand(guess, dtype)),
        (rtol, atol, min(limit, _MOST_ITERATIONS)),
        is_jacobi,
        None if inverse is None else resident(inverse, context, dtype),
    )
    x = dense_result(output, dtype, right.ndim)
    if any(ending == "breakdown" for ending, _ in columns):
        return x, -1
    return x, max((max(count, 1) for ending, count in columns if ending != "solved"), default=0)
