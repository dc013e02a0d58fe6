"""Long work tells how far it has come."""

import numpy as np
import pytest
import scipy.sparse as sp
from support import assert_equal, random

import wgsparse as ws

TALL, WIDE = random(600, 2, density=0.8), random(2, 500, seed=1, density=0.8)


class Enough(Exception):
    pass


@pytest.mark.parametrize("form", ["scipy", "Matrix", "sp_matmul_topn"])
def test_a_function_sees_the_work_advance_and_can_end_it_by_raising(form):
    a, reports = sp.csr_array(np.ones((500_000, 1), "float32")), []

    def watch(stage, fraction):
        reports.append((stage, fraction))
        if len(reports) >= 3 and fraction > 0:
            raise Enough

    with pytest.raises(Enough):
        if form == "sp_matmul_topn":
            ws.sp_matmul_topn(a, a.T, 1, device="cpu", progress=watch)
        else:
            left = ws.Matrix(a, "cpu") if form == "Matrix" else a
            ws.matmul(left, a.T, top_k=1, device="cpu", progress=watch)
    assert all(stage.isalpha() and 0 <= fraction <= 1 for stage, fraction in reports)


def test_a_function_may_itself_multiply():
    a, small = sp.csr_array(np.ones((2_000_000, 1), "float32")), random(5, 5)

    def watch(stage, fraction):
        raise Enough(ws.matmul(small, small, device="cpu"))

    with pytest.raises(Enough) as raised:
        ws.matmul(a, a.T, top_k=1, device="cpu", progress=watch)
    assert_equal(raised.value.args[0], small @ small)


def test_blocks_report_the_fraction_of_the_rows(device):
    reports = []
    blocks = ws.matmul_blocks(
        TALL, WIDE, memory="1M", device=device, progress=lambda *it: reports.append(it)
    )
    ends = [(first_row + block.shape[0]) / TALL.shape[0] for first_row, block in blocks]
    assert [fraction for stage, fraction in reports if stage == "rows"] == ends


def test_the_bar_goes_to_standard_error_and_is_wiped_at_the_end(capsys):
    list(ws.matmul_blocks(TALL, WIDE, memory="1M", device="cpu", progress=True))
    out, err = capsys.readouterr()
    *_, last_bar, wipe, after = err.split("\r")
    assert last_bar.endswith("#] 100%")
    assert (wipe, after, out) == (" " * len(last_bar), "", "")
    assert "\n" not in err


def test_nothing_is_printed_unasked(device, capfd):
    list(ws.matmul_blocks(TALL, WIDE, memory="1M", device=device))
    assert capfd.readouterr() == ("", "")
