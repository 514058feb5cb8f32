"""The one easy call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import block_count, call, whole
from hsbm._clustering import Clustering
from hsbm._files import Reading
from hsbm._given_labels import given_labels
from hsbm._hypergraph import Hypergraph, Loading, as_hypergraph
from hsbm._options import Searching, Settings, check_keywords, only
from hsbm._params import Params
from hsbm._partition import Partition
from hsbm.errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack

STABILITY_RUNS = 8


class Keywords(Reading, Searching, total=False):
    """How to read the data, and how to search."""


def cluster(
    data: object,
    k: int | None = None,
    seed: int = 1,
    *,
    weights: ArrayLike | None = None,
    known: object = None,
    start: object = None,
    params: Params | None = None,
    stability: bool | int = False,
    **keywords: Unpack[Keywords],
) -> Clustering:
    """Finds the blocks of a hypergraph.

    Args:
        data: A path, an iterable of hyperedges or a mapping to them, a pandas table, a SciPy sparse
            matrix with a row a vertex, a Hypergraph, or an object of XGI, HyperNetX or NetworkX.
        k: The number of blocks, or None to find it.
        seed: The same data, keywords and seed give the same labels at any number of threads.
        weights: A number a hyperedge, in place of any that the data has.
        known: Labels that stay as they are: a mapping from vertices, a label a vertex with None
            for the gaps, a file, a model or an earlier result.
        start: Labels to search from, in the same forms. Blocks keep their numbers or names.
        params: The rates, if they are known. They are then not learned, and they give k.
        stability: True, or a number of runs, to measure how well each block is found again.
        **keywords: The reader's (format, separator, header, vertex_column, edge_column,
            member_column, weight_column, split, transpose), and the search's (method, effort,
            threads, progress and others).
    """
    check_keywords(keywords, Keywords.__annotations__)
    searching: Searching = only(Searching, keywords)
    settings = Settings({"learning": params is None, **searching, "seed": seed})
    count = block_count(params.k if params and k is None else k)
    graph = as_hypergraph(data, weights, only(Loading, keywords))
    earlier = fixed = None
    if start is not None:
        earlier = given_labels("start", start, graph, graph.vertex_count)
        call(_native.hsbm_options_set_start, settings, earlier.partition)
    if known is not None:
        fixed = given_labels("known", known, graph, count)
        call(_native.hsbm_options_set_known, settings, fixed.partition)
    try:
        found = Partition._owning(settings.run(_native.hsbm_cluster, graph, count, params))
    except ArgumentError:
        _refuse_negative_weights(graph)
        raise
    if earlier and not fixed:
        found = Partition._owning(call(_native.hsbm_partition_renumber, earlier.partition, found))
    if stability:
        runs = STABILITY_RUNS if stability is True else whole("stability", stability)
        arguments = graph, count, params, settings, found, runs
        found = Partition._owning(
            call(_native.hsbm_measure_stability, *arguments, **settings.running)
        )
    naming = fixed or earlier
    return Clustering(graph, found, naming.names_for(found.k) if naming else None)


def _refuse_negative_weights(graph: Hypergraph) -> None:
    """The library knows a hyperedge only by its index. Here it has a name."""
    weights = graph.weights
    if weights.min(initial=0) < 0:
        edge = int(weights.argmin())
        raise ArgumentError(
            f"hyperedge {graph.edges[edge]!r} has the negative weight {weights[edge]:g}; "
            "clustering needs weights of 0 or more"
        ) from None
