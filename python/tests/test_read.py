"""`read` gives what the file's writer wrote."""

import errno
import gzip
import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from support import assert_canonical, assert_equal, cells, product_dtype, random

import wgsparse as ws


@pytest.fixture
def file_of(tmp_path):
    def write(text):
        (tmp_path / "matrix").write_text(text, encoding="utf-8")
        return tmp_path / "matrix"

    return write


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32", "int64", "float32", "complex128"])
def test_numpys_and_scipys_files_keep_their_dtype(tmp_path, dtype):
    a = random(5, 7, dtype)
    expected = a.toarray().astype(product_dtype(dtype))
    for format in "csr", "csc", "coo":
        sp.save_npz(tmp_path / "a.npz", a.asformat(format))
        assert_canonical(ws.read(tmp_path / "a.npz"))
        assert_equal(ws.read(tmp_path / "a.npz"), expected)
    np.save(tmp_path / "a.npy", a.toarray(order="F"))
    assert type(ws.read(str(tmp_path / "a.npy"))) is np.ndarray
    assert_equal(ws.read(tmp_path / "a.npy"), expected)


@pytest.mark.parametrize("dtype", ["int64", "float64", "complex128"])
def test_matrix_market_is_read_as_scipy_reads_it_compressed_or_not(tmp_path, dtype):
    a = random(6, 6, dtype) * (2**40 if dtype == "int64" else np.pi)
    path = tmp_path / "a.mtx"
    for matrix, symmetry in (a, "general"), (a + a.T, "symmetric"), (cells((2, 3), dtype), None):
        scipy.io.mmwrite(path, matrix, symmetry=symmetry)
        (tmp_path / "a.gz").write_bytes(gzip.compress(path.read_bytes()))
        expected = matrix.toarray() if symmetry else matrix
        for got in ws.read(path), ws.read(tmp_path / "a.gz"):
            assert sp.issparse(got) == sp.issparse(matrix)
            assert got.dtype.kind == matrix.dtype.kind
            np.testing.assert_array_equal(got.toarray() if symmetry else got, expected)


def test_libsvm_is_read_as_scikit_learn_wrote_it(tmp_path):
    x, path = random(6, 5, "float64", density=0.8) / 4, tmp_path / "x.svm"
    datasets = pytest.importorskip("sklearn.datasets")
    datasets.dump_svmlight_file(x.toarray(), np.ones(6), str(path), zero_based=False)
    assert_equal(ws.read(path, features=8, index_base=1), np.pad(x.toarray(), [(0, 0), (0, 3)]))


def test_the_labels_lead_from_rows_back_to_the_files_vertices(file_of):
    for edges, options in (
        ({("ann", "zoë"), ("zoë", "bo")}, {}),
        ({("10", "7"), ("7", "900")}, {"names": True}),
        ({(1, 3), (3, 2)}, {"index_base": 1}),
    ):
        path = file_of("source,target\n" + "".join(f"{a},{b}\n" for a, b in edges))
        graph, labels = ws.read(path, return_labels=True, **options)
        assert len(labels) == graph.shape[0] == 3
        assert {(labels[i], labels[j]) for i, j in zip(*graph.nonzero(), strict=True)} == edges


@pytest.mark.parametrize(("semiring", "add"), [("plus-times", sum), ("min-plus", min)])
def test_repeated_entries_combine_by_the_semirings_add(file_of, semiring, add):
    weights = [2.5, 1.5]
    path = file_of("".join(f"{weight} 0 1\n" for weight in weights))
    assert ws.read(path, format="edges", columns="2,3,1", semiring=semiring)[0, 1] == add(weights)


def test_a_workload_is_generated():
    path = sp.diags_array([1.0] * 3, offsets=[-1, 0, 1], shape=(4, 4))
    assert_equal(ws.read("gen:grid5:4") != 0, sp.kronsum(path, path) != 0)


def test_a_missing_file_is_an_os_error_that_names_it(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.mtx") as raised:
        ws.read(tmp_path / "absent.mtx")
    if sys.platform != "win32":
        assert raised.value.errno == errno.ENOENT
        assert raised.value.filename == str(tmp_path / "absent.mtx")
    with pytest.raises(OSError, match=tmp_path.name):
        ws.read(tmp_path)


def test_a_malformed_file_is_a_value_error_that_gives_the_line(file_of):
    with pytest.raises(ValueError, match="line 4"):
        ws.read(file_of("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n3 1 1\n"))


@pytest.mark.parametrize(
    "options",
    [
        {"format": "hdf5"},
        {"index_base": 2},
        {"features": -1},
        {"features": 10**30},
        {"columns": "1"},
        {"semiring": "none"},
    ],
    ids=str,
)
def test_a_wrong_option_is_a_value_error(file_of, options):
    with pytest.raises(ValueError):
        ws.read(file_of("1 1:2\n"), **options)


@pytest.mark.parametrize("name", ["gen:nothing:4", "gen:grid5:many", "gen:grid5"])
def test_a_wrong_workload_is_a_value_error(name):
    with pytest.raises(ValueError, match="gen:"):
        ws.read(name)
