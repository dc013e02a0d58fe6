"""The examples in the docstrings run."""

import doctest
import importlib
import pkgutil

import pytest

import wgsparse as ws

MODULES = [ws] + [
    importlib.import_module(it.name)
    for it in pkgutil.iter_modules(ws.__path__, "wgsparse.")
    if not it.ispkg
]
EXAMPLES = [it for module in MODULES for it in doctest.DocTestFinder().find(module) if it.examples]


# The examples are in float64, which some GPUs leave to the CPU.
@pytest.mark.filterwarnings("ignore:.*so the CPU computes it")
@pytest.mark.parametrize("examples", EXAMPLES, ids=lambda it: it.name)
def test_an_example_prints_what_it_says(examples):
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_every_public_name_has_a_docstring():
    assert [name for name in ws.__all__ if not getattr(ws, name).__doc__] == []
