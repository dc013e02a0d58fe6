"""Operands for the tests, and a product in plain NumPy to hold results against.

Values are small whole numbers. So sums are exact in any order and any dtype, and ties, stored zeros
and cancellations are common.
"""

import pickle
import subprocess
import sys
import textwrap
from typing import NamedTuple

import numpy as np
import scipy
import scipy.sparse as sp
from hypothesis import strategies as st

FORMATS = ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"]
LAYOUTS = ["plain", "read-only", "strided", "reversed", "unaligned", "byte-swapped"]
DTYPES = [
    *("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("float32", "float64", "complex64", "complex128"),
]
WIDENED = {
    "int8": "int32",
    "int16": "int32",
    "uint8": "uint32",
    "uint16": "uint32",
    "float16": "float32",
}
# SciPy gained compressed vectors in 1.14.
VECTOR_FORMATS = ["coo", "dok"] + (
    ["csr"] if np.lib.NumpyVersion(scipy.__version__) >= "1.14.0" else []
)
USUAL_IMPORTS = "import os, sys, time, numpy as np, scipy.sparse as sp, wgsparse as ws"

sides = st.sampled_from([3, 1, 2, 4, 6, 9, 0])
seeds = st.integers(0, 2**16)


def product_dtype(*dtypes):
    common = np.result_type(*dtypes)
    return np.dtype(WIDENED.get(common.name, common.name))


def cells(shape, dtype="float32", seed=0):
    rng, kind = np.random.default_rng(seed), np.dtype(dtype).kind
    values = rng.integers(0 if kind in "bu" else -3, 4, shape)
    return (values + 1j * rng.integers(-3, 4, shape) if kind == "c" else values).astype(dtype)


def random(rows, columns, dtype="float32", seed=0, density=0.4):
    """A canonical csr_array, with some stored zeros."""
    at = np.nonzero(np.random.default_rng([seed, 1]).random((rows, columns)) < density)
    return sp.csr_array((cells(len(at[0]), dtype, seed), at), shape=(rows, columns))


def laid_out(array, layout):
    """The same values, in memory that is awkward to read."""
    if layout == "strided":
        return np.repeat(array, 2, axis=-1)[..., ::2]
    if layout == "reversed":
        return array[::-1].copy()[::-1]
    if layout == "byte-swapped":
        return array.astype(array.dtype.newbyteorder())
    if layout == "unaligned":
        moved = np.ndarray(array.shape, array.dtype, np.zeros(array.nbytes + 1, np.uint8), offset=1)
        moved[...] = array
        return moved
    array = array.copy(order="K")
    array.flags.writeable = layout != "read-only"
    return array


def scrambled(matrix, seed):
    """The rows, columns and values of its entries, in no order, and with some of them repeated."""
    rng, coo = np.random.default_rng(seed), matrix.tocoo()
    again = np.flatnonzero(rng.random(coo.nnz) < 0.4)
    values, parts = coo.data.copy(), coo.data[again]
    if coo.dtype != bool:
        parts = (parts != 0).astype(coo.dtype)
        values[again] -= parts
    order = rng.permutation(coo.nnz + len(again))
    pairs = (coo.row, coo.row[again]), (coo.col, coo.col[again]), (values, parts)
    return tuple(np.concatenate(pair)[order] for pair in pairs)


def disguised(matrix, format, kind="array", index="int32", layout="plain", seed=None):
    """The same matrix in another form. With a seed its entries are unsorted and repeated."""
    make = getattr(sp, f"{format}_{kind}")
    if format == "bsr":
        result = make(matrix, blocksize=[2 if it and it % 2 == 0 else 1 for it in matrix.shape])
    elif seed is None or format not in ("csr", "csc", "coo"):
        result = make(matrix, copy=True)
    elif format == "coo":
        rows, columns, values = scrambled(matrix, seed)
        result = make((values, (rows, columns)), shape=matrix.shape)
    else:
        by_rows = matrix if format == "csr" else matrix.T
        major, minor, values = scrambled(by_rows, seed)
        order = np.argsort(major, kind="stable")
        indptr = np.searchsorted(major[order], np.arange(by_rows.shape[0] + 1))
        result = make((values[order], minor[order], indptr), shape=matrix.shape)

    # SciPy's constructors would tidy these arrays.
    if format not in ("lil", "dok"):
        result.data = laid_out(result.data, layout)
    for name in {"indptr", "indices", "offsets"} & vars(result).keys():
        setattr(result, name, laid_out(getattr(result, name).astype(index), layout))
    if format == "coo":
        result.coords = tuple(laid_out(it.astype(index), layout) for it in result.coords)
    return result


@st.composite
def in_any_form(draw, matrix, formats=FORMATS):
    """`formats` may hold "dense". Only csr, csc and coo are sure to keep the stored entries."""
    format, layout = draw(st.sampled_from(formats)), draw(st.sampled_from(LAYOUTS))
    if format == "dense":
        return laid_out(matrix.toarray(order=draw(st.sampled_from("CF"))), layout)
    kind = draw(st.sampled_from(["array", "matrix"]))
    index = draw(st.sampled_from(["int32", "int64"]))
    return disguised(matrix, format, kind, index, layout, draw(st.none() | seeds))


def matrices(rows, columns, dtype):
    densities = st.sampled_from([0.5, 0.2, 1, 0])
    return st.builds(random, *map(st.just, (rows, columns, dtype)), seeds, densities)


def snapshot(operand):
    """Changes if any of the operand's arrays does, or its flags."""
    return pickle.dumps(operand)


def stored(matrix):
    """Where a matrix has entries, which for a dense one is everywhere."""
    if isinstance(matrix, np.ndarray):
        return np.ones(matrix.shape, bool)
    places, coo = np.zeros(matrix.shape, bool), matrix.tocoo()
    places[coo.row, coo.col] = True
    return places


def dense(matrix):
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


class Rule(NamedTuple):
    add: np.ufunc
    identity: float
    multiply: object


SEMIRINGS = {
    "plus-times": Rule(np.add, 0, np.multiply),
    "min-plus": Rule(np.minimum, np.inf, np.add),
    "max-min": Rule(np.maximum, -np.inf, np.minimum),
    "plus-pair": Rule(np.add, 0, lambda a, b: np.ones_like(a * b)),
    "min-first": Rule(np.minimum, np.inf, lambda a, b: a + 0 * b),
    "or-and": Rule(np.maximum, 0, lambda a, b: 1.0 * ((a != 0) & (b != 0))),
    "max(a, b); 0; abs(a - b)": Rule(np.maximum, 0, lambda a, b: abs(a - b)),
}


def oracle(
    a,
    b,
    mask=None,
    complement=False,
    semiring="plus-times",
    top_k=None,
    threshold=None,
    diagonal=True,
    diagonal_offset=0,
):
    """The product of real matrices: its cells as float64, and where it has entries."""
    rule = SEMIRINGS[semiring]
    meets = stored(a)[:, :, None] & stored(b)[None]
    products = rule.multiply(dense(a).astype(float)[:, :, None], dense(b).astype(float)[None])
    values = rule.add.reduce(products, axis=1, where=meets, initial=rule.identity)
    kept = meets.any(axis=1)
    if mask is not None:
        is_by_value = isinstance(mask, np.ndarray) or mask.dtype == bool
        kept &= (dense(mask) != 0 if is_by_value else stored(mask)) != complement
    if not diagonal:
        kept &= ~np.eye(*kept.shape, diagonal_offset, dtype=bool)
    sign = 1 if rule.add is np.minimum else -1
    if threshold is not None:
        kept &= sign * values <= sign * threshold
    if top_k is not None:
        order = np.argsort(np.where(kept, sign * values, np.inf), axis=1, kind="stable")
        kept &= np.argsort(order, axis=1) < top_k
    return values, kept


def assert_canonical(result):
    assert type(result) is sp.csr_array
    assert result.has_canonical_format
    unflagged = sp.csr_array((result.data, result.indices, result.indptr), shape=result.shape)
    unflagged.check_format(full_check=True)
    assert unflagged.has_canonical_format


def assert_entries(result, values, kept):
    assert_canonical(result)
    assert_equal(stored(result), kept)
    np.testing.assert_array_equal(result.data, values[kept])


def assert_equal(got, expected):
    """The same shape, dtype and cells, whether they are stored or not."""
    got, expected = (it.toarray() if sp.issparse(it) else it for it in (got, expected))
    np.testing.assert_array_equal(got, expected, strict=True)


def assert_identical(got, expected):
    """The same entries of two canonical matrices."""
    assert got.shape == expected.shape
    assert_equal(got.data, expected.data)
    np.testing.assert_array_equal(got.indptr, expected.indptr)
    np.testing.assert_array_equal(got.indices, expected.indices)


def output_of(script, *arguments, imports=USUAL_IMPORTS):
    """The lines that a script prints in a new interpreter. It must end well."""
    command = [sys.executable, "-c", f"{imports}\n{textwrap.dedent(script)}", *arguments]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert ended.returncode == 0, ended.stdout[-1000:] + ended.stderr
    return ended.stdout.splitlines()
