"""Products on a cluster of two worker processes."""

import gc
import os
import time
from collections import Counter

import numpy as np
import pytest
import scipy.sparse as sp

import wgsparse as ws

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def running():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            env={"RAYON_NUM_THREADS": "1"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        # It would drop an idle copy of B now and then, and blur the count of transfers.
        client.amm.stop()
        yield client


@pytest.fixture
def client(running):
    running.wait_for_workers(2, timeout=120)
    return running


def random(size, seed, dtype="float32"):
    """Small whole values, so that sums are exact in any order."""
    rng = np.random.default_rng(seed)
    at = np.nonzero(rng.random((size, size)) < 0.05)
    return sp.csr_array((rng.integers(-2, 3, len(at[0])).astype(dtype), at), shape=(size, size))


A, B, MASK = (random(300, seed) for seed in range(3))


def blocked(x, chunks):
    return da.from_array(x, chunks=chunks, asarray=False, name=False)


def assert_is_the_single_calls(got, a, b, **options):
    expected = ws.matmul(a, b, device="cpu", **options)
    assert isinstance(got, sp.csr_array) and expected.nnz > 0
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    for part in "indptr", "indices", "data":
        np.testing.assert_array_equal(getattr(got, part), getattr(expected, part))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"mask": MASK},
        {"mask": MASK, "complement": True, "semiring": "min-plus", "top_k": 4},
        {"top_k": 5, "threshold": 2, "diagonal": False},
    ],
)
@pytest.mark.parametrize("lazily", [False, True])
def test_the_result_is_the_single_calls(client, options, lazily):
    a, b, given = A, B.T, dict(options)
    if lazily:
        a, b = blocked(A, (110, 170)).persist(), blocked(B, (130, -1)).T
        given |= {"mask": blocked(MASK, 160)} if "mask" in options else {}
    lazy = ws.dask.matmul(a, b, block_products=20_000, block_bytes="20K", device="cpu", **given)
    assert lazy.numblocks[0] > 2
    assert_is_the_single_calls(lazy.compute(), A, B.T, **options)


def test_workers_multiply_on_wgpu(client):
    if not any(device.backend == "wgpu" for device in ws.devices()):
        pytest.skip("no wgpu adapter")
    options = {"top_k": 3, "diagonal": False}
    lazy = ws.dask.matmul(A, A.T, chunks=(100, 150), device="wgpu", **options)
    assert_is_the_single_calls(lazy.compute(), A, A.T, **options)
    assert [d.backend for d in client.run(ws.dask.worker_device, "wgpu").values()] == ["wgpu"] * 2


def test_b_reaches_each_worker_once_and_is_freed_afterwards(client):
    def received(dask_worker):
        keys = (key for transfer in dask_worker.transfer_incoming_log for key in transfer["keys"])
        return Counter(key for key in keys if key[0] == f"panel-{token}")

    def still_resident():
        gc.collect()
        return len(ws.dask._resident._uploads)

    lazy = ws.dask.matmul(A, B, chunks=(5, -1), device="cpu")
    token = lazy.name.split("-")[-1]
    blocks = lazy.persist()
    assert_is_the_single_calls(blocks.compute(), A, B)
    # One worker made the panel, and the other fetched it.
    assert sorted(counts.total() for counts in client.run(received).values()) == [0, 1]
    for _ in range(600):
        if not (resident := sum(client.run(still_resident).values())):
            break
        time.sleep(0.1)
    assert resident == 0


def test_processes_take_different_gpus_and_a_dead_ones_is_free_again(client, tmp_path):
    fields = {"name": "made up", "driver": "none", "is_software": False, "has_float64": True}
    gpus = [
        ws.Device(backend="wgpu", index=i, identity=f"0000:0{i}:00.0", **fields) for i in (0, 1)
    ]

    def take(dask_worker):
        dask_worker.claims = ws.dask._gpus.Claims(tmp_path)
        return dask_worker.claims.take(gpus).index

    taken = {index: address for address, index in client.run(take).items()}
    assert sorted(taken) == [0, 1]
    client.restart_workers([taken[1]], timeout=120)
    client.wait_for_workers(2, timeout=120)
    assert list(client.run(take, workers=list(set(client.nthreads()) - {taken[0]})).values()) == [1]


def test_a_worker_that_is_killed_on_the_way_changes_nothing(client, tmp_path):
    folder, killed = tmp_path / "c", tmp_path / "killed"

    def die_once_some_blocks_are_written(block):
        if len(list(folder.glob("*.npz"))) >= 3:
            try:
                killed.touch(exist_ok=False)
            except FileExistsError:
                return block
            os._exit(1)
        return block

    before = set(client.nthreads())
    lazy = ws.dask.matmul(blocked(A, 100), B, top_k=5, chunks=(10, 100), device="cpu")
    ws.dask.write(lazy.map_blocks(die_once_some_blocks_are_written, meta=lazy._meta), folder)
    assert killed.exists() and len(before - set(client.nthreads())) == 1
    assert_is_the_single_calls(ws.dask.read(folder).compute(), A, B, top_k=5)
    assert len(list(folder.iterdir())) == 31
