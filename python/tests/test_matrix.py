"""A Matrix behaves as a csr_array does, and never changes."""

import copy
import operator
import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DTYPES,
    FORMATS,
    assert_canonical,
    assert_equal,
    assert_identical,
    cells,
    in_any_form,
    matrices,
    product_dtype,
    random,
    sides,
)

import wgsparse as ws

OPERATORS = [operator.add, operator.sub, operator.mul, operator.matmul]
dtypes = st.sampled_from(DTYPES)


def widened(matrix):
    return matrix.toarray().astype(product_dtype(matrix.dtype))


@given(st.data(), sides, sides, dtypes)
def test_a_matrix_of_any_form_comes_back_canonical(device, data, m, n, dtype):
    a = data.draw(matrices(m, n, dtype))
    g = ws.Matrix(data.draw(in_any_form(a, [*FORMATS, "dense"])), device)
    back = g.to_scipy()
    assert_canonical(back)
    assert_equal(back, widened(a))
    assert (g.shape, g.ndim, g.dtype, g.nnz) == (a.shape, 2, back.dtype, back.nnz)
    assert g.device.backend == device
    assert_equal(g.T.to_scipy(), widened(a).T)


def test_stored_zeros_are_kept_and_dense_ones_left_out(device):
    a = random(9, 9)
    assert ws.Matrix(a, device).nnz == a.nnz > a.count_nonzero()
    assert ws.Matrix(a.toarray(), device).nnz == a.count_nonzero()


@pytest.mark.parametrize("op", OPERATORS)
@given(data=st.data(), n=sides, left=dtypes, right=dtypes)
def test_operators_give_numpys_values_for_any_dtypes(op, data, n, left, right):
    a, b = data.draw(matrices(n, n, left)), data.draw(matrices(n, n, right))
    g, h = ws.Matrix(a, "cpu"), ws.Matrix(b, "cpu")
    if op is operator.sub and left == right == "bool":
        with pytest.raises(TypeError, match="booleans"):
            op(g, h)
    else:
        assert_equal(op(g, h).to_scipy(), op(widened(a), widened(b)))


@pytest.mark.parametrize("op", OPERATORS)
@pytest.mark.parametrize("format", FORMATS)
def test_either_side_of_an_operator_may_be_scipys(device, op, format):
    a, b = random(6, 6), random(6, 6, seed=1)
    expected = op(a.toarray(), b.toarray())
    assert_equal(op(ws.Matrix(a, device), b.asformat(format)).to_scipy(), expected)
    assert_equal(op(a.asformat(format), ws.Matrix(b, device)).to_scipy(), expected)


def test_the_star_of_an_spmatrix_is_refused_as_ambiguous():
    a = sp.csr_matrix(random(3, 3))
    with pytest.raises(TypeError, match="use @"):
        a * ws.Matrix(a, "cpu")


@given(st.data(), sides, sides, st.sampled_from([(), (0,), (1,), (5,)]))
def test_a_product_with_a_dense_side_is_an_ndarray(device, data, m, n, columns):
    a, x = data.draw(matrices(m, n, "int32")), cells((n, *columns), "float64")
    g, expected = ws.Matrix(a, device), a.toarray() @ x
    for y in g @ x, (x.T @ g.T).T, g @ np.asfortranarray(x):
        assert type(y) is np.ndarray
        assert_equal(y, expected)


@pytest.mark.parametrize("dtype", ["bool", "int32", "uint64", "float32", "complex64"])
def test_scalars_scale_as_in_numpy(dtype):
    a = random(4, 5, dtype)
    g, cells = ws.Matrix(a, "cpu"), a.toarray()
    for factor in 2, 0.5, 2j, True, np.True_, np.float32(4), np.int64(2), np.array(0.25):
        assert_equal((g * factor).to_scipy(), cells * factor)
        assert_equal((factor * g).to_scipy(), cells * factor)
        assert_equal((g / factor).to_scipy(), cells / factor)


def test_scaling_negation_and_conjugation_give_numpys_values(device):
    a = random(4, 5, "complex64")
    g = ws.Matrix(a, device)
    assert_equal((-(g * 3j).conj() / 2).to_scipy(), -(a.toarray() * 3j).conj() / 2)


def test_an_integer_that_the_dtype_cannot_hold_never_wraps():
    a = random(3, 3, "int32")
    try:
        expected = a.toarray() * 2**40
    except OverflowError:
        with pytest.raises(ValueError, match="int32"):
            ws.Matrix(a, "cpu") * 2**40
    else:
        assert_equal((ws.Matrix(a, "cpu") * 2**40).to_scipy(), expected)


def test_matrices_can_be_summed_with_the_builtin(device):
    parts = [random(4, 5, seed=seed) for seed in range(3)]
    assert_equal(sum(ws.Matrix(it, device) for it in parts).to_scipy(), sum(parts))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float32", "complex128"])
@pytest.mark.parametrize("shape", [(4, 6), (0, 3), (3, 0)], ids=str)
def test_sums_are_numpys(device, dtype, shape):
    a = random(*shape, dtype)
    g = ws.Matrix(a, device)
    for axis in None, 0, 1, -1, -2:
        assert_equal(g.sum(axis), a.toarray().sum(axis))


def test_a_sum_of_int32_does_not_overflow(device):
    a = np.full((3, 3), np.iinfo("int32").max, "int32")
    assert_equal(ws.Matrix(a, device).sum(1), a.sum(1))


@pytest.mark.filterwarnings("ignore:Casting complex values")
@pytest.mark.parametrize("source", ["bool", "int32", "uint32", "uint64", "float64", "complex64"])
def test_astype_converts_as_numpy_does_and_keeps_the_entries(device, source):
    a = random(4, 5, source)
    a = abs(a) * 1.75 if source == "float64" else a
    a.data[0] = 2**63 + 1 if source == "uint64" else a.data[0]
    g = ws.Matrix(a, device)
    for target in "bool", "int64", "float32", "float64", "complex128":
        assert_identical(g.astype(target).to_scipy(), a.astype(target))


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_a_matrix_is_a_copy_both_ways(device, format):
    a = random(5, 5)
    source = a.asformat(format, copy=True)
    g = ws.Matrix(source, device)
    for other in source, g.to_scipy():
        other.data[:] = 9
        (other.col if other.format == "coo" else other.indices)[:] = 0
    assert_identical(g.to_scipy(), a)
    assert_identical(g.T.T.to_scipy(), a)


@pytest.mark.parametrize("density", [0, 1])
def test_a_result_shares_nothing_with_a_scipy_operand(device, density):
    a, g = random(5, 5), ws.Matrix(random(5, 5, seed=1, density=density), device)
    results = [g + a, a - g, a * g, g @ a, ws.matmul(g, g, mask=a)]
    before = [it.to_scipy() for it in results]
    a.data[:], a.indices[:], a.indptr[:] = 9, 0, 0
    for result, expected in zip(results, before, strict=True):
        assert_identical(result.to_scipy(), expected)


def test_an_operator_in_place_leaves_other_names_alone():
    a = random(3, 3)
    g = h = ws.Matrix(a, "cpu")
    h += g
    assert_equal(g.to_scipy(), a)
    assert_equal(h.to_scipy(), a + a)


def test_copies_keep_the_entries_the_dtype_and_the_device(device):
    g = ws.Matrix(random(4, 5, "uint64"), device)
    for h in pickle.loads(pickle.dumps(g)), copy.deepcopy(g), ws.Matrix(g):
        assert h.device == g.device
        assert_identical(h.to_scipy(), g.to_scipy())


def test_the_repr_gives_the_shape_the_entries_the_dtype_and_the_device(device):
    g = ws.Matrix(random(14, 15), device)
    for part in "14x15", f"{g.nnz} entries", "float32", g.device.name:
        assert part in repr(g)


def test_operands_on_two_devices_need_a_choice(gpu):
    a = random(4, 4)
    g, h = ws.Matrix(a, "cpu"), ws.Matrix(a, gpu)
    with pytest.raises(ValueError, match="device="):
        g @ h
    c = ws.matmul(g, h, device=gpu)
    assert c.device == h.device == ws.Matrix(g, gpu).device
    assert_equal(c.to_scipy(), a @ a)
