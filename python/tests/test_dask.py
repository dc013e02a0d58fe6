"""Dask products equal the single call's. These run in one process."""

import gc
import json
import pickle
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import wgsparse as ws

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
pytest.importorskip("distributed")

from wgsparse.dask import _folder, _resident, _tasks  # noqa: E402


@pytest.fixture(autouse=True, scope="module")
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def random(rows, columns, seed=0, dtype="float64", density=0.3):
    """Small whole values: sums are exact, and ties, stored zeros and cancellations are common."""
    rng = np.random.default_rng(seed)
    at = np.nonzero(rng.random((rows, columns)) < density)
    values = rng.integers(-2, 3, len(at[0])).astype(dtype)
    return sp.csr_array((values, at), shape=(rows, columns))


def blocked(x, chunks):
    return da.from_array(x, chunks=chunks, asarray=False, name=False)


def assert_same(got, expected):
    assert isinstance(got, sp.csr_array)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    for part in "indptr", "indices", "data":
        np.testing.assert_array_equal(getattr(got, part), getattr(expected, part))


def product(a, b, **options):
    return ws.dask.matmul(a, b, device="cpu", **options)


def single(a, b, **options):
    return ws.matmul(a, b, device="cpu", **options)


def disguised(draw, x):
    """The same matrix in another format, or in Dask blocks, which may be transposed ones."""
    chunks = tuple(draw(st.integers(max(1, n // 3), n + 1)) for n in x.shape)
    forms = [lambda: blocked(x, chunks)]
    if sp.issparse(x):
        forms += [lambda: blocked(sp.csr_matrix(x.T), chunks[::-1]).T, x.tocoo, x.tocsc]
    return draw(st.sampled_from([*forms, x.copy]))()


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_any_blocks_and_options_give_the_single_calls_result(data):
    def one_of(*values):
        return data.draw(st.sampled_from(values))

    m, k, n = (one_of(13, 20, 7, 1, 0) for _ in range(3))
    seed = data.draw(st.integers(0, 1000))
    a = random(m, k, seed, one_of("float64", "float32", "int32", "int8", "bool"))
    b = random(k, n, seed + 1, one_of(a.dtype, "float32", "int64"))
    pattern = random(m, n, seed + 2, density=0.5)
    mask = one_of(None, pattern, pattern.astype(bool), pattern.toarray())
    options = {
        "complement": mask is not None and one_of(False, True),
        "semiring": one_of("plus-times", "min-plus", "max-first", "min(a, b); inf; a * b"),
        "top_k": one_of(None, 1, 3),
        "threshold": one_of(None, None, 1),
        "diagonal": one_of(True, False),
        "diagonal_offset": one_of(0, 2, -3),
    }
    cuts = one_of(
        {"block_products": 30, "block_bytes": 300}, {"chunks": (5, 2)}, {"chunks": (-1, 1)}, {}
    )
    lazy = product(
        disguised(data.draw, a),
        disguised(data.draw, b),
        mask=None if mask is None else disguised(data.draw, mask),
        **options,
        **cuts,
    )
    expected = single(a, b, mask=mask, **options)
    assert (lazy.shape, lazy.dtype, lazy.numblocks[1]) == (expected.shape, expected.dtype, 1)
    assert_same(lazy.compute(), expected)


def test_a_plain_product_is_scipys():
    a, b = random(30, 20, 1, "complex128") * (1 + 2j), random(20, 25, 2)
    got = product(blocked(a, 7), b, chunks=(8, 6)).compute()
    np.testing.assert_array_equal(got.toarray(), (a @ b).toarray())


@pytest.mark.parametrize("semiring", ["plus-times", "min-times"])
def test_top_k_merges_ties_infinities_and_nan_over_levels_of_blocks(semiring):
    b = random(6, 70, density=0.9)
    b.data[::7], b.data[1::31], b.data[2::37] = np.nan, np.inf, -np.inf
    a, options = sp.csr_array(np.eye(6)), {"semiring": semiring, "top_k": 40}
    assert_same(product(a, b, chunks=(4, 1), **options).compute(), single(a, b, **options))


def test_repeated_and_unsorted_entries_are_summed_and_left_as_they_are():
    values = np.array([2**30, 2, 2**30, 4], "int32")
    a, b = sp.csr_array((values, [1, 0, 1, 1], [0, 3, 4])), sp.csr_array(np.eye(2, dtype="int64"))
    assert_same(product(a, b, mask=a, chunks=(1, 1)).compute(), single(a, b, mask=a))
    assert a.indices.tolist() == [1, 0, 1, 1]


def test_empty_chunks_are_taken():
    a = random(6, 6)
    x = blocked(a, ((2, 0, 4), (0, 6, 0)))
    for cuts in {"block_products": 5}, {"chunks": ((3, 0, 3), (0, 6))}:
        assert_same(product(x, x, mask=x, **cuts).compute(), single(a, a, mask=a))


def test_a_later_change_to_an_operand_does_not_reach_the_result():
    a = random(10, 10)
    lazy, expected = product(a, a, mask=a), single(a, a, mask=a)
    a.data[:], a.indices[:] = 7, 0
    assert_same(lazy.compute(), expected)


def test_a_result_is_an_operand():
    a = random(20, 20)
    square = product(a, a, block_products=100)
    expected = single(single(a, a), single(a, a).T)
    assert_same(product(square, square.T, block_bytes=1000).compute(), expected)


@pytest.mark.parametrize("lazily", [False, True])
def test_blocks_have_like_work_and_unlike_rows(lazily):
    # All rows of A are as long, but the first ones meet B's long rows.
    a = sp.csr_array(sp.identity(200))
    b = sp.csr_array(
        sp.vstack([np.ones((20, 90)), sp.csr_array(np.ones((180, 90)) * np.eye(90)[0])])
    )
    operands = (blocked(a, 64), blocked(b, 50)) if lazily else (a, b)
    heights = product(*operands, block_products=400).chunks[0]
    work = np.add.reduceat(np.diff(b.indptr), np.cumsum([0, *heights[:-1]]))
    assert len(heights) == 5 and max(heights) > 20 * min(heights)
    assert np.abs(work - work.mean()).max() <= 90


def test_no_task_holds_a_whole_operand(monkeypatch):
    a, seen = random(100, 100), []
    multiply = ws.matmul
    monkeypatch.setattr(ws, "matmul", lambda x, y, **o: seen.extend([x, y]) or multiply(x, y, **o))
    got = product(blocked(a, (30, -1)), blocked(a, (30, -1)), top_k=2, block_bytes=8000).compute()
    assert 0 < max(x.nnz for x in seen) < a.nnz / 4
    assert_same(got, single(a, a, top_k=2))


def test_given_chunks_compute_nothing_at_the_call():
    a, calls = random(8, 8), []
    x = blocked(a, 4).map_blocks(lambda block: calls.append(1) or block, meta=a[:0, :0])
    lazy = product(x, x, chunks=(x.chunks[0], -1))
    assert not calls and lazy.chunks == ((4, 4), (8,))
    assert_same(lazy.compute(), single(a, a))


@pytest.fixture
def uploads(monkeypatch):
    """A weak reference to each matrix that a task makes resident."""
    made = []

    def upload(*arguments, **options):
        matrix = ws.Matrix(*arguments, **options)
        made.append(weakref.ref(matrix))
        return matrix

    monkeypatch.setattr(_resident, "ws", SimpleNamespace(Matrix=upload))
    return made


@pytest.mark.parametrize(("cache_bytes", "count"), [("1M", 3), (0, 0)])
def test_a_block_of_b_is_uploaded_once_and_freed_at_the_end(uploads, cache_bytes, count):
    a = random(30, 30)
    assert_same(product(a, a, chunks=(5, 10), cache_bytes=cache_bytes).compute(), single(a, a))
    gc.collect()
    assert [matrix() for matrix in uploads] == [None] * count


def test_the_cache_is_bounded_and_takes_a_block_when_another_has_gone():
    first, second = _resident.Panel(random(9, 9)), _resident.Panel(random(9, 9))
    limit, travelling = first.__sizeof__() * 3 // 2, pickle.dumps(first)
    assert _resident.resident(first, "cpu", limit) is not None
    assert _resident.resident(second, "cpu", limit) is None
    assert pickle.dumps(first) == travelling
    del first
    assert _resident.resident(second, "cpu", limit) is not None


def test_dask_knows_the_size_of_blocks_so_that_it_can_spill_them():
    block = random(100, 100)
    assert min(map(dask.sizeof.sizeof, [block, _resident.Panel(block)])) > block.data.nbytes


@pytest.mark.parametrize("failing", ["upload", "product"])
def test_what_exceeds_a_binding_goes_from_the_host(monkeypatch, failing):
    refusals = []

    def refuse(*_, **__):
        refusals.append(1)
        raise MemoryError

    def matmul(a, b, **options):
        return refuse() if isinstance(b, ws.Matrix) else ws.matmul(a, b, **options)

    if failing == "upload":
        monkeypatch.setattr(_resident, "ws", SimpleNamespace(Matrix=refuse))
    else:
        monkeypatch.setattr(_tasks, "ws", SimpleNamespace(matmul=matmul))
    a = random(12, 12)
    assert_same(product(a, a, chunks=(6, 6)).compute(), single(a, a))
    assert len(refusals) == 4


SQUARE = random(4, 4)


def test_blocks_are_not_narrowed_to_a_dtype_that_their_array_misstates():
    halves = blocked(SQUARE, 2).map_blocks(lambda it: it / 2, meta=SQUARE.astype("int32"))
    with pytest.raises(TypeError, match="dtype says"):
        ws.dask.matmul(halves, halves, device="cpu").compute()


@pytest.mark.parametrize(
    ("error", "arguments"),
    [
        (ValueError, {"B": random(5, 4)}),
        (TypeError, {"A": SQUARE.toarray()}),
        (TypeError, {"B": [[1]]}),
        (TypeError, {"A": da.ones((4, 4))}),
        (TypeError, {"A": da.ones((4, 4)), "chunks": (2, 2)}),
        (ValueError, {"A": da.ones(4)}),
        (ValueError, {"A": da.ones((4, 4))[da.ones(4) > 0]}),
        (ValueError, {"mask": random(4, 5)}),
        (TypeError, {"mask": "all"}),
        (ValueError, {"complement": True}),
        (ValueError, {"B": sp.csr_array(([1.0], [9], [0, 1, 1, 1, 1]), shape=(4, 4))}),
        (ValueError, {"semiring": "plus-what"}),
        (ValueError, {"A": SQUARE.astype(complex), "top_k": 1}),
        (ValueError, {"top_k": -1}),
        (TypeError, {"threshold": "high"}),
        (TypeError, {"diagonal_offset": 0.5}),
        (ValueError, {"memory": "plenty"}),
        (ValueError, {"device": "tpu"}),
        (TypeError, {"device": 0}),
        (ValueError, {"block_products": 0}),
        (TypeError, {"block_products": 1.5}),
        (ValueError, {"block_bytes": "large"}),
        (ValueError, {"cache_bytes": -1}),
        (TypeError, {"chunks": 2}),
        (TypeError, {"chunks": ("auto", -1)}),
        (ValueError, {"chunks": (0, 2)}),
        (ValueError, {"chunks": ((1, 1), 2)}),
        (ValueError, {"chunks": ((5, -1), 2)}),
    ],
)
def test_a_bad_argument_raises_at_the_call(error, arguments):
    with pytest.raises(error):
        ws.dask.matmul(**{"A": SQUARE, "B": SQUARE, **arguments})


@pytest.mark.parametrize("compressed", [False, True])
def test_a_folder_holds_row_blocks_that_scipy_reads(tmp_path, compressed):
    a, folder = random(20, 15, dtype="float32"), tmp_path / "new" / "a"
    ws.dask.write(blocked(a, (6, 4)).T, folder, compressed=compressed)
    assert ws.dask.read(folder).chunks == ((4, 4, 4, 3), (20,))
    assert_same(ws.dask.read(folder).compute(), a.T.tocsr())
    blocks = [sp.load_npz(file) for file in sorted(folder.glob("*.npz"))]
    assert_same(sp.csr_array(sp.vstack(blocks)), a.T.tocsr())


def test_a_folder_can_be_replaced_by_its_own_square_and_keeps_other_files(tmp_path):
    a = random(20, 20)
    (tmp_path / "rows-mine.npz").write_text("mine")
    ws.dask.write(blocked(a, 4), tmp_path)
    stored = ws.dask.read(tmp_path)
    ws.dask.write(product(stored, stored, chunks=(10, -1)), tmp_path)
    assert_same(ws.dask.read(tmp_path).compute(), single(a, a))
    files = json.loads((tmp_path / "blocks.json").read_text())["files"]
    assert {f.name for f in tmp_path.iterdir()} == {*files, "blocks.json", "rows-mine.npz"}


def test_a_failed_write_leaves_the_earlier_matrix_and_the_next_one_clears_up(tmp_path, monkeypatch):
    old, new = random(12, 12, 1), random(12, 12, 2)
    ws.dask.write(blocked(old, 4), tmp_path)
    save, room = sp.save_npz, iter([True, True, False])

    def save_until_full(file, block, **options):
        if not next(room):
            file.write(b"half")
            raise OSError("disk full")
        save(file, block, **options)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr(sp, "save_npz", save_until_full)
        ws.dask.write(blocked(new, 4), tmp_path)
    assert_same(ws.dask.read(tmp_path).compute(), old)
    assert [sp.load_npz(file).shape for file in tmp_path.glob("*.npz")] == [(4, 12)] * 5
    ws.dask.write(blocked(new, 6), tmp_path)
    assert_same(ws.dask.read(tmp_path).compute(), new)
    assert len(list(tmp_path.iterdir())) == 3


def test_blocks_that_the_client_cannot_see_get_no_index(tmp_path, monkeypatch):
    monkeypatch.setattr(_folder, "_save", lambda *_: None)
    with pytest.raises(FileNotFoundError, match="lacks 2"):
        ws.dask.write(blocked(SQUARE, 2), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_damaged_folder_is_refused(tmp_path):
    with pytest.raises(TypeError):
        ws.dask.write(SQUARE, tmp_path)
    with pytest.raises(FileNotFoundError):
        ws.dask.read(tmp_path)
    ws.dask.write(blocked(SQUARE, 2), tmp_path)
    block = next(tmp_path.glob("*.npz"))
    sp.save_npz(block, SQUARE)
    with pytest.raises(ValueError, match="holds"):
        ws.dask.read(tmp_path).compute()
    block.unlink()
    with pytest.raises(FileNotFoundError, match="lacks 1"):
        ws.dask.read(tmp_path)
    (tmp_path / "blocks.json").write_text("{}")
    with pytest.raises(ValueError, match="no index"):
        ws.dask.read(tmp_path)
