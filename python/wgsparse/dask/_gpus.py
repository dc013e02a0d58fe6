"""Gives each worker process of a machine a GPU of its own."""

from __future__ import annotations

import getpass
import os
import tempfile
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import locket  # type: ignore[import-untyped]
import numpy as np

import wgsparse as ws

from .._devices import or_cpu
from .._granted import candidates, label, stand_in

BACKENDS = (None, "cpu", "wgpu", "cuda")


def check_device(device: object) -> None:
    """Refuses what names no device, without opening one."""
    if not isinstance(device, ws.Device) and device not in BACKENDS:
        error = ValueError if isinstance(device, str) else TypeError
        raise error(f"device must be one of {BACKENDS} or a Device, not {device!r}")


class Claims:
    """The GPUs that one process has taken.

    A claim is a lock on a file that is named after the GPU. The system frees it when the process
    ends, so a worker that replaces a dead one finds that one's GPU free.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.locks: dict[str, object] = {}

    def take(self, gpus: Sequence[ws.Device]) -> ws.Device:
        """The GPU that this process has already, or else the first with the fewest claims."""
        for gpu in gpus:
            if label(gpu) in self.locks:
                return gpu
        self.folder.mkdir(mode=0o700, exist_ok=True)
        seats = ((seat, gpu) for seat in count() for gpu in gpus)
        while True:
            seat, gpu = next(seats)
            lock = locket.lock_file(str(self.folder / f"{label(gpu)}.{seat}"), timeout=0)
            try:
                lock.acquire()
            except locket.LockError:
                continue
            self.locks[label(gpu)] = lock
            return gpu


_choosing = threading.Lock()


@cache
def _claims() -> Claims:
    user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    return Claims(Path(tempfile.gettempdir(), f"wgsparse-gpus-{user}"))


@cache
def _choose(backend: str | None) -> ws.Device | str:
    devices = ws.devices()
    gpus = candidates(devices, backend, os.environ.get("CUDA_VISIBLE_DEVICES"))
    if not gpus:
        return stand_in(devices, backend)
    gpu = _claims().take(gpus)
    return or_cpu(gpu) if backend is None else gpu


def worker_device(device: ws.Device | str | None = None) -> ws.Device | str:
    """The device that this process takes for `wgsparse.dask.matmul` with the same `device`.

    ``client.run(ws.dask.worker_device)`` shows each worker's choice.

    >>> worker_device("cpu")
    'cpu'
    """
    check_device(device)
    if isinstance(device, ws.Device) or device == "cpu":
        return device
    with _choosing:
        return _choose(device)


@cache
def _holding(gpu: ws.Device, dtype: np.dtype[Any]) -> ws.Device | str:
    try:
        ws.Matrix(np.ones((1, 1), dtype), device=gpu)
    except ws.DeviceError as error:
        warnings.warn(f"{dtype} runs on the CPU, because {error}", RuntimeWarning, stacklevel=1)
        return "cpu"
    return gpu


def device_for(device: ws.Device | str | None, dtype: np.dtype[Any]) -> ws.Device | str:
    """This process's device; the CPU if none was asked for and its GPU lacks `dtype`."""
    chosen = worker_device(device)
    if device is None and isinstance(chosen, ws.Device) and not chosen.has_float64:
        with _choosing:
            return _holding(chosen, dtype)
    return chosen
