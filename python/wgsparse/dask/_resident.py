"""Keeps blocks of B on a worker's device for as long as the worker holds them."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import wgsparse as ws

from ._blocks import bytes_of

if TYPE_CHECKING:
    from ._blocks import Csr


class Panel:
    """A block of B's columns, as Dask holds it. A copy on a device neither travels nor spills."""

    def __init__(self, matrix: Csr) -> None:
        self.matrix = matrix

    def __sizeof__(self) -> int:
        return bytes_of(self.matrix)


# The keys are weak, so the device's memory is freed when Dask lets go of a panel.
_uploads: WeakKeyDictionary[Panel, ws.Matrix] = WeakKeyDictionary()
_uploading = threading.Lock()


def resident(panel: Panel, device: ws.Device | str, limit: int) -> ws.Matrix | None:
    """The panel on the device, or None if it would take this process's panels past `limit` bytes.

    Nothing is evicted: each row block visits all the panels in turn, so an evicted one would
    always be needed before the one that took its place.
    """
    with _uploading:
        if panel in _uploads and _uploads[panel]._native.context.is_lost:
            del _uploads[panel]
        if panel not in _uploads and sum(p.__sizeof__() for p in [panel, *_uploads]) <= limit:
            with suppress(MemoryError):
                _uploads[panel] = ws.Matrix(panel.matrix, device=device)
        return _uploads.get(panel)
