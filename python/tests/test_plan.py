"""A plan gives `matmul`'s result for new values in the same patterns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    assert_entries,
    assert_equal,
    cells,
    in_any_form,
    matrices,
    oracle,
    random,
    seeds,
    sides,
)

import wgsparse as ws


def refilled(matrix, seed):
    result = matrix.copy()
    result.data = cells(matrix.nnz, matrix.dtype, seed)
    return result


@given(st.data(), sides, sides, sides, seeds, st.booleans())
def test_new_values_in_any_form_give_the_oracles_entries(device, data, m, k, n, seed, diagonal):
    a, b = data.draw(matrices(m, k, "float32")), data.draw(matrices(k, n, "float32"))
    options = {"diagonal": diagonal}
    if data.draw(st.booleans()):
        options |= {"mask": data.draw(matrices(m, n, bool)), "complement": data.draw(st.booleans())}

    def forms(*operands):
        return (data.draw(in_any_form(it, ["csr", "csc", "coo"])) for it in operands)

    plan = ws.plan(*forms(a, b), **options, device=device)
    a, b = refilled(a, seed), refilled(b, seed + 1)
    assert_entries(plan(*forms(a, b)), *oracle(a, b, **options))


def test_a_plan_keeps_its_semiring(device):
    a = random(6, 6)
    b = refilled(a, 1)
    plan = ws.plan(a, a, semiring="min-plus", device=device)
    assert_entries(plan(b, b), *oracle(b, b, semiring="min-plus"))


def test_each_call_gives_a_matrix_of_its_own(device):
    a = random(6, 6)
    g = ws.Matrix(a, device)
    plan = ws.plan(g, g)
    first, second = plan(g, g), plan(2 * g, a)
    assert first.device == g.device
    assert_equal(first.to_scipy(), a @ a)
    assert_equal(second.to_scipy(), 2 * a @ a)
    assert repr(first) in repr(plan)


def test_a_plan_outlasts_changes_to_its_operands_its_mask_and_its_results(device):
    a, mask = random(6, 6, density=1), random(6, 6, bool, seed=1)
    mask.data[:] = True
    operand, places = a.copy(), mask.copy()
    plan = ws.plan(operand, operand, mask=places, device=device)
    for it in operand, places, plan(a, a):
        it.data[:], it.indices[:], it.indptr[:] = 0, 0, 0
    assert_entries(plan(a, a), *oracle(a, a, mask))


def test_dense_operands_may_have_their_zeros_elsewhere(device):
    mask, x, y = random(6, 6), cells((6, 4)), cells((6, 4), seed=1)
    plan = ws.plan(x, x.T, mask=mask, device=device)
    assert_entries(plan(y, y.T), *oracle(y, y.T, mask))


def test_another_pattern_is_refused_even_in_the_planned_arrays(device):
    a = random(6, 6)
    plan = ws.plan(a, a, device=device)
    a.indices[:] = (a.indices + 1) % 6
    for other in a, random(6, 6, seed=1), random(5, 5):
        with pytest.raises(ValueError, match="plan"):
            plan(other, other)


def test_values_may_be_narrower_than_planned_but_not_wider():
    a = random(6, 6)
    plan = ws.plan(a, a, device="cpu")
    assert_equal(plan(a.astype("int8"), a), a @ a)
    with pytest.raises(TypeError, match="float64"):
        plan(a.astype(np.float64), a)
