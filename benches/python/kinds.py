"""Writes kinds of product that no workload stands for, as inputs of the Rust benchmark.

Usage: kinds.py FOLDER

FOLDER/squared gets NAME.npz for a square, and FOLDER/others and FOLDER/multigrid also NAME.a.npz
with NAME.b.npz for a pair. All are seeded. The multigrid products need PyAMG.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial
from scipy.sparse import csgraph

Sparse = Any
Products = Iterator[tuple[str, list[Sparse]]]


def with_columns(columns: NDArray[Any], width: int) -> Sparse:
    """A row for each row of `columns`, with entries there."""
    rows, length = columns.shape
    parts = np.ones(columns.size), columns.ravel(), length * np.arange(rows + 1)
    return sparse.csr_array(parts, shape=(rows, width))


def scattered(rows: int, length: int, width: int, seed: int = 1) -> Sparse:
    return with_columns(np.random.default_rng(seed).integers(width, size=(rows, length)), width)


def delaunay(vertices: int, dimensions: int, unknowns: int = 1) -> Sparse:
    """Unknowns that share a cell of a random mesh, in reverse Cuthill-McKee order."""
    points = np.random.default_rng(3).random((vertices, dimensions))
    incidence = with_columns(spatial.Delaunay(points).simplices, vertices)
    graph = (incidence.T @ incidence).tocsr()
    order = csgraph.reverse_cuthill_mckee(graph, symmetric_mode=True)
    return sparse.kron(graph[order][:, order], np.ones((unknowns, unknowns)), format="csr")


def nearest_neighbours(count: int, k: int) -> Sparse:
    """Of points in four dimensions, in no order, with each edge in both directions."""
    points = np.random.default_rng(4).random((count, 4))
    one_way = with_columns(np.asarray(spatial.KDTree(points).query(points, k)[1]), count)
    return one_way + one_way.T


def links(pages: int) -> Sparse:
    """A few pages have very many links. Most lead nearby, and a fifth to a few popular pages."""
    random = np.random.default_rng(7)
    sources = np.arange(pages).repeat((2 * random.zipf(2.1, pages)).clip(max=3000))
    far = random.permutation(pages)[(pages * random.random(sources.size) ** 4).astype(int)]
    is_near = random.random(sources.size) < 0.8
    near = (sources + random.integers(-200, 200, sources.size)) % pages
    places = sources, np.where(is_near, near, far)
    return sparse.coo_array((np.ones(sources.size), places), shape=(pages, pages))


def band(size: int, length: int, reach: int) -> Sparse:
    steps = np.random.default_rng(8).integers(-reach, reach, (size, length))
    return with_columns((np.arange(size)[:, None] + steps) % size, size)


def permuted_stencil(side: int) -> list[Sparse]:
    line = sparse.diags_array([1.0] * 3, offsets=[-1, 0, 1], shape=(side, side), format="csr")
    cube = sparse.kron(line, sparse.kron(line, line, format="csr"), format="csr")
    return [cube, with_columns(np.random.default_rng(1).permutation(side**3)[:, None], side**3)]


KINDS: dict[str, Callable[[], list[Sparse]]] = {
    "squared/triangles-400k": lambda: [delaunay(400_000, 2)],
    "squared/tets-150k": lambda: [delaunay(150_000, 3)],
    "squared/tets-60k-x3": lambda: [delaunay(60_000, 3, 3)],
    "squared/shell-40k-x6": lambda: [delaunay(40_000, 2, 6)],
    "squared/knn-300k-12": lambda: [nearest_neighbours(300_000, 12)],
    "squared/web-1m": lambda: [links(1_000_000)],
    "squared/banded-500k": lambda: [band(500_000, 14, 1500)],
    "others/web-200k": lambda: [links(200_000)],
    "others/uniform-4": lambda: [scattered(3_750_000, 4, 3_750_000)],
    "others/uniform-18": lambda: [scattered(185_185, 18, 185_185)],
    "others/times-a-permutation": lambda: permuted_stencil(70),
    "others/times-64-columns": lambda: [
        scattered(500_000, 20, 100_000),
        scattered(100_000, 3, 64, seed=2),
    ],
    "others/64-long-rows": lambda: [
        scattered(64, 20_000, 1_000_000),
        scattered(1_000_000, 10, 1_000_000, seed=2),
    ],
}


def galerkin_products(problem: str) -> Products:
    """A·P and R·(AP) on the first two levels of smoothed aggregation."""
    import pyamg

    if problem == "poisson":
        matrix, modes = pyamg.gallery.poisson((100, 100, 100), format="csr"), None
    else:
        matrix, modes = pyamg.gallery.linear_elasticity((500, 500))
    levels = pyamg.smoothed_aggregation_solver(matrix, B=modes, max_levels=3).levels
    for number, level in enumerate(levels[:2]):
        a, p, r = (it.tocsr() for it in (level.A, level.P, level.R))
        yield f"multigrid/{problem}-{number}-AP", [a, p]
        yield f"multigrid/{problem}-{number}-RAP", [r, a @ p]


def write(folder: Path, kind: str) -> None:
    products = [(kind, KINDS[kind]())] if kind in KINDS else galerkin_products(kind)
    for name, operands in products:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        sides = [""] if len(operands) == 1 else [".a", ".b"]
        for side, operand in zip(sides, operands, strict=True):
            matrix = sparse.csr_array(operand, copy=True)
            matrix.sum_duplicates()
            # Positive values do not cancel, so results can be checked closely.
            matrix.data = np.random.default_rng(2).random(matrix.nnz, np.float32) + 0.5
            sparse.save_npz(folder / f"{name}{side}.npz", matrix, compressed=False)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(write, Path(sys.argv[1])), ["elasticity", "poisson", *KINDS]))
