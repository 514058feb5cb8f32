"""What `cluster` returns."""

from __future__ import annotations

import base64
import html
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import call
from hsbm._files import write_bytes
from hsbm._hypergraph import Hypergraph
from hsbm._labelling import Labelling, Table, as_frame
from hsbm._model import Model
from hsbm._names import Name, Texts
from hsbm._partition import Partition, as_partition
from hsbm._tables import block_table, hyperedge_table, membership_table
from hsbm.errors import ArgumentError


class Svg(str):
    """The text of a picture, which a notebook shows as the picture."""

    def _repr_svg_(self) -> str:
        return str(self)


class Clustering(Labelling):
    """The blocks of a hypergraph. Make one yourself to describe a stage's result, or any labels.

    Each table is a dict of NumPy columns, and is worked out when it is first asked for.
    """

    def __init__(
        self,
        hypergraph: Hypergraph,
        partition: Partition | ArrayLike,
        block_names: Sequence[Name] | None = None,
    ) -> None:
        found = as_partition(partition)
        names = range(found.k) if block_names is None else block_names
        if (len(found), len(names)) != (hypergraph.vertex_count, found.k):
            raise ArgumentError(
                f"there are {len(found)} labels for {hypergraph.vertex_count} vertices, and "
                f"{len(names)} names for {found.k} blocks"
            )
        super().__init__(found, lambda: hypergraph.vertices, names)
        self.hypergraph = hypergraph

    @property
    def levels(self) -> list[Clustering]:
        """The nested levels, coarsest first. This one is levels[level]."""
        return [
            self
            if level == self.level
            else Clustering(self.hypergraph, Partition._owning(self._at_level(level)))
            for level in range(_native.hsbm_partition_level_count(self))
        ]

    @cached_property
    def blocks(self) -> Table:
        """A row a block: its size, its parent, how it holds together, and its typical members."""
        return block_table(self.hypergraph, self)

    @cached_property
    def hyperedges(self) -> Table:
        """A row a hyperedge: the block that it came from, and how far it mixes blocks."""
        return hyperedge_table(self.hypergraph, self)

    @cached_property
    def memberships(self) -> Table:
        """A row for each block that a vertex belongs to, with its share."""
        return membership_table(self.hypergraph, self)

    @cached_property
    def model(self) -> Model:
        """The fit, to keep and to label new vertices with."""
        pointer = call(_native.hsbm_model_new, self.hypergraph, self)
        return Model._named(pointer, self.vertices, self.block_names)

    def to_frame(
        self, table: Literal["vertices", "blocks", "hyperedges", "memberships"] = "vertices"
    ) -> Any:
        """A table for pandas. That of the vertices has the columns vertex, block and confidence."""
        if table not in ("vertices", "blocks", "hyperedges", "memberships"):
            raise ArgumentError(
                f"table is {table!r}, but must be vertices, blocks, hyperedges or memberships"
            )
        return super().to_frame() if table == "vertices" else as_frame(getattr(self, table))

    def _written(self, writer: Callable[..., Any], *arguments: object) -> str:
        inputs = self.hypergraph._dataset, self, Texts(self.block_names)
        return write_bytes(writer, *inputs, *arguments).decode()

    def summary(self) -> str:
        """The tool's page of text: the verdict, the levels and the largest blocks."""
        return self._written(_native.hsbm_summary_write)

    def plot(self, subject: str | None = None) -> Svg:
        """The tool's picture, as SVG. `subject` names the data in its title."""
        return Svg(self._written(_native.hsbm_plot_write, subject))

    def _repr_html_(self) -> str:
        # As an image, the picture's styles and ids can't meet those of the page.
        picture = "data:image/svg+xml;base64," + base64.b64encode(self.plot().encode()).decode()
        return (
            f"<pre>{html.escape(self.summary())}</pre>"
            f'<img alt="The blocks" style="max-width:100%" src="{picture}">'
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # A model holds no stability, so the figures travel beside it.
        kept = () if math.isnan(self.stability) else ("stability", "blocks")
        try:
            return (
                _unpickle,
                (self.hypergraph, self.model),
                {name: getattr(self, name) for name in kept},
            )
        except ArgumentError:
            # Bare labels have no parameters to make a model of.
            return Clustering, (self.hypergraph, self.labels, self.block_names)


def _unpickle(hypergraph: Hypergraph, model: Model) -> Clustering:
    return Clustering(hypergraph, model.fit, model.block_names)
