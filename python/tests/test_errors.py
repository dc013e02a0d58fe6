"""Wrong input gives one of Python's usual errors, which says what is wrong."""

import sys

import numpy as np
import pytest
import scipy.sparse as sp
from support import assert_equal, output_of, random

import wgsparse as ws

A, WIDE = random(4, 4), random(4, 5)


@pytest.mark.parametrize(
    ("operand", "error", "words"),
    [
        (None, TypeError, "NoneType"),
        ("text", TypeError, "str"),
        (np.full((4, 4), None), TypeError, "numbers"),
        (np.zeros((4, 4), "m8[s]"), TypeError, "numbers"),
        (np.ma.ones((4, 4)), TypeError, "masked"),
        (2.0, ValueError, "dimensions"),
        (np.ones((4, 4, 4)), ValueError, "dimensions"),
        ([[1, 2], [3]], ValueError, "shape"),
    ],
)
def test_an_operand_that_is_no_matrix_is_refused_by_every_call(operand, error, words):
    for call in ws.matmul, ws.matmul_blocks, ws.plan:
        for operands in (A, operand), (operand, A):
            with pytest.raises(error, match=words):
                call(*operands, device="cpu")
    for call in ws.Matrix, ws.gram, ws.triangles, ws.aslinearoperator:
        with pytest.raises(error, match=words):
            call(operand, device="cpu")


@pytest.mark.skipif(np.dtype(np.longdouble).itemsize == 8, reason="longdouble is float64 here")
def test_precision_is_never_lowered():
    for call in ws.matmul, ws.gram:
        with pytest.raises(TypeError, match="astype"):
            call(A, A.astype(np.longdouble), device="cpu")


def test_shapes_that_do_not_fit_are_named_and_leave_the_device_usable(device):
    def resident(it):
        return ws.Matrix(it, device)

    forms = sp.csr_array, sp.csc_array, sp.csr_array.toarray, resident
    for left in forms:
        for right in forms:
            with pytest.raises(ValueError, match=r"4\D+5\D+6\D+7"):
                ws.matmul(left(WIDE), right(random(6, 7)), device=device)
        with pytest.raises(ValueError, match="mask"):
            ws.matmul(left(A), A, mask=WIDE, device=device)
    for call in (
        lambda: resident(A) @ np.ones(5),
        lambda: np.ones(5) @ resident(A),
        lambda: resident(A) + WIDE,
        lambda: ws.plan(WIDE, A, device=device),
        lambda: ws.gram(A, WIDE, device=device),
        lambda: ws.triangles(WIDE, device=device),
        lambda: ws.sp_matmul_topn(WIDE, A, 1, device=device),
    ):
        with pytest.raises(ValueError, match="5"):
            call()
    assert_equal(ws.matmul(A, WIDE, device=device), A @ WIDE)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"complement": True}, ValueError, "needs a mask"),
        ({"mask": "text"}, TypeError, "mask"),
        ({"mask": np.ones(4)}, ValueError, "mask"),
        ({"semiring": "plus-minus"}, ValueError, "minus"),
        ({"semiring": "a + b; 0; a $ b"}, ValueError, "expression"),
        ({"semiring": None}, TypeError, "str"),
        ({"top_k": -1}, ValueError, "top_k"),
        ({"top_k": 1.5}, TypeError, "top_k"),
        ({"threshold": np.nan}, ValueError, "NaN"),
        ({"threshold": "0.5"}, TypeError, "threshold"),
        ({"threshold": 1j}, TypeError, "threshold"),
        ({"diagonal_offset": 0.5}, TypeError, "integer"),
        ({"memory": "plenty"}, ValueError, "plenty"),
        ({"memory": -1}, ValueError, "-1"),
        ({"device": "tpu"}, ValueError, "tpu"),
        ({"device": 0}, TypeError, "device"),
    ],
    ids=lambda it: next(iter(it)) if isinstance(it, dict) else "",
)
def test_a_wrong_option_is_named(options, error, words):
    for call in ws.matmul, ws.matmul_blocks:
        with pytest.raises(error, match=words):
            call(A, A, **{"device": "cpu", **options})


@pytest.mark.parametrize("options", [{"top_k": 1}, {"threshold": 1}, {"semiring": "min-plus"}])
@pytest.mark.parametrize(("dtype", "error"), [("complex64", ValueError), ("uint64", TypeError)])
def test_what_needs_an_order_refuses_complex_and_uint64(device, dtype, error, options):
    with pytest.raises(error, match="complex|c64|uint64"):
        ws.matmul(random(3, 3, dtype), random(3, 3, dtype), **options, device=device)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"kernel": "sigmoid"}, ValueError),
        ({"kernel": np.dot}, TypeError),
        ({"kernel": "rbf", "gamma": "scale"}, TypeError),
        ({"kernel": "rbf", "gamma": np.nan}, ValueError),
        ({"kernel": "poly", "degree": -1}, ValueError),
        ({"kernel": "poly", "degree": 2**32}, ValueError),
        ({"kernel": "poly", "degree": 2.5}, TypeError),
    ],
)
def test_a_wrong_kernel_is_refused(options, error):
    with pytest.raises(error):
        ws.gram(A, **options, device="cpu")


def test_operators_refuse_what_would_fill_the_matrix():
    g = ws.Matrix(A, "cpu")
    for call in lambda: g + 1, lambda: 1 - g, lambda: 1 / g, lambda: g / g, lambda: g + A.toarray():
        with pytest.raises(TypeError):
            call()


def test_a_wrong_axis_or_dtype_is_refused():
    g = ws.Matrix(A, "cpu")
    with pytest.raises(ValueError, match="axis"):
        g.sum(2)
    with pytest.raises(TypeError, match="object"):
        g.astype(object)
    with pytest.raises(TypeError, match="booleans"):
        _ = -g.astype(bool)


@pytest.mark.parametrize(
    ("format", "shape"),
    [("csr", (4, 2**32)), ("coo", (4, 2**40)), ("csc", (2**32, 4))],
)
def test_a_shape_past_the_limits_is_a_value_error(format, shape):
    vast = sp.coo_array(shape, dtype="float32").asformat(format)
    with pytest.raises(ValueError, match="limit"):
        ws.Matrix(vast, "cpu")


def test_a_cap_that_is_too_small_is_a_memory_error(gpu):
    a = random(40, 40)
    with pytest.raises(MemoryError, match="cap"):
        ws.matmul(a, a, memory=1, device=gpu)
    assert_equal(ws.matmul(a, a, device=gpu), a @ a)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore a limit on address space")
def test_a_result_that_memory_cannot_hold_is_a_memory_error():
    script = """
        import resource
        column = sp.csr_array(np.ones((60_000, 1)))
        ws.matmul(column.T, column, device="cpu")
        with open("/proc/self/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + 2**31
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        for call in lambda: ws.gram(column, device="cpu"), lambda: ws.matmul(
            column, column.T.toarray(), device="cpu"
        ):
            try:
                call()
            except MemoryError:
                print("MemoryError")
    """
    assert output_of(script) == ["MemoryError"] * 2
