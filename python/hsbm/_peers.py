"""Other libraries' objects. None is imported here: whoever has such an object has done that."""

from __future__ import annotations

import sys
from typing import Any

from hsbm._incidence import Incidence, from_members


def is_a(data: object, module: str, *classes: str) -> bool:
    loaded = sys.modules.get(module)
    return isinstance(data, tuple(getattr(loaded, name, ()) for name in classes))


def is_sparse(data: object) -> bool:
    return is_a(data, "scipy.sparse", "spmatrix", "sparray")


def from_peer(data: Any) -> Incidence | None:
    if is_a(data, "xgi", "Hypergraph", "DiHypergraph"):
        return _from_xgi(data)
    if is_a(data, "hypernetx", "Hypergraph"):
        members = data.incidence_dict
        weights = data.edges.user_defined_properties["weight"].astype(float)
        weights = weights.reindex(list(members)).fillna(data.edges.default_weight)
        return from_members(members, data.nodes)._replace(weights=weights)
    if is_a(data, "networkx", "Graph"):
        return _from_networkx(data)
    return None


def _from_xgi(graph: Any) -> Incidence:
    # Its views copy every hyperedge, which takes five times as long as all else.
    members, attributes = getattr(graph, "_edge", None), getattr(graph, "_edge_attr", None)
    if is_a(graph, "xgi", "DiHypergraph") or members is None or attributes is None:
        members, attributes = graph.edges.members(dtype=dict), graph.edges.attrs.asdict()
    weights = [found.get("weight", 1) for found in map(attributes.get, members)]
    return from_members(members, graph.nodes)._replace(weights=weights)


def _from_networkx(graph: Any) -> Incidence:
    sides = dict(graph.nodes(data="bipartite"))
    if set(sides.values()) == {0, 1}:
        undirected = graph.to_undirected(as_view=True)
        members = {node: list(undirected[node]) for node, side in sides.items() if side == 1}
        weights = [graph.nodes[node].get("weight", 1) for node in members]
        vertices = [node for node, side in sides.items() if side == 0]
        return from_members(members, vertices)._replace(weights=weights)
    weighted = list(graph.edges(data="weight", default=1))
    pairs = from_members([edge[:2] for edge in weighted], graph)
    return pairs._replace(weights=[edge[2] for edge in weighted])
