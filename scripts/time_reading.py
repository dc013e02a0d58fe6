"""Times wgsparse's reader against scipy.io.mmread on large Matrix Market files, on all cores.

Usage: time_reading.py WGSPARSE READ

These are the command line, which checks the result, and the example `read`, which is timed. Ours
ends in sorted CSR. mmread alone gives COO in the file's order.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import io, sparse

# SciPy's sparse arrays, of any format.
Sparse = Any

SIDE = 1_000_000
ENTRIES = 20_000_000
RUNS = 9
READERS = ["wgsparse", "mmread", "mmread().tocsr()"]


class Cost(NamedTuple):
    """Seconds by the clock, and of all cores together."""

    wall: float
    cpu: float


def orders() -> Iterator[tuple[str, Sparse]]:
    """One random matrix, with its entries in each order."""
    random = np.random.default_rng(1)
    rows, columns = np.divmod(random.choice(SIDE * SIDE, ENTRIES, replace=False), SIDE)
    shuffled = sparse.coo_array((random.random(ENTRIES), (rows, columns)), shape=(SIDE, SIDE))
    yield "by row", shuffled.tocsr().tocoo()
    yield "by column", shuffled.tocsc().tocoo()
    yield "shuffled", shuffled


def check_agreement(binary: str, path: Path) -> None:
    """Exits unless both readers find the same pattern and the same bits."""
    target = path.with_suffix(".npz")
    subprocess.run([binary, "convert", path, "-o", target], check=True, stdout=subprocess.DEVNULL)
    ours, theirs = sparse.load_npz(target), sparse.csr_array(io.mmread(path, spmatrix=False))
    for part in ["shape", "indptr", "indices", "data"]:
        if not np.array_equal(getattr(ours, part), getattr(theirs, part)):
            sys.exit(f"the readers disagree on {part}")


def cpu_seconds() -> float:
    """Those of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def time_readers(example: str, path: Path) -> list[Cost]:
    """One run of each of READERS."""
    before = cpu_seconds()
    printed = subprocess.run([example, path], check=True, stdout=subprocess.PIPE).stdout
    ours = Cost(float(printed.split()[0]), cpu_seconds() - before)

    started, before = time.perf_counter(), cpu_seconds()
    matrix: Sparse = io.mmread(path, spmatrix=False)
    alone = Cost(time.perf_counter() - started, cpu_seconds() - before)
    matrix.tocsr()
    return [ours, alone, Cost(time.perf_counter() - started, cpu_seconds() - before)]


def median_text(costs: tuple[Cost, ...]) -> str:
    wall = statistics.median(cost.wall for cost in costs)
    return f"{wall:.2f} ({statistics.median(cost.cpu for cost in costs):.2f})"


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main(binary: str, example: str, path: Path) -> None:
    print(f"{ENTRIES:,} entries: seconds (CPU seconds), the median of {RUNS} runs\n")
    print_row(["order", *READERS])
    print_row(["---"] * (1 + len(READERS)))
    for order, matrix in orders():
        io.mmwrite(path, matrix, symmetry="general")
        # This also leaves the file in the page cache.
        check_agreement(binary, path)
        runs = [time_readers(example, path) for _ in range(RUNS)]
        print_row([order, *map(median_text, zip(*runs, strict=True))])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], sys.argv[2], Path(temporary) / "a.mtx")
