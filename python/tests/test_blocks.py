"""`matmul_blocks` gives the rows of `matmul`'s result, a block at a time."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from support import (
    FORMATS,
    assert_canonical,
    assert_equal,
    assert_identical,
    cells,
    in_any_form,
    matrices,
    random,
    sides,
)

import wgsparse as ws

# The product of these has more than a megabyte of entries.
TALL, WIDE = random(600, 2, density=0.8), random(2, 500, seed=1, density=0.8)


def joined(blocks):
    """The blocks one below the other. Each must start where the last one ended."""
    first_rows, parts = zip(*blocks, strict=True)
    assert list(first_rows) == np.cumsum([0] + [it.shape[0] for it in parts[:-1]]).tolist()
    if isinstance(parts[0], np.ndarray):
        return np.vstack(parts)
    for part in parts:
        assert_canonical(part)
    return sp.vstack(parts, format="csr")


@given(st.data(), sides, sides, sides)
def test_blocks_of_any_operands_make_up_the_product(device, data, m, k, n):
    a, b = data.draw(matrices(m, k, "float32")), data.draw(matrices(k, n, "int8"))
    operands = [data.draw(in_any_form(it, [*FORMATS, "dense"])) for it in (a, b)]
    assert_equal(joined(ws.matmul_blocks(*operands, device=device)), a.toarray() @ b.toarray())


@pytest.mark.parametrize("shape", [(0, 3, 3), (3, 0, 3), (3, 3, 0)], ids=str)
def test_a_product_with_an_empty_side_has_blocks_of_its_shape(device, shape):
    a, b = random(*shape[:2]), random(*shape[1:])
    for right in b, b.toarray():
        assert_equal(joined(ws.matmul_blocks(a, right, device=device)), a @ b)


def test_memory_bounds_each_block(device):
    blocks = list(ws.matmul_blocks(TALL, WIDE, memory="1M", device=device))
    assert len(blocks) > 1
    assert max(it.data.nbytes + it.indices.nbytes for _, it in blocks) <= 1 << 20
    assert_equal(joined(blocks), TALL @ WIDE)


def test_a_dense_result_comes_in_dense_blocks(device):
    x = cells((2, 500))
    blocks = list(ws.matmul_blocks(TALL, x, memory="1M", device=device))
    assert len(blocks) > 1
    assert all(type(block) is np.ndarray for _, block in blocks)
    assert_equal(joined(blocks), TALL @ x)


@pytest.mark.parametrize(
    "options",
    [
        {"diagonal": False, "diagonal_offset": -100},
        {"mask": random(600, 500, bool, density=0.01), "complement": True},
        {"top_k": 400, "semiring": "min-plus"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_options_hold_across_blocks(device, options):
    blocks = list(ws.matmul_blocks(TALL, WIDE, memory="1M", device=device, **options))
    assert len(blocks) > 1
    assert_identical(joined(blocks), ws.matmul(TALL, WIDE, device="cpu", **options))


def test_resident_operands_give_scipys_blocks(device):
    a = random(9, 9)
    g = ws.Matrix(a, device)
    assert_identical(joined(ws.matmul_blocks(g, g, mask=g)), ws.matmul(a, a, mask=a, device="cpu"))


def test_operands_may_change_while_blocks_are_due(device):
    a, b = TALL.copy(), WIDE.copy()
    blocks = ws.matmul_blocks(a, b, memory="1M", device=device)
    for operand in a, b:
        operand.data[:], operand.indices[:] = 7, 0
    assert_equal(joined(blocks), TALL @ WIDE)


def test_other_work_can_go_between_blocks_and_the_rest_can_be_left(device):
    first, second = (ws.matmul_blocks(TALL, WIDE, memory="1M", device=device) for _ in range(2))
    (_, one), (_, other) = next(first), next(second)
    assert_identical(one, other)
    del first
    assert_equal(ws.matmul(WIDE, WIDE.T, device=device), WIDE @ WIDE.T)
    assert_equal(joined([(0, other), *second]), TALL @ WIDE)


def test_wrong_shapes_are_refused_at_the_call(device):
    with pytest.raises(ValueError, match="600"):
        ws.matmul_blocks(TALL, TALL, device=device)
