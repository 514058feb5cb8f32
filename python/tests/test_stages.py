import gc
import math

import numpy as np
import pytest
import scipy.sparse.linalg
from conftest import members
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import hsbm
from hsbm import stages


@pytest.fixture(scope="module")
def graph(planted):
    return hsbm.Hypergraph(planted.edges)


@pytest.fixture(scope="module")
def selected(graph):
    return stages.select(graph, 3)


def accuracy(planted, found):
    return hsbm.compare(planted.truth, found, "accuracy")


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_the_five_stages_are_the_easy_call(method):
    params = hsbm.Params(2, {2: (30, 3), 3: (20, 2)})
    graph = hsbm.sample(params, 500)[0]
    options = {"method": method, "effort": 1, "seed": 5, "learning": False}
    selected = stages.select(graph, 2, params, **options)
    split = hsbm.Split(graph, *hsbm.Split.draw(graph, **options).to_arrays())
    matrix = stages.regularize(graph, selected, split=split, **options)
    rough = stages.spectral(graph, selected, matrix, split=split, **options)
    corrected = stages.correct(graph, selected, rough, split=split, **options)
    merged = stages.merge(graph, selected, corrected, split=split, **options)
    whole = hsbm.cluster(graph, params=params, **options)
    assert np.array_equal(merged.labels, whole.labels)
    assert np.isnan(whole.confidence).all() == (method == "paper")


def test_scipy_can_replace_the_eigensolver(planted, graph, selected):
    matrix = stages.regularize(graph, selected)
    assert matrix.spectrum == "smallest"
    values, vectors = scipy.sparse.linalg.eigsh(matrix, 3, which="SA", tol=1e-5, v0=np.ones(300))
    assert matrix.eigenvectors(3)[0] == pytest.approx(values, abs=1e-3)
    assert np.linalg.eigvalsh(matrix.to_scipy().toarray())[:3] == pytest.approx(values, abs=1e-3)
    assert accuracy(planted, stages.spectral_round(graph, selected, vectors)) > 0.95


def test_scipy_can_replace_the_matrix(planted, graph, selected):
    own = hsbm.Matrix(planted.matrix @ planted.matrix.T, "largest")
    gc.collect()
    assert accuracy(planted, stages.spectral(graph, selected, own)) > 0.9


def test_a_rectangular_matrix_has_numpys_products_and_singular_values():
    dense = np.random.default_rng(1).random((30, 20))
    own = hsbm.Matrix(dense, "singular")
    assert own @ np.ones(20) == pytest.approx(dense.sum(axis=1), rel=1e-5)
    assert own.rmatvec(np.eye(30)[:, :4]) == pytest.approx(dense[:4].T, rel=1e-5)
    assert own.eigenvectors(2)[0] == pytest.approx(np.linalg.svd(dense)[1][:2], rel=1e-3)


def test_what_an_operator_raises_reaches_the_caller():
    class Broken:
        shape = (40, 40)

        def __matmul__(self, block):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        hsbm.Matrix(Broken(), "largest").eigenvectors(2)
    with pytest.raises(hsbm.NumericError):
        hsbm.Matrix(np.full((40, 40), np.nan), "largest").eigenvectors(2)


def test_labels_from_anywhere_are_corrected_and_refined(planted, graph, selected):
    few = np.where(np.arange(300) < 60, planted.truth, -1)
    assert accuracy(planted, stages.correct(graph, selected, few)) > 0.98
    too_coarse = planted.truth // 2
    assert stages.score(graph, planted.truth) > stages.score(graph, too_coarse) > 0
    assert accuracy(planted, stages.refine(graph, too_coarse)) > 0.98
    assert accuracy(planted, stages.refine(graph, stages.coarsen(graph), 3)) > 0.98


def test_a_sample_has_the_papers_rates():
    graph, truth = hsbm.sample(hsbm.Params(2, {2: (40, 4)}, shares=[3, 1]), 2000, seed=3)
    inside = sum(len({truth.labels[v] for v in edge}) == 1 for edge in members(graph))
    assert inside == pytest.approx((math.comb(1500, 2) + math.comb(500, 2)) * 40 / 2000, rel=0.03)
    estimate = stages.estimate_params(graph, truth)
    assert estimate.orders[2][:2] == pytest.approx((40, 4), rel=0.1)
    assert estimate.shares == pytest.approx([0.75, 0.25], abs=0.01)
    uneven = hsbm.sample(hsbm.Params(2, by_degree={3: (9, 0.5, 1)}), 1000, [1, 5] * 500)[0]
    assert uneven.degrees[1::2].mean() == pytest.approx(15, rel=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_measures_are_those_of_scikit_learn(seed):
    first, second = np.random.default_rng(seed).integers(0, 4, (2, 50))
    assert hsbm.compare(first, second) == pytest.approx(adjusted_mutual_info_score(first, second))
    assert hsbm.compare(first, second, "ari") == pytest.approx(adjusted_rand_score(first, second))


def test_mismatches_are_refused(graph, selected):
    with pytest.raises(hsbm.ArgumentError, match=r"shape \(300, 3\)"):
        stages.spectral_round(graph, selected, np.ones((3, 300)))
    with pytest.raises(hsbm.ArgumentError, match="300"):
        stages.correct(graph, selected, [0, 1, 2])
    with pytest.raises(TypeError, match="hsbm_hypergraph"):
        stages.select(selected, 3)
    with pytest.raises(TypeError, match="hsbm.Matrix"):
        stages.spectral(graph, selected, np.eye(300))
    with pytest.raises(hsbm.NoPartitionError):
        hsbm.cluster(graph, params=hsbm.Params(9, {2: (2, 1)}), method="paper")
