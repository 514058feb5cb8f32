import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import hsbm

NOT_AN_INCIDENCE_MATRIX = {"check_clustering": "it clusters points in a plane"}


@parametrize_with_checks(
    [hsbm.HypergraphSBM()], expected_failed_checks=lambda _: NOT_AN_INCIDENCE_MATRIX
)
def test_the_conventions_of_scikit_learn(estimator, check):
    check(estimator)


def test_a_row_is_a_vertex_whether_sparse_or_dense(planted, found):
    for matrix in planted.matrix, planted.matrix.tolil(), planted.matrix.toarray().tolist():
        assert np.array_equal(hsbm.HypergraphSBM(3).fit_predict(matrix), found.labels)


def test_a_pipeline_is_cloned_fitted_and_pickled(planted):
    texts = [
        " ".join(f"e{edge}" for edge in np.flatnonzero(row)) for row in planted.matrix.toarray()
    ]
    last = hsbm.HypergraphSBM(random_state=np.random.RandomState(0))
    pipeline = clone(make_pipeline(CountVectorizer(), last)).set_params(hypergraphsbm__n_clusters=3)
    labels = pipeline.fit_predict(texts)
    assert is_clusterer(pipeline) and adjusted_rand_score(planted.truth, labels) > 0.97
    again = pickle.loads(pickle.dumps(pipeline))[-1]
    assert np.array_equal(again.labels_, labels) and again.n_clusters_ == 3
    assert np.array_equal(again.clustering_.confidence, pipeline[-1].confidence_)


def test_weights_choose_between_two_groupings():
    matrix = np.array([[1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1]]).repeat(5, axis=0)
    for weights, column in ([1, 1, 0, 0], 0), ([0, 0, 1, 1], 2):
        labels = hsbm.HypergraphSBM(2).fit_predict(matrix, edge_weight=weights)
        assert adjusted_rand_score(matrix[:, column], labels) == pytest.approx(1)
