import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples_of(page):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


EXAMPLES = [
    pytest.param(code, id=f"{page}-{number}")
    for page in ("README.md", "docs/python.md")
    for number, code in enumerate(examples_of(page))
]


def test_the_pages_have_examples():
    assert len(EXAMPLES) >= 4


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_of_the_manual_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)  # noqa: S102
    assert "ws" in names


@pytest.mark.cluster
def test_the_example_for_dask_runs_as_a_script(tmp_path):
    pytest.importorskip("distributed")
    [code] = examples_of("docs/dask.md")
    (tmp_path / "example.py").write_text(code, "utf-8")
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=300)
    assert (tmp_path / "nearest" / "blocks.json").exists()
