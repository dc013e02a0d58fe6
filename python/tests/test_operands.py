"""Any form of operand gives NumPy's product, and is left as it was."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DTYPES,
    FORMATS,
    LAYOUTS,
    VECTOR_FORMATS,
    assert_canonical,
    assert_equal,
    cells,
    disguised,
    in_any_form,
    laid_out,
    matrices,
    product_dtype,
    random,
    seeds,
    sides,
    snapshot,
    stored,
)

import wgsparse as ws


def numpys(a, b):
    dtype = product_dtype(a.dtype, b.dtype)
    a, b = (it.toarray() if sp.issparse(it) else it for it in (a, b))
    return a.astype(dtype) @ b.astype(dtype)


@given(st.data(), sides, sides, sides, st.sampled_from(DTYPES), st.sampled_from(DTYPES))
def test_operands_of_any_form_give_numpys_product_and_stay_unchanged(
    device, data, m, k, n, left, right
):
    a, b = data.draw(matrices(m, k, left)), data.draw(matrices(k, n, right))
    operands = [data.draw(in_any_form(it, [*FORMATS, "dense"])) for it in (a, b)]
    before = snapshot(operands)
    c = ws.matmul(*operands, device=device)
    assert snapshot(operands) == before
    assert_equal(c, numpys(a, b))
    if all(map(sp.issparse, operands)):
        assert_canonical(c)
    else:
        assert type(c) is np.ndarray


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_read_in_every_layout_class_and_index_width(format):
    a = random(4, 6)
    for layout in LAYOUTS:
        for kind, index in ("array", "int32"), ("matrix", "int64"):
            operand = disguised(a, format, kind, index, layout, seed=1)
            before = snapshot(operand)
            assert_equal(ws.matmul(operand, a.T, device="cpu"), numpys(a, a.T))
            assert_equal(ws.Matrix(operand, "cpu").to_scipy(), a)
            assert snapshot(operand) == before


@pytest.mark.parametrize("layout", LAYOUTS)
def test_empty_arrays_are_read_in_every_layout(layout):
    a = disguised(random(3, 3, "float64", density=0), "csr", layout=layout)
    assert ws.matmul(a, a, device="cpu").nnz == 0
    assert ws.matmul(a, laid_out(np.ones((3, 0)), layout), device="cpu").shape == (3, 0)


@pytest.mark.parametrize("dtype", DTYPES)
def test_each_dtype_gives_numpys_product(device, dtype):
    a = random(6, 6, dtype)
    assert_equal(ws.matmul(a, a, device=device), numpys(a, a))


def test_each_pair_of_dtypes_gives_numpys_result_type_or_a_wider_one():
    for left in DTYPES:
        for right in [*DTYPES, "float16"]:
            a, b = random(3, 4, left), cells((4, 2), right)
            assert ws.result_type(left, right) == product_dtype(left, right)
            assert_equal(ws.matmul(a, b, device="cpu"), numpys(a, b))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "float16"])
def test_narrow_dtypes_widen_before_they_overflow(device, dtype):
    a = np.full((2, 40), 127, dtype)
    assert_equal(ws.matmul(a, a.T, device=device), numpys(a, a.T))


@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "uint64"])
def test_wide_integers_are_exact_and_wrap_as_numpys_do(device, dtype):
    limits = np.iinfo(dtype)
    a = np.random.default_rng(0).integers(limits.min, limits.max, (5, 5), dtype)
    assert_equal(ws.matmul(sp.csr_array(a), sp.csr_array(a), device=device), a @ a)


def test_float64_keeps_its_precision(device):
    a = sp.csr_array(np.random.default_rng(0).random((9, 9)))
    np.testing.assert_allclose(ws.matmul(a, a, device=device).toarray(), numpys(a, a), rtol=1e-14)


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_a_repeated_true_counts_once(device, format):
    a, b = random(6, 6, bool), random(6, 6)
    assert_equal(ws.matmul(disguised(a, format, seed=0), b, device=device), numpys(a, b))


@pytest.mark.parametrize("other", ["bool", "float32"])
def test_any_byte_but_zero_is_true(device, other):
    a, b = random(5, 5, "uint8"), random(5, 5, other)
    odd = sp.csr_array((a.data.view(bool), a.indices, a.indptr), shape=a.shape)
    expected = numpys(a.astype(bool), b)
    assert_equal(ws.matmul(odd, b, device=device), expected)
    assert_equal(ws.matmul(a.toarray().view(bool), b, device=device), expected)


@given(st.data(), sides, sides, seeds, st.sampled_from(["dense", *VECTOR_FORMATS]))
def test_a_vector_loses_its_dimension_as_in_numpy(device, data, m, n, seed, format):
    n = n if format == "dense" else n + 1
    a, x = data.draw(matrices(m or 1, n, "float32")), cells(n, seed=seed)
    vector = x if format == "dense" else sp.coo_array(x).asformat(format)
    for left, right in (a, vector), (vector, a.T), (a.toarray(), vector), (vector, vector):
        y = ws.matmul(left, right, device=device)
        assert_equal(y, numpys(left, right))
        assert sp.issparse(y) == (y.ndim == 1 and sp.issparse(left) and sp.issparse(right))


def test_lists_numpys_matrix_class_and_broadcast_arrays_are_dense_operands():
    a, x = random(3, 3, "int64"), np.broadcast_to(np.arange(3, dtype="int64"), (3, 3))
    for operand in x, x.tolist(), sp.csr_matrix(x).todense():
        c = ws.matmul(a, operand, device="cpu")
        assert type(c) is np.ndarray
        assert_equal(c, a @ x)


def test_spare_room_after_the_last_entry_is_not_read():
    a = random(4, 4)
    roomy = a.copy()
    roomy.indices, roomy.data = np.append(a.indices, [-5, 99]), np.append(a.data, a.data[:2])
    assert_equal(ws.matmul(roomy, roomy, device="cpu"), a @ a)


def test_diagonals_outside_the_shape_hold_nothing():
    values, far = cells((3, 4)), np.iinfo(np.int32)
    a = sp.dia_array((values, [far.min, 1, far.max]), shape=(4, 4))
    assert_equal(ws.Matrix(a, "cpu").to_scipy(), np.diag(values[1, 1:], 1))


def test_a_sum_that_cancels_stays_stored(device):
    a = random(9, 9, density=0.6)
    c = ws.matmul(a, a, device=device)
    assert_equal(stored(c), stored(a) @ stored(a))
    assert c.nnz > (a @ a).nnz


def test_nan_and_infinity_reach_only_the_entries_that_they_do_in_scipy(device):
    a = random(9, 9, density=0.3)
    a.data = abs(a.data) + 1
    a.data[[0, 7]] = np.nan, np.inf
    assert_equal(ws.matmul(a, a, device=device), a @ a)


def test_a_larger_product_with_uneven_rows_is_scipys(device):
    a = ws.read("gen:rmat:8:4").astype("float32")
    a.data = cells(a.nnz)
    assert_equal(ws.matmul(a, a.T, device=device), a @ a.T)
