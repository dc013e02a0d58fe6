"""A Dense gives what NumPy gives or raises, and only leaves its device when asked."""

import copy
import itertools
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from support import DTYPES, LAYOUTS, assert_equal, cells, laid_out, product_dtype, random

import wgsparse as ws

SHAPES = [(), (1,), (5,), (3, 5), (3, 1), (1, 5), (0,), (0, 5), (3, 0)]
KINDS = ["bool", "int32", "uint32", "int64", "uint64", "float32", "float64", "complex64"]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.pow]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def assert_holds(got, expected):
    assert type(got) is ws.Dense
    expected = np.asarray(expected)
    dtype = product_dtype(expected.dtype)
    assert (got.shape, got.ndim, got.dtype) == (expected.shape, expected.ndim, dtype)
    if dtype.kind in "fc":
        np.testing.assert_allclose(got.to_numpy(), expected, rtol=1e-5, atol=1e-30)
    else:
        assert_equal(got.to_numpy(), expected.astype(dtype))


def nonzero(shape, dtype, seed=0):
    values = cells(shape, dtype, seed)
    return np.where(values == 0, np.ones((), dtype), values)


@pytest.mark.parametrize("shape", SHAPES)
def test_an_array_comes_back_as_it_went(device, shape):
    for dtype in DTYPES:
        a = cells(shape, dtype)
        assert_holds(ws.Dense(a, device), a)
        assert_holds(ws.zeros(shape, dtype, device=device), np.zeros(shape, dtype))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_read(device, layout):
    for plain in cells(5), cells((3, 5)), np.asfortranarray(cells((3, 5))):
        a, x = laid_out(plain, layout), ws.zeros(plain.shape, "float32", device=device)
        x[...] = a
        for got in x, ws.Dense(a, device), ws.evaluate("a", a=a, device=device):
            assert_holds(got, plain)


def test_copies_share_nothing_and_views_share_all(device):
    a = np.float32([1, 2, 3])
    x = ws.Dense(a, device)
    copies = [x.copy(), ws.Dense(x), copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))]
    a[:], x.to_numpy()[:] = 7, 8
    assert_holds(x, np.float32([1, 2, 3]))
    row, column = x[None], x[:, None]
    row[:] = b = np.float32([4, 5, 6])
    b[:] = 0
    x += x
    assert_holds(column, np.float32([[8], [10], [12]]))
    assert_holds(row, np.float32([[8, 10, 12]]))
    for it in copies:
        assert it.device == x.device
        assert_holds(it, np.float32([1, 2, 3]))


def test_a_write_converts_and_repeats_its_values(device):
    x, a = ws.zeros((3, 5), "float32", device=device), np.zeros((3, 5), "float32")
    for values in 2, cells(5, "int64"), cells((3, 1), "float64"), cells((3, 5), "bool"):
        for given in values, ws.Dense(values, device):
            x[...] = 9
            x[...], a[...] = given, values
            assert_holds(x, a)


def test_a_write_drops_leading_sides_of_one(device):
    x, number = ws.Dense([1, 2, 3], device), ws.Dense(0, device)
    x[...], number[...] = (2 * x)[None], [[7]]
    assert_holds(x, [2, 4, 6])
    assert_holds(number, 7)


def test_a_single_cell_becomes_a_number(device):
    x = ws.Dense(np.float32([2.5]), device)
    assert (float(x), int(x), complex(x * 1j), bool(x > 3), len(x)) == (2.5, 2, 2.5j, False, 1)
    assert_equal(np.asarray(x), np.float32([2.5]))
    assert f"{x:.2f}" == "2.50"
    assert f"{x}" == repr(x) == f"<wgsparse.Dense (1,) of float32, on {x.device}>"


def test_shapes_broadcast_as_in_numpy(device):
    for first, second in itertools.product([*SHAPES, (3,), (5, 5)], repeat=2):
        a, b = cells(first), cells(second, seed=1)
        x, y = ws.Dense(a, device), ws.Dense(b, device)
        for left, right in (x, y), (a, y), (x, b):
            try:
                expected = a - b
            except ValueError:
                with pytest.raises(ValueError, match="shape"):
                    left - right
            else:
                assert_holds(left - right, expected)


@pytest.mark.parametrize("operation", ARITHMETIC + COMPARISONS, ids=lambda it: it.__name__)
def test_an_operator_gives_what_numpy_gives_or_raises(device, operation):
    others = [True, 3, -2, 0.5, 2j, 2**40, np.float32(2), np.float64(2), np.int64(3)]
    others += [nonzero(6, dtype, 1) for dtype in KINDS]
    for dtype, b, order in itertools.product(KINDS, others, (1, -1)):
        a = nonzero(6, dtype)
        operands = [ws.Dense(a, device), ws.Dense(b, device) if np.ndim(b) and order == 1 else b]
        try:
            with np.errstate(all="ignore"):
                expected = operation(*[a, b][::order])
        except (TypeError, ValueError, OverflowError):
            with pytest.raises((TypeError, ValueError)):
                operation(*operands[::order])
            continue
        try:
            got = operation(*operands[::order])
        except (TypeError, ValueError):
            common = np.result_type(a, b)
            assert (
                np.uint64 in (a.dtype, np.asarray(b).dtype)
                or (operation is operator.pow and common.kind != "f")
                or (operation in COMPARISONS and (common.kind == "c" or type(b) is int))
            ), (dtype, b)
        else:
            # A device does not promise infinity for an overflow.
            if not np.isinf(expected).any():
                assert_holds(got, expected)


@pytest.mark.parametrize("dtype", KINDS[1:])
def test_whole_powers_signs_and_conversions(device, dtype):
    a = cells(6, dtype)
    x = ws.Dense(a, device)
    for function in operator.neg, abs, lambda it: it.conj(), lambda it: it**0, lambda it: it**3:
        assert_holds(function(x), function(a))
    assert_holds(x.astype(bool), a.astype(bool))


def test_an_update_in_place_keeps_the_array_and_its_dtype(device):
    a = nonzero((3, 5), "float32")
    same = x = ws.Dense(a, device)
    for update in operator.iadd, operator.isub, operator.imul, operator.itruediv, operator.ipow:
        assert update(x, np.full(5, 2.0)) is same
        assert_holds(x, update(a, np.full(5, 2.0)))


def test_a_formula_takes_arrays_numbers_and_places(device):
    a, v = cells((3, 5)), cells(5, seed=1)
    x, rows, columns = ws.Dense(a, device), *np.indices((3, 5), "float32")
    assert_holds(ws.evaluate("x + h * v", x=x, v=v, h=0.5), a + 0.5 * v)
    assert_holds(ws.evaluate("10 * row + column", x=x), 10 * rows + columns)
    assert_holds(ws.evaluate("row + 10 * column", v=v, device=device), columns[0])
    assert_holds(ws.evaluate("formula * 2", formula=1.5, device=device), 3.0)
    whole = np.int32([1, 4, 9])
    for text, expected in {
        "n / 2": whole / 2,
        "n * 0.5": whole * 0.5,
        "n * 5e-1": whole * 0.5,
        "sqrt(n)": np.sqrt(whole),
        "pow(n, 2)": whole**2.0,
        "n * 2 - 1": whole * 2 - 1,
    }.items():
        assert_holds(ws.evaluate(text, n=whole, device=device), expected)
    assert_holds(ws.evaluate("b + 1", b=[True, False], device=device), [2, 1])
    assert_holds(ws.evaluate("b * row", b=[True, False, True], device=device), [0, 0, 2])


@pytest.mark.parametrize("dtype", ["bool", "int32", "uint32", "float32", "complex64"])
def test_reductions_are_numpys(device, dtype):
    for shape in [*SHAPES, (700, 3)]:
        a = cells(shape, dtype)
        x = ws.Dense(a, device)
        for axis in None, *range(-a.ndim, a.ndim):
            assert_holds(x.sum(axis), a.sum(axis))
            assert_holds(x.norm(axis), np.linalg.norm(a, axis=axis))
            for name in "max", "min":
                if dtype == "complex64" or 0 in (shape if axis is None else [shape[axis]]):
                    pytest.raises(ValueError, getattr(x, name), axis)
                else:
                    assert_holds(getattr(x, name)(axis), getattr(a, name)(axis))
        if a.ndim == 1:
            b = cells(shape, dtype, 1)
            for got in x.dot(b), x @ ws.Dense(b, device), b @ x:
                assert_holds(got, a.dot(b))


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_no_square_spoils_a_norm(device, dtype):
    limits = np.finfo(dtype)
    units = np.array([0, limits.tiny * 8, 1, limits.max / 8, np.inf, np.nan], limits.dtype)
    a = np.stack([3 * units, -4 * units]).astype(dtype)
    for got in ws.Dense(a, device).norm(0), ws.Dense(a.T, device).norm(1):
        np.testing.assert_allclose(got.to_numpy(), 5 * units, rtol=1e-6, strict=True)


def test_a_nan_wins_a_max_and_a_min(device):
    a = np.float32([[1, np.nan, -np.inf], [np.inf, 2, 3]])
    for axis in None, 0, 1:
        assert_holds(ws.Dense(a, device).max(axis), a.max(axis))
        assert_holds(ws.Dense(a, device).min(axis), a.min(axis))


@pytest.mark.parametrize("dtypes", [("float32",) * 2, ("int32", "float32"), ("complex64", "bool")])
@pytest.mark.parametrize("shape", [(4, 6), (0, 3), (3, 0)])
def test_a_product_with_a_dense_is_a_dense(device, dtypes, shape):
    a, (rows, cols) = random(*shape, dtypes[0]), shape
    g, left = ws.Matrix(a, device), cells(rows, dtypes[1])
    for b in cells(cols, dtypes[1]), cells((cols, 5), dtypes[1]), cells((cols, 1), dtypes[1]):
        x, row = ws.Dense(b, device), cells(cols, dtypes[0])
        for got in g @ x, ws.matmul(a, x), a.toarray() @ x:
            assert_holds(got, a @ b)
        assert_holds(row @ x, row @ b)
    y = ws.Dense(left, device)
    for got in y @ g, g.T @ y, y @ a, y @ a.toarray():
        assert_holds(got, left @ a)


def test_a_product_takes_a_semiring_and_sums_of_either_axis(device):
    a, b = random(4, 5, density=1), cells((5, 5))
    g, x = ws.Matrix(a, device), ws.Dense(b, device)
    assert_holds(ws.matmul(g, x, semiring="min-plus"), (a.toarray()[:, :, None] + b).min(1))
    for axis in 0, 1:
        assert_holds(g @ x.sum(axis), a @ b.sum(axis))
        assert_holds(g[:1].T @ x.sum(axis)[None], a[[0]].T @ b.sum(axis)[None])


@pytest.mark.parametrize("shape", [(), (1,), (1, 1), (6,), (1, 6), (4, 1)])
def test_a_dense_scales_a_matrix(device, shape):
    a, b = random(4, 6), nonzero(shape, "float32")
    g, v = ws.Matrix(a, device), ws.Dense(b, device)
    for got, expected in (g * v, b), (v * g, b), (g * b, b), (g / v, 1 / b):
        np.testing.assert_allclose(got.to_scipy().toarray(), a.toarray() * expected, rtol=1e-6)


@pytest.mark.parametrize("shape", [(9,), (9, 3)])
def test_cg_leaves_its_solution_on_the_device(device, shape):
    a = sp.diags_array([-1, 4, -1], offsets=[-1, 0, 1], shape=(9, 9), dtype="float32")
    g, b, guess = ws.Matrix(a, device), cells(shape), cells(shape, seed=1)
    right, start = ws.Dense(b, device), ws.Dense(guess, device)
    expected, _ = ws.cg(g, b, guess)
    for x, info in ws.cg(g, right, start), ws.cg(a, right, guess):
        assert info == 0
        assert_holds(x, expected)
    assert_equal(ws.cg(g, b, start)[0], expected)
    assert_holds(right, b)
    assert_holds(start, guess)


def test_an_assembly_plan_takes_a_dense(device):
    plan = ws.assembly_plan(([1, 0, 1], [1, 0, 1]), (2, 2), "float32", device=device)
    got = plan(ws.Dense(np.float32([5, 1, 2]), device))
    assert_equal(got.to_scipy(), np.float32([[1, 0], [0, 7]]))


def test_no_function_downloads_a_dense(device, monkeypatch):
    a = random(3, 3)
    g, x, v = ws.Matrix(a, device), ws.Dense(cells((3, 3)), device), ws.Dense(cells(3), device)
    number, indices = v.sum(), v.astype("int32")
    monkeypatch.delattr(ws.Dense, "to_numpy")
    for call in [
        lambda: ws.Matrix(x),
        lambda: ws.Dense([v, v]),
        lambda: ws.Dense([number, 1]),
        lambda: g @ [number] * 3,
        lambda: x @ g,
        lambda: x @ x,
        lambda: ws.matmul(v, g, semiring="min-first"),
        lambda: ws.matmul(g, x, top_k=1),
        lambda: ws.matmul(g, g, mask=x),
        lambda: ws.matmul(g, g, threshold=number),
        lambda: ws.matmul_blocks(g, x),
        lambda: ws.sp_matmul_topn(a, a, 1, number),
        lambda: ws.gram(x),
        lambda: ws.gram(a, kernel="rbf", gamma=number),
        lambda: ws.triangles(x),
        lambda: ws.plan(g, x),
        lambda: ws.cg(x, v),
        lambda: ws.cg(g, v, atol=number),
        lambda: ws.aslinearoperator(x),
        lambda: ws.assembly_plan((indices, indices), (3, 3)),
        lambda: g[indices],
        lambda: g.map("a * b", number),
        lambda: v[0],
        lambda: v[1:],
    ]:
        pytest.raises(TypeError, call).match("to_numpy")


def test_mistakes_are_named(device):
    g, x = ws.Matrix(random(3, 3), device), ws.Dense(cells(4), device)
    whole = x.astype("int32")
    for error, words, call in [
        (ValueError, "unknown name", lambda: ws.evaluate("x + y", x=x)),
        (ValueError, "two meanings", lambda: ws.evaluate("row", row=x)),
        (ValueError, "not a name", lambda: ws.evaluate("_x", _x=x)),
        (ValueError, "expected", lambda: ws.evaluate("x +", x=x)),
        (ValueError, "at most 6", lambda: ws.evaluate("a", **dict.fromkeys("abcdefg", x))),
        (TypeError, "operands", lambda: ws.evaluate("1")),
        (TypeError, "numbers", lambda: x + "1"),
        (TypeError, "numbers", lambda: x + g),
        (TypeError, "dense", lambda: x * random(1, 4)),
        (TypeError, "masked", lambda: ws.Dense(np.ma.zeros(3))),
        (TypeError, "ufunc", lambda: np.sqrt(x)),
        (TypeError, "unhashable", lambda: hash(x)),
        (TypeError, "negated", lambda: -(x > 0)),
        (TypeError, "whole number", lambda: whole**-1),
        (TypeError, "whole number", lambda: 2**whole),
        (TypeError, "cannot hold", lambda: operator.itruediv(whole, 2)),
        (ValueError, "cannot hold", lambda: operator.imatmul(x, x)),
        (ValueError, "out of range", lambda: operator.setitem(whole, ..., 2**80)),
        (ValueError, "dimensions", lambda: ws.Dense(np.zeros((1, 1, 1)))),
        (IndexError, "dimensions", lambda: x[None, None]),
        (ValueError, "negative", lambda: ws.zeros(-1)),
        (ValueError, "sides", lambda: ws.zeros(2**70)),
        (ValueError, "do not fit", lambda: operator.setitem(x, ..., cells((2, 4)))),
        (ValueError, "no axis", lambda: x.sum(1)),
        (ValueError, "one length", lambda: x.dot([1.0])),
        (ValueError, "single number", lambda: bool(x)),
        (ValueError, "shapes", lambda: g @ x),
        (ValueError, "dimensions", lambda: g @ x.sum()),
        (ValueError, "shape", lambda: g * x),
    ]:
        pytest.raises(error, call).match(words)


def test_devices_do_not_mix(gpu):
    g, x, y = ws.Matrix(random(3, 3), "cpu"), ws.Dense(cells(3), gpu), ws.Dense(cells(3), "cpu")
    for call in [
        lambda: x + y,
        lambda: x.dot(y),
        lambda: g @ x,
        lambda: g * x,
        lambda: g * x.sum(),
        lambda: ws.cg(g, x),
        lambda: ws.Dense(x, "cpu"),
        lambda: ws.evaluate("x", x=x, device="cpu"),
        lambda: operator.setitem(x, ..., y),
    ]:
        pytest.raises(ValueError, call).match("mixes")
    assert_holds(ws.matmul(g, x, device=gpu), g @ cells(3))


def test_threads_can_share_a_dense(device):
    a = cells(50)
    x = ws.Dense(a, device)
    with ThreadPoolExecutor(4) as pool:
        for h, got in enumerate(pool.map(lambda h: (x * h).dot(x), range(16))):
            assert_holds(got, (a * h).dot(a))
