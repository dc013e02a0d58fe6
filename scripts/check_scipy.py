"""Checks that SciPy reads the files of a wgsparse binary, and the binary SciPy's, to the same bits.

Usage: check_scipy.py WGSPARSE

If WGSPARSE_DATA is set, it also holds the square of a complex matrix against SciPy's.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from scipy import io, sparse

# SciPy's sparse arrays and matrices, of any format.
Sparse = Any

TYPES = {
    "f32": "float32",
    "f64": "float64",
    "i32": "int32",
    "u32": "uint32",
    "i64": "int64",
    "bool": "bool",
    "c64": "complex64",
    "c128": "complex128",
}
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
RANDOM = np.random.default_rng(1)


def hard_values(dtype: np.dtype[Any]) -> npt.NDArray[Any]:
    """Random bits and the ends of the range. NaN is left out, as text does not keep its bits."""
    if dtype.kind == "b":
        return np.arange(500) % 3 > 0
    if dtype.kind == "c":
        reals = hard_values(np.finfo(dtype).dtype)
        return np.stack([reals, reals[::-1]], axis=1).view(dtype).ravel()
    values = np.frombuffer(RANDOM.bytes(500 * dtype.itemsize), dtype)
    if dtype.kind != "f":
        return np.append(values, np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 0], dtype))
    limits = np.finfo(dtype)
    ends = [0.0, -0.0, np.inf, -np.inf, limits.max, limits.smallest_subnormal]
    return np.append(values[~np.isnan(values)], np.array(ends, dtype))


def scattered(values: npt.NDArray[Any]) -> Sparse:
    """A matrix that has these values at distinct places, listed in no order."""
    places = RANDOM.choice(36 * 60, len(values), replace=False)
    return sparse.coo_array((values, np.divmod(places, 60)), shape=(36, 60))


def layouts() -> Iterator[tuple[str, Sparse]]:
    """Every format and dtype that save_npz takes, in the untidy states that it keeps."""
    small = scattered(RANDOM.integers(0, 100, 300))
    for dtype in DTYPES:
        yield dtype, small.astype(dtype)
    for name in ["csr", "csc", "dia"]:
        yield name, small.asformat(name)
    blocks = small.tobsr((3, 4))
    yield "bsr", blocks
    blocks.data = np.asfortranarray(blocks.data)
    yield "bsr in Fortran order", blocks
    yield "dia in Fortran order", sparse.dia_array((small.toarray().T[:3], [0, 5, -7]), (20, 30))
    yield "csr_matrix", sparse.csr_matrix(small)
    for dtype in ["?", "f8"]:
        values = np.array([1, 2, 3, 4], dtype)
        yield f"repeats of {dtype}", sparse.csr_array((values, [2, 0, 2, 1], [0, 3, 4]), (2, 3))
    yield "64-bit indices", sparse.csr_array(([5], [2**32 - 2], [0, 0, 1]), (2, 2**32 - 1))
    yield "no entries", sparse.csc_array((3, 2))
    yield "coo vector", sparse.coo_array(np.array([0, 5, 0, 7]))
    yield "csr vector", sparse.csr_array(np.array([0, 5, 0, 7]))


def parts(matrix: Sparse, dtype: str) -> tuple[object, ...]:
    """The shape, the pattern and the bits of the values. A vector is one column."""
    if matrix.ndim == 1:
        matrix = matrix.tocoo().reshape((-1, 1))
    csr = sparse.csr_array(matrix, copy=True)
    csr.sum_duplicates()
    return csr.shape, csr.indptr.tolist(), csr.indices.tolist(), csr.data.astype(dtype).tobytes()


def check(binary: str, case: str, source: Path, scalar: str, expected: Sparse) -> None:
    """Converts a file of SciPy's to both formats, and has SciPy read them."""
    for name in ["ours.npz", "ours.mtx"]:
        target = source.with_name(name)
        command = [binary, "convert", str(source), "-o", str(target), "--type", scalar]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        if target.suffix == ".npz":
            found = sparse.load_npz(target)
            if (found.format, found.dtype) != ("csr", TYPES[scalar]):
                sys.exit(f"{case}: {name} is {found.format} of {found.dtype}")
        else:
            found = io.mmread(target, spmatrix=False)
        if parts(found, TYPES[scalar]) != parts(expected, TYPES[scalar]):
            sys.exit(f"{case}: {source.name} changed on its way to {name}")
    print(f"ok: {case}, from {source.name}")


def check_arrays(binary: str, folder: Path) -> None:
    """Has NumPy read the .npy files that are made from its own, with no type asked for."""
    source, target = folder / "numpy.npy", folder / "ours.npy"

    def run(*arguments: str) -> npt.NDArray[Any]:
        command = [binary, *arguments, "--backend", "host", "-o", str(target)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return np.asarray(np.load(target))

    for dtype in TYPES.values():
        values = hard_values(np.dtype(dtype))[-120:]
        for array in [values, values.reshape(8, 15), values.reshape(15, 8).T]:
            np.save(source, array)
            found, expected = run("convert", str(source)), array.reshape(len(array), -1)
            if found.dtype != dtype or found.shape != expected.shape:
                sys.exit(f"{dtype}: {target.name} is {found.shape} of {found.dtype}")
            if found.tobytes() != expected.tobytes():
                sys.exit(f"{dtype}: {source.name} changed on its way to {target.name}")
        print(f"ok: {dtype}, from {source.name}")
    x = RANDOM.integers(0, 9, (7, 5))
    np.save(source, x)
    np.save(folder / "y.npy", x[:3])
    if not np.array_equal(run("gram", str(source), str(folder / "y.npy")), x @ x[:3].T):
        sys.exit(f"the dense result in {target.name} is not NumPy's")


def check_complex_symmetries(binary: str, mtx: Path) -> None:
    """SciPy writes one triangle of each of these, as entries and as an array."""
    z = RANDOM.random((5, 5)) + 1j * RANDOM.random((5, 5))
    images: list[tuple[Any, Any]] = [
        ("symmetric", z.T),
        ("skew-symmetric", -z.T),
        ("hermitian", z.T.conj()),
    ]
    for symmetry, image in images:
        array = z + image
        every_cell = sparse.coo_array((array.ravel(), np.divmod(np.arange(25), 5)))
        for written, expected in [(sparse.coo_array(array),) * 2, (array, every_cell)]:
            io.mmwrite(mtx, written, symmetry=symmetry)
            check(binary, f"complex {symmetry}", mtx, "c128", expected)


def check_complex_square(binary: str, source: Path, target: Path) -> None:
    """Each entry of n products is within (n + 2) * eps * the sum of their moduli of SciPy's."""
    a = sparse.csr_array(io.mmread(source, spmatrix=False))
    ones = sparse.csr_array((np.ones(a.nnz), a.indices, a.indptr), a.shape)
    counts = ones @ ones
    slack = (counts.toarray() + 2) * np.finfo(float).eps * (abs(a) @ abs(a)).toarray()
    for backend in ["host", "wgpu"]:
        command = [binary, "multiply", str(source), str(source), "--backend", backend]
        command += ["--type", "c128", "-o", str(target)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        found = sparse.load_npz(target)
        if parts(found, "bool")[:3] != parts(counts, "bool")[:3]:
            sys.exit(f"{source.name} squared on {backend} does not have SciPy's pattern")
        if not np.all(abs(found - a @ a).toarray() <= slack):
            sys.exit(f"{source.name} squared on {backend} does not have SciPy's values")
        print(f"ok: {source.name} squared on {backend}")


def main(binary: str, folder: Path) -> None:
    npz, mtx = folder / "scipy.npz", folder / "scipy.mtx"
    for scalar, dtype in TYPES.items():
        matrix = scattered(hard_values(np.dtype(dtype)))
        sparse.save_npz(npz, matrix, compressed=False)
        check(binary, scalar, npz, scalar, matrix)
        io.mmwrite(mtx, matrix.astype("u1") if scalar == "bool" else matrix)
        check(binary, scalar, mtx, scalar, matrix)
    for case, matrix in layouts():
        sparse.save_npz(npz, matrix)
        check(binary, case, npz, "f64", matrix)
    dense = RANDOM.random((5, 5))
    for case, array in [("array", dense[:3]), ("symmetric array", dense + dense.T)]:
        io.mmwrite(mtx, array)
        check(binary, case, mtx, "f64", sparse.coo_array(array))
    check_complex_symmetries(binary, mtx)
    check_arrays(binary, folder)
    if data := os.environ.get("WGSPARSE_DATA"):
        check_complex_square(binary, Path(data, "matrices", "mhd1280b.mtx.gz"), npz)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
