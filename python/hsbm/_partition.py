"""A label a vertex, and what inference adds to that."""

from __future__ import annotations

from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import Handle, Integers, Reals, call, constant, copied, frozen, integers, one, whole
from hsbm._params import Params


class Partition(Handle):
    """Immutable labels from 0 to k - 1, or -1 for a vertex with no block."""

    _noun = "partition"

    def __init__(self, labels: ArrayLike, k: int | None = None) -> None:
        given = integers("labels", labels, np.int32)
        count = int(given.max(initial=0)) + 1 if k is None else k
        self._own(call(_native.hsbm_partition_new, whole("k", count), given))

    def __len__(self) -> int:
        return int(_native.hsbm_partition_vertex_count(self))

    @property
    def k(self) -> int:
        """The number of blocks."""
        return int(_native.hsbm_partition_k(self))

    @cached_property
    def labels(self) -> Integers:
        """Each vertex's block."""
        copy = _native.hsbm_partition_copy_labels
        return frozen(copied(copy, self, shape=len(self), kind=np.int32))

    @cached_property
    def confidence(self) -> Reals:
        """Each vertex's probability of its label if the model holds. NaN without a posterior."""
        if not _native.hsbm_partition_has_posterior(self):
            return frozen(np.full(len(self), np.nan))
        copy = _native.hsbm_partition_copy_confidences
        return frozen(copied(copy, self, shape=len(self), kind=np.float64))

    def probabilities(self) -> Reals:
        """The posterior: a row a vertex, and a column a block."""
        copy = _native.hsbm_partition_copy_probabilities
        return copied(copy, self, 0, len(self), shape=(len(self), self.k), kind=np.float64)

    @property
    def score(self) -> float:
        """The nats gained over having no blocks. NaN without a posterior."""
        return float(_native.hsbm_partition_score(self))

    @property
    def expected_accuracy(self) -> float:
        """The mean confidence."""
        return float(_native.hsbm_partition_expected_accuracy(self))

    @cached_property
    def stability(self) -> float:
        """From 0 to 1, how well the blocks are found again. NaN unless that was measured."""
        return float(_native.hsbm_partition_stability(self))

    @property
    def structure_found(self) -> bool:
        """False if the blocks explain the hypergraph no better than chance."""
        return bool(_native.hsbm_partition_structure_found(self))

    @property
    def converged(self) -> bool:
        """False if an iteration limit ended the fit."""
        return bool(_native.hsbm_partition_converged(self))

    @property
    def params(self) -> Params:
        """The parameters behind a fit."""
        return Params._owning(call(_native.hsbm_partition_copy_params, self))

    @property
    def level(self) -> int:
        """Which of the levels this is."""
        return int(_native.hsbm_partition_level(self))

    def _at_level(self, level: int) -> object:
        return call(_native.hsbm_partition_at_level, self, whole("level", level))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} vertices in {self.k:,} blocks>"


def as_partition(labels: Partition | ArrayLike, k: int | None = None) -> Partition:
    return labels if isinstance(labels, Partition) else Partition(labels, k)


def compare(
    truth: Partition | ArrayLike,
    found: Partition | ArrayLike,
    measure: Literal["ami", "ari", "accuracy", "gamma"] = "ami",
) -> float:
    """How well two labellings of the same vertices, in the same order, agree. 1 is fully."""
    kind = constant("measure", "HSBM_MEASURE_", measure)
    both = as_partition(truth), as_partition(found)
    return float(one(_native.hsbm_compare, *both, kind, kind=np.float64))
