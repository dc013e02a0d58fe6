"""Which GPU a worker takes, on made-up machines."""

from functools import cache

import numpy as np
import pytest

import wgsparse as ws

pytest.importorskip("distributed")

from wgsparse import _devices, _granted
from wgsparse.dask import _gpus


def device(backend, index, identity=None, is_software=False, has_float64=True):
    return ws.Device(
        backend=backend,
        index=index,
        name="made up",
        driver="none",
        is_software=is_software,
        has_float64=has_float64,
        identity=identity,
    )


BUS = [f"0000:{bus}:00.0" for bus in ("17", "65", "b3")]
VULKAN = [device("wgpu", i, identity) for i, identity in enumerate(BUS)]
SOFTWARE, CPU = device("wgpu", 3, is_software=True), device("cpu", 0)


def machine(*granted):
    """Vulkan sees all three GPUs, and CUDA those that were granted, in that order."""
    return [*VULKAN, SOFTWARE, *(device("cuda", i, BUS[g]) for i, g in enumerate(granted)), CPU]


@pytest.mark.parametrize(
    ("devices", "backend", "visible", "expected"),
    [
        (machine(0, 1, 2), None, None, VULKAN),
        (machine(2), None, "2", [VULKAN[2]]),
        (machine(1, 2, 0), "wgpu", "1,2,0", [VULKAN[1], VULKAN[2], VULKAN[0]]),
        (machine(2), "cuda", "GPU-8932f937", [device("cuda", 0, BUS[2])]),
        (machine(), None, "", []),
        (machine(), "wgpu", "-1", []),
        # With no CUDA, nothing tells which GPU the variable means.
        (machine(), None, "1", VULKAN),
        ([VULKAN[0], device("cuda", 0, BUS[1])], None, "1", [device("cuda", 0, BUS[1])]),
        ([VULKAN[0], device("cuda", 0, BUS[1])], "wgpu", "1", []),
        ([VULKAN[0], device("wgpu", 1)], None, None, [VULKAN[0]]),
        ([device("wgpu", 0), device("wgpu", 1)], None, None, [device("wgpu", i) for i in (0, 1)]),
        ([SOFTWARE, CPU], None, None, []),
    ],
)
def test_a_worker_may_take_each_granted_gpu_once(devices, backend, visible, expected):
    assert _granted.candidates(devices, backend, visible) == expected


def test_workers_spread_over_the_gpus_before_they_share_one(tmp_path):
    workers = [_gpus.Claims(tmp_path) for _ in range(7)]
    assert [worker.take(VULKAN).index for worker in workers] == [0, 1, 2, 0, 1, 2, 0]


def test_a_claim_holds_across_vulkan_and_cuda(tmp_path):
    cuda = _granted.candidates(machine(0, 2, 1), "cuda", "0,2,1")
    first, second = _gpus.Claims(tmp_path), _gpus.Claims(tmp_path)
    assert first.take(VULKAN).identity == BUS[0]
    assert second.take(cuda).identity == second.take(VULKAN).identity == BUS[2]


def test_a_new_worker_takes_the_gpu_of_one_that_has_gone(tmp_path):
    workers = [_gpus.Claims(tmp_path) for _ in VULKAN]
    assert [worker.take(VULKAN) for worker in workers] == VULKAN
    workers[1].locks.popitem()[1].release()
    assert _gpus.Claims(tmp_path).take(VULKAN) == VULKAN[1]


@pytest.fixture
def start_worker(monkeypatch, tmp_path):
    """Makes this process a fresh worker with the given devices."""

    def start(devices, visible):
        claims = _gpus.Claims(tmp_path)
        monkeypatch.setattr(ws, "devices", lambda: devices)
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        monkeypatch.setattr(_gpus, "_claims", lambda: claims)
        for name in "_choose", "_holding":
            monkeypatch.setattr(_gpus, name, cache(getattr(_gpus, name).__wrapped__))

    return start


def test_workers_with_rotated_lists_take_their_first_gpu(start_worker):
    for order in (2, 0, 1), (0, 1, 2), (1, 2, 0):
        start_worker(machine(*order), ",".join(map(str, order)))
        assert ws.dask.worker_device() == VULKAN[order[0]]


def test_a_worker_that_was_granted_no_gpu_takes_none(start_worker):
    start_worker(machine(), "")
    assert ws.dask.worker_device() == "cpu"
    assert ws.dask.worker_device("wgpu") == SOFTWARE
    with pytest.raises(ws.DeviceError):
        ws.dask.worker_device("cuda")


def test_a_worker_whose_gpu_has_neither_vulkan_nor_nvrtc_uses_its_cpu(start_worker, monkeypatch):
    def refuse(gpu):
        raise ws.DeviceError("no NVRTC")

    gpu = device("cuda", 0, BUS[0])
    start_worker([gpu, CPU], "0")
    monkeypatch.setattr(_devices, "opened", refuse)
    with pytest.warns(RuntimeWarning, match="no NVRTC"):
        assert ws.dask.worker_device() == "cpu"
    assert ws.dask.worker_device("cuda") == gpu


def test_a_dtype_that_the_gpu_lacks_runs_on_the_cpu_with_one_warning(start_worker, monkeypatch):
    def upload(a, device):
        if a.dtype == np.float64:
            raise ws.DeviceError("no f64")

    gpu = device("wgpu", 0, has_float64=False)
    start_worker([gpu, CPU], "0")
    monkeypatch.setattr(ws, "Matrix", upload)
    with pytest.warns(RuntimeWarning, match="float64 runs on the CPU") as warned:
        assert [_gpus.device_for(None, np.dtype("float64")) for _ in range(2)] == ["cpu"] * 2
    assert len(warned) == 1
    assert _gpus.device_for(None, np.dtype("int64")) == gpu
    assert _gpus.device_for("wgpu", np.dtype("float64")) == gpu
