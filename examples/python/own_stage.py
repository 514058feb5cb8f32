"""Composes the stages, with NumPy's dense eigensolver in place of the library's."""

import numpy as np

import hsbm
from hsbm import stages

K = 3

graph, truth = hsbm.sample(hsbm.Params(K, {3: (70, 5)}), 600)
selected = stages.select(graph, K)
matrix = stages.regularize(graph, selected)

# The replaced stage. The Bethe Hessian's signal is in its smallest eigenvalues.
vectors = np.linalg.eigh(matrix @ np.eye(graph.vertex_count))[1][:, :K]
rough = stages.spectral_round(graph, selected, vectors)

corrected = stages.correct(graph, selected, rough)
found = stages.merge(graph, selected, corrected)
print(f"{found.k} blocks, accuracy {hsbm.compare(truth, found, 'accuracy'):.3f}")
