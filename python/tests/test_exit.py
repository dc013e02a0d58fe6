"""The interpreter exits cleanly while work is under way."""

from support import output_of


def test_a_daemon_threads_work_stops_before_the_exit_and_later_handlers_can_compute(gpu):
    # Exit handlers run last to first, so this one follows the package's.
    imports = """
import atexit, sys, threading
atexit.register(lambda: last())
import numpy as np, scipy.sparse as sp, wgsparse as ws
"""
    script = """
        device, has_begun = sys.argv[1], threading.Event()
        a = sp.csr_array(np.ones((2_000_000, 1), "float32"))
        options = {"top_k": 1, "device": device, "progress": lambda *_: has_begun.set()}
        daemon = threading.Thread(target=ws.matmul, args=(a, a.T), kwargs=options, daemon=True)

        def last():
            daemon.join(30)
            print(daemon.is_alive(), ws.matmul(a[:3], a[:3].T, device=device).nnz)

        daemon.start()
        has_begun.wait()
    """
    assert output_of(script, gpu, imports=imports) == ["False 9"]


def test_an_exit_while_a_device_opens_or_compiles_does_not_crash(gpu):
    script = """
        import threading
        a = ws.read("gen:rmat:12:16").astype("float32")

        def multiply():
            while True:
                ws.matmul(a, a, device=sys.argv[1])

        threading.Thread(target=multiply, daemon=True).start()
        time.sleep(float(sys.argv[2]))
    """
    for seconds in "0.02", "0.3", "1":
        assert output_of(script, gpu, seconds) == []


def test_threads_that_used_a_driver_end_after_the_last_device_has_closed(gpu):
    script = """
        import gc, threading
        a = ws.read("gen:rmat:8:4").astype("float32")

        def work():
            ws.devices()
            ws.matmul(a, a, device=sys.argv[1])
            ws._devices._contexts.clear()
            gc.collect()

        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
        time.sleep(0.2)
        print(ws.matmul(a, a, device=sys.argv[1]).nnz == (a @ a).nnz)
    """
    assert output_of(script, gpu) == ["True"]
