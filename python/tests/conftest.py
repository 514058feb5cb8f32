"""A planted hypergraph that owes nothing to the library, and the tool to compare with."""

import os
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse

import hsbm


def draw(n, k, edge_count, seed, inside=0.8):
    """Vertex v is in block v % k. Each hyperedge has 2 to 4 members, and each vertex is in one."""
    random = np.random.default_rng(seed)
    edges = []
    for edge in range(edge_count):
        first = edge % n
        pool = np.arange(first % k, n, k) if random.random() < inside else np.arange(n)
        others = random.choice(pool[pool != first], random.integers(1, 4), replace=False)
        edges.append(sorted([first, *others.tolist()]))
    return edges


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    edges = draw(300, 3, 1800, seed=1)
    path = tmp_path_factory.mktemp("planted") / "edges.txt"
    path.write_text("".join(",".join(map(str, edge)) + "\n" for edge in edges))
    pins = [(vertex, edge) for edge, members in enumerate(edges) for vertex in members]
    matrix = scipy.sparse.csr_array((np.ones(len(pins)), np.transpose(pins)))
    return SimpleNamespace(edges=edges, path=path, matrix=matrix, truth=np.arange(300) % 3)


@pytest.fixture(scope="session")
def found(planted):
    return hsbm.cluster(planted.edges, 3)


@pytest.fixture(scope="session")
def tool():
    def run(*words):
        command = [os.environ.get("HSBM_TOOL", "hsbm"), *map(str, words)]
        return subprocess.run(command, check=True, capture_output=True, text=True)

    return run


def members(graph):
    """Each hyperedge as a set of names."""
    offsets, pins = graph.to_csr()
    return [{graph.vertices[pin] for pin in part} for part in np.split(pins, offsets[1:])[:-1]]


def rows(text):
    """A table of the tool, by column."""
    headings, *lines = (line.split("\t") for line in text.splitlines())
    return dict(zip(headings, map(list, zip(*lines, strict=True)), strict=True))
