"""Labels whose vertices and blocks have names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hsbm import _native
from hsbm._call import Integers
from hsbm._names import Name
from hsbm._partition import Partition

Table = dict[str, NDArray[Any]]


def name_array(names: Sequence[Name]) -> NDArray[Any]:
    """NumPy alone would unpack tuples, and make text of numbers that stand beside text."""
    if isinstance(names, range):
        return np.arange(names.start, names.stop, names.step)
    objects = np.fromiter(names, object, len(names))
    small = set(map(type, names)) == {int} and max(map(abs, names)) <= np.iinfo(np.int64).max
    return objects.astype(np.int64) if small else objects


def named(numbers: Integers, names: Sequence[Name]) -> NDArray[Any]:
    """The name for each number. Where there is none, it is -1 among integers, and else None."""
    table = name_array(names)
    gap = np.array([None if table.dtype == object else _native.HSBM_UNASSIGNED])
    return np.concatenate([table, gap])[numbers]


def as_frame(table: Table) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_frame needs pandas; the arrays are there without it") from error
    return pandas.DataFrame(table)


class Labelling(Partition):
    """A partition whose vertices and blocks have names."""

    block_names: Sequence[Name]
    """A name for each label: the label itself, unless `known` or `start` gave others."""

    def __init__(
        self, partition: Partition, vertices: Callable[[], Sequence[Name]], blocks: Sequence[Name]
    ) -> None:
        """The vertices' names come from a function, since a million take time to make."""
        self._own(partition._at_level(partition.level))
        self._vertices, self.block_names = vertices, blocks

    @property
    def vertices(self) -> Sequence[Name]:
        """The vertices' names, in the order of `labels`."""
        return self._vertices()

    def to_dict(self) -> dict[Name, Name]:
        """Each vertex's block, by their names."""
        return dict(zip(self.vertices, named(self.labels, self.block_names).tolist(), strict=True))

    def _vertex_table(self) -> Table:
        return {
            "vertex": name_array(self.vertices),
            "block": named(self.labels, self.block_names),
            "confidence": self.confidence,
        }

    def to_frame(self) -> Any:
        """A pandas table with the columns vertex, block and confidence."""
        return as_frame(self._vertex_table())
