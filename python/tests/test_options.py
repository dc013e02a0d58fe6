"""Masks, semirings and pruning, against a product in plain NumPy."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from support import (
    SEMIRINGS,
    assert_entries,
    assert_equal,
    assert_identical,
    cells,
    in_any_form,
    matrices,
    oracle,
    random,
    sides,
    snapshot,
)

import wgsparse as ws

EXACT_FORMATS = ["csr", "csc", "coo", "dense"]

prunings = st.fixed_dictionaries(
    {},
    optional={
        "top_k": st.sampled_from([2, 1, 0, 5, 10**30]),
        "threshold": st.sampled_from([1, 0, -2.5, 0.5, 4]),
        "diagonal": st.just(False),
        "diagonal_offset": st.integers(-3, 3),
    },
)


def check_against_the_oracle(data, device, dtype, semiring):
    """Draws operands of any form, on the host or the device, with any mask and pruning."""
    m, k, n = (data.draw(sides) for _ in range(3))
    plain = {"A": data.draw(matrices(m, k, dtype)), "B": data.draw(matrices(k, n, dtype))}
    options = {"semiring": semiring, **data.draw(prunings)}
    if data.draw(st.booleans()):
        plain["mask"] = data.draw(matrices(m, n, data.draw(st.sampled_from(["bool", "int8"]))))
        options["complement"] = data.draw(st.booleans())
    operands = {}
    for name, matrix in plain.items():
        operands[name] = data.draw(in_any_form(matrix, EXACT_FORMATS))
        if not sp.issparse(operands[name]):
            plain[name] = matrix.toarray()
        elif data.draw(st.integers(0, 3)) == 3:
            operands[name] = ws.Matrix(operands[name], device)

    on_host = [it for it in operands.values() if not isinstance(it, ws.Matrix)]
    before = snapshot(on_host)
    c = ws.matmul(**operands, **options, device=device)
    assert snapshot(on_host) == before
    assert c.dtype == dtype

    values, kept = oracle(*plain.values(), **options)
    factors = operands["A"], operands["B"]
    is_whole = not {"top_k", "threshold", "diagonal", "complement"} & options.keys()
    if is_whole and any(isinstance(it, np.ndarray) for it in factors):
        if np.dtype(dtype).kind == "i":
            values = values.clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
        assert_equal(c, values.astype(dtype))
    else:
        is_resident = any(isinstance(it, ws.Matrix) for it in factors)
        assert_entries(c.to_scipy() if is_resident else c, values, kept)


@pytest.mark.parametrize("semiring", ["plus-times", "min-plus"])
@given(data=st.data())
def test_options_in_any_combination_give_the_oracles_entries(device, semiring, data):
    check_against_the_oracle(data, device, "float32", semiring)


@pytest.mark.parametrize("semiring", SEMIRINGS)
@given(data=st.data(), dtype=st.sampled_from(["int32", "float64"]))
def test_options_hold_under_each_semiring_for_integers_and_floats(semiring, data, dtype):
    check_against_the_oracle(data, "cpu", dtype, semiring)


@pytest.mark.parametrize("semiring", SEMIRINGS)
def test_each_semiring_gives_the_oracles_entries(device, semiring):
    a, b = random(6, 9), random(9, 4, seed=1)
    c = ws.matmul(a, b, semiring=semiring, device=device)
    assert_entries(c, *oracle(a, b, semiring=semiring))


def test_a_dense_left_operand_stays_the_first_under_a_one_sided_semiring(device):
    x, b = cells((3, 9)), random(9, 12, density=0.1)
    expected = oracle(x, b, semiring="min-first")[0].astype("float32")
    assert np.isinf(expected).any()
    for right in b, ws.Matrix(b, device):
        assert_equal(ws.matmul(x, right, semiring="min-first", device=device), expected)


@pytest.mark.parametrize(
    ("dtype", "other"), [("bool", "float32"), ("float32", "float32"), ("int8", "float32")]
)
def test_an_operand_can_be_its_own_mask(device, dtype, other):
    a, b = random(9, 9, dtype), random(9, 9, other, seed=1)
    assert_entries(ws.matmul(a, b, mask=a, device=device), *oracle(a, b, a))


@pytest.mark.parametrize("format", ["bsr", "lil", "dok", "dia"])
def test_a_mask_can_have_any_format(format):
    a, mask = random(6, 6), random(6, 6, seed=1) != 0
    assert_entries(ws.matmul(a, a, mask=mask.asformat(format), device="cpu"), *oracle(a, a, mask))


def test_a_vectors_product_takes_a_vector_as_its_mask():
    a, x, mask = random(6, 6, density=0.8), cells(6), cells(6, bool, seed=1)
    for places in mask, sp.coo_array(mask):
        assert_equal(ws.matmul(a, x, mask=places, device="cpu"), (a @ x) * mask)
        assert_equal(ws.matmul(x, a, mask=places, device="cpu"), (x @ a) * mask)


@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "float32"])
@pytest.mark.parametrize("semiring", ["plus-times", "min-plus"])
def test_a_threshold_need_not_fit_the_dtype(dtype, semiring):
    a = random(6, 6, dtype)
    for threshold in 2.5, -0.5, Fraction(7, 2), np.float32(1.5), np.int8(2), 2**70, -np.inf, 1e300:
        c = ws.matmul(a, a, semiring=semiring, threshold=threshold, device="cpu")
        assert_entries(c, *oracle(a, a, semiring=semiring, threshold=float(threshold)))
    c = ws.matmul(a, a, semiring=semiring, threshold=10**400, device="cpu")
    assert_entries(c, *oracle(a, a, semiring=semiring, threshold=np.inf))


def test_a_threshold_on_int64_is_exact(device):
    values = 2**60 + np.arange(4, dtype="int64")
    c = ws.matmul(np.ones((1, 1), "int64"), values[None], threshold=2**60 + 2, device=device)
    assert_equal(c.data, values[2:])


def test_a_float32_that_prints_as_the_threshold_passes_it(device):
    a = sp.csr_array(np.float32([[0.7, 0.1]]))
    assert_equal(ws.matmul(np.float32([[1]]), a, threshold=0.7, device=device).data, a.data[:1])


def test_top_k_drops_nan(device):
    b = sp.csr_array(np.float32([[np.nan, -1, np.nan]]))
    c = ws.matmul(sp.eye_array(1, dtype="float32"), b, top_k=2, device=device)
    assert_equal(c, np.nan_to_num(b.toarray()))


def test_a_diagonal_far_outside_the_result_drops_nothing():
    a = random(5, 5)
    for offset in 2**32, -(2**32), 10**30:
        c = ws.matmul(a, a, diagonal=False, diagonal_offset=offset, device="cpu")
        assert_entries(c, *oracle(a, a))


@pytest.mark.parametrize("memory", ["1M", "2G", 1 << 20, 2e9, np.int64(1 << 20)])
def test_a_cap_on_memory_does_not_change_the_result(device, memory):
    a = random(30, 30)
    assert_identical(ws.matmul(a, a, memory=memory, device=device), ws.matmul(a, a, device=device))
    assert_equal(ws.matmul(ws.Matrix(a, device), a.toarray(), memory=memory), a @ a)
