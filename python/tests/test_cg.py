"""Conjugate gradients, against SciPy's solvers."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve

import wgsparse as ws

ROWS = 200


def band(diagonal: object, above: complex = -1.0) -> sp.csr_array:
    sides = np.full(ROWS - 1, above)
    middle = np.broadcast_to(diagonal, ROWS)
    return sp.diags_array([sides.conj(), middle, sides], offsets=[-1, 0, 1], format="csr")


def right_sides(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).standard_normal(shape)


@pytest.mark.parametrize("shape", [(ROWS,), (ROWS, 1), (ROWS, 2)])
def test_the_solution_is_scipys_in_the_shape_of_b(device: str, shape: tuple[int, ...]) -> None:
    A, b = band(2.1), np.asfortranarray(right_sides(*shape))
    x, info = ws.cg(ws.Matrix(A, device), b, rtol=1e-10)
    assert (info, x.shape, x.dtype) == (0, shape, np.float64)
    np.testing.assert_allclose(x, spsolve(A, b).reshape(shape), atol=1e-7)


def test_a_preconditioner_or_a_guess_solves_within_a_small_budget(device: str) -> None:
    A, b = band(3.0 + np.arange(ROWS) ** 2), right_sides(ROWS)
    assert ws.cg(A, b, maxiter=10, device=device)[1] == 10
    inverse, solution = sp.diags_array(1 / A.diagonal()), spsolve(A, b)
    for options in {"M": "jacobi"}, {"M": inverse}, {"x0": solution}:
        x, info = ws.cg(A, b, maxiter=10, device=device, **options)
        assert info == 0
        assert np.linalg.norm(b - A @ x) <= 1e-5 * np.linalg.norm(b)
        assert not np.shares_memory(x, solution)


def test_info_tells_what_is_no_solution(device: str) -> None:
    b = right_sides(ROWS)
    assert ws.cg(band(-3.0), b, device=device)[1] == -1
    assert ws.cg(band(3.0), b, maxiter=0, device=device)[1] == 1
    assert ws.cg(band(2.7), b, rtol=1e-30, device=device)[1] > 0
    x, info = ws.cg(band(3.0), np.zeros(ROWS), b, device=device)
    assert info == 0
    assert not x.any()


@pytest.mark.parametrize(
    ("A", "given", "solved_in"),
    [
        (band(4).astype(np.int32), np.int32, np.float64),
        (band(4.0).astype(np.float32), np.float32, np.float32),
        (band(4.0, 1j).tocsc(), np.float64, np.complex128),
        (band(4.0).toarray(), np.float32, np.float64),
    ],
)
def test_types_and_formats(A: np.ndarray, given: type, solved_in: type) -> None:
    x, info = ws.cg(A, np.ones(ROWS, given), device="cpu")
    assert (info, x.dtype) == (0, solved_in)
    np.testing.assert_allclose(A @ x, 1, atol=1e-3)


@pytest.mark.parametrize(
    ("error", "changed"),
    [
        (ValueError, {"A": band(3.0)[:, 1:]}),
        (ValueError, {"b": np.ones(3)}),
        (ValueError, {"x0": np.ones(3)}),
        (ValueError, {"M": "ilu"}),
        (ValueError, {"M": np.eye(3)}),
        (ValueError, {"rtol": -1.0}),
        (ValueError, {"maxiter": -1}),
        (TypeError, {"maxiter": 1.5}),
        (TypeError, {"b": band(3.0)}),
        (TypeError, {"M": len}),
    ],
)
def test_bad_arguments_are_refused(error: type[Exception], changed: dict[str, object]) -> None:
    with pytest.raises(error):
        ws.cg(**{"A": band(3.0), "b": np.ones(ROWS), "device": "cpu", **changed})
