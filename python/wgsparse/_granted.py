"""Tells which GPUs a process may take."""

import re
from collections.abc import Sequence

from ._description import Device
from ._native import DeviceError


def label(device: Device) -> str:
    """A word that is the same for each view of one GPU."""
    return re.sub(r"\W", "_", device.identity or f"{device.backend}-{device.index}")


def candidates(devices: Sequence[Device], backend: str | None, visible: str | None) -> list[Device]:
    """One device for each GPU that a process may take, best first.

    `visible` is CUDA_VISIBLE_DEVICES. CUDA has applied it to its own devices, in its order, and
    their identities carry it over to the adapters of Vulkan, which ignores it.
    """
    gpus = [d for d in devices if d.backend != "cpu" and not d.is_software]
    # An adapter with no identity may be a second view of a GPU that has one.
    allowed = [d for d in gpus if d.identity] or gpus
    if visible is not None:
        granted = [d for d in gpus if d.backend == "cuda"]
        if granted or visible.strip() in ("", "-1", "NoDevFiles"):
            allowed = granted
    views: dict[str, Device] = {}
    for gpu in gpus:
        if backend in (None, gpu.backend):
            views.setdefault(label(gpu), gpu)
    return [views[name] for name in dict.fromkeys(map(label, allowed)) if name in views]


def stand_in(devices: Sequence[Device], backend: str | None) -> Device | str:
    """What computes for a process that may take no GPU."""
    if backend is None:
        return "cpu"
    for device in devices:
        if device.backend == backend and device.is_software:
            return device
    raise DeviceError(f"this process has no {backend} device that it may use")
