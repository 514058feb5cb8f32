"""A hypergraph with its names, from any kind of input."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import Counts, Handle, Integers, Reals, call, copied, integers, reals, whole
from hsbm._files import Dataset, FileOptions, Path, Reading, write_file
from hsbm._frames import Frame
from hsbm._incidence import Incidence, from_members, from_sparse
from hsbm._names import Name, Texts, read_names
from hsbm._options import Running, check_keywords, only
from hsbm._peers import from_peer, is_a, is_sparse
from hsbm.errors import ArgumentError, _in_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Loading(Reading, Running, total=False):
    """The keywords of whatever takes a hypergraph in any form."""


class Hypergraph(Handle):
    """An immutable hypergraph. Make one to use the same data several times.

    `data` is a path, an iterable of hyperedges or a mapping to them, a pandas table, a SciPy sparse
    matrix with a row a vertex, or an object of XGI, HyperNetX or NetworkX. `weights` has a number a
    hyperedge, in place of any that the data has.
    """

    _noun = "hypergraph"
    _source: Dataset | None = None
    _restore: Callable[[object], Sequence[Name]]

    def __init__(
        self, data: object, weights: ArrayLike | None = None, **keywords: Unpack[Loading]
    ) -> None:
        check_keywords(keywords, Loading.__annotations__)
        reading: Reading = only(Reading, keywords)
        running: Running = only(Running, keywords)
        if isinstance(data, (str, os.PathLike)):
            self._borrow(Dataset.read(data, reading, running), read_names)
        elif is_a(data, "pandas", "DataFrame"):
            frame = Frame(data, reading, running)
            self._borrow(frame.dataset, frame.restore)
        else:
            self._build(_incidence(data, reading), weights, running)
            return
        if weights is not None:
            self._build(self._incidence(), weights, running)

    @classmethod
    def from_csr(
        cls,
        vertex_count: int,
        offsets: ArrayLike,
        pins: ArrayLike,
        weights: ArrayLike | None = None,
    ) -> Hypergraph:
        """Hyperedge e holds the vertices pins[offsets[e]:offsets[e + 1]], numbered from 0."""
        if whole("vertex_count", vertex_count) < 0:
            raise ArgumentError(f"vertex_count is {vertex_count}, but must not be negative")
        edges = range(np.size(offsets) - 1)
        return cls(Incidence(offsets, pins, range(vertex_count), edges, weights))

    def _borrow(self, source: Dataset, restore: Callable[[object], Sequence[Name]]) -> None:
        self._source, self._restore = source, restore
        self.this = _native.hsbm_dataset_hypergraph(source)

    def _build(self, given: Incidence, weights: ArrayLike | None, running: Running) -> None:
        weights = given.weights if weights is None else weights
        weighed = (None, 0) if weights is None else [reals("weights", weights, (len(given.edges),))]
        offsets, pins = (
            integers("offsets", given.offsets, np.int64),
            integers("pins", given.pins, np.int32),
        )
        count = whole("the number of ids", len(given.edges if given.by_vertex else given.vertices))
        make = partial(call, _native.hsbm_hypergraph_new, count, offsets, pins, **running)
        if given.by_vertex:
            turned = Hypergraph._owning(make(None, 0))
            self._own(call(_native.hsbm_hypergraph_dual, turned, *weighed, **running))
        else:
            self._own(make(*weighed))
        self.vertices, self.edges, self._source = given.vertices, given.edges, None

    @cached_property
    def vertices(self) -> Sequence[Name]:
        """The vertices' names. Every array with an entry a vertex is in this order."""
        return self._restore(_native.hsbm_dataset_vertices(self._source))

    @cached_property
    def edges(self) -> Sequence[Name]:
        """The hyperedges' names, or their numbers."""
        return self._restore(_native.hsbm_dataset_edges(self._source))

    @property
    def vertex_count(self) -> int:
        return int(_native.hsbm_hypergraph_vertex_count(self))

    @property
    def edge_count(self) -> int:
        return int(_native.hsbm_hypergraph_edge_count(self))

    @property
    def pin_count(self) -> int:
        """The sum of the hyperedges' sizes."""
        return int(_native.hsbm_hypergraph_pin_count(self))

    @property
    def weights(self) -> Reals:
        """A weight a hyperedge: 1 where none was given."""
        copy = _native.hsbm_hypergraph_copy_weights
        return copied(copy, self, shape=self.edge_count, kind=np.float64)

    @property
    def degrees(self) -> Counts:
        """How many hyperedges hold each vertex."""
        copy = _native.hsbm_hypergraph_copy_degrees
        return copied(copy, self, shape=self.vertex_count, kind=np.int64)

    @property
    def notices(self) -> list[str]:
        """What the reader of a file or table skipped."""
        return _in_keywords(_native.hsbm_dataset_notices(self._source)).splitlines()

    def to_csr(self) -> tuple[Counts, Integers]:
        """The offsets and pins that from_csr takes."""
        offsets = np.empty(self.edge_count + 1, np.int64)
        pins = np.empty(self.pin_count, np.int32)
        call(_native.hsbm_hypergraph_copy_csr, self, offsets, pins)
        return offsets, pins

    def save(self, path: Path) -> None:
        """Writes the format that the path's extension names, and warns of what that can't hold."""
        for loss in write_file(path, _native.hsbm_dataset_write, self._dataset, FileOptions({})):
            warnings.warn(f"{path}: {loss}", stacklevel=2)

    @cached_property
    def _dataset(self) -> Dataset:
        """The hypergraph with its vertices' names as text, for the library's writers."""
        if self._source is not None:
            return self._source
        return Dataset._owning(call(_native.hsbm_dataset_new, self, Texts(self.vertices)))

    def _incidence(self) -> Incidence:
        return Incidence(*self.to_csr(), self.vertices, self.edges, self.weights)

    def __reduce__(self) -> tuple[Any, ...]:
        return Hypergraph, (self._incidence(),)

    def __repr__(self) -> str:
        return (
            f"<Hypergraph: {self.vertex_count:,} vertices, {self.edge_count:,} hyperedges, "
            f"{self.pin_count:,} pins>"
        )


def _incidence(data: Any, reading: Reading) -> Incidence:
    if is_sparse(data) and set(reading) <= {"transpose"}:
        return from_sparse(data.T if reading.get("transpose") else data)
    if reading:
        raise TypeError(f"{next(iter(reading))}= is for a path or a pandas table")
    if isinstance(data, Incidence):
        return data
    if isinstance(data, Hypergraph):
        return data._incidence()
    found = from_peer(data)
    if found is not None:
        return found
    if getattr(data, "ndim", None) == 2:
        raise TypeError(
            "a dense array is ambiguous. If a row is a vertex and a column a hyperedge, pass "
            "scipy.sparse.csc_array(data). If a row lists a hyperedge's members, pass data.tolist()"
        )
    # The tables of Polars and Arrow would pass for a list of their columns.
    if isinstance(data, bytes) or hasattr(data, "columns") or not isinstance(data, Iterable):
        raise TypeError(
            f"data is of type {type(data).__name__}, but must be a path, hyperedges, a pandas "
            "table, a SciPy sparse matrix, or an object of XGI, HyperNetX or NetworkX"
        )
    return from_members(data)


def as_hypergraph(data: object, weights: ArrayLike | None, keywords: Loading) -> Hypergraph:
    if isinstance(data, Hypergraph) and weights is None and keywords == only(Running, keywords):
        return data
    return Hypergraph(data, weights, **keywords)
