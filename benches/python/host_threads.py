"""Times wgsparse's host context against SciPy's product and sparse_dot_topn's top-k.

Usage: host_threads.py WGSPARSE

Operands are in memory, and each result is checked before it is timed.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from names import NAMES, TOP, Sparse, ranked_values, trigrams_of_names
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn
from timing import RUNS, milliseconds, print_row

WORKLOADS = [
    "gen:grid5:1000",
    "gen:grid27:50",
    "gen:fem:20",
    "gen:uniform:200000:8",
    "gen:rmat:14:8",
]
QUERIES = 2_000
THREADS = sorted({1, *(count for count in (4, 16) if count <= (os.cpu_count() or 1))})


def run(binary: str, threads: int, *arguments: str | Path) -> dict[str, Any]:
    """The JSON summary of one command."""
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    command = [binary, *map(str, arguments), "--backend", "host", "--json"]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment)
    return dict(json.loads(done.stdout))


def our_times(binary: str, *arguments: str | Path) -> list[float]:
    repeated = ("multiply", *arguments, "--repeat", str(RUNS))
    return [run(binary, threads, *repeated)["ms"] for threads in THREADS]


def time_square(binary: str, workload: str, folder: Path) -> None:
    operand, result = folder / "a.npz", folder / "c.npz"
    run(binary, THREADS[-1], "convert", workload, "-o", operand)
    run(binary, THREADS[-1], "multiply", operand, operand, "-o", result)
    a: Sparse = sparse.load_npz(operand)
    probe = np.random.default_rng(1).random(a.shape[1])
    if not np.allclose(sparse.load_npz(result) @ probe, a @ (a @ probe), rtol=1e-9):
        sys.exit(f"the squares of {workload} differ")
    theirs = [milliseconds(lambda: a @ a), milliseconds(lambda: (a @ a).sort_indices())]
    print_row(workload, theirs + our_times(binary, operand, operand))


def time_nearest(binary: str, names: Sparse, scalar: str, folder: Path) -> None:
    left, right, result = folder / "a.npz", folder / "b.npz", folder / "c.npz"
    a, b = names[:QUERIES], names.T.tocsr()
    sparse.save_npz(left, a, compressed=False)
    sparse.save_npz(right, b, compressed=False)
    arguments = (left, right, "--top-k", str(TOP), "--type", scalar)
    run(binary, THREADS[-1], "multiply", *arguments, "-o", result)

    def nearest(threads: int) -> Callable[[], Sparse]:
        return lambda: sp_matmul_topn(a, b, TOP, n_threads=threads)

    expected = ranked_values(nearest(THREADS[-1])())
    if not np.allclose(ranked_values(sparse.load_npz(result)), expected, rtol=1e-5):
        sys.exit("the nearest names differ")
    print_row(f"sparse_dot_topn, {scalar}", [milliseconds(nearest(each)) for each in THREADS])
    print_row(f"wgsparse, {scalar}", our_times(binary, *arguments))


def main(binary: str, folder: Path) -> None:
    print(f"A·A in f64, ms: SciPy; SciPy, sorted; wgsparse on {THREADS} threads")
    for workload in WORKLOADS:
        time_square(binary, workload, folder)
    print(f"\nThe top {TOP} among {NAMES:,} names for {QUERIES:,} of them, ms on {THREADS} threads")
    names = trigrams_of_names()
    time_nearest(binary, names.astype(np.float32), "f32", folder)
    time_nearest(binary, names, "f64", folder)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
