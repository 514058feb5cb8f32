"""What people use today to cluster a hypergraph: graph methods on its clique expansion.

`peer_methods.py METHOD EDGES K OUT` runs one method in a process of its own, so that its memory can
be measured. It saves the vertices that it saw, their blocks and its time in OUT (.npz). The time
covers reading and clustering, and leaves out Python's start and the imports.

A hyperedge of m vertices joins each pair with weight 1 / (m - 1).
"""

import importlib
import os
import random
import sys
import time

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh


class Expansion:
    """The clique expansion of a file's hyperedges, kept as their incidence matrix."""

    def __init__(self, path):
        with open(path, "rb") as file:
            text = file.read().replace(b"\r", b"").strip() + b"\n"
        # A 0, which is no vertex, marks the end of each line.
        ids = np.fromstring(text.replace(b",", b" ").replace(b"\n", b" 0 "), np.int32, sep=" ")
        ends = np.flatnonzero(ids == 0)
        offsets = np.append(0, ends - np.arange(len(ends))).astype(np.int32)
        pins = ids[ids > 0] - 1
        incidence = sparse.csr_array((np.ones(len(pins)), pins, offsets))
        incidence.sum_duplicates()
        incidence.data.fill(1)
        incidence = incidence[np.diff(incidence.indptr) > 1]
        degrees = incidence.sum(axis=0)
        self.vertices = np.flatnonzero(degrees)
        self.n = len(self.vertices)
        self.incidence = incidence if degrees.all() else incidence[:, self.vertices]
        self.degrees = degrees[self.vertices]
        self.weights = 1 / (np.diff(incidence.indptr) - 1)
        self.loops = self.incidence.T @ self.weights

    def times(self, block):
        """The adjacency matrix times a block of columns, without forming any pair."""
        sums = self.weights[:, None] * (self.incidence @ block)
        return self.incidence.T @ sums - self.loops[:, None] * block

    def pairs(self):
        """The upper triangle of the adjacency matrix."""
        weighted = sparse.diags_array(self.weights) @ self.incidence
        return sparse.triu(self.incidence.T.tocsr() @ weighted, 1, format="coo")

    def regularised_scale(self):
        return 1 / np.sqrt(self.degrees + self.degrees.mean())


def round_spectrum(matrix, k, tolerance, restarts):
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    start = np.random.default_rng(1).normal(size=matrix.shape[0])
    vectors = eigsh(matrix, k, which="LA", v0=start, tol=tolerance)[1]
    return KMeans(k, n_init=restarts, random_state=1).fit_predict(normalize(vectors))


def matrix_free(graph, k):
    """Regularised spectral clustering, tuned for speed: rough vectors and one k-means."""
    scale = graph.regularised_scale()[:, None]
    operator = LinearOperator(
        (graph.n, graph.n), lambda x: scale * graph.times(scale * x.reshape(-1, 1)), dtype=float
    )
    return round_spectrum(operator, k, tolerance=1e-2, restarts=1)


def clique_spectral(graph, k):
    """The same as it is usually written, on the expanded matrix."""
    upper, scale = graph.pairs(), graph.regularised_scale()
    upper.data *= scale[upper.row] * scale[upper.col]
    return round_spectrum((upper + upper.T).tocsr(), k, tolerance=1e-4, restarts=10)


def leiden(graph, _k):
    import igraph

    random.seed(1)
    upper = graph.pairs()
    network = igraph.Graph(graph.n, zip(upper.row.tolist(), upper.col.tolist(), strict=True))
    return network.community_leiden("modularity", weights=upper.data.tolist()).membership


def louvain(graph, _k):
    import networkit

    networkit.setNumberOfThreads(int(os.environ.get("OMP_NUM_THREADS", "1")))
    networkit.setSeed(1, True)
    upper = graph.pairs()
    network = networkit.Graph(graph.n, weighted=True)
    network.addEdges((upper.data, (upper.row.astype(np.uint64), upper.col.astype(np.uint64))))
    return networkit.community.PLM(network, refine=True).run().getPartition().getVector()


def propagate(graph, known, labels, rounds=1000):
    """Label propagation (Zhu and Ghahramani): average over the neighbours, and clamp the known.

    `known` indexes graph.vertices. A vertex that no label reaches takes the commonest one.
    """
    names, numbers = np.unique(labels, return_inverse=True)
    clamped = np.eye(len(names))[numbers]
    scores = np.zeros((graph.n, len(names)))
    scores[known] = clamped
    for _ in range(rounds):
        previous, scores = scores, graph.times(scores) / graph.degrees[:, None]
        scores[known] = clamped
        if np.abs(scores - previous).max() < 1e-5:
            break
    return names[(scores + 1e-12 * clamped.mean(axis=0)).argmax(axis=1)]


# By name: the method, and the module to load before the clock starts.
METHODS = {
    "SciPy matrix-free": (matrix_free, "sklearn.cluster"),
    "SciPy cliques": (clique_spectral, "sklearn.cluster"),
    "igraph Leiden": (leiden, "igraph"),
    "NetworKit PLM": (louvain, "networkit"),
}


def main(name, edges, k, out):
    method, module = METHODS[name]
    importlib.import_module(module)
    start = time.perf_counter()
    graph = Expansion(edges)
    blocks = method(graph, int(k))
    np.savez(out, vertices=graph.vertices, blocks=blocks, seconds=time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
