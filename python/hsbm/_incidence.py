"""From Python's own containers and SciPy's matrices to the library's arrays."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import Counts, Integers
from hsbm._names import Name, is_missing, ordering
from hsbm.errors import ArgumentError

# Integer names are numbered through a table, if it is no longer than this many times the pins.
TABLE_SLOTS_A_PIN = 4


class Incidence(NamedTuple):
    """Hyperedge e holds the vertices numbered pins[offsets[e]:offsets[e + 1]].

    With `by_vertex`, the arrays list each vertex's hyperedges instead.
    """

    offsets: ArrayLike
    pins: ArrayLike
    vertices: Sequence[Name]
    edges: Sequence[Name]
    weights: ArrayLike | None = None
    by_vertex: bool = False


def from_members(hyperedges: Iterable[Any], also: Iterable[Name] = ()) -> Incidence:
    """Takes each hyperedge's members, or a mapping to them. `also` adds vertices."""
    members = list(hyperedges.values() if isinstance(hyperedges, Mapping) else hyperedges)
    # A pandas Series has keys too.
    edges = list(hyperedges.keys()) if hasattr(hyperedges, "keys") else range(len(members))
    if not set(map(type, members)) <= {list, tuple, set, frozenset}:
        members = list(map(_as_collection, edges, members))
    offsets = np.zeros(len(members) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, members), np.int64, len(members)), out=offsets[1:])
    flat = list(chain.from_iterable(members))
    flat += also
    try:
        vertices, pins = _number_integers(np.frombuffer(array("q", flat), np.int64))
    except (TypeError, OverflowError):
        vertices, pins = _number_names(flat, offsets, edges)
    if (
        vertices == [0, 1]
        and len(members) > 1
        and min(map(len, members)) == max(map(len, members)) > 2
    ):
        raise ArgumentError(
            "the hyperedges look like rows of 0 and 1. If a row is a vertex and a column a "
            "hyperedge, pass scipy.sparse.csc_array(data)"
        )
    return Incidence(offsets, pins[: offsets[-1]], vertices, edges)


def _as_collection(edge: Name, members: Any) -> Collection[Name]:
    if isinstance(members, (str, bytes)) or not isinstance(members, Iterable):
        raise TypeError(f"hyperedge {edge!r} is {members!r:.60}, but must be a list of vertices")
    return list(members.tolist() if isinstance(members, np.ndarray) else members)


def _number_integers(values: Counts) -> tuple[list[Name], Integers]:
    if values.size and int(values.max()) - int(values.min()) < TABLE_SLOTS_A_PIN * values.size:
        least = values.min()
        slots = values - least
        used = np.zeros(slots.max() + 1, bool)
        used[slots] = True
        numbers = np.cumsum(used, dtype=np.int32) - np.int32(1)
        return (np.flatnonzero(used) + least).tolist(), numbers[slots]
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.tolist(), places.astype(np.int32)


def _number_names(
    flat: list[Name], offsets: Counts, edges: Sequence[Name]
) -> tuple[list[Name], Integers]:
    def refusal(pin: int, cause: str) -> str:
        edge = int(np.searchsorted(offsets, pin, "right")) - 1
        place = f"hyperedge {edges[edge]!r}" if edge < len(edges) else "vertices"
        return f"{place} holds {flat[pin]!r:.60}, {cause}"

    pins = np.empty(len(flat), np.int32)
    try:
        distinct = _native.number_names(flat, pins, pins.size)
    except TypeError:
        for pin, name in enumerate(flat):
            if not _is_hashable(name):
                raise TypeError(refusal(pin, "but a vertex's name must be hashable")) from None
        raise
    if set(map(type, distinct)) != {str}:
        for number in compress(count(), map(is_missing, distinct)):
            raise ArgumentError(refusal(int(np.argmax(pins == number)), "which is no name"))
    order = ordering(distinct)
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order))
    return [distinct[place] for place in order], numbers[pins]


def _is_hashable(name: object) -> bool:
    try:
        hash(name)
    except TypeError:
        return False
    return True


def from_sparse(matrix: Any) -> Incidence:
    """A row is a vertex, and each entry that is not 0 is a pin."""
    if matrix.ndim != 2:
        raise ArgumentError(f"a sparse matrix must have two dimensions, not {matrix.ndim}")
    packed = matrix if matrix.format in ("csr", "csc") else matrix.tocsc()
    if not packed.data.all():
        packed = packed.copy()
        packed.eliminate_zeros()
    vertices, edges = map(range, matrix.shape)
    pins = packed.indices[: packed.indptr[-1]]
    return Incidence(packed.indptr, pins, vertices, edges, by_vertex=packed.format == "csr")


def from_dense(matrix: np.ndarray[Any, Any]) -> Incidence:
    """As from_sparse."""
    edges, pins = np.nonzero(matrix.T)
    offsets = np.searchsorted(edges, np.arange(matrix.shape[1] + 1))
    return Incidence(offsets, pins, range(matrix.shape[0]), range(matrix.shape[1]))
