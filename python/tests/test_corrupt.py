"""Corrupt indices are a ValueError in every format, and never crash the interpreter."""

import corrupt
from support import VECTOR_FORMATS, output_of


def test_every_call_refuses_every_corruption(device):
    forms = [it for it in corrupt.CORRUPTIONS if it != "csr vector" or "csr" in VECTOR_FORMATS]
    script = "import runpy; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    lines = output_of(script, corrupt.__file__, device, *forms)
    assert {line.split(",")[0] for line in lines} == set(forms)
    assert [line for line in lines if not line.endswith("refused")] == []
