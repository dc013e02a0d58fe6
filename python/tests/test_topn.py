"""`sp_matmul_topn` can stand in for sparse_dot_topn's."""

import importlib
import inspect

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from support import FORMATS, assert_equal, matrices, oracle, random, snapshot, stored

import wgsparse as ws

sides = st.integers(1, 7)


def rows_of(matrix):
    return np.split(matrix.data[: matrix.nnz], matrix.indptr[1:-1])


def test_the_signature_starts_with_sparse_dot_topns():
    theirs = inspect.signature(pytest.importorskip("sparse_dot_topn").sp_matmul_topn).parameters
    ours = list(inspect.signature(ws.sp_matmul_topn).parameters.values())[: len(theirs)]
    assert [(it.name, it.default) for it in ours] == [(n, it.default) for n, it in theirs.items()]


@given(
    data=st.data(),
    shape=st.tuples(sides, sides, sides),
    dtype=st.sampled_from(["float32", "int32"]),
    top_n=st.integers(1, 8),
    threshold=st.sampled_from([None, 0, 2, 1.5, -3]),
    sort=st.booleans(),
)
def test_each_row_has_sparse_dot_topns_values(device, data, shape, dtype, top_n, threshold, sort):
    theirs = pytest.importorskip("sparse_dot_topn").sp_matmul_topn
    m, k, n = shape
    a, b = data.draw(matrices(m, k, dtype)), data.draw(matrices(k, n, dtype))
    classes = st.sampled_from([sp.csr_matrix, sp.csc_matrix, sp.coo_matrix])
    is_transposed = k not in (m, n) and data.draw(st.booleans())
    operands = data.draw(classes)(a), data.draw(classes)(b.T if is_transposed else b)
    before = snapshot(operands)
    # Unsorted, its version 1.2 can give uninitialised entries where a sum is zero.
    expected = theirs(*(it.copy() for it in operands), top_n, threshold, sort=True)
    got = ws.sp_matmul_topn(*operands, top_n, threshold, sort, device=device)
    assert snapshot(operands) == before
    assert (type(got), got.shape, got.dtype) == (type(expected), expected.shape, expected.dtype)
    # The two may settle a tie differently, so the columns are held against the whole product.
    for ours, other in zip(rows_of(got), rows_of(expected), strict=True):
        assert_equal(ours if sort else np.sort(ours)[::-1], other)
    assert_equal(got, np.where(stored(got), (a @ b).toarray(), 0).astype(dtype))


@pytest.mark.parametrize("format", FORMATS)
def test_any_format_is_transposed_if_only_that_fits(format):
    a, b = abs(random(4, 6)), abs(random(8, 6, seed=1))
    values, kept = oracle(a, b.T, top_k=2)
    got = ws.sp_matmul_topn(a.asformat(format), b.asformat(format), 2, device="cpu")
    assert_equal(got, (values * kept).astype("float32"))


def test_two_csc_operands_are_both_transposed_if_only_that_fits():
    theirs = pytest.importorskip("sparse_dot_topn").sp_matmul_topn
    a, b = sp.csc_matrix(random(6, 4)), sp.csc_matrix(random(5, 6, seed=1))
    assert_equal(ws.sp_matmul_topn(a, b, 5, 0, device="cpu"), theirs(a, b, 5, 0))


def test_a_zero_does_not_take_the_place_of_a_negative_value(device):
    a = sp.csr_matrix(np.float32([[1, 1]]))
    b = sp.csr_matrix(np.float32([[1, -2, -1], [-1, -1, -1]]))
    product = (a @ b).toarray()
    got = ws.sp_matmul_topn(a, b, 1, device=device)
    assert_equal(got.data, product[product != 0].max(keepdims=True))


def test_scipy_knows_that_a_sorted_result_is_not_in_column_order():
    a = random(9, 9, density=0.8)
    ranked, plain = (ws.sp_matmul_topn(a, a, 4, sort=it, device="cpu") for it in (True, False))
    assert all((np.diff(row) <= 0).all() for row in rows_of(ranked))
    assert not ranked.has_sorted_indices
    ranked.sort_indices()
    assert_equal(ranked.indices, plain.indices)
    assert_equal(ranked.data, plain.data)


@pytest.mark.parametrize("index", [np.int32, np.int64])
@pytest.mark.parametrize("sort", [False, True])
def test_the_indices_have_the_asked_dtype(index, sort):
    a = random(5, 5)
    got = ws.sp_matmul_topn(a, a, 2, sort=sort, idx_dtype=index, device="cpu")
    assert got.indices.dtype == got.indptr.dtype == index


@pytest.mark.parametrize("n_blocks", [None, (1, 1), (2, 3)], ids=str)
def test_string_grouper_finds_the_same_matches(device, monkeypatch, n_blocks):
    string_grouper = pytest.importorskip("string_grouper")
    firms = ["Acme", "Acne", "Globex", "Initech", "Initrode", "Umbrella", "Hooli"]
    kinds = ["Corp", "Corporation", "Holdings Ltd", "Holding Limited"]
    names = pytest.importorskip("pandas").Series([f"{a} {b}" for a in firms for b in kinds])
    calls = []

    def matches():
        options = {"min_similarity": 0.4, "use_sp_matmul_rs": False, "n_blocks": n_blocks}
        found = string_grouper.match_strings(names, **options)
        return found.set_index(["left_index", "right_index"]).similarity.to_dict()

    def ours(*arguments, **options):
        calls.append(options)
        return ws.sp_matmul_topn(*arguments, **options, device=device)

    expected = matches()
    module = importlib.import_module("string_grouper.string_grouper")
    monkeypatch.setattr(module, "sp_matmul_topn", ours)
    assert matches() == pytest.approx(expected)
    assert calls
    assert len(expected) > len(names)
