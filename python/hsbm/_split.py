"""The paper's random choices."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hsbm import _native
from hsbm._call import Handle, call, integers
from hsbm._hypergraph import Hypergraph
from hsbm._options import Options, Settings

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Split(Handle):
    """A colour a hyperedge (0 red, 1 blue) and a side a vertex (0 Z, 1 Y1, 2 Y2)."""

    _noun = "split"

    def __init__(self, graph: Hypergraph, colours: ArrayLike, sides: ArrayLike) -> None:
        arrays = integers("colours", colours, np.uint8), integers("sides", sides, np.uint8)
        self._own(call(_native.hsbm_split_new, graph, *arrays))
        self._lengths = graph.edge_count, graph.vertex_count

    @classmethod
    def draw(cls, graph: Hypergraph, **options: Unpack[Options]) -> Split:
        """Draws them as the paper does."""
        drawn = cls._owning(Settings(options).run(_native.hsbm_split_draw, graph))
        drawn._lengths = graph.edge_count, graph.vertex_count
        return drawn

    def to_arrays(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """The colours and the sides."""
        colours, sides = (np.empty(length, np.uint8) for length in self._lengths)
        call(_native.hsbm_split_copy_arrays, self, colours, sides)
        return colours, sides
