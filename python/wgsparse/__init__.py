"""Sparse matrix products on any GPU: SciPy in, SciPy out.

>>> import scipy.sparse
>>> import wgsparse as ws
>>> A = scipy.sparse.csr_array([[1.0, 2.0], [0.0, 3.0]])
>>> ws.matmul(A, A).toarray()
array([[1., 8.],
       [0., 9.]])
"""

import importlib
from types import ModuleType

from ._assembly import AssemblyPlan, assembly_plan
from ._dense import Dense, evaluate, zeros
from ._description import Device
from ._devices import devices, trim
from ._dtypes import result_type
from ._gram import gram
from ._matrix import Matrix
from ._native import VERSION, DeviceError
from ._operator import aslinearoperator
from ._plan import Plan, plan
from ._products import matmul, matmul_blocks
from ._read import read
from ._solve import cg
from ._topn import sp_matmul_topn
from ._triangles import triangles

__version__ = VERSION

__all__ = [
    "AssemblyPlan",
    "Dense",
    "Device",
    "DeviceError",
    "Matrix",
    "Plan",
    "aslinearoperator",
    "assembly_plan",
    "cg",
    "devices",
    "evaluate",
    "gram",
    "matmul",
    "matmul_blocks",
    "plan",
    "read",
    "result_type",
    "sp_matmul_topn",
    "triangles",
    "trim",
    "zeros",
]


def __getattr__(name: str) -> ModuleType:
    # Dask is optional, and slow to import.
    if name == "dask":
        return importlib.import_module(".dask", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
