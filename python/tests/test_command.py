"""`python -m wgsparse` is the command line."""

import subprocess
import sys

import scipy.sparse as sp
from support import assert_equal, random

import wgsparse as ws


def run(*arguments):
    command = [sys.executable, "-m", "wgsparse", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def test_the_version_is_the_packages():
    assert run("--version").stdout.split() == ["wgsparse", ws.__version__]


def test_multiply_writes_a_product_that_scipy_reads(device, tmp_path):
    a, operand, result = random(9, 9), tmp_path / "a.npz", tmp_path / "c.npz"
    sp.save_npz(operand, a)
    backend = "host" if device == "cpu" else device
    ended = run("multiply", operand, operand, "-o", result, "--backend", backend)
    assert ended.returncode == 0, ended.stderr
    assert_equal(sp.load_npz(result).astype(a.dtype), a @ a)


def test_an_error_and_wrong_usage_have_their_exit_statuses_and_no_traceback(tmp_path):
    failed, misused = run("info", tmp_path / "absent.mtx"), run("multiply")
    assert (failed.returncode, misused.returncode) == (1, 2)
    assert "absent.mtx" in failed.stderr
    assert "Usage: wgsparse multiply" in misused.stderr
    assert "Traceback" not in failed.stderr + misused.stderr
