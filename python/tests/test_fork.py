"""After a fork the CPU works, and a GPU is refused or opened afresh. Nothing hangs."""

import os

import pytest
from support import output_of

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")

# The alarm ends a child that hangs.
START = """
    import gc, signal
    a, device = sp.csr_array(np.float32([[1, 2], [0, 3]])), sys.argv[1]

    def attempt(name, call):
        try:
            print(name, np.array_equal(call().toarray(), (a @ a).toarray()), flush=True)
        except ws.DeviceError as error:
            print(name, "refused" if "spawn" in str(error) else error, flush=True)

    def fork():
        if (child := os.fork()) == 0:
            signal.alarm(60)
            return True
        print("status", os.waitpid(child, 0)[1], flush=True)
"""


def outcomes(script, device):
    return dict(line.split(maxsplit=1) for line in output_of(START + script, device))


def test_a_child_can_use_and_drop_what_it_inherits_and_the_parent_goes_on(device):
    script = """
    g = ws.Matrix(a, device)
    plan, blocks = ws.plan(g, g), ws.matmul_blocks(g, g)
    x = ws.Dense(a.toarray(), device)
    calls = {
        "named": lambda: ws.matmul(a, a, device=device),
        "default": lambda: ws.matmul(a, a),
        "cpu": lambda: ws.matmul(a, a, device="cpu"),
        "matrix": lambda: (g @ g).to_scipy(),
        "dense": lambda: sp.csr_array((g @ (x + 0)).to_numpy()),
        "plan": lambda: plan(a, a),
        "blocks": lambda: next(blocks)[1],
    }
    if fork():
        for name, call in calls.items():
            attempt(f"child-{name}", call)
        ws.trim()
        del g, x, plan, blocks
        ws._devices._contexts.clear()
        gc.collect()
        sys.exit()
    for name, call in calls.items():
        attempt(f"parent-{name}", call)
    """
    found = outcomes(script, device)
    assert (found.pop("status"), found["child-cpu"], len(found)) == ("0", "True", 14)
    for name, outcome in found.items():
        may_be_refused = device != "cpu" and name.startswith("child")
        assert outcome == "True" or (may_be_refused and outcome == "refused"), name


def test_a_child_opens_a_gpu_if_its_parent_used_only_the_cpu(gpu):
    script = """
    ws.matmul(a, a, device="cpu")
    if fork():
        attempt("child", lambda: ws.matmul(a, a, device=device))
    """
    assert outcomes(script, gpu) == {"child": "True", "status": "0"}


@pytest.mark.parametrize("first", ["ws.devices()", "ws.matmul(a, a)"])
def test_with_no_gpu_a_child_needs_no_choice_of_device(first):
    script = f"""
    {first}
    if fork():
        attempt("child", lambda: ws.devices() and ws.matmul(a, a))
        sys.exit()
    print("has-gpu", not all(it.is_software for it in ws.devices()))
    """
    found = outcomes(script, "cpu")
    assert found["status"] == "0"
    assert found["child"] in (["True", "refused"] if found["has-gpu"] == "True" else ["True"])
