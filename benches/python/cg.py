"""Times an iteration of conjugate gradients in f64 beside CuPy's, on Poisson's equation.

Usage: cg.py [--device DEVICE] [--alone] [GRID...]

A grid is SIDE^DIMENSIONS; by default 100^2, 100^3 and 200^3. Each solver must first reach a
relative residual of 1e-8, which SciPy checks. An iteration's time is the difference between solves
with two budgets that both run out, so it has neither set-up nor transfers. A whole solve has both:
the matrix is resident, and b and x are on the host. --alone leaves out CuPy.
"""

import argparse
import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from timing import milliseconds, print_row

import wgsparse as ws

Vector: TypeAlias = NDArray[np.float64]
Sparse: TypeAlias = "sparse.csr_array[np.float64]"
# Takes the tolerance and the budget, and gives x and SciPy's `info`.
Solver: TypeAlias = Callable[[float, int], tuple[Vector, int]]

TOLERANCE = 1e-8
# No budget below reaches this.
UNREACHED = 1e-15
RUNS = 7


def poisson(side: int, dimensions: int) -> Sparse:
    line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    grid: Any = line
    for _ in range(dimensions - 1):
        grid = sparse.kronsum(grid, line, format="csr")
    return sparse.csr_array(grid)


def by_wgsparse(a: Sparse, b: Vector, device: str) -> Solver:
    resident = ws.Matrix(a, device)
    return lambda tolerance, budget: ws.cg(resident, b, rtol=tolerance, maxiter=budget)


def by_cupy(a: Sparse, b: Vector) -> Solver:
    import cupy
    import cupyx.scipy.sparse
    from cupyx.scipy.sparse.linalg import cg

    resident = cupyx.scipy.sparse.csr_matrix(sparse.csr_matrix(a))
    # The name depends on CuPy's version.
    name = "rtol" if "rtol" in inspect.signature(cg).parameters else "tol"

    def solve(tolerance: float, budget: int) -> tuple[Vector, int]:
        x, info = cg(resident, cupy.asarray(b), maxiter=budget, **{name: tolerance})
        return x.get(), info

    return solve


def measure(solve: Solver, a: Sparse, b: Vector, side: int) -> tuple[float, float]:
    """The milliseconds of an iteration, and of a whole solve."""
    whole = partial(solve, TOLERANCE, 100 * side)
    x, info = whole()
    residual = np.linalg.norm(b - a @ x) / np.linalg.norm(b)
    if info != 0 or not residual <= 1.01 * TOLERANCE:
        sys.exit(f"a solve is wrong: info is {info}, and the relative residual {residual:.1e}")
    few, many = side // 2, 2 * side
    if solve(UNREACHED, many)[1] != many:
        sys.exit(f"a solve ended before its {many} iterations")
    # These come first, since they also bring an idle GPU up to its clock.
    whole_time = milliseconds(whole, RUNS)
    short, long = (milliseconds(partial(solve, UNREACHED, it), RUNS) for it in (few, many))
    return (long - short) / (many - few), whole_time


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--device", default="wgpu", choices=["wgpu", "cuda", "cpu"])
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("grids", nargs="*", default=["100^2", "100^3", "200^3"])
    arguments = parser.parse_args()
    print(ws.Matrix([[1.0]], arguments.device).device)
    peer = "" if arguments.alone else "; the same of CuPy; then the two speed-ups"
    print(f"CG in f64, ms: an iteration and a whole solve{peer}")
    for grid in arguments.grids:
        side, dimensions = map(int, grid.split("^"))
        a = poisson(side, dimensions)
        b = np.random.default_rng(1).standard_normal(a.shape[0])
        figures = [*measure(by_wgsparse(a, b, arguments.device), a, b, side)]
        if not arguments.alone:
            theirs = measure(by_cupy(a, b), a, b, side)
            figures += [*theirs, theirs[0] / figures[0], theirs[1] / figures[1]]
        print_row(grid, figures)


if __name__ == "__main__":
    main()
