"""Matrices that are known by their products."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from hsbm import _native
from hsbm._call import Handle, Reals, call, constant, copied, one, reals, whole, words
from hsbm._options import Options, Settings
from hsbm.errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _block_at(address: int, rows: int, width: int) -> Reals:
    first = ctypes.cast(address, ctypes.POINTER(ctypes.c_double))
    return np.ctypeslib.as_array(first, (rows, width))


class Matrix(Handle):
    """A matrix for the spectral stage, which SciPy also takes as a linear operator.

    `operator` is anything with `shape` and `@`, and for "singular" with `T`. `spectrum` is the end
    that holds the blocks: "largest" for an adjacency matrix, and "smallest" for a Laplacian.
    """

    _noun = "matrix"
    dtype = np.dtype(np.float64)

    def __init__(self, operator: Any, spectrum: Literal["largest", "smallest", "singular"]) -> None:
        rows, columns = (whole("a side of the matrix", side) for side in operator.shape)

        def multiply(transpose: int, width: int, x_address: int, y_address: int) -> None:
            flipped = transpose and spectrum == "singular"
            inner, outer = (rows, columns) if transpose else (columns, rows)
            # A copy, since the operator may keep what it is given.
            x = _block_at(x_address, inner, width).copy()
            y = (operator.T if flipped else operator) @ x
            _block_at(y_address, outer, width)[:] = reals("the product", y, (outer, width))

        self._multiply = multiply
        end = constant("spectrum", "HSBM_SPECTRUM_", spectrum)
        self._own(call(_native.hsbm_matrix_new, rows, columns, end, multiply))

    @property
    def shape(self) -> tuple[int, int]:
        return _native.hsbm_matrix_rows(self), _native.hsbm_matrix_columns(self)

    @property
    def spectrum(self) -> str:
        """The end that holds the blocks: "largest", "smallest" or "singular"."""
        end = _native.hsbm_matrix_spectrum(self)
        return next(word for word, value in words("HSBM_SPECTRUM_").items() if value == end)

    def _times(self, vectors: ArrayLike, transpose: bool) -> Reals:
        outer, inner = self.shape[::-1] if transpose else self.shape
        across = np.shape(vectors)[1:2]
        x = reals("the vectors", vectors, (inner, *across))
        arguments = self, transpose, across[0] if across else 1, x
        return copied(
            _native.hsbm_matrix_multiply, *arguments, shape=(outer, *across), kind=np.float64
        )

    def matvec(self, vectors: ArrayLike) -> Reals:
        """The product with a vector, or with a column for each of several."""
        return self._times(vectors, False)

    def rmatvec(self, vectors: ArrayLike) -> Reals:
        """The same for the transposed matrix."""
        return self._times(vectors, True)

    __matmul__ = matvec

    def eigenvectors(self, count: int, **options: Unpack[Options]) -> tuple[Reals, Reals]:
        """The most extreme values at the wanted end, and a column for each."""
        if not 1 <= whole("count", count) <= self.shape[0]:
            raise ArgumentError(f"count is {count}, but must be from 1 to {self.shape[0]}")
        values, vectors = np.empty(count), np.empty((self.shape[0], count))
        settings = Settings(options)
        solve = _native.hsbm_matrix_eigenvectors
        call(solve, self, settings, values, vectors, None, **settings.running)
        return values, vectors

    def to_scipy(self) -> Any:
        """The entries, as a csr_array. They are quadratic in a hyperedge's size."""
        from scipy.sparse import csr_array

        count = one(_native.hsbm_matrix_count_entries, self, kind=np.int64)
        offsets = np.empty(self.shape[0] + 1, np.int64)
        columns, values = np.empty(count, np.int32), np.empty(count)
        call(_native.hsbm_matrix_copy_csr, self, offsets, columns.data, values)
        return csr_array((values, columns, offsets), shape=self.shape)
