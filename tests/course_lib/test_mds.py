"""course_lib.mds, against scikit-learn and scipy, and by its properties."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold
from sklearn.decomposition import PCA, KernelPCA
from sklearn.preprocessing import KernelCenterer

from course_lib import mds

SEEDS = st.integers(0, 2**32 - 1)
TRIANGLE = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]


def problem(seed, metric="cityblock"):
    """Distances that no flat map has, at any scale, and a random map of them."""
    rng = np.random.default_rng(seed)
    n, scale = rng.integers(4, 15), 10.0 ** rng.integers(-3, 4)
    D = squareform(pdist(scale * rng.normal(size=(n, 5)), metric))
    return D, scale * rng.normal(size=(n, rng.integers(1, 4)))


@given(SEEDS)
def test_stress_is_scipys_sum_over_pairs(seed):
    D, X = problem(seed)
    assert mds.stress(D, X) == pytest.approx(((pdist(X) - squareform(D)) ** 2).sum())


@given(SEEDS)
def test_a_step_is_scikit_learns(seed):
    D, X = problem(seed)
    theirs, _ = manifold.smacof(D, init=X, n_components=X.shape[1], n_init=1, max_iter=1, eps=0)
    assert mds.smacof_step(D, X) == pytest.approx(theirs, abs=1e-5 * D.max())


@pytest.mark.parametrize("seed", range(3))
def test_smacof_ends_where_scikit_learn_does(seed):
    D, _ = problem(seed)
    start = np.random.default_rng(seed).normal(size=(len(D), 2)) * D.max()
    theirs, _ = manifold.smacof(D, init=start, n_init=1, max_iter=3000, eps=1e-14)
    ours = mds.smacof(D, start, tolerance=1e-12, max_steps=3000)
    assert ours == pytest.approx(theirs, abs=1e-3 * D.max())


@pytest.mark.filterwarnings("error")
def test_smacof_warns_only_if_it_runs_out_of_steps():
    D, X = problem(0)
    *_, unsettled, settled = maps = list(mds.smacof_steps(D, X, tolerance=1e-3))
    needed = len(maps) - 1
    assert (mds.smacof(D, X, tolerance=1e-3, max_steps=needed) == settled).all()
    with pytest.warns(RuntimeWarning, match=f"after {needed - 1} steps") as said:
        assert (mds.smacof(D, X, tolerance=1e-3, max_steps=needed - 1) == unsettled).all()
    assert said[0].filename == __file__
    assert (mds.smacof(D, X, tolerance=0, max_steps=needed - 1) == unsettled).all()


@given(SEEDS)
def test_a_step_centres_the_map_and_never_raises_the_stress(seed):
    D, X = problem(seed)
    X[1] = X[0]
    maps = list(mds.smacof_steps(D, X, tolerance=0, max_steps=6))
    stresses = [mds.stress(D, each) for each in maps]
    assert (np.diff(stresses) <= 1e-12 * stresses[0]).all()
    assert stresses[1] < stresses[0] and len(maps) <= 7
    assert maps[1].mean(axis=0) == pytest.approx(0, abs=1e-12 * D.max())


@given(SEEDS)
def test_the_gram_matrix_holds_the_centred_inner_products(seed):
    _, X = problem(seed)
    expected = KernelCenterer().fit_transform(X @ X.T)
    assert mds.gram_matrix(squareform(pdist(X))) == pytest.approx(
        expected, abs=1e-9 * expected.max()
    )


@given(SEEDS)
def test_classical_mds_of_euclidean_distances_is_pca(seed):
    X = np.random.default_rng(seed).normal(size=(12, 4)) * [27, 9, 3, 1]
    ours = mds.classical_mds(squareform(pdist(X)), dims=2)
    assert np.abs(ours) == pytest.approx(np.abs(PCA(2).fit_transform(X)), abs=1e-6)
    assert pdist(mds.classical_mds(squareform(pdist(X)), dims=4)) == pytest.approx(pdist(X))


@given(SEEDS)
def test_classical_mds_of_other_distances_is_kernel_pca(seed):
    D, _ = problem(seed)
    theirs = KernelPCA(2, kernel="precomputed").fit_transform(-(D**2) / 2)
    assert pdist(mds.classical_mds(D)) == pytest.approx(pdist(theirs), abs=1e-6 * D.max())


def test_a_negative_eigenvalue_gives_a_column_of_zeros():
    detour = [[0, 1, 4], [1, 0, 1], [4, 1, 0]]  # eigenvalues 8, 0 and -2
    X = mds.classical_mds(detour, dims=3)
    assert pdist(X) == pytest.approx([2, 4, 2])
    assert not X[:, 2].any()


def test_a_single_point_and_points_that_all_coincide():
    assert mds.classical_mds([[0]], dims=1).tolist() == [[0]]
    assert not mds.smacof(TRIANGLE, np.ones((3, 2))).any()


def test_the_inputs_are_left_alone():
    D, X = problem(0)
    D.flags.writeable = X.flags.writeable = False
    assert mds.smacof(D, X, tolerance=0, max_steps=0) is not X
    assert (
        mds.smacof(D, X, tolerance=0, max_steps=2).dtype == mds.classical_mds(D).dtype == np.float64
    )


def test_rounding_in_the_distances_is_forgiven():
    rounded = TRIANGLE + np.array([[1e-8, 0, 0], [1e-12, -1e-16, 0], [0, 0, 0]])
    assert pdist(mds.classical_mds(rounded)) == pytest.approx([3, 4, 5])


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (mds.classical_mds, ([[0, 1, 2], [1, 0, 3]],), "square"),
        (mds.classical_mds, ([[0, 1], [2, 0]],), "symmetric"),
        (mds.classical_mds, ([[0, -1], [-1, 0]],), "negative"),
        (mds.classical_mds, ([[1, 0.2], [0.2, 1]],), "similarities"),
        (mds.classical_mds, ([[0, np.nan], [np.nan, 0]],), "NaN"),
        (mds.classical_mds, (TRIANGLE, 0), "from 1 to 3"),
        (mds.classical_mds, (TRIANGLE, 4), "from 1 to 3"),
        (mds.classical_mds, (TRIANGLE, 1.5), "whole number"),
        (mds.stress, (TRIANGLE, [[0], [1]]), "3 points but X has 2"),
        (mds.smacof_step, (TRIANGLE, [0, 1, 2]), "one point a row"),
    ],
)
def test_bad_input_is_explained(function, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        function(*arguments)
