"""The labels of `known` and `start`, matched to a hypergraph's vertices."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from hsbm import _native
from hsbm._call import Handle, call
from hsbm._files import Path
from hsbm._hypergraph import Hypergraph
from hsbm._labelling import Labelling
from hsbm._model import Model
from hsbm._names import ABSENT, Index, Name, is_missing, ordering, read_names
from hsbm._partition import Partition
from hsbm.errors import ArgumentError


class GivenLabels(NamedTuple):
    partition: Partition
    names: Sequence[Name]

    def names_for(self, k: int) -> list[Name]:
        """The given names, and then numbers that are not among them."""
        taken = set(map(str, self.names))
        unused = (number for number in count() if str(number) not in taken)
        return [*self.names, *islice(unused, max(k - len(self.names), 0))][:k]


class _LabelFile(Handle):
    _noun = "labels"


def _read(path: Path, graph: Hypergraph) -> Labelling:
    read = _LabelFile._owning(call(_native.hsbm_labels_read, path, None))
    names = _native.hsbm_dataset_vertices(graph._dataset)
    file = _LabelFile._owning(call(_native.hsbm_labels_align, read, names))
    vertices = read_names(_native.hsbm_labels_vertices(file))
    blocks = read_names(_native.hsbm_labels_blocks(file))
    return Labelling(
        Partition._borrowing(_native.hsbm_labels_partition(file)), lambda: vertices, blocks
    )


def _is_label(value: object) -> bool:
    return not is_missing(value) and value != _native.HSBM_UNASSIGNED


def _block_names(values: list[Name], room: int) -> Sequence[Name]:
    """Integers below `room` are their own numbers, and other labels are numbered in order."""
    distinct = list(filter(_is_label, set(values)))
    if all(isinstance(name, (int, np.integer)) and 0 <= name < room for name in distinct):
        return range(max(distinct, default=0) + 1)
    return [distinct[place] for place in ordering(distinct)]


def given_labels(keyword: str, given: Any, graph: Hypergraph, room: int) -> GivenLabels:
    """Takes an earlier result, a model, a file, a mapping, or a label for each vertex in order."""
    names: Sequence[Name] = ()
    if isinstance(given, (str, os.PathLike)):
        given = _read(given, graph).to_dict()
    elif isinstance(given, Model):
        given = given.fit
    if isinstance(given, Labelling):
        # The numbers of blocks that have gone must not be given out again.
        names = given.block_names if keyword == "start" else ()
        given = given.to_dict()
    if hasattr(given, "items"):
        mapping = dict(given.items())
        # A vertex that is absent takes the last.
        listed = [*mapping.values(), None]
        values = [listed[place] for place in Index(list(mapping)).find(graph.vertices).tolist()]
        example = f": it has names like {next(iter(mapping))!r}" if mapping else ""
    else:
        labels = given.labels if isinstance(given, Partition) else given
        values, example = labels.tolist() if isinstance(labels, np.ndarray) else list(labels), ""
        if len(values) != graph.vertex_count:
            raise ArgumentError(
                f"{keyword} has {len(values)} labels for {graph.vertex_count} vertices; to label "
                "only some, pass a dict"
            )
    names = names or _block_names(values, room)
    numbering = {name: number for number, name in enumerate(names)}
    numbers = np.array([numbering.get(value, ABSENT) for value in values], np.int32)
    if (numbers == ABSENT).all():
        raise ArgumentError(f"{keyword} labels no vertex of the hypergraph{example}")
    return GivenLabels(Partition(numbers, len(names)), names)
