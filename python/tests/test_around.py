"""The operations around a product give what SciPy and NumPy do."""

import numpy as np
import pytest
import scipy.sparse as sp
from support import assert_canonical, assert_equal, assert_identical, cells, random

import wgsparse as ws

A = random(6, 5)


@pytest.mark.parametrize("shape", [(4, 6), (6, 4), (0, 3)], ids=str)
def test_the_diagonal_is_numpys(device, shape):
    a = random(*shape, "int32", density=0.7)
    assert_equal(ws.Matrix(a, device).diagonal(), a.toarray().diagonal())


@pytest.mark.parametrize("dtype", ["bool", "int32", "float32"])
def test_max_and_min_count_absent_entries_and_nan(device, dtype):
    full = np.array([[1, 2, 3], [-1, -2, -3], [0, -2, -1], [0, 0, 0], [4, 0, 5]]).astype(dtype)
    spoiled = [np.where(full == 2, np.float32("nan"), full)] if dtype == "float32" else []
    for a in full, full.T, *spoiled:
        g = ws.Matrix(a, device)
        for axis in None, 0, 1:
            assert_equal(g.max(axis), a.max(axis))
            assert_equal(g.min(axis), a.min(axis))


def test_rows_are_taken_as_numpy_takes_them(device):
    g = ws.Matrix(A, device)
    slices = np.s_[1:4], np.s_[4:1], np.s_[-2:99], np.s_[::-2], np.s_[2:, :]
    for key in *slices, [3, -1, 3], [], np.array([5, 0], "uint8"), np.arange(6) % 2 == 0:
        assert_canonical(g[key].to_scipy())
        assert_equal(g[key].to_scipy(), A.toarray()[key])


@pytest.mark.parametrize("key", [0, [6], [-7], [2**32], [0.5], [[0]], [True], np.s_[:, 1:], (0, 0)])
def test_other_indices_are_refused(key):
    with pytest.raises(IndexError):
        ws.Matrix(A, "cpu")[key]


def test_a_dense_row_or_column_scales_as_in_numpy(device):
    g = ws.Matrix(A, device)
    for shape in (6, 1), (1, 5), (5,):
        line = 2 ** cells(shape)
        assert_equal((g * line).to_scipy(), A.toarray() * line)
        assert_equal((line * g).to_scipy(), A.toarray() * line)
        assert_equal((g / line).to_scipy(), A.toarray() / line)
    assert (g * cells((5,), "int64")).dtype == "float64"
    with pytest.raises(ValueError, match=r"\(6, 1\)"):
        g * np.ones(6)


@pytest.mark.parametrize("dtype", ["int32", "float32", "complex64"])
def test_powers_and_moduli_are_numpys(device, dtype):
    a = random(4, 5, dtype)
    g = ws.Matrix(a, device)
    for power in 1, 2, 5:
        assert_equal((g**power).to_scipy(), a.toarray() ** power)
    roots, expected = (abs(g) ** 0.5).to_scipy(), abs(a.toarray()) ** 0.5
    assert roots.dtype == expected.dtype
    np.testing.assert_allclose(roots.toarray(), expected, rtol=1e-5)


def test_top_k_is_that_of_a_product(device):
    a = random(9, 30)
    g, eye = ws.Matrix(a, device), sp.eye_array(9, dtype="float32", format="csr")
    for k in 0, 3, 2**70:
        for largest, semiring in (True, "max-times"), (False, "min-times"):
            expected = ws.matmul(eye, a, semiring=semiring, top_k=k, device="cpu")
            assert_identical(g.top_k(k, largest=largest).to_scipy(), expected)


def test_expressions_see_each_stored_entry_and_its_place(device):
    a = random(6, 5, "int32")
    g, (row, column) = ws.Matrix(a, device), a.tocoo().coords
    mapped = g.map("a * b + row - column", 3).to_scipy()
    assert_equal(mapped.data, (3 * a.data + row - column).astype("int32"))
    kept = g.select("a > b && row >= column", 0.5).to_scipy()
    assert_equal(kept, np.tril(a.toarray().clip(0)))
    assert kept.data.all()


@pytest.mark.parametrize("dtype", ["bool", "int32", "uint32", "int64"])
def test_an_expression_of_integers_has_numpys_dtype(device, dtype):
    a = sp.csr_array(np.array([[1, 0, 3], [5, 2, 0], [0, 7, 1]], dtype))
    g, values = ws.Matrix(a, device), a.data.astype("float64")
    for text, expected in {
        "a / 2": values / 2,
        "a * 0.5": values / 2,
        "log(1 + a)": np.log1p(values),
        "pow(a, 2)": values**2,
    }.items():
        np.testing.assert_allclose(g.map(text).to_scipy().data, expected, strict=True)
    assert_equal(g.select("row < column").to_scipy(), np.triu(a.toarray(), 1))
    assert_equal(g.select("a / 2 > 1").to_scipy(), a.toarray() * (a.toarray() > 2))


def test_a_selection_keeps_the_values_that_its_test_rounds(device):
    a = np.int64([[2**60 + 1, -3]])
    assert_equal(ws.Matrix(a, device).select("a > b", 0.5).to_scipy(), a.clip(0))


@pytest.mark.parametrize(
    ("dtype", "call", "error", "words"),
    [
        ("float32", lambda g: g**0, ValueError, "fill"),
        ("float32", lambda g: g.map("a +"), ValueError, "expression"),
        ("float32", lambda g: g.map("a + b", [1, 2]), TypeError, "number"),
        ("float32", lambda g: g.top_k(-1), ValueError, "negative"),
        ("float32", lambda g: g[:0].max(0), ValueError, "no values"),
        ("float32", list, TypeError, "iterable"),
        ("complex64", lambda g: g**0.5, TypeError, "whole"),
        ("complex64", lambda g: g.top_k(1), ValueError, "order"),
        ("complex64", lambda g: g.max(), ValueError, "order"),
        ("uint64", lambda g: g.top_k(1), TypeError, "uint64"),
        ("uint64", lambda g: g.min(), TypeError, "uint64"),
        ("uint64", lambda g: g.select("a > 1"), TypeError, "uint64"),
    ],
)
def test_what_has_no_meaning_is_refused(dtype, call, error, words):
    with pytest.raises(error, match=words):
        call(ws.Matrix(random(3, 3, dtype), "cpu"))
