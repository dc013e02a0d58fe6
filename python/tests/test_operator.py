"""`aslinearoperator` serves SciPy's solvers."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse import linalg
from support import assert_equal, cells, random

import wgsparse as ws


def positive_definite(n):
    a = random(n, n, "float64", density=0.2)
    return a @ a.T + 20 * sp.eye_array(n)


@pytest.mark.parametrize("dtype", ["int32", "float64", "complex128"])
def test_each_product_is_that_of_scipys_operator(device, dtype):
    a = random(5, 7, dtype)
    ours, theirs = ws.aslinearoperator(a, device=device), linalg.aslinearoperator(a)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    for columns in (), (1,), (3,):
        x, y = cells((7, *columns), "complex128"), cells((5, *columns), "complex128")
        assert_equal(ours @ x, theirs @ x)
        assert_equal(ours.H @ y, theirs.H @ y)
        assert_equal(ours.T @ y, theirs.T @ y)


def test_a_sparse_operand_gives_scipys_matrix():
    a = random(5, 7, "complex64")
    operator = ws.aslinearoperator(a, device="cpu")
    assert_equal(operator.matmat(a.T), a @ a.T)
    assert_equal(operator.rmatmat(a), a.conj().T @ a)


def test_an_operator_can_be_pickled():
    a, x = random(5, 7), cells(7)
    assert_equal(pickle.loads(pickle.dumps(ws.aslinearoperator(a, device="cpu"))) @ x, a @ x)


def test_cg_solves_a_system(device):
    a, b = positive_definite(20), cells(20, "float64")
    x, info = linalg.cg(ws.aslinearoperator(ws.Matrix(a, device)), b, rtol=1e-12)
    assert info == 0
    np.testing.assert_allclose(x, np.linalg.solve(a.toarray(), b), atol=1e-10)


def test_eigsh_finds_the_greatest_eigenvalues(device):
    a = positive_definite(20)
    values, _ = linalg.eigsh(ws.aslinearoperator(a, device=device), k=3, v0=np.ones(20))
    np.testing.assert_allclose(values, np.linalg.eigvalsh(a.toarray())[-3:], rtol=1e-10)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_svds_finds_the_greatest_singular_values(device, dtype):
    a = random(20, 12, dtype)
    _, values, _ = linalg.svds(ws.aslinearoperator(a, device=device), k=3, v0=np.ones(12, dtype))
    expected = np.linalg.svd(a.toarray(), compute_uv=False)[2::-1]
    np.testing.assert_allclose(np.sort(values), expected, rtol=1000 * np.finfo(dtype).eps)
