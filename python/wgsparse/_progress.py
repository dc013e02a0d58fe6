"""Shows how far long work has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Reporter: TypeAlias = Callable[[str, float], object]
Progress: TypeAlias = bool | Reporter

_BAR_WIDTH = 30


@contextmanager
def reporter_for(progress: Progress) -> Iterator[Reporter | None]:
    """The user's own function, or for True one that draws a bar and wipes it at the end."""
    if callable(progress) or not progress:
        yield progress or None
        return
    shown = ""

    def show(line: str, end: str = "") -> None:
        nonlocal shown
        if line != shown:
            print(f"\r{line:{len(shown)}}", end=end, file=sys.stderr, flush=True)
        shown = line

    def draw(stage: str, fraction: float) -> None:
        show(f"{stage} [{'#' * round(fraction * _BAR_WIDTH):{_BAR_WIDTH}}] {fraction:4.0%}")

    try:
        yield draw
    finally:
        show("", end="\r")
