"""Hands corrupt matrices of one format to every call, and prints what each did.

It is a program of its own, since a fault here would crash the interpreter.
"""

import sys

import numpy as np
import scipy.sparse as sp

import wgsparse as ws

FAR = 2**30


def poke(name, place, value):
    return lambda matrix: getattr(matrix, name).__setitem__(place, value)


def swap(name, change):
    return lambda matrix: setattr(matrix, name, change(getattr(matrix, name)))


COMPRESSED = {
    "an index past the shape": poke("indices", 0, FAR),
    "a negative index": poke("indices", 0, -FAR),
    "an index that would wrap": swap("indices", lambda it: it.astype(np.int64) + 2**32),
    "indptr that falls": poke("indptr", 1, FAR),
    "indptr that starts below 0": poke("indptr", 0, -FAR),
    "indptr that ends too far": poke("indptr", -1, FAR),
    "indptr that ends below 0": poke("indptr", -1, -1),
    "short indptr": swap("indptr", lambda it: it[:-1]),
    "no indptr": swap("indptr", lambda it: it[:0]),
    "short indices": swap("indices", lambda it: it[:1]),
    "short data": swap("data", lambda it: it[:1]),
}
COORDINATES = {
    "an index past the shape": lambda it: it.coords[0].put(0, FAR),
    "a last index past the shape": lambda it: it.coords[-1].put(0, FAR),
    "a negative index": lambda it: it.coords[0].put(0, -1),
    "an index that would wrap": swap("coords", lambda it: tuple(c + np.int64([2**32]) for c in it)),
    "short indices": swap("coords", lambda it: tuple(c[:1] for c in it)),
    "short data": swap("data", lambda it: it[:1]),
}
CORRUPTIONS = {
    "csr": COMPRESSED,
    "csc": COMPRESSED,
    "coo": COORDINATES,
    "bsr": {
        **COMPRESSED,
        "indptr that returns to 0": lambda it: it.indptr.put([1, 2], [FAR, 0]),
        "empty blocks": swap("data", lambda it: it[:, :0]),
        "blocks that do not fit": swap("data", lambda it: np.ones((len(it), 2, 3))),
    },
    "lil": {
        "an index past the shape": poke("rows", 0, [0, 1, 2, FAR]),
        "an index that would wrap": poke("rows", 0, [0, 1, 2, 2**32 + 3]),
        "a negative index": poke("rows", 0, [-1, 1, 2, 3]),
        "long data": poke("data", 3, [1.0] * 10**6),
        "short data": poke("data", 0, []),
        "few rows": swap("rows", lambda it: it[:1]),
        "many rows": lambda it: vars(it).update(rows=it.rows.repeat(999), data=it.data.repeat(999)),
    },
    "dok": {
        "an index past the shape": lambda it: it.setdefault((FAR, 0), 1),
        "an index that would wrap": lambda it: it.setdefault((0, 2**32), 1),
        "a negative index": lambda it: it.setdefault((-FAR, 0), 1),
    },
    "dia": {
        "few offsets": swap("offsets", lambda it: it[:1]),
        "short data": swap("data", lambda it: it[:1]),
        "repeated offsets": poke("offsets", slice(None), 0),
    },
    "csr vector": COMPRESSED,
    "coo vector": COORDINATES,
}


def main(form, device):
    format, _, is_vector = form.partition(" ")
    good = sp.csr_array(np.ones((4, 4)))
    g, plan = ws.Matrix(good, device), ws.plan(good, good, device=device)
    calls = {
        "left": lambda bad: ws.matmul(bad, good, device=device),
        "right": lambda bad: ws.matmul(good, bad, device=device),
        "beside a dense one": lambda bad: ws.matmul(bad, np.ones(4), device=device),
        "mask": lambda bad: ws.matmul(good, np.ones(bad.shape), mask=bad, device=device),
        "Matrix's product": lambda bad: g @ bad,
    }
    if not is_vector:
        calls |= {
            "matmul_blocks": lambda bad: list(ws.matmul_blocks(bad, good, device=device)),
            "Matrix": lambda bad: ws.Matrix(bad, device),
            "Matrix's sum": lambda bad: g + bad,
            "plan": lambda bad: ws.plan(bad, good, device=device),
            "a plan's call": lambda bad: plan(good, bad),
            "gram": lambda bad: ws.gram(bad, device=device),
            "triangles": lambda bad: ws.triangles(bad, device=device),
            "sp_matmul_topn": lambda bad: ws.sp_matmul_topn(good, bad, 1, device=device),
        }
    for corruption, corrupt in CORRUPTIONS[form].items():
        for name, call in calls.items():
            options = {"blocksize": (2, 2)} if format == "bsr" else {}
            bad = getattr(sp, f"{format}_array")(np.ones(4 if is_vector else (4, 4)), **options)
            corrupt(bad)
            print(f"{form}, {corruption}, {name}: ", end="", flush=True)
            try:
                call(bad)
                print("accepted")
            except ValueError:
                print("refused")


if __name__ == "__main__":
    for form in sys.argv[2:]:
        main(form, sys.argv[1])
