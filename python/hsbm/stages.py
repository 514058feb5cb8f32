"""The five stages and the search, each a call of its own.

A partition can be given as an array of labels, so any stage can be replaced by a function that
returns one. Only method="paper" needs a split. hsbm/stages.h and hsbm/cluster.h have the details.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import block_count, call, one, reals, whole
from hsbm._hypergraph import Hypergraph
from hsbm._matrix import Matrix
from hsbm._options import Options, Settings
from hsbm._params import Params
from hsbm._partition import Partition, as_partition
from hsbm._split import Split

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "coarsen",
    "correct",
    "estimate_params",
    "merge",
    "refine",
    "regularize",
    "score",
    "select",
    "spectral",
    "spectral_round",
]


def _partition_from(stage: Callable[..., Any], options: Options, *arguments: object) -> Partition:
    return Partition._owning(Settings(options).run(stage, *arguments))


def select(
    graph: Hypergraph, k: int, params: Params | None = None, **options: Unpack[Options]
) -> Params:
    """Decides which sizes of hyperedge count, and how much."""
    return Params._owning(Settings(options).run(_native.hsbm_select, graph, whole("k", k), params))


def regularize(
    graph: Hypergraph, selected: Params, *, split: Split | None = None, **options: Unpack[Options]
) -> Matrix:
    """Makes the matrix whose extreme vectors hold the blocks."""
    return Matrix._owning(Settings(options).run(_native.hsbm_regularize, graph, selected, split))


def spectral(
    graph: Hypergraph,
    selected: Params,
    matrix: Matrix,
    *,
    split: Split | None = None,
    **options: Unpack[Options],
) -> Partition:
    """Takes k extreme vectors of the matrix, and rounds them to labels."""
    if not isinstance(matrix, Matrix):
        raise TypeError('wrap your own matrix, as in hsbm.Matrix(adjacency, "largest")')
    return _partition_from(_native.hsbm_spectral, options, graph, selected, split, matrix)


def spectral_round(
    graph: Hypergraph,
    selected: Params,
    vectors: ArrayLike,
    *,
    split: Split | None = None,
    **options: Unpack[Options],
) -> Partition:
    """Rounds your own k orthonormal columns to labels."""
    block = reals("vectors", vectors, (graph.vertex_count, selected.k))
    return _partition_from(_native.hsbm_spectral_round, options, graph, selected, split, block)


def correct(
    graph: Hypergraph,
    selected: Params,
    start: Partition | ArrayLike,
    *,
    split: Split | None = None,
    **options: Unpack[Options],
) -> Partition:
    """Improves any labels, and under method="auto" gives a posterior."""
    labels = as_partition(start, selected.k)
    return _partition_from(_native.hsbm_correct, options, graph, selected, split, labels)


def merge(
    graph: Hypergraph,
    selected: Params,
    partial: Partition | ArrayLike,
    *,
    split: Split | None = None,
    **options: Unpack[Options],
) -> Partition:
    """Labels the vertices that have no block yet."""
    labels = as_partition(partial, selected.k)
    return _partition_from(_native.hsbm_merge, options, graph, selected, split, labels)


def refine(
    graph: Hypergraph,
    start: Partition | ArrayLike | None = None,
    k: int | None = None,
    **options: Unpack[Options],
) -> Partition:
    """Splits and merges blocks while the score gains. With k, it ends with so many."""
    labels = None if start is None else as_partition(start)
    return _partition_from(_native.hsbm_refine, options, graph, block_count(k), labels)


def coarsen(graph: Hypergraph, k: int | None = None, **options: Unpack[Options]) -> Partition:
    """A start that needs no eigenvectors."""
    return _partition_from(_native.hsbm_coarsen, options, graph, block_count(k))


def score(graph: Hypergraph, partition: Partition | ArrayLike, **options: Unpack[Options]) -> float:
    """The nats gained over having no blocks. Bare labels score below the fit that gave them."""
    settings = Settings(options)
    arguments = graph, as_partition(partition), settings
    return float(one(_native.hsbm_score, *arguments, kind=np.float64, **settings.running))


def estimate_params(graph: Hypergraph, partition: Partition | ArrayLike) -> Params:
    """The paper's rates, taking the labels as true."""
    return Params._owning(call(_native.hsbm_estimate_params, graph, as_partition(partition)))
