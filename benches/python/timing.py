"""Times a call, and prints a row of a Markdown table."""

import statistics
import time
from collections.abc import Callable, Iterable

RUNS = 3


def milliseconds(work: Callable[[], object], runs: int = RUNS) -> float:
    """The median. Freeing a result is outside the time."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        times.append(1000 * (time.perf_counter() - started))
        del result
    return statistics.median(times)


def print_row(name: str, figures: Iterable[float]) -> None:
    cells = (f"{each:,.0f}" if each >= 100 else f"{each:.3g}" for each in figures)
    print("|", " | ".join([name, *cells]), "|", flush=True)
