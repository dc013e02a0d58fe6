"""Ctrl-C ends long work, and the device goes on."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest
from support import output_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent here")


def test_sigint_stops_the_work_and_leaves_the_device_usable(device):
    # The 4e12 products would take any device far longer than this waits. The work holds its
    # operand for as long as it runs.
    script = """
        import signal, weakref
        signal.signal(signal.SIGINT, signal.default_int_handler)
        device, n = sys.argv[1], 2_000_000
        a = sp.csr_array(np.ones((n, 1), "float32"))
        a.data = a.data.copy()
        values, small = weakref.ref(a.data), a[:3]
        operands = [a, a.T]
        del a

        def press_ctrl_c(stage, fraction):
            os.kill(os.getpid(), signal.SIGINT)

        try:
            ws.matmul(*operands, top_k=1, device=device, progress=press_ctrl_c)
        except KeyboardInterrupt:
            print("interrupted")
        del operands

        def multiplies():
            product = ws.matmul(small, small.T, device=device)
            return np.array_equal(product.toarray(), (small @ small.T).toarray())

        while multiplies() and values() is not None:
            time.sleep(0.05)
        print("usable" if multiplies() else "broken")
    """
    assert output_of(script, device) == ["interrupted", "usable"]


def test_sigint_from_a_thread_ends_work_that_reports_no_progress():
    script = """
        import signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        a = sp.csr_array(np.ones((2_000_000, 1), "float32"))
        b, g = a.T, ws.Matrix(a, "cpu")
        for call in ws.matmul, ws.matmul_blocks, lambda _, b, **it: ws.matmul(g, b, **it):
            try:
                threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
                call(a, b, top_k=1, device="cpu")
            except KeyboardInterrupt:
                print("interrupted")
        while True:
            used = time.process_time()
            time.sleep(0.3)
            if time.process_time() - used < 0.01:
                break
    """
    assert output_of(script) == ["interrupted"] * 3


def test_sigint_ends_the_command(tmp_path):
    script = """
        import signal, sys, wgsparse.__main__
        signal.signal(signal.SIGINT, signal.default_int_handler)
        wgsparse.__main__.main()
    """
    os.mkfifo(pipe := tmp_path / "matrix")
    command = [sys.executable, "-c", textwrap.dedent(script), "info", pipe]
    # The pipe opens once the command has opened it, and the command then waits for input.
    with subprocess.Popen(command) as process, open(pipe, "w"):
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) in (-signal.SIGINT, 128 + signal.SIGINT)
