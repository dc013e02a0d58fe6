"""Times the Python package from SciPy's matrices to SciPy's, beside what its users have today.

Usage: whole_jobs.py [squares] [names] [small] [cpu] [import]

With no argument all run. The first three need a GPU; `squares` also CuPy, and `names`
sparse_dot_topn. Set RAYON_NUM_THREADS=1 for `cpu`. Each result is checked before it is timed.
"""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from names import NAMES, TOP, Sparse, ranked_values, trigrams_of_names
from scipy import sparse
from timing import milliseconds, print_row

import wgsparse as ws

LARGE = [
    "grid5:2048",
    "grid27:100",
    "fem:40",
    "uniform:1048576:8",
    "uniform:65536:48",
    "rmat:16:16",
    "rmat:18:4",
]
MODERATE = ["grid5:1000", "grid27:50", "fem:20", "uniform:200000:8", "rmat:14:8"]


def check_square(a: Sparse, square: Sparse) -> None:
    """Some rows are held against SciPy's, and all of them against a random vector."""
    random = np.random.default_rng(1)
    rows, probe = random.integers(a.shape[0], size=100), random.random(a.shape[1], np.float32)
    expected = a[rows] @ a
    is_right = abs(square[rows] - expected).max() <= 1e-4 * abs(expected).max()
    if not (is_right and np.allclose(square @ probe, a @ (a @ probe), rtol=1e-2, atol=1e-2)):
        sys.exit("a square is wrong")


def checked_time(a: Sparse, square: Callable[[], Sparse]) -> float:
    check_square(a, square())
    return milliseconds(square)


def print_means(ratios: list[list[float]]) -> None:
    print_row("geometric mean", map(statistics.geometric_mean, zip(*ratios, strict=True)))
    print_row("least", map(min, zip(*ratios, strict=True)))


def squares() -> None:
    import cupyx.scipy.sparse

    def by_cupy(a: Sparse) -> Sparse:
        resident = cupyx.scipy.sparse.csr_matrix(a)
        return (resident @ resident).get()

    print("A·A in f32, ms: wgsparse, CuPy, SciPy (one run); then the speed-ups over those two")
    ratios = []
    for name in LARGE:
        a = sparse.csr_matrix(ws.read(f"gen:{name}").astype(np.float32))
        ours = checked_time(a, partial(ws.matmul, a, a))
        theirs = [checked_time(a, partial(by_cupy, a)), milliseconds(partial(a.dot, a), runs=1)]
        ratios.append([time / ours for time in theirs])
        print_row(name, [ours, *theirs, *ratios[-1]])
    print_means(ratios)


def names() -> None:
    from sparse_dot_topn import sp_matmul_topn

    a, found = trigrams_of_names().astype(np.float32), []
    ours = partial(ws.sp_matmul_topn, a, a.T, TOP)
    b = a.T.tocsr()
    threads = os.cpu_count()
    theirs = milliseconds(lambda: found.append(sp_matmul_topn(a, b, TOP, n_threads=threads)), 1)
    if not np.allclose(ranked_values(ours()), ranked_values(found[0]), rtol=1e-5):
        sys.exit("the nearest names differ")
    print(f"Top {TOP} of {NAMES:,} names, ms: wgsparse, sparse_dot_topn (one run); the speed-up")
    time = milliseconds(ours)
    print_row(f"f32, {threads} threads", [time, theirs, theirs / time])


def small() -> None:
    print("A 100×100 product, warm, ms: on the GPU, on the CPU, by SciPy")
    a = ws.read("gen:uniform:100:5")
    calls = [partial(ws.matmul, a, a, device=device) for device in (None, "cpu")]
    for call in calls:
        check_square(a, call())
    print_row("f64", [milliseconds(call, runs=200) for call in [*calls, partial(a.dot, a)]])


def cpu() -> None:
    print(f"A·A in f64, ms: {ws.devices()[-1].name}, SciPy, SciPy sorted; ours over those two")
    ratios = []
    for name in MODERATE:
        a = ws.read(f"gen:{name}")
        ours = checked_time(a, partial(ws.matmul, a, a, device="cpu"))
        theirs = [milliseconds(partial(a.dot, a)), milliseconds(partial(sorted_square, a))]
        ratios.append([ours / time for time in theirs])
        print_row(name, [ours, *theirs, *ratios[-1]])
    print_means(ratios)


def sorted_square(a: Sparse) -> Sparse:
    square = a @ a
    square.sort_indices()
    return square


def importing() -> None:
    code = (
        "import time, scipy.sparse; started = time.perf_counter(); import wgsparse; "
        "print(1000 * (time.perf_counter() - started))"
    )
    times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]
    print_row("import wgsparse, beyond scipy.sparse, ms", [statistics.median(times)])


PARTS = {"squares": squares, "names": names, "small": small, "cpu": cpu, "import": importing}

if __name__ == "__main__":
    chosen = sys.argv[1:] or list(PARTS)
    if not set(chosen) <= set(PARTS):
        sys.exit(__doc__)
    if {"squares", "names", "small"} & set(chosen):
        gpu = ws.Matrix([[1.0]]).device
        if gpu.backend == "cpu":
            sys.exit("there is no GPU that has float64")
        print(gpu)
    for part in chosen:
        PARTS[part]()
