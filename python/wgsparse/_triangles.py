"""Counts a graph's triangles."""

from ._devices import DeviceLike, context_for
from ._dtypes import BOOL
from ._masks import as_mask, resident_mask
from ._matrix import as_operand, choice_of
from ._progress import Progress, reporter_for


def triangles(G: object, *, device: DeviceLike = None, progress: Progress = False) -> int:
    """The triangles of the undirected graph with an edge for each stored entry of a square matrix.

    Directions, weights and loops do not matter. A False, or a dense matrix's zero, is no edge.

    >>> triangles([[0, 1, 1], [0, 0, 1], [0, 0, 0]])
    1
    """
    graph = as_mask(as_operand(G, "G"))
    edges = resident_mask(graph, context_for(choice_of(device, graph), BOOL))
    with reporter_for(progress) as reporter:
        return (edges.select("a", None) if graph.dtype == BOOL else edges).triangles(reporter)
