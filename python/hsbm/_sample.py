"""Drawing hypergraphs from the model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import reals, whole
from hsbm._hypergraph import Hypergraph
from hsbm._options import Options, Settings
from hsbm._params import Params
from hsbm._partition import Partition

if TYPE_CHECKING:
    from typing_extensions import Unpack


def sample(
    params: Params, n: int, activities: ArrayLike | None = None, **options: Unpack[Options]
) -> tuple[Hypergraph, Partition]:
    """Draws a hypergraph on the vertices 0 to n - 1, and gives its planted blocks too.

    `activities`, a positive number a vertex, makes the degrees uneven.
    """
    uneven = (None, 0) if activities is None else [reals("activities", activities, (n,))]
    drawn, truth = Settings(options).run(_native.hsbm_sample, params, whole("n", n), *uneven)
    graph = Hypergraph._owning(drawn)
    graph.vertices, graph.edges = range(n), range(graph.edge_count)
    return graph, Partition._owning(truth)
