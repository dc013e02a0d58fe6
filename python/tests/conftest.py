"""The devices that the tests run on, and Hypothesis's settings."""

import functools
import os

import pytest
from hypothesis import HealthCheck, settings

import wgsparse as ws

pytest.register_assert_rewrite("support")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WGSPARSE_TEST_EXAMPLES", "40")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# If any devices are named, only those run, and each of them must open.
NAMED = [it.strip() for it in os.environ.get("WGSPARSE_TEST_DEVICES", "").split(",") if it.strip()]


@functools.cache
def why_missing(name):
    try:
        ws.Matrix([[True]], device=name)
    except ws.DeviceError as error:
        return f"{name} does not open: {error}"
    return None


def require(name):
    if NAMED and name not in NAMED:
        pytest.skip(f"WGSPARSE_TEST_DEVICES leaves out {name}")
    if reason := why_missing(name):
        (pytest.fail if NAMED else pytest.skip)(reason)
    return name


@pytest.fixture(scope="session", params=NAMED or ["cpu", "wgpu", "cuda"])
def device(request):
    return require(request.param)


@pytest.fixture
def gpu(device):
    """Each device but the CPU."""
    if device == "cpu":
        pytest.skip("this is about GPUs")
    return device


@pytest.fixture
def wgpu():
    return require("wgpu")
