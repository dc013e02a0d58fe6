"""`gram` gives scikit-learn's kernels."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from support import FORMATS, assert_equal, in_any_form, matrices, random, snapshot

import wgsparse as ws

pairwise_kernels = pytest.importorskip("sklearn.metrics").pairwise_kernels
SVC = pytest.importorskip("sklearn.svm").SVC

KERNELS = [
    ("linear", {}),
    ("cosine", {}),
    ("poly", {}),
    ("polynomial", {"degree": 2, "gamma": 0.5, "coef0": -1}),
    ("rbf", {}),
    ("rbf", {"gamma": 0.1}),
]
sides = st.integers(1, 7)


@given(st.data(), sides, sides, sides, st.sampled_from(KERNELS), st.booleans())
def test_operands_of_any_form_give_scikit_learns_kernel(device, data, m, n, k, kernel, is_alone):
    dtypes = st.sampled_from(["float32", "float64", "int8", "bool"])
    plain = [data.draw(matrices(rows, k, data.draw(dtypes))) for rows in [m, n][: 2 - is_alone]]
    operands = [data.draw(in_any_form(it, [*FORMATS, "dense"])) for it in plain]
    before = snapshot(operands)
    got = ws.gram(*operands, kernel=kernel[0], **kernel[1], device=device)
    assert snapshot(operands) == before
    expected = pairwise_kernels(*(it.toarray() for it in plain), metric=kernel[0], **kernel[1])
    assert (type(got), got.shape, got.dtype) == (np.ndarray, expected.shape, expected.dtype)
    tolerance = 200 * np.finfo(got.dtype).eps
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("kernel", ["linear", "cosine", "poly", "rbf"])
def test_no_rows_give_no_cells_and_no_columns_are_as_zeros(device, kernel):
    assert ws.gram(random(0, 3), random(2, 3), kernel, device=device).shape == (0, 2)
    expected = pairwise_kernels(np.zeros((2, 1)), metric=kernel)
    np.testing.assert_allclose(ws.gram(random(2, 0), kernel=kernel, device=device), expected)


def test_resident_and_complex_operands_give_the_plain_product(device):
    x = random(5, 7, "complex64")
    assert_equal(ws.gram(ws.Matrix(x, device)), x @ x.T)


def test_an_svm_on_the_precomputed_kernel_decides_as_on_its_own(device):
    rng = np.random.default_rng(0)
    x = sp.csr_array(rng.random((90, 20)) * (rng.random((90, 20)) < 0.3))
    labels = x @ rng.normal(size=20) > 0
    train, test = x[:60], x[60:]
    own = SVC(kernel="rbf", gamma=0.3, tol=1e-9).fit(train.toarray(), labels[:60])
    options = {"kernel": "rbf", "gamma": 0.3, "device": device}
    ours = SVC(kernel="precomputed", tol=1e-9).fit(ws.gram(train, **options), labels[:60])
    np.testing.assert_allclose(
        ours.decision_function(ws.gram(test, train, **options)),
        own.decision_function(test.toarray()),
        atol=1e-5,
    )
