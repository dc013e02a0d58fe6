"""Times the multigrid example beside PyAMG's smoothed aggregation, on Poisson's equation in f64.

Usage: multigrid.py [--runs RUNS] EXAMPLE [SIDE...]

EXAMPLE is the program that `cargo build --release --example multigrid` makes. A grid is a cube, of
side 100 by default. Both solvers get the same matrix and random right side, and precondition
conjugate gradients down to a relative residual of 1e-8. SciPy checks PyAMG's, and the example its
own. Times go from arrays on the host to a solution on the host. PyAMG runs with several settings,
and the fastest counts. Our first process starts with an empty cache of shaders, on NVIDIA's and
Mesa's drivers.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyamg
from numpy.typing import NDArray
from scipy import sparse
from timing import RUNS, print_row

Vector: TypeAlias = NDArray[np.float64]
Sparse: TypeAlias = "sparse.csr_array[np.float64]"

TOLERANCE = 1e-8
# A constant needs no improving here, and a few hundred unknowns are quick to solve directly.
LEAN: dict[str, Any] = {"improve_candidates": None, "max_coarse": 500}
ONE_WAY: dict[str, Any] = {
    "presmoother": ("gauss_seidel", {"sweep": "forward"}),
    "postsmoother": ("gauss_seidel", {"sweep": "backward"}),
}
# These weights need no estimate of an eigenvalue.
LOCAL: dict[str, Any] = {"smooth": ("jacobi", {"weighting": "local"})}
SETTINGS = {
    "defaults": {},
    "lean": LEAN,
    "lean, one-way sweeps": LEAN | ONE_WAY,
    "lean, one-way sweeps, local weights": LEAN | ONE_WAY | LOCAL,
}
REPORT = re.compile(r"(first|warm): set-up (\S+) ms, solve (\S+) ms, (\d+) iterations")


class Run(NamedTuple):
    """Its times are in milliseconds."""

    set_up: float
    solve: float
    iterations: float

    @property
    def whole(self) -> float:
        return self.set_up + self.solve


def by_pyamg(a: Sparse, b: Vector, settings: dict[str, Any]) -> Run:
    # PyAMG keeps its estimates of eigenvalues on the matrix, where a later run would find them.
    a = a.copy()
    norms: list[float] = []
    started = time.perf_counter()
    solver = pyamg.smoothed_aggregation_solver(a, **settings)
    set_up = time.perf_counter()
    x = solver.solve(b, tol=TOLERANCE, accel="cg", residuals=norms)
    solved = time.perf_counter()
    residual = np.linalg.norm(b - a @ x) / np.linalg.norm(b)
    if not residual <= 1.1 * TOLERANCE:
        sys.exit(f"PyAMG's solve is wrong: the relative residual is {residual:.1e}")
    return Run(1000 * (set_up - started), 1000 * (solved - set_up), len(norms) - 1)


def by_example(command: list[Path], cache: str) -> tuple[str, Run, Run]:
    """The example's first line, which names the device, and its first and its warm run."""
    env = os.environ | {"__GL_SHADER_DISK_CACHE_PATH": cache, "MESA_SHADER_CACHE_DIR": cache}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=env)
    runs = {name: Run(*map(float, figures)) for name, *figures in REPORT.findall(done.stdout)}
    if done.returncode != 0 or len(runs) != 2:
        sys.exit(f"the example failed:\n{done.stdout}{done.stderr}")
    return done.stdout.splitlines()[0], runs["first"], runs["warm"]


def median(runs: list[Run]) -> Run:
    return Run(*map(statistics.median, zip(*runs, strict=True)))


def compare(example: Path, side: int, runs: int) -> None:
    a = sparse.csr_array(pyamg.gallery.poisson((side,) * 3, format="csr"))
    b = np.random.default_rng(1).standard_normal(side**3)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "a.npz"), Path(folder, "b.npy")]
        sparse.save_npz(files[0], a, compressed=False)
        np.save(files[1], b[:, np.newaxis])
        titles, firsts, warms = zip(
            *(by_example([example, *files], folder) for _ in range(1 + runs)), strict=True
        )
    rows = {
        f"PyAMG, {name}": median([by_pyamg(a, b, settings) for _ in range(runs)])
        for name, settings in SETTINGS.items()
    }
    best = min(run.whole for run in rows.values())
    rows |= {
        "ours, first ever": firsts[0],
        "ours, in a new process": median([*firsts[1:]]),
        "ours, warm": median([*warms]),
    }

    print(f"Poisson {side}^3: {titles[0]}")
    print("ms of set-up, solve and both; iterations; speed-up over PyAMG's fastest")
    for name, run in rows.items():
        print_row(name, [run.set_up, run.solve, run.whole, run.iterations, best / run.whole])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("example", type=Path)
    parser.add_argument("sides", nargs="*", type=int, default=[100])
    arguments = parser.parse_args()
    if not arguments.example.is_file():
        parser.error(f"{arguments.example} is no file")
    if min(arguments.runs, *arguments.sides) < 1:
        parser.error("RUNS and each SIDE must be at least 1")
    for side in arguments.sides:
        compare(arguments.example.resolve(), side, arguments.runs)


if __name__ == "__main__":
    main()
