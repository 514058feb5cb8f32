"""Calls libhsbm through ctypes, with NumPy's dense eigensolver in place of the library's."""

from __future__ import annotations

import ctypes
import weakref
from ctypes import byref, c_char_p, c_int32, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERTICES = 600
K = 3

library = ctypes.CDLL("libhsbm.so.1")
library.hsbm_context_message.restype = c_char_p


def own(noun: str, pointer: c_void_p) -> c_void_p:
    """Free the handle when Python drops it. The order does not matter to the library."""
    weakref.finalize(pointer, getattr(library, f"hsbm_{noun}_free"), c_void_p(pointer.value))
    return pointer


context = c_void_p()
if library.hsbm_context_new(byref(context)) != 0:
    raise MemoryError
own("context", context)


def call(name: str, *arguments: object) -> None:
    """Call hsbm_NAME. An array stands for its address and its length, as the API takes them."""
    flat: list[object] = []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            if not argument.flags.c_contiguous:
                raise ValueError("arrays must be contiguous")
            flat += [c_void_p(argument.ctypes.data), c_int64(argument.size)]
        else:
            flat.append(argument)
    if getattr(library, f"hsbm_{name}")(context, *flat) != 0:
        raise RuntimeError(library.hsbm_context_message(context).decode())


def make(noun: str, name: str, *arguments: object) -> c_void_p:
    """Call a function whose last argument receives a new handle."""
    handle = c_void_p()
    call(name, *arguments, byref(handle))
    return own(noun, handle)


def planted_triples(count: int) -> NDArray[Any]:
    """Vertex v is in block v % K. Half of the triples lie inside one block."""
    random = np.random.default_rng(1)
    triples = random.integers(VERTICES, size=(count, 3), dtype=np.int32)
    inside = triples[: count // 2]
    inside += inside[:, :1] % K - inside % K
    return triples


def main() -> None:
    pins = planted_triples(3000)
    offsets = np.arange(0, pins.size + 1, 3, dtype=np.int64)
    graph = make("hypergraph", "hypergraph_new", c_int32(VERTICES), offsets, pins, None, c_int64(0))
    selected = make("params", "select", graph, c_int32(K), None, None)
    matrix = make("matrix", "regularize", graph, selected, None, None)

    # The replaced stage. The Bethe Hessian's signal is in its smallest eigenvalues.
    dense = np.empty((VERTICES, VERTICES))
    call("matrix_multiply", matrix, c_int32(0), c_int32(VERTICES), np.eye(VERTICES), dense)
    vectors = np.ascontiguousarray(np.linalg.eigh(dense)[1][:, :K])
    rough = make("partition", "spectral_round", graph, selected, None, vectors, None)

    corrected = make("partition", "correct", graph, selected, None, rough, None)
    found = make("partition", "merge", graph, selected, None, corrected, None)
    labels = np.empty(VERTICES, dtype=np.int32)
    call("partition_copy_labels", found, labels)
    right = sum(np.bincount(labels[block::K]).max() for block in range(K))
    blocks = {np.bincount(labels[block::K]).argmax() for block in range(K)}
    print(f"{len(blocks)} blocks, accuracy {right / VERTICES:.3f}")


if __name__ == "__main__":
    main()
