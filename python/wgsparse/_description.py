"""What a user sees of a device."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Device:
    """One of `devices()`, which any call takes as `device=`.

    `backend` is "wgpu", "cuda" or "cpu", and `index` counts that back end's devices. `identity` is
    the PCI address, which is the same under Vulkan and CUDA, or None if the driver gives none.
    """

    backend: str
    index: int
    name: str
    driver: str = field(compare=False)  # An open CUDA device names its compiler too.
    is_software: bool
    has_float64: bool
    identity: str | None

    def __str__(self) -> str:
        return f"{self.name} ({self.backend}:{self.index})"
