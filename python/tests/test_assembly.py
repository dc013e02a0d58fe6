"""An assembly plan gives what SciPy makes of the same triplets."""

import numpy as np
import pytest
import scipy.sparse as sp
from support import assert_canonical, assert_identical, cells

import wgsparse as ws


@pytest.mark.parametrize("dtype", ["uint64", "float32", "complex64"])
@pytest.mark.parametrize("count", [0, 2, 500])
def test_each_call_gives_a_new_matrix_of_the_sums(device, dtype, count):
    coords = tuple(np.random.default_rng(0).integers(0, [[40], [3]], (2, count)))
    plan = ws.assembly_plan(coords, (40, 3), dtype, device=device)
    lists = [cells(count, dtype, seed) for seed in range(2)]
    expected = [sp.coo_array((data, coords), (40, 3)).tocsr() for data in lists]
    results = [plan(data) for data in lists]
    lists[0][:] = coords[0][:] = 0
    for result, wanted in zip(results, expected, strict=True):
        assert result.device.backend == device
        assert_canonical(result.to_scipy())
        assert_identical(result.to_scipy(), wanted)


@pytest.mark.parametrize(
    ("coords", "shape", "error"),
    [
        (([0, 2], [0, 0]), (2, 2), ValueError),
        (([0, -1], [0, 0]), (2, 2), ValueError),
        (([0, 0], [0, 2**32]), (2, 2), ValueError),
        (([0, 1], [0]), (2, 2), ValueError),
        (([[0]], [[0]]), (2, 2), ValueError),
        (([0.0], [0]), (2, 2), TypeError),
        (([0], [0]), (2, 2**32), ValueError),
    ],
)
def test_places_that_do_not_fit_are_refused(coords, shape, error):
    with pytest.raises(error):
        ws.assembly_plan(coords, shape, device="cpu")


def test_values_that_do_not_fit_are_refused(device):
    plan = ws.assembly_plan(([0, 1], [1, 0]), (2, 2), "float32", device=device)
    for shape in (3,), (2, 2):
        with pytest.raises(ValueError, match="list of values"):
            plan(np.ones(shape, "float32"))
    with pytest.raises(TypeError, match="cannot hold float64"):
        plan(np.ones(2))
