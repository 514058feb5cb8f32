"""Times hsbm.cluster on each kind of input, beside the two C calls that it comes down to.

Usage: bench_python.py [VERTICES [KIND...]], with the package installed.
"""

import sys
import tempfile
import time
import warnings
from itertools import pairwise
from pathlib import Path

import numpy as np
import scipy.sparse

import hsbm
from hsbm import _native
from hsbm._call import call

K = 4
VERTICES = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
GRAPH = hsbm.sample(hsbm.Params(K, {2: (13.6, 2.3), 3: (33, 2)}), VERTICES)[0]
OFFSETS, PINS = GRAPH.to_csr()
FOLDER = tempfile.TemporaryDirectory()


def columns():
    return scipy.sparse.csc_array((np.ones(PINS.size), PINS, OFFSETS.astype(np.int32)))


def lists(name=int):
    flat = np.array([name(vertex) for vertex in range(VERTICES)], object)[PINS].tolist()
    return [flat[begin:end] for begin, end in pairwise(OFFSETS.tolist())]


def path():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        GRAPH.save(Path(FOLDER.name, "edges.txt"))
    return Path(FOLDER.name, "edges.txt")


def table():
    import pandas

    edges = np.repeat(np.arange(GRAPH.edge_count), np.diff(OFFSETS))
    return pandas.DataFrame({"vertex": PINS, "edge": edges})


def peer(module):
    return __import__(module).Hypergraph(
        table()[["edge", "vertex"]] if module != "xgi" else lists()
    )


KINDS = {
    "csc": columns,
    "csr": lambda: columns().tocsr(),
    "path": path,
    "integers": lists,
    "strings": lambda: lists("v{}".format),
    "pandas": table,
    "xgi": lambda: peer("xgi"),
    "hypernetx": lambda: peer("hypernetx"),
}


def from_c():
    made = call(_native.hsbm_hypergraph_new, VERTICES, OFFSETS, PINS, None, 0)
    found = call(_native.hsbm_cluster, hsbm.Hypergraph._owning(made), K, None, None)
    return hsbm.Partition._owning(found).labels


def from_python(data):
    found = hsbm.cluster(data, K)
    return found.labels, found.vertices


def seconds(function, *arguments):
    before = np.array([time.perf_counter(), time.process_time()])
    function(*arguments)
    return np.array([time.perf_counter(), time.process_time()]) - before


print(GRAPH)
print(f"{'input':10} {'wall, s':>8} {'of C':>6} {'CPU, s':>8} {'of C':>6}")
for kind in sys.argv[2:] or KINDS:
    data = KINDS[kind]()
    # In turns, so that both meet the same noise.
    rounds = 15 if kind in ("csc", "csr", "path") else 2
    c, own = np.min([[seconds(from_c), seconds(from_python, data)] for _ in range(rounds)], axis=0)
    print(f"{kind:10} {own[0]:8.2f} {own[0] / c[0]:6.2f} {own[1]:8.2f} {own[1] / c[1]:6.2f}")
