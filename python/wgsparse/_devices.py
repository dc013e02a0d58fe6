"""Lists devices, and keeps each one open once it has been used."""

import atexit
import functools
import os
import sys
import warnings
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from . import _native
from ._description import Device
from ._dtypes import DType, computed_as
from ._granted import candidates, stand_in
from ._native import Context, DeviceError

DeviceLike: TypeAlias = Device | str | None

# Each open context under its back end and index, and under each other choice that led to it.
_contexts: dict[tuple[str, int | None] | None, Context] = {}
_warned: set[DType] = set()

atexit.register(_native.leave_drivers)


def devices() -> list[Device]:
    """Each device of each back end: wgpu's, best first, then CUDA's, then the CPU.

    >>> devices()[-1].backend
    'cpu'
    """
    return list(_listed())


@functools.cache
def _listed() -> tuple[Device, ...]:
    listed = tuple(Device(*description) for description in _native.devices())
    if all(device.is_software for device in listed):
        # A forked process then has no driver to ask.
        _contexts.setdefault(None, opened("cpu"))
    return listed


def trim() -> None:
    """Frees the device memory that is kept for reuse, so that another library can have it."""
    for context in set(_contexts.values()):
        # A device that was lost, or left behind by a fork, has nothing to free.
        with suppress(DeviceError):
            context.trim()


def opened(device: DeviceLike) -> Context:
    """The context of a choice of device. One that was lost is opened anew."""
    key: tuple[str, int | None] | None
    if isinstance(device, Device):
        key = device.backend, device.index
    elif isinstance(device, str):
        key = device, None
    elif device is None:
        key = None
    else:
        raise TypeError(f'device is None, "cpu", "wgpu", "cuda" or a Device, not {device!r}')
    context = _contexts.get(key)
    if context is None or context.is_lost:
        fresh = _default() if key is None else _named(*key)
        place = fresh.description[:2]
        context = _contexts.setdefault(place, fresh)
        _contexts[key] = _contexts[place] = context = fresh if context.is_lost else context
    return context


def _default() -> Context:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None and (best := Context.best()).description[0] != "cpu":
        return best
    gpus = candidates(devices(), None, visible)
    return opened(or_cpu(gpus[0]) if gpus else "cpu")


def _named(backend: str, index: int | None) -> Context:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if (backend, index) != ("wgpu", None) or visible is None:
        return Context.open(backend, index)
    gpus = candidates(devices(), backend, visible)
    return opened(gpus[0] if gpus else stand_in(devices(), backend))


def or_cpu(gpu: Device) -> Device | str:
    """A GPU that nobody named, unless only CUDA reaches it and lacks something, such as NVRTC."""
    if gpu.backend == "cuda":
        try:
            opened(gpu)
        except DeviceError as error:
            message = f"the CPU computes, since Vulkan does not reach {gpu.name}, and {error}"
            warnings.warn(message, RuntimeWarning, stacklevel=_callers_level())
            return "cpu"
    return gpu


def context_for(device: DeviceLike, dtype: DType) -> Context:
    """Where to compute in `dtype`. Only with no choice of device does the CPU stand in."""
    context = opened(device)
    if context.has(computed_as(dtype)):
        return context
    lack = f"{Device(*context.description).name} has no {dtype}"
    narrower = np.dtype(f"{dtype.kind}{dtype.itemsize // 2}")
    if device is not None:
        raise DeviceError(f'{lack}: use {narrower}, or device="cpu"')
    if dtype not in _warned:
        _warned.add(dtype)
        message = f"{lack}, so the CPU computes it; {narrower} would use the GPU"
        warnings.warn(message, RuntimeWarning, stacklevel=_callers_level())
    return opened("cpu")


def shared_context(device: DeviceLike, dtype: DType, homes: list[Context]) -> Context:
    """As `context_for`, but for operands that must not leave the contexts that they are on."""
    if not homes:
        return context_for(device, dtype)
    context = homes[0] if device is None else opened(device)
    for home in homes:
        if home is not context:
            places = " and ".join(str(Device(*it.description)) for it in (context, home))
            raise ValueError(
                f"the call mixes {places}, and a Dense stays on its device: "
                "to move one, use Dense(x.to_numpy(), device)"
            )
    if not context.has(computed_as(dtype)):
        name = Device(*context.description).name
        raise DeviceError(f"{name} has no {dtype}: convert with astype, or call to_numpy()")
    return context


def _callers_level() -> int:
    """The `stacklevel` of the nearest frame outside this package."""
    level, package = 1, os.path.dirname(__file__) + os.sep
    while sys._getframe(level).f_code.co_filename.startswith(package):
        level += 1
    return level
