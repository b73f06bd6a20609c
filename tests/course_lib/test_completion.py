from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning

from course_lib.completion import (
    iterative_svd,
    matrix_factorisation,
    nuclear_norm_completion,
    soft_impute,
    soft_impute_step,
)

METHODS = {
    "iterative SVD": partial(iterative_svd, rank=2),
    "SoftImpute": partial(soft_impute, penalty=0.05),
    "factorisation": partial(matrix_factorisation, rank=2, penalty=0.05),
    "nuclear norm": nuclear_norm_completion,
}
every_method = pytest.mark.parametrize("complete", METHODS.values(), ids=METHODS)


def rank_two(seed, shape, noise=0.0):
    """A table, and a copy with a quarter of it hidden."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(shape[0], 2)) @ rng.normal(size=(2, shape[1]))
    truth += noise * rng.normal(size=shape)
    hidden = rng.random(shape) < 0.25
    hidden[0] = False
    return truth, np.where(hidden, np.nan, truth)


@every_method
def test_it_recovers_a_table_of_low_rank(complete):
    truth, X = rank_two(0, (40, 30))
    gaps = np.isnan(X)
    assert np.linalg.norm(complete(X) - truth) < 0.01 * np.linalg.norm(truth[gaps])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("penalty", [1, 1e-3, 1e-9])
def test_soft_impute_reaches_its_minimum_with_a_small_penalty(penalty):
    truth, X = rank_two(0, (40, 30))
    assert_allclose(soft_impute(1000 * X, penalty) / 1000, truth, atol=0.01)


@pytest.mark.filterwarnings("error")
@every_method
def test_it_says_when_it_ran_out_of_steps(complete):
    _, X = rank_two(0, (40, 30))
    with pytest.warns(ConvergenceWarning, match="after 2 steps") as said:
        cut_short = complete(X, max_steps=2)
    assert said[0].filename == __file__
    assert_array_equal(complete(X, tolerance=0, max_steps=2), cut_short)


@pytest.mark.parametrize("shape", [(9, 6), (5, 8)])
def test_the_convex_methods_reach_the_minima_that_cvxpy_finds(shape):
    import cvxpy

    _, X = rank_two(1, shape, noise=0.5)
    known, Z = ~np.isnan(X), cvxpy.Variable(shape)
    errors = cvxpy.multiply(known, Z - np.nan_to_num(X))

    cvxpy.Problem(cvxpy.Minimize(cvxpy.normNuc(Z)), [errors == 0]).solve("CLARABEL")
    assert_allclose(nuclear_norm_completion(X), Z.value, atol=2e-3)

    cost = cvxpy.sum_squares(errors) / 2 + 0.7 * cvxpy.normNuc(Z)
    cvxpy.Problem(cvxpy.Minimize(cost)).solve("CLARABEL")
    expected = np.where(known, X, Z.value)
    assert_allclose(soft_impute(X, 0.7), expected, atol=2e-3)
    assert_allclose(soft_impute_step(X, Z.value, 0.7), Z.value, atol=2e-3)
    # With rank to spare, the two penalties have the same minimum.
    assert_allclose(matrix_factorisation(X, min(shape), 0.7), expected, atol=2e-3)


def test_iterative_svd_ends_where_scikit_learns_svd_would_leave_it():
    _, X = rank_two(2, (30, 8), noise=0.2)
    filled, svd = iterative_svd(X, 2), TruncatedSVD(2, algorithm="arpack", random_state=0)
    gaps = np.isnan(X)
    assert_allclose(svd.inverse_transform(svd.fit_transform(filled))[gaps], filled[gaps], atol=1e-3)


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_nuclear_norm_completion_works_in_any_unit(unit):
    truth, X = rank_two(0, (40, 30))
    assert_allclose(nuclear_norm_completion(unit * X) / unit, truth, atol=1e-3)


@every_method
@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 999))
def test_known_entries_stay_and_the_order_of_rows_does_not_matter(complete, seed):
    _, X = rank_two(seed, (7, 4), noise=1)
    X[3] = np.nan
    before, filled = X.copy(), complete(X, tolerance=0, max_steps=20)
    assert_array_equal(X, before)
    assert_array_equal(np.where(np.isnan(X), np.nan, filled), X)
    assert np.isfinite(filled).all()
    assert_allclose(complete(X[::-1], tolerance=0, max_steps=20)[::-1], filled, atol=1e-6)


@every_method
def test_it_takes_nullable_columns_and_a_table_of_zeros(complete):
    table = pd.DataFrame({"a": [1, None, 3], "b": [True, False, None]}, index=list("xxy"))
    plain = [[1, 1], [np.nan, 0], [3, np.nan]]
    assert_allclose(complete(table.convert_dtypes()), complete(plain))
    assert_array_equal(complete([[0, 0], [0, np.nan]]), np.zeros((2, 2)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: iterative_svd(np.eye(2), 3), "from 1 to 2"),
        (lambda: matrix_factorisation(np.eye(2), 1.5, 1), "whole number"),
        (lambda: matrix_factorisation(np.eye(2), 1, 0), "above 0"),
        (lambda: soft_impute(np.eye(2), np.nan), "above 0"),
        (lambda: soft_impute_step(np.eye(2), np.eye(2), -1), "0 or more"),
        (lambda: soft_impute_step(np.eye(2), np.eye(3), 1), "shape"),
        (lambda: nuclear_norm_completion([[1, np.nan]]), "column 1 of X has no value"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
