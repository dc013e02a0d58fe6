"""Which device computes, and when it is opened."""

import dataclasses
import pickle
import warnings
from types import SimpleNamespace

import numpy as np
import pytest
from support import assert_equal, cells, output_of, random

import wgsparse as ws
from wgsparse import _devices, _native


def test_import_opens_no_device_and_imports_nothing_slow():
    script = """
        print(len(ws._devices._contexts))
        print([it for it in ("dask", "scipy.sparse.linalg") if it in sys.modules and it not in had])
        if sys.platform == "linux":
            with open("/proc/self/maps") as maps:
                print(*(it for it in maps if "libvulkan" in it or "libcuda" in it), end="")
    """
    imports = "import sys, scipy.sparse; had = set(sys.modules); import wgsparse as ws"
    assert output_of(script, imports=imports) == ["0", "[]"]


def test_the_devices_are_listed_by_back_end_and_the_cpu_is_last():
    places = [(it.backend, it.index) for it in ws.devices()]
    assert places == sorted(set(places), key=lambda it: ("wgpu cuda cpu".index(it[0]), it[1]))
    assert places[-1] == ("cpu", 0)


def test_a_listed_device_is_the_one_that_its_name_opens(device):
    a = random(4, 4)
    named = ws.Matrix(a, device)
    assert named.device in ws.devices()
    listed = ws.Matrix(a, pickle.loads(pickle.dumps(named.device)))
    assert_equal((named @ listed).to_scipy(), a @ a)


def test_with_no_choice_a_gpu_computes_and_software_only_if_it_is_the_cpu():
    chosen = ws.Matrix(random(3, 3)).device
    if all(it.is_software for it in ws.devices()):
        assert chosen.backend == "cpu"
    else:
        assert not chosen.is_software


def test_a_device_that_is_not_there_is_a_device_error():
    for backend in "wgpu", "cuda":
        absent = dataclasses.replace(ws.devices()[-1], backend=backend, index=99)
        with pytest.raises(ws.DeviceError):
            ws.Matrix(random(3, 3), absent)


def test_trim_leaves_matrices_as_they_were(device):
    a = random(6, 6)
    g = ws.Matrix(a, device)
    square = g @ g
    ws.trim()
    assert_equal((square @ g).to_scipy(), a @ a @ a)


@pytest.fixture
def two_gpus(monkeypatch):
    """A machine where CUDA was granted the second GPU, and has no NVRTC."""

    class Context(SimpleNamespace):
        __hash__ = object.__hash__

        @staticmethod
        def open(backend, index):
            if backend == "cuda":
                raise ws.DeviceError("no NVRTC")
            return Context(description=(backend, index or 0), is_lost=False)

        @staticmethod
        def best():
            return Context.open("wgpu" if listed[0].backend == "wgpu" else "cpu", 0)

    places = ("wgpu", 0, "17:00"), ("wgpu", 1, "65:00"), ("cuda", 0, "65:00")
    listed = [ws.Device(backend, i, "made up", "", False, True, bus) for backend, i, bus in places]
    monkeypatch.setattr(_devices, "Context", Context)
    monkeypatch.setattr(_devices, "devices", lambda: listed)
    monkeypatch.setattr(_devices, "_contexts", {})
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return listed


@pytest.mark.parametrize("choice", [None, "wgpu"])
def test_the_gpu_that_cuda_was_granted_is_the_one_under_vulkan(two_gpus, monkeypatch, choice):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    assert _devices.opened(choice).description == ("wgpu", 1)
    assert _devices.opened(two_gpus[0]).description == ("wgpu", 0)


def test_a_process_that_was_granted_no_gpu_takes_none(two_gpus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    two_gpus.pop()
    assert _devices.opened(None).description == ("cpu", 0)
    with pytest.raises(ws.DeviceError, match="may use"):
        _devices.opened("wgpu")


def test_a_gpu_with_neither_vulkan_nor_nvrtc_is_passed_over_with_one_warning(two_gpus):
    del two_gpus[:2]
    with pytest.warns(RuntimeWarning, match="no NVRTC") as warned:
        assert [_devices.opened(None).description[0] for _ in range(2)] == ["cpu"] * 2
    assert len(warned) == 1


@pytest.fixture(scope="module")
def portable_contexts():
    return []


@pytest.fixture
def narrow_gpu(wgpu, portable_contexts, monkeypatch):
    """Makes the best GPU one that has no 64-bit scalars."""
    if not portable_contexts:
        portable_contexts.append(_native.Context.open(wgpu, None, True))
    for choice in None, (wgpu, None):
        monkeypatch.setitem(_devices._contexts, choice, portable_contexts[0])
    monkeypatch.setattr(_devices, "_warned", set())


def test_the_cpu_does_not_stand_in_for_a_dense_on_the_gpu(narrow_gpu):
    g, x = ws.Matrix(random(3, 3)), ws.Dense(np.ones(3, "float32"))
    assert float((g * x.sum() @ x).max()) == 3 * g.sum(1).max()
    for call in lambda: x + np.ones(3), lambda: x.astype("int64"), lambda: np.eye(3) @ x:
        pytest.raises(ws.DeviceError, call).match("has no")


@pytest.mark.parametrize("dtype", ["float64", "int64", "uint64", "complex128"])
def test_a_dtype_that_the_gpu_lacks_runs_on_the_cpu_with_one_warning(narrow_gpu, dtype):
    a = random(5, 5, dtype)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        g = ws.Matrix(a)
        products = ws.matmul(a, a), (g @ g).to_scipy(), next(ws.matmul_blocks(a, a))[1]
    assert g.device.backend == "cpu"
    for product in products:
        assert_equal(product, a @ a)
    assert [(it.category, it.filename) for it in caught] == [(RuntimeWarning, __file__)]
    assert dtype in str(caught[0].message)


def test_a_named_gpu_refuses_a_dtype_that_it_lacks(narrow_gpu):
    a = random(5, 5, "float64")
    for call in ws.matmul, ws.gram, ws.plan:
        with pytest.raises(ws.DeviceError, match="float32"):
            call(a, a, device="wgpu")
    with pytest.raises(ws.DeviceError, match="float32"):
        ws.Matrix(a.astype("float32"), "wgpu") @ np.ones(5)


def test_a_matrix_moves_between_the_gpu_and_the_cpu_as_its_dtype_needs(narrow_gpu):
    a, x = random(5, 5), cells(5, "float64") / 3
    g = ws.Matrix(a)
    with pytest.warns(RuntimeWarning, match="float64"):
        np.testing.assert_allclose(g @ x, a @ x, rtol=1e-14, atol=1e-14)
    wide = g.astype("float64")
    places = [it.device.backend for it in (g, wide, g + wide, wide.astype("float32"))]
    assert places == ["wgpu", "cpu", "cpu", "wgpu"]


def test_a_masks_or_a_graphs_dtype_need_not_be_one_of_the_gpus(narrow_gpu):
    a, wide = random(6, 6), random(6, 6, "float64", seed=1)
    expected = ws.matmul(a, a, mask=wide, device="cpu")
    assert_equal(ws.matmul(a, a, mask=wide, device="wgpu"), expected)
    assert ws.triangles(wide, device="wgpu") == ws.triangles(wide, device="cpu")
