import base64
import gc
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from conftest import draw, rows

import hsbm


def test_the_frame_has_a_row_a_vertex(found):
    frame = found.to_frame()
    assert list(frame) == ["vertex", "block", "confidence"]
    assert dict(zip(frame.vertex, frame.block, strict=True)) == found.to_dict()
    assert frame.confidence.mean() == pytest.approx(found.expected_accuracy)
    assert np.array_equal(found.probabilities().argmax(axis=1), found.labels)


def test_levels_nest():
    """Sixteen cliques, in four groups."""
    chance = np.random.default_rng(1)
    reaches = [20] * 8 + [80] * 3
    edges = [[v, v // far * far + chance.integers(far)] for v in range(320) for far in reaches]
    edges += chance.integers(320, size=(60, 2)).tolist()
    found = hsbm.cluster(edges)
    levels = found.levels
    assert levels[found.level] is found
    for reach in 20, 80:
        assert max(hsbm.compare(np.arange(320) // reach, level) for level in levels) > 0.95
    assert np.array_equal(levels[1].blocks["parent"][levels[1].labels], levels[0].labels)


def test_the_tables_count_what_is_there(planted):
    named = hsbm.Clustering(hsbm.Hypergraph(planted.edges), planted.truth, ["x", "y", "z"])
    blocks, hyperedges = named.to_frame("blocks"), named.to_frame("hyperedges")
    inside = np.array([len({vertex % 3 for vertex in edge}) == 1 for edge in planted.edges])
    homes = np.array(["xyz"[edge[0] % 3] for edge in planted.edges])
    assert blocks["size"].tolist() == [100] * 3
    assert blocks["enclosed"].tolist() == [sum(homes[inside] == name) for name in "xyz"]
    assert (blocks.filter(like="typical").T % 3).to_numpy().tolist() == [[0, 1, 2]] * 5
    assert np.array_equal(hyperedges["mixing"] == 0, inside)
    assert hyperedges["home"][inside].tolist() == homes[inside].tolist()
    shares = named.to_frame("memberships").groupby("vertex")["share"].sum()
    assert shares.to_numpy() == pytest.approx(np.ones(300))


@pytest.mark.parametrize("table", ["blocks", "hyperedges", "memberships"])
def test_the_tables_are_the_tools(planted, tool, tmp_path, table):
    tool("cluster", planted.path, "-k", 3, f"--{table}", tmp_path / "table.tsv")
    expected = pd.read_csv(tmp_path / "table.tsv", sep="\t").select_dtypes("number").dropna(axis=1)
    own = hsbm.cluster(planted.path, 3).to_frame(table)[list(expected)]
    assert own.to_numpy(float) == pytest.approx(expected.to_numpy(float), rel=1e-3, abs=1e-3)


def test_names_stay_text_in_a_notebook(planted):
    found = hsbm.cluster([[f"<b>&{vertex}" for vertex in edge] for edge in planted.edges], 3)
    page = found._repr_html_()
    assert "<b>&" in found.summary() and "&lt;b&gt;&amp;" in page
    assert re.findall(r"<(/?\w+)", page) == ["pre", "/pre", "img"]
    assert base64.b64decode(re.search(r'base64,([^"]+)', page)[1]).decode() == found.plot()
    picture = ElementTree.fromstring(found.plot("</svg><script>")._repr_svg_())
    assert "</svg><script>" in "".join(picture.itertext())


def test_names_with_the_same_text_are_still_shown():
    found = hsbm.cluster([[1, "1", "\0"], [2, "2", "\udc80"]], 2)
    assert "'1'" in found.summary()


def test_stability_tells_planted_blocks_from_forced_ones(planted, found):
    measured = hsbm.cluster(planted.edges, 3, stability=True)
    assert np.isnan(found.stability) and np.array_equal(measured.labels, found.labels)
    assert measured.stability > 0.95 and min(measured.blocks["stability"]) > 0.95
    assert pickle.loads(pickle.dumps(measured)).stability == measured.stability
    assert hsbm.cluster(draw(300, 1, 1800, seed=3), 3, stability=3).stability < 0.6


@pytest.mark.parametrize("method", ["auto", "paper", "bare"])
def test_a_result_is_pickled_whole(planted, method):
    graph = hsbm.Hypergraph(planted.path)
    bare = method == "bare"
    found = hsbm.Clustering(graph, planted.truth) if bare else hsbm.cluster(graph, 2, method=method)
    again = pickle.loads(pickle.dumps(found))
    assert again.to_frame().equals(found.to_frame())
    assert again.summary() == found.summary()


NEW = [["new", 0, 3], ["new", 6], ["newer", 1, 4], ["newer", 7, 10]]


def test_a_model_labels_new_vertices_however_it_was_kept(planted, tool, tmp_path):
    found = hsbm.cluster(planted.path, 3)
    model, labels = found.model, found.labels.tolist()
    del found
    gc.collect()
    model.save(tmp_path / "own.model")
    tool("cluster", planted.path, "-k", 3, "--model", tmp_path / "tool.model")
    assigned = model.assign(NEW)
    assert [assigned.to_dict()[name] for name in ("new", "newer", 7)] == [
        labels[0],
        *labels[1:2] * 2,
    ]
    files = [hsbm.Model.load(tmp_path / name) for name in ("own.model", "tool.model")]
    for kept in *files, pickle.loads(pickle.dumps(model)):
        assert kept.assign(NEW).to_frame().equals(assigned.to_frame())
    hsbm.Hypergraph(NEW).save(tmp_path / "new.txt")
    expected = rows(tool("assign", tmp_path / "own.model", tmp_path / "new.txt").stdout)
    assert model.assign(tmp_path / "new.txt").labels.tolist() == list(map(int, expected["block"]))


def test_a_damaged_model_is_refused(found, tmp_path):
    path = tmp_path / "model"
    found.model.save(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(hsbm.FormatError, match="model"):
        hsbm.Model.load(path)


def test_known_labels_keep_their_names(planted, tmp_path):
    (tmp_path / "known.tsv").write_text("vertex\tblock\n0\tred\n1\t0\n999\tblue\n")
    listed = ["red", "0", *[None] * 298]
    for known in {0: "red", 1: "0", 999: "blue"}, listed, pd.Series(listed), tmp_path / "known.tsv":
        blocks = hsbm.cluster(planted.edges, 3, known=known).to_frame().block
        assert np.mean(blocks == np.array(["red", "0", 1] * 100, object)) > 0.98


def test_known_numbers_are_the_labels(planted):
    found = hsbm.cluster(planted.edges, 3, known={0: 2, 1: 0})
    assert np.mean(found.labels == [2, 0, 1] * 100) > 0.98


def test_a_start_keeps_its_numbers_and_names(planted):
    grown = [*planted.edges, [300, 0, 3], [300, 6]]
    for start in [2, 0, 1] * 100, ["c", "a", "b"] * 100:
        before = hsbm.cluster(planted.edges, start=start)
        assert np.mean(before.to_frame().block == start) > 0.98
        for earlier in before, before.model:
            after = hsbm.cluster(grown, start=earlier).to_frame().block
            assert np.mean(after[:300] == start) > 0.98 and after[300] == start[0]


def test_the_number_of_a_block_that_has_gone_is_not_used_again(planted):
    before = hsbm.cluster(planted.edges, 3, start=[*planted.truth[:-1], 3])
    assert before.blocks["size"][3] == 0 and before.summary() and before.plot()
    strangers = [[vertex + 300 for vertex in edge] for edge in draw(50, 1, 300, seed=4)]
    after = hsbm.cluster(planted.edges + strangers, start=before.model)
    assert set(after.labels[300:]) == {4}


def test_named_labels_are_the_tools(planted, tool, tmp_path):
    path = tmp_path / "labels.tsv"
    path.write_text("vertex\tblock\n" + "".join(f"{v}\t{'zyx'[v % 3]}\n" for v in range(90)))
    for keyword in "known", "start":
        expected = rows(tool("cluster", planted.path, f"--{keyword}", path).stdout)
        assert (
            hsbm.cluster(planted.path, **{keyword: path}).to_frame().block.tolist()
            == expected["block"]
        )


@pytest.mark.parametrize(
    ("known", "words"),
    [({"x": 1}, "no vertex.*'x'"), ([0, 1], "2 labels for 300"), (dict(enumerate("abcd")), "4")],
)
def test_labels_that_cannot_fit_are_refused(planted, known, words):
    with pytest.raises(hsbm.ArgumentError, match=words):
        hsbm.cluster(planted.edges, 3, known=known)
