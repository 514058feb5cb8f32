"""The estimator for scikit-learn."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from hsbm._call import Integers, whole
from hsbm._cluster import cluster
from hsbm._incidence import Incidence, from_dense, from_sparse
from hsbm._peers import is_sparse
from hsbm.errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Self

    class _Base:
        def __sklearn_tags__(self) -> Any: ...

else:
    try:
        from sklearn.base import BaseEstimator, ClusterMixin
    except ImportError:
        _Base = object
    else:

        class _Base(ClusterMixin, BaseEstimator):
            pass


class HypergraphSBM(_Base):
    """Clusters the rows of an incidence matrix, in which each entry above 0 is a membership.

    Parameters
    ----------
    n_clusters : the number of blocks, or None to find it.
    random_state : a seed or a NumPy generator. None is the seed 1, so a fit repeats.
    effort : trades time for more starts, from 1 to 100.
    n_jobs : the threads. None or -1 is all cores. It changes no label.

    Attributes
    ----------
    labels_, confidence_ : each row's block, and its probability if the model holds.
    n_clusters_ : the number of blocks found.
    clustering_ : the whole result, as hsbm.cluster gives it.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
        *,
        effort: int = 2,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.effort = effort
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: object = None, edge_weight: ArrayLike | None = None) -> Self:
        """X is sparse or dense, with a row a vertex. `edge_weight` has a number a column."""
        incidence = _checked_incidence(X)
        threads = None if self.n_jobs == -1 else self.n_jobs
        found = cluster(
            incidence,
            self.n_clusters,
            _seed(self.random_state),
            weights=edge_weight,
            effort=self.effort,
            threads=threads,
        )
        self.clustering_, self.n_clusters_ = found, found.k
        self.labels_, self.confidence_ = found.labels.copy(), found.confidence.copy()
        self.n_features_in_ = len(incidence.edges)
        return self

    def fit_predict(
        self, X: Any, y: object = None, edge_weight: ArrayLike | None = None
    ) -> Integers:
        """Fits, and returns labels_."""
        return self.fit(X, y, edge_weight).labels_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _seed(state: Any) -> int:
    if state is None:
        return 1
    if isinstance(state, Integral) or not hasattr(state, "bytes"):
        return whole("random_state", state, np.uint64)
    return int.from_bytes(state.bytes(8), "little")


def _checked_incidence(given: Any) -> Incidence:
    """scikit-learn's checks look for the words of these messages."""
    matrix: Any = given if is_sparse(given) else np.asarray(given)
    if matrix.dtype.kind == "c":
        raise ArgumentError("Complex data not supported")
    if matrix.ndim != 2:
        raise ArgumentError(
            f"X must have a row a vertex and a column a hyperedge, but has the shape {matrix.shape}"
        )
    if matrix.shape[1] == 0:
        raise ArgumentError(
            f"X has 0 feature(s) (shape={matrix.shape}) while a minimum of 1 is required."
        )
    if is_sparse(matrix):
        matrix = matrix if matrix.format in ("csr", "csc") else matrix.tocsc()
        values = matrix.data
    else:
        values = matrix = matrix if matrix.dtype.kind in "biuf" else matrix.astype(np.float64)
    least, most = values.min(initial=0), values.max(initial=0)
    if not np.isfinite([least, most]).all():
        raise ArgumentError("X holds NaN or inf")
    if least < 0:
        raise ArgumentError("Negative values in data: X must be an incidence matrix")
    return from_sparse(matrix) if is_sparse(matrix) else from_dense(matrix)
