"""A fit that is kept, to label the vertices that come later."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import Handle, call, copied
from hsbm._files import Path, write_file
from hsbm._hypergraph import Loading, as_hypergraph
from hsbm._labelling import Labelling
from hsbm._names import Index, Name, Texts, read_names
from hsbm._options import Running, only
from hsbm._partition import Partition

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Model(Handle):
    """The parameters, the levels and what is believed of each vertex, but no hyperedge.

    It comes from Clustering.model or Model.load. A pickle keeps any names, and a file their text.
    """

    _noun = "model"
    vertices: Sequence[Name]
    block_names: Sequence[Name]

    @classmethod
    def _named(cls, pointer: object, vertices: Sequence[Name], blocks: Sequence[Name]) -> Model:
        model = cls._owning(pointer)
        model.vertices, model.block_names = vertices, blocks
        return model

    @classmethod
    def load(cls, path: Path) -> Model:
        """Reads what `save` or `hsbm cluster --model` wrote."""
        pointer, *names = call(_native.hsbm_model_read, path)
        return cls._named(pointer, *(read_names(Texts._owning(texts)) for texts in names))

    def save(self, path: Path) -> None:
        names = Texts(self.vertices), Texts(self.block_names)
        write_file(path, _native.hsbm_model_write, self, *names)

    @cached_property
    def fit(self) -> Labelling:
        """The labels that the model was made from."""
        borrowed = Partition._borrowing(_native.hsbm_model_partition(self))
        vertices = self.vertices
        return Labelling(borrowed, lambda: vertices, self.block_names)

    @cached_property
    def _index(self) -> Index:
        return Index(self.vertices)

    def assign(
        self, data: object, weights: ArrayLike | None = None, **keywords: Unpack[Loading]
    ) -> Labelling:
        """Labels the vertices of new hyperedges, in any form that `cluster` takes, with no refit.

        A vertex that the model has keeps its label.
        """
        graph = as_hypergraph(data, weights, keywords)
        places = self._index.find(graph.vertices)
        found = call(_native.hsbm_model_assign, self, graph, places, **only(Running, keywords))
        return Labelling(Partition._owning(found), lambda: graph.vertices, self.block_names)

    def __reduce__(self) -> tuple[Any, ...]:
        size = _native.hsbm_model_byte_count(self)
        content = copied(_native.hsbm_model_copy_bytes, self, shape=size, kind=np.uint8)
        return _unpickle, (content.tobytes(), self.vertices, self.block_names)

    def __repr__(self) -> str:
        return f"<Model: {len(self.vertices):,} vertices in {len(self.block_names):,} blocks>"


def _unpickle(content: bytes, vertices: Sequence[Name], blocks: Sequence[Name]) -> Model:
    pointer = call(_native.hsbm_model_from_bytes, content, len(content))
    return Model._named(pointer, vertices, blocks)
