"""Times `wgsparse.dask.matmul` against the single call, on CPU workers and on one GPU.

The product is the ten nearest rows of each row of a random matrix of words. A time is the least of
several, from SciPy operands on the client to a SciPy result there, on a cluster that is running.
"""

# mypy: allow-untyped-calls

from __future__ import annotations

import argparse
import os
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp
from distributed import Client, LocalCluster

import wgsparse as ws

if TYPE_CHECKING:
    Csr = sp.csr_array[Any, tuple[int, int]]

OPTIONS: dict[str, Any] = {"top_k": 10, "diagonal": False}


def words(rows: int) -> Csr:
    """16 of 8,192 words a row, some much more common. Whole weights make every sum exact."""
    rng = np.random.default_rng(0)
    at = np.arange(rows, dtype=np.int32).repeat(16)
    columns = (8192 * rng.random(len(at)) ** 1.5).astype(np.int32)
    weights = rng.integers(1, 100, len(at)).astype(np.float32)
    return sp.csr_array((weights, (at, columns)), shape=(rows, 8192))


def describe(x: Csr) -> str:
    products = (np.bincount(x.indices) ** 2).sum()
    return f"{x.shape[0]:,} rows, {x.nnz:,} entries, {products:,} products"


def single(x: Csr, device: ws.Device | str) -> Csr:
    result: Csr = ws.matmul(x, x.T, device=device, **OPTIONS)
    return result


def spread(x: Csr, device: ws.Device | str) -> Csr:
    result: Csr = ws.dask.matmul(x, x.T, device=device, **OPTIONS).compute()
    return result


def timed(run: Callable[[], Csr], repeats: int, expected: Csr | None = None) -> tuple[float, Csr]:
    """The least time of `run`, and its result. A first run is checked and not timed."""
    result = run()
    for part in ("indptr", "indices", "data") if expected is not None else ():
        if not np.array_equal(getattr(result, part), getattr(expected, part)):
            raise SystemExit(f"the result's {part} differ from the single call's")
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times), result


@contextmanager
def cluster(workers: int, env: dict[str, str]) -> Iterator[Client]:
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            env=env,
        ) as local,
        Client(local) as client,
    ):
        yield client


def cpu_scaling(x: Csr, most: int, repeats: int) -> None:
    print(f"CPU workers of one thread: {describe(x)}\n")
    print("| workers | seconds | speed-up over the single call on one thread |\n|---|---|---|")
    with cluster(most, {"RAYON_NUM_THREADS": "1"}) as client:
        # The single call runs on a worker, as that has one thread.
        alone, expected = client.submit(timed, partial(single, x, "cpu"), repeats).result()
        print(f"| the single call | {alone:.3f} | 1.00 |")
        for workers in sorted({most, *(1 << i for i in range(most.bit_length()))}, reverse=True):
            if spare := list(client.nthreads())[workers:]:
                client.retire_workers(spare, close_workers=True)
            seconds, _ = timed(partial(spread, x, "cpu"), repeats, expected)
            print(
                f"| {len(client.nthreads())} | {seconds:.3f} | {alone / seconds:.2f} |", flush=True
            )


def gpu_overhead(x: Csr, gpu: ws.Device, repeats: int) -> None:
    print(f"\nOne worker with {gpu.name} ({gpu.backend}): {describe(x)}\n")
    alone, expected = timed(partial(single, x, gpu), repeats)
    with cluster(1, {}):
        seconds, _ = timed(partial(spread, x, gpu), repeats, expected)
    print("| the single call, seconds | Dask, seconds | overhead, seconds |\n|---|---|---|")
    print(f"| {alone:.3f} | {seconds:.3f} | {seconds - alone:.3f} |")


def main() -> None:
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="smaller matrices, each timed once")
    parser.add_argument("--workers", type=int, default=cores, help="the most CPU workers; 0: none")
    parser.add_argument("--rows", type=int, help="of the matrix, in both measurements")
    parser.add_argument("--device", choices=["wgpu", "cuda"], help="default: the best GPU")
    arguments = parser.parse_args()
    cpu_rows, gpu_rows, repeats = (40_000, 200_000, 1) if arguments.quick else (150_000, 500_000, 3)
    warnings.filterwarnings("ignore", "Sending large graph")

    if arguments.workers:
        cpu_scaling(words(arguments.rows or cpu_rows), arguments.workers, repeats)
    if arguments.device:
        gpus = [d for d in ws.devices() if d.backend == arguments.device]
    else:
        gpus = [d for d in ws.devices() if d.backend != "cpu" and not d.is_software]
    if gpus:
        gpu_overhead(words(arguments.rows or gpu_rows), gpus[0], repeats)
    else:
        print("\nNo GPU was found, so its overhead is not measured.")


if __name__ == "__main__":
    main()
