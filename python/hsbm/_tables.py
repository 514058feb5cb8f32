"""The tables of hsbm/describe.h, with names in place of numbers."""

from __future__ import annotations

import numpy as np

from hsbm import _native
from hsbm._call import Handle, call, copied, words
from hsbm._hypergraph import Hypergraph
from hsbm._labelling import Labelling, Table, name_array, named

TYPICAL_MEMBERS = 5
WHOLE_FACTS = {"size", "parent", "pieces", "largest_piece"}


class _Description(Handle):
    _noun = "description"


class _Memberships(Handle):
    _noun = "memberships"


def block_table(graph: Hypergraph, found: Labelling) -> Table:
    description = _Description._owning(call(_native.hsbm_describe_blocks, graph, found))
    table: Table = {"block": name_array(found.block_names)}
    for word, fact in sorted(words("HSBM_FACT_").items(), key=lambda item: item[1]):
        copy = _native.hsbm_description_copy_fact
        values = copied(copy, description, fact, shape=found.k, kind=np.float64)
        table[word] = values.astype(np.int32) if word in WHOLE_FACTS else values
    copy, shape = _native.hsbm_description_copy_typical, (found.k, TYPICAL_MEMBERS)
    typical = copied(copy, description, TYPICAL_MEMBERS, shape=shape, kind=np.int32)
    for place, members in enumerate(named(typical.T, graph.vertices), 1):
        table[f"typical_{place}"] = members
    return table


def hyperedge_table(graph: Hypergraph, found: Labelling) -> Table:
    homes, others = np.empty((2, graph.edge_count), np.int32)
    probabilities, mixing = np.empty((2, graph.edge_count))
    call(_native.hsbm_describe_hyperedges, graph, found, homes, probabilities, mixing, others)
    return {
        "hyperedge": name_array(graph.edges),
        "size": np.diff(graph.to_csr()[0]),
        "weight": graph.weights,
        "home": named(homes, found.block_names),
        "probability": probabilities,
        "mixing": mixing,
        "other": named(others, found.block_names),
    }


def membership_table(graph: Hypergraph, found: Labelling) -> Table:
    pairs = _Memberships._owning(call(_native.hsbm_memberships_find, graph, found))
    vertices, blocks = np.empty((2, _native.hsbm_memberships_count(pairs)), np.int32)
    shares = np.empty(vertices.size)
    call(_native.hsbm_memberships_copy, pairs, vertices, blocks, shares)
    return {
        "vertex": named(vertices, graph.vertices),
        "block": named(blocks, found.block_names),
        "share": shares,
    }
