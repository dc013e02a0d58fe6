"""Work releases the GIL, and threads can share a device."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from support import assert_equal, cells, output_of, random

import wgsparse as ws


def test_other_threads_run_and_multiply_during_long_work():
    endless, small = sp.csr_array(np.ones((2_000_000, 1), "float32")), random(9, 9)
    has_begun, may_end = threading.Event(), threading.Event()

    def watch(stage, fraction):
        has_begun.set()
        if may_end.is_set():
            raise TimeoutError

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(ws.matmul, endless, endless.T, top_k=1, device="cpu", progress=watch)
        try:
            assert has_begun.wait(60)
            assert_equal(ws.matmul(small, small, device="cpu"), small @ small)
            assert not work.done()
        finally:
            may_end.set()
        with pytest.raises(TimeoutError):
            work.result()


def test_a_call_that_waits_does_not_hold_the_gil(tmp_path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("there are no named pipes here")
    # Only the main thread can end the other's call, and no callback hands it the GIL.
    script = """
        from concurrent.futures import ThreadPoolExecutor
        os.mkfifo(sys.argv[1])
        reading = ThreadPoolExecutor(1).submit(ws.read, sys.argv[1])
        with open(sys.argv[1], "w") as pipe:
            print("0 1", "1 2", sep=os.linesep, file=pipe)
        print(reading.result().nnz)
    """
    assert output_of(script, str(tmp_path / "pipe")) == ["2"]


def test_threads_can_share_a_device_a_matrix_and_a_plan(device):
    shared = random(12, 12)
    g = ws.Matrix(shared, device)
    plan = ws.plan(g, g)

    def products(seed):
        a, x = random(12, 12, seed=seed), cells(12, ["float32", "float64"][seed % 2], seed)
        return [
            (ws.matmul(a, shared, device=device), a @ shared),
            (g @ x, shared @ x),
            (x @ g, x @ shared),
            (plan(shared * seed, g).to_scipy(), shared @ shared * seed),
        ]

    with ThreadPoolExecutor(4) as pool:
        for pairs in pool.map(products, range(16)):
            for got, expected in pairs:
                assert_equal(got, expected)


def test_threads_that_open_a_device_at_once_get_the_same_one(device):
    script = """
        from concurrent.futures import ThreadPoolExecutor
        a = sp.eye_array(3, dtype="float32")
        matrices = list(ThreadPoolExecutor(3).map(ws.Matrix, [a] * 3, [sys.argv[1]] * 3))
        print(len({it._native.context for it in matrices}))
    """
    assert output_of(script, device) == ["1"]


def test_the_interpreter_can_exit_while_a_daemon_thread_computes():
    script = """
        import threading
        a, has_begun = sp.csr_array(np.ones((2_000_000, 1), "float32")), threading.Event()
        options = {"top_k": 1, "device": "cpu", "progress": lambda *_: has_begun.set()}
        threading.Thread(target=ws.matmul, args=(a, a.T), kwargs=options, daemon=True).start()
        print(has_begun.wait(60))
    """
    assert output_of(script) == ["True"]
