"""PCA against scikit-learn, and the properties that lecture 07 proves."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA, TruncatedSVD

from course_lib import geometry, mds, pca

seeds = pytest.mark.parametrize("seed", range(5))


def cloud(seed, n=30, d=5):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.normal(0, 10, d)


@seeds
@pytest.mark.parametrize(("n", "d"), [(30, 5), (6, 12)])
def test_it_agrees_with_scikit_learn(seed, n, d):
    X, new = cloud(seed, n, d), cloud(seed + 100, 4, d)
    ours, theirs = pca.fit(X, 3), PCA(3, svd_solver="full").fit(X)
    assert_allclose(ours.components, theirs.components_, atol=1e-9)
    assert_allclose(ours.variances, theirs.explained_variance_ * (n - 1) / n)
    assert_allclose(ours.shares, theirs.explained_variance_ratio_)
    assert_allclose(ours.scores(new), theirs.transform(new), atol=1e-9)
    assert_allclose(ours.rebuild(ours.scores(new)), theirs.inverse_transform(theirs.transform(new)))
    assert_allclose(pca.covariance_matrix(X), np.cov(X.T, ddof=0))
    svd = TruncatedSVD(3, algorithm="arpack", random_state=0)
    assert_allclose(pca.low_rank(X, 3), svd.inverse_transform(svd.fit_transform(X)))


@seeds
def test_scores_are_uncorrelated_and_lose_what_was_dropped(seed):
    X = cloud(seed)
    whole, two = pca.fit(X), pca.fit(X, 2)
    assert_allclose(pca.covariance_matrix(whole.scores(X)), np.diag(whole.variances), atol=1e-9)
    lost = ((X - two.rebuild(two.scores(X))) ** 2).sum() / len(X)
    assert lost == pytest.approx(whole.variances[2:].sum())


@seeds
def test_no_other_plane_keeps_more_or_lies_nearer(seed):
    X = cloud(seed)
    planes, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(500, 5, 2)))
    assert (X @ planes).var(axis=1).sum(axis=1).max() < pca.fit(X, 2).variances.sum()
    errors = np.linalg.norm(X - X @ planes @ planes.transpose(0, 2, 1), axis=(1, 2))
    assert errors.min() > np.linalg.norm(X - pca.low_rank(X, 2))


@seeds
def test_turning_and_shifting_leave_the_map_of_classical_mds(seed):
    X = cloud(seed)
    moved = X @ np.linalg.qr(cloud(seed, 5, 5))[0] + 1e6
    expected = mds.classical_mds(geometry.pairwise_distances(X))
    assert_allclose(abs(pca.fit(moved, 2).scores(moved)), abs(expected), atol=1e-6)


def test_a_frame_with_a_constant_column_is_taken_and_left_alone():
    table = pd.DataFrame({"a": [0, 2, 4], "b": [7, 7, 7]})
    found = pca.fit(table)
    assert_allclose(found.shares, [1, 0], atol=1e-12)
    assert_allclose(found.scores(table)[:, 0], [-2, 0, 2])
    assert table["a"].tolist() == [0, 2, 4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pca.fit(np.eye(3), 4), "k must be a whole number from 1 to 3"),
        (lambda: pca.fit(np.eye(3), 0.9), "whole number"),
        (lambda: pca.fit([[0.1, 2]] * 3), "all the same"),
        (lambda: pca.fit([[1, np.nan], [2, 3]]), "NaN"),
        (lambda: pca.fit(np.eye(3), 2).scores([[1]]), "X must have 3 columns"),
        (lambda: pca.fit(np.eye(3), 2).rebuild(np.eye(3)), "scores must have 2 columns"),
        (lambda: pca.low_rank(np.eye(3), 0), "rank must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
