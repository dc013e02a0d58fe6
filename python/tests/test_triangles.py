"""`triangles` counts those of the undirected graph."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import dense, in_any_form, matrices, sides, stored

import wgsparse as ws


@given(st.data(), sides, st.sampled_from(["bool", "int8", "complex64"]), st.booleans())
def test_the_count_is_a_sixth_of_the_closed_walks_of_three_edges(
    device, data, n, dtype, is_resident
):
    a = data.draw(matrices(n, n, dtype))
    graph = data.draw(in_any_form(a, ["csr", "csc", "coo", "dense"]))
    edges = dense(a) != 0 if dtype == "bool" or isinstance(graph, np.ndarray) else stored(a)
    edges = ((edges | edges.T) & ~np.eye(n, dtype=bool)).astype(int)
    count = ws.triangles(ws.Matrix(graph, device) if is_resident else graph, device=device)
    assert type(count) is int
    assert 6 * count == np.trace(edges @ edges @ edges)


def test_a_complete_graph_has_one_for_any_three_vertices(device):
    assert ws.triangles(np.ones((70, 70)), device=device) == math.comb(70, 3)
