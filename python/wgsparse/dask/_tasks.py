"""What runs on a worker: the product of two blocks, and the merge of such products."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

import wgsparse as ws

from .._native import keeps_least
from ._blocks import side_by_side
from ._gpus import device_for
from ._resident import Panel, resident

if TYPE_CHECKING:
    from ._blocks import Csr


@dataclass(frozen=True)
class Settings:
    """What all tasks of a product share. `options` are keywords of `wgsparse.matmul`."""

    options: dict[str, Any]
    device: ws.Device | str | None
    cache_bytes: int


def multiply(a: Csr, b: Panel, mask: Csr | None, *, settings: Settings, offset: int) -> Csr:
    """One tile of the result, whose diagonal is at column = row + `offset`."""
    device = device_for(settings.device, a.dtype)
    options = {**settings.options, "mask": mask, "diagonal_offset": offset, "device": device}
    if (on_device := resident(b, device, settings.cache_bytes)) is not None:
        # With a resident operand the tile must fit one binding; from the host it has no limit.
        with suppress(MemoryError):
            product: ws.Matrix = ws.matmul(a, on_device, **options)
            return product.to_scipy()
    tile: Csr = ws.matmul(a, b.matrix, **options)
    return tile


def merge(tiles: Sequence[Csr], *, settings: Settings) -> Csr:
    """Joins neighbouring tiles of the same rows; under a top-k, keeps each row's best again."""
    joined = side_by_side(tiles)
    top_k = settings.options["top_k"]
    if top_k is None or np.diff(joined.indptr).max(initial=0) <= top_k:
        return joined
    best: Csr = ws.matmul(
        sp.csr_array(sp.identity(joined.shape[0], joined.dtype, "csr")),
        joined,
        semiring=f"{'min' if keeps_least(settings.options['semiring']) else 'max'}-second",
        top_k=top_k,
        memory=settings.options["memory"],
        device=device_for(settings.device, joined.dtype),
    )
    return best
