"""Operands are read where they lie, and results become NumPy's without a copy."""

import gc
import tracemalloc
import weakref
from contextlib import suppress

import numpy as np
import pytest
import scipy.sparse as sp
from support import assert_canonical, assert_equal, cells, disguised, random

import wgsparse as ws

LONG = 50_000


def traced(call):
    """The result, and the most that Python and NumPy had allocated. The library's is not seen."""
    call()
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("format", "index", "layout"),
    [("csr", "int32", "plain"), ("csr", "int64", "read-only"), ("csc", "int32", "plain")],
)
def test_neither_sparse_operands_nor_the_result_are_copied(device, format, index, layout):
    a = disguised(random(LONG // 100, 100, density=1), format, index=index, layout=layout)
    identity = sp.eye_array(100, dtype="float32", format="csr")
    c, peak = traced(lambda: ws.matmul(a, identity, device=device))
    assert peak < a.data.nbytes / 2
    assert_equal(c, a)


@pytest.mark.parametrize("order", "CF")
def test_neither_a_dense_operand_nor_the_result_is_copied(device, order):
    x = np.asarray(cells((100, LONG // 100)), order=order)
    identity = sp.eye_array(100, dtype="float32", format="csr")
    y, peak = traced(lambda: ws.matmul(identity, x, device=device))
    assert peak < x.nbytes / 2
    assert_equal(y, x)


def test_a_copy_would_be_seen():
    a = disguised(random(LONG // 100, 100, density=1), "csr", layout="strided")
    _, peak = traced(lambda: ws.matmul(a, sp.eye_array(100, dtype="float32"), device="cpu"))
    assert peak > a.data.nbytes


def test_results_are_writable_and_share_nothing_with_operands(device):
    a, x = random(6, 6, density=1), cells((6, 6))
    identity = sp.eye_array(6, dtype="float32", format="csr")
    c = ws.matmul(a, identity, mask=a, device=device)
    y = ws.matmul(identity, x, device=device)
    for array in c.data, c.indices, c.indptr, y, ws.Matrix(a, device) @ x:
        assert array.flags.writeable and array.flags.aligned
        assert not any(np.shares_memory(array, it) for it in (a.data, a.indices, a.indptr, x))


def test_a_result_works_in_scipys_own_methods(device):
    a = random(9, 9)
    c, expected = ws.matmul(a, a, device=device), a @ a
    assert c.indices.dtype == c.indptr.dtype == np.int32
    for it in c, expected:
        it.eliminate_zeros()
        it.resize(12, 8)
        it *= 2
    assert_equal(c[1:].T @ c[1:], expected[1:].T @ expected[1:])


@pytest.mark.parametrize("width", [2**31 - 1, 2**31, 2**32 - 1])
def test_indices_have_64_bits_when_the_shape_needs_them(device, width):
    a, narrow = random(4, 3, density=1), random(3, 3, density=1)
    places = np.array([0, 2**30, width - 1])
    b = sp.csr_array((narrow.data, places[narrow.indices], narrow.indptr), shape=(3, width))
    for c in ws.matmul(a, b, device=device), (ws.Matrix(a, device) @ b).to_scipy():
        assert_canonical(c)
        assert c.shape == (4, width)
        assert c.indices.dtype == c.indptr.dtype == (np.int32 if width < 2**31 else np.int64)
        np.testing.assert_array_equal(c.indices, np.tile(places, 4))
        assert_equal(c.data, (a @ narrow.toarray()).ravel())


CALLS = {
    "matmul": lambda a, device: ws.matmul(a, a, mask=a, device=device),
    "refused matmul": lambda a, device: ws.matmul(a, np.ones((2, 2), a.dtype), device=device),
    "matmul_blocks": lambda a, device: ws.matmul_blocks(a, a, device=device),
    "gram": lambda a, device: ws.gram(a, device=device),
    "triangles": lambda a, device: ws.triangles(a, device=device),
    "Matrix": lambda a, device: ws.Matrix(a, device),
    "Matrix's sum": lambda a, device: ws.Matrix(a, device) + a,
    "Matrix's product": lambda a, device: ws.Matrix(a, device) @ a.data[:6],
    "plan": lambda a, device: ws.plan(a, a, mask=a, device=device),
    "sp_matmul_topn": lambda a, device: ws.sp_matmul_topn(a, a, 2, sort=True, device=device),
}


@pytest.mark.parametrize("name", CALLS)
def test_an_operand_is_freed_while_the_result_lives(device, name):
    a = random(6, 6)
    a.data, a.indices, a.indptr = arrays = [it.copy() for it in (a.data, a.indices, a.indptr)]
    watched, results = [weakref.ref(it) for it in arrays], []
    with suppress(ValueError):
        results.append(CALLS[name](a, device))
    assert bool(results) != name.startswith("refused")
    del a, arrays
    assert [it() for it in watched] == [None] * 3


def test_a_matrix_is_freed_without_the_garbage_collector(device):
    g = ws.Matrix(random(6, 6), device)
    watched = [weakref.ref(it) for it in (g, g.T, g.T.T)]
    gc.disable()
    try:
        del g
        assert [it() for it in watched] == [None] * 3
    finally:
        gc.enable()
