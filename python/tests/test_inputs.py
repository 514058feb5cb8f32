import pickle
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from conftest import draw, members, rows
from sklearn.metrics import adjusted_mutual_info_score

import hsbm


def test_the_planted_blocks_are_found(planted, found):
    assert adjusted_mutual_info_score(planted.truth, found.labels) > 0.97
    assert hsbm.cluster(planted.edges).k == 3


@pytest.mark.parametrize(("k", "seed", "effort"), [(4, 1, 2), (None, 7, 2), (3, 2**64 - 1, 1)])
def test_labels_are_the_tools(tmp_path, tool, k, seed, effort):
    # So weak a signal that another seed gives other labels.
    path = tmp_path / "weak.txt"
    path.write_text("".join(f"{','.join(map(str, e))}\n" for e in draw(400, 4, 1000, 2, 0.55)))
    flags = ["--seed", seed, "--effort", effort, *(["-k", k] if k else [])]
    expected = rows(tool("cluster", path, *flags).stdout)
    found = hsbm.cluster(path, k, seed, effort=effort)
    assert list(map(str, found.vertices)) == expected["vertex"]
    assert list(map(str, found.labels)) == expected["block"]
    assert found.confidence == pytest.approx(np.array(expected["confidence"], float), abs=1e-6)


FORMS = {
    "path": lambda p: p.path,
    "path as text": lambda p: str(p.path),
    "generators": lambda p: (iter(edge) for edge in p.edges),
    "sets": lambda p: list(map(set, p.edges)),
    "arrays": lambda p: list(map(np.array, p.edges)),
    "digits": lambda p: [list(map(str, edge)) for edge in p.edges],
    "far apart": lambda p: [[vertex * 10**12 - 7 for vertex in edge] for edge in p.edges],
    "past 64 bits": lambda p: [[vertex + 2**70 for vertex in edge] for edge in p.edges],
    "tuples": lambda p: [[("v", vertex) for vertex in edge] for edge in p.edges],
    "mapping": lambda p: {f"e{number}": edge for number, edge in enumerate(p.edges)},
    "series": lambda p: pd.Series(p.edges),
    "csr": lambda p: p.matrix,
    "csc": lambda p: p.matrix.tocsc(),
    "coo": lambda p: scipy.sparse.coo_matrix(p.matrix),
    "dok": lambda p: p.matrix.todok(),
    "table": lambda p: pd.DataFrame(np.transpose(p.matrix.nonzero()), columns=["node", "edge"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_fit(planted, found, form):
    other = hsbm.cluster(FORMS[form](planted), 3)
    assert np.array_equal(other.labels, found.labels)
    assert np.array_equal(other.confidence, found.confidence)


AWKWARD = [0, 1, "1", -5, 2**63, 0.5, "", " a", "Zoë", 'q"t', (1, "x"), frozenset({2}), b"b", "\0"]


@pytest.mark.parametrize("seed", range(30))
def test_any_names_and_weights_come_back(seed):
    chance = random.Random(seed)
    pool = chance.sample(AWKWARD, chance.randint(1, len(AWKWARD))) if seed % 3 else range(-9, 9)
    edges = [chance.choices(pool, k=chance.randint(0, 5)) for _ in range(chance.randint(0, 9))]
    weights = [chance.random() for _ in edges]
    graph = pickle.loads(pickle.dumps(hsbm.Hypergraph(edges, weights)))
    assert members(graph) == list(map(set, edges))
    assert graph.weights.tolist() == weights
    assert graph.degrees.tolist() == [sum(v in edge for edge in edges) for v in graph.vertices]


def test_many_names_are_numbered_as_a_dict_would():
    # -1 and -2 have one hash, and 1.0 equals 1.
    chance = random.Random(1)
    pool = [*map(float, range(-3, 2000)), *range(-3, 2000), *(f"v{i}" for i in range(3000))]
    edges = [chance.choices(pool, k=4) for _ in range(5000)]
    graph = hsbm.Hypergraph(edges)
    assert members(graph) == list(map(set, edges))
    assert len(graph.vertices) == len(set().union(*edges))


@pytest.mark.parametrize("seed", range(12))
def test_a_sparse_matrix_has_its_nonzero_entries_as_pins(seed):
    chance = np.random.default_rng(seed)
    dense = chance.integers(0, 3, chance.integers(1, 9, 2))
    matrix = scipy.sparse.coo_array(dense + 1).asformat(["csr", "csc", "coo"][seed % 3])
    matrix.data -= 1
    weights = chance.random(dense.shape[1])
    graph = hsbm.Hypergraph(matrix, weights)
    assert members(graph) == [set(np.flatnonzero(column)) for column in dense.T]
    assert np.array_equal(graph.weights, weights)
    assert members(hsbm.Hypergraph(matrix.T, transpose=True)) == members(graph)
    assert matrix.nnz == dense.size


def test_a_file_takes_the_readers_keywords(tmp_path):
    path = tmp_path / "caf\udce9.txt"
    path.write_text("who|year|cited\nAnn; Bo|1990|2\nBo; Cy; Di|1991|5\n")
    graph = hsbm.Hypergraph(path, separator="|", member_column="who", split=";", weight_column=3)
    assert members(graph) == [{"Ann", "Bo"}, {"Bo", "Cy", "Di"}]
    assert graph.weights.tolist() == [2, 5]
    graph.save(tmp_path / "copy.hif")
    again = hsbm.Hypergraph(tmp_path / "copy.hif", [7, 8])
    assert (members(again), again.weights.tolist()) == (members(graph), [7, 8])


def test_saving_warns_of_what_is_lost(tmp_path):
    with pytest.warns(UserWarning, match="weights"):
        hsbm.Hypergraph([[1, 2], [2, 3]], [2, 5]).save(tmp_path / "edges.txt")


def test_a_series_names_its_hyperedges():
    assert hsbm.Hypergraph(pd.Series([[1, 2], [2, 3]], ["x", "x"])).edges == ["x", "x"]


def test_a_readers_advice_names_keywords(tmp_path):
    path = tmp_path / "weighted.txt"
    path.write_text("".join(f"{i} {i * 7 % 50} {i % 3 + 0.5}\n" for i in range(50)))
    with pytest.raises(hsbm.FormatError, match=r"member_column=\[1, 2\].*weight_column=") as raised:
        hsbm.cluster(path)
    assert "--" not in str(raised.value)


DAY = pd.Timestamp("2020-01-01")
PAIRS = [{"a", "b"}, {"b", "c"}]
TABLES = [
    ({"Source": ["a", "b"], "Target": ["b", "c"], "note": [[1], [2]]}, {}, PAIRS),
    ({"who": ["a;b", "b; c"]}, {"member_column": "who", "split": ";"}, PAIRS),
    ({0: ["a", "b"], 1: ["b", "c"], 2: ["x", "y"]}, {"member_column": [0, 1]}, PAIRS),
    ({"x": [1, 2], "y": [2, 3], "z": [4, None]}, {"format": "list"}, [{1, 2, 4}, {2, 3}]),
    ({"name": list("abc"), "e": [1, 1, 0], "f": [False, True, True]}, {"format": "matrix"}, PAIRS),
    ({"e": {"a": 1, "b": 1, "c": 0}, "f": {"a": 0, "b": 1, "c": 1}}, {"format": "matrix"}, PAIRS),
    ({"e": [1, 0], "f": [1, 1]}, {"format": "matrix"}, [{0}, {0, 1}]),
    ({"cap": ["red", "red", None, "tan"]}, {"format": "categories"}, [{0, 1}, {3}]),
    ({"vertex": ["1", "2", "2"], "edge": [1, 1, 2]}, {}, [{"1", "2"}, {"2"}]),
    (
        {"order": [5, 5, 5, 6, 6], "item": ["#a", 'b\t"c"\n', DAY, (1, 2), DAY]},
        {"vertex_column": "item", "edge_column": "order"},
        [{"#a", 'b\t"c"\n', DAY}, {(1, 2), DAY}],
    ),
]


@pytest.mark.parametrize(("columns", "keywords", "expected"), TABLES)
def test_a_table_is_read_as_its_file_and_keeps_its_values(columns, keywords, expected):
    assert members(hsbm.Hypergraph(pd.DataFrame(columns), **keywords)) == expected


def test_a_table_keeps_its_weights_and_its_hyperedges_names():
    table = pd.DataFrame({"vertex": list("abbc"), "on": [7, 7, 9, 9], "weight": [0.1, 0.1, 3, 3]})
    graph = hsbm.Hypergraph(table.set_index("on"), edge_column="on", weight_column="weight")
    assert (members(graph), graph.edges, graph.weights.tolist()) == (PAIRS, [7, 9], [0.1, 3])


def test_a_graph_of_networkx_has_its_edges_as_pairs():
    graph = nx.MultiDiGraph([("a", "b", {"weight": 3}), ("b", "c", {})])
    graph.add_node("alone")
    made = hsbm.Hypergraph(graph)
    assert (members(made), made.weights.tolist()) == (PAIRS, [3, 1])
    assert made.vertices == ["a", "alone", "b", "c"]


def test_a_bipartite_graph_has_one_side_as_hyperedges():
    graph = nx.Graph([("a", 1), ("b", 1), (2, "b"), (2, "c")])
    nx.set_node_attributes(graph, {node: int(node in (1, 2)) for node in graph}, "bipartite")
    graph.nodes[2]["weight"] = 4
    made = hsbm.Hypergraph(graph)
    assert (members(made), made.edges, made.weights.tolist()) == (PAIRS, [1, 2], [1, 4])


@pytest.mark.peers
def test_xgi_keeps_names_weights_and_lone_vertices(planted, found):
    import xgi

    graph = xgi.Hypergraph()
    graph.add_edge(["a", "b"], idx="first", weight=2.5)
    graph.add_edge(["b", "c"], idx="second")
    graph.add_node("d")
    made = hsbm.Hypergraph(graph)
    assert (members(made), made.weights.tolist()) == (PAIRS, [2.5, 1])
    assert (made.vertices, made.edges) == (list("abcd"), ["first", "second"])
    directed = xgi.DiHypergraph([(["a"], ["b"]), (["b"], ["c"])])
    assert members(hsbm.Hypergraph(directed)) == PAIRS
    assert np.array_equal(hsbm.cluster(xgi.Hypergraph(planted.edges), 3).labels, found.labels)


@pytest.mark.peers
def test_hypernetx_keeps_names_and_weights(planted, found):
    import hypernetx

    graph = hypernetx.Hypergraph(
        {"x": ["a", "b"], "y": ["b", "c"]}, edge_properties={"y": {"weight": 4}}
    )
    made = hsbm.Hypergraph(graph)
    assert (members(made), made.edges, made.weights.tolist()) == (PAIRS, ["x", "y"], [1, 4])
    assert np.array_equal(hsbm.cluster(hypernetx.Hypergraph(planted.edges), 3).labels, found.labels)


REFUSALS = [
    (np.eye(3), {}, TypeError, r"csc_array\(data\).*data.tolist\(\)"),
    (np.eye(3, dtype=int).tolist(), {}, ValueError, "rows of 0 and 1"),
    (7, {}, TypeError, "of type int"),
    (b"edges.txt", {}, TypeError, "of type bytes"),
    ([[1, 2], "ab"], {}, TypeError, "hyperedge 1 is 'ab'"),
    ({"e": 3}, {}, TypeError, "hyperedge 'e' is 3"),
    ([[1], [], [2, [3]]], {}, TypeError, r"hyperedge 2 holds \[3\]"),
    ([[1, 2], [2, float("nan")]], {}, ValueError, "hyperedge 1 holds nan"),
    ([["a", pd.NA]], {}, ValueError, "hyperedge 0 holds <NA>"),
    ([], {}, ValueError, "no vertices"),
    ("no such file", {}, FileNotFoundError, "no such file"),
    (pd.DataFrame({"order": [1, 1], "item": [2, 3]}), {}, ValueError, "'order', 'item'.*edge_col"),
    (pd.DataFrame(), {}, ValueError, "table"),
    (pd.DataFrame({"a": [1]}), {"member_column": "b"}, ValueError, "'b'"),
    (PAIRS, {"split": ";"}, TypeError, "split= is for a path"),
    (PAIRS, {"weights": [1]}, ValueError, r"weights must have the shape \(2,\)"),
    (PAIRS, {"weights": [1, np.inf]}, ValueError, "hyperedge 1 has weight inf"),
    (PAIRS, {"weights": ["heavy", 1]}, TypeError, "weights must be numbers"),
    ({"e": ["a", "b"]}, {"weights": [-2]}, ValueError, "hyperedge 'e' has the negative weight"),
    (PAIRS, {"k": -1}, ValueError, "k is -1"),
    (PAIRS, {"k": 4}, ValueError, "k is 4"),
    (PAIRS, {"k": 2.0}, TypeError, "k must be an integer"),
    (PAIRS, {"seed": -1}, ValueError, "seed is -1"),
    (PAIRS, {"threads": 0}, ValueError, "thread"),
    (PAIRS, {"method": "best"}, ValueError, "method is 'best', but must be one of auto, paper"),
    (PAIRS, {"efort": 3}, TypeError, "'efort'.*effort"),
    ("x", {"header": "no"}, ValueError, "header is 'no'"),
    ("x", {"separator": "||"}, ValueError, "one character"),
]


@pytest.mark.parametrize(("data", "keywords", "kind", "words"), REFUSALS)
def test_bad_input_is_refused_with_its_cause(data, keywords, kind, words):
    with pytest.raises(kind, match=words):
        hsbm.cluster(data, **keywords)


def test_arrays_are_never_silently_cast():
    with pytest.raises(ValueError, match=r"pins\[1\] is out of range"):
        hsbm.Hypergraph.from_csr(3, [0, 2], [0, 2**32 + 1])
    with pytest.raises(TypeError, match="labels must be"):
        hsbm.Partition([0.5, 1])
    assert members(hsbm.Hypergraph.from_csr(3, [0, 2], np.arange(4)[::2])) == [{0, 2}]
