"""Sparse products on a Dask cluster, for operands and results beyond one GPU or one machine.

`matmul` gives a lazy array of CSR row blocks, `write` stores it as a folder of ``.npz`` files, and
`read` opens such a folder. They run on Dask's current scheduler.
"""

from importlib.util import find_spec

if find_spec("dask") is None or find_spec("distributed") is None:
    raise ImportError("wgsparse.dask needs Dask: pip install 'wgsparse[dask]'")

from ._folder import read, write
from ._gpus import worker_device
from ._matmul import matmul

__all__ = ["matmul", "read", "worker_device", "write"]
