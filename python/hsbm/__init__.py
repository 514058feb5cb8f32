"""Finds communities in hypergraphs.

>>> import hsbm
>>> found = hsbm.cluster([["Ann", "Bo", "Cy"], ["Ann", "Cy"], ["Di", "Ed"]], k=2)
>>> found.to_dict()
{'Ann': 0, 'Bo': 0, 'Cy': 0, 'Di': 1, 'Ed': 1}
"""

from typing import TYPE_CHECKING

from hsbm import _native, stages
from hsbm._cluster import cluster
from hsbm._clustering import Clustering
from hsbm._hypergraph import Hypergraph
from hsbm._labelling import Labelling
from hsbm._matrix import Matrix
from hsbm._model import Model
from hsbm._params import Order, Params
from hsbm._partition import Partition, compare
from hsbm._sample import sample
from hsbm._split import Split
from hsbm.errors import (
    ArgumentError,
    Error,
    FileError,
    FormatError,
    LimitError,
    NoPartitionError,
    NumericError,
)

__version__: str = _native.hsbm_version()
__all__ = [
    "ArgumentError",
    "Clustering",
    "Error",
    "FileError",
    "FormatError",
    "Hypergraph",
    "HypergraphSBM",
    "Labelling",
    "LimitError",
    "Matrix",
    "Model",
    "NoPartitionError",
    "NumericError",
    "Order",
    "Params",
    "Partition",
    "Split",
    "cluster",
    "compare",
    "sample",
    "stages",
]

if TYPE_CHECKING:
    from hsbm._estimator import HypergraphSBM
else:

    def __getattr__(name: str) -> type:
        """Importing scikit-learn takes a second, so it waits until the estimator is wanted."""
        if name != "HypergraphSBM":
            raise AttributeError(f"module 'hsbm' has no attribute {name!r}")
        from hsbm._estimator import HypergraphSBM

        return HypergraphSBM

    def __dir__() -> list[str]:
        return __all__
