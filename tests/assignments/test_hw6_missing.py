"""hw6_missing: the examples in its statement, and answers that are nearly right."""

import numpy as np
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from autograder.checks.cases import draw_check
from autograder.homework.declarations import load_exercises
from tests.support.courses import ROOT

EXERCISES = {e.name: e for e in load_exercises(ROOT / "assignments" / "hw6_missing")}
LINE = np.array([0.0, 1, 3, 10, 11, 13])
PRESSURE = pd.Series([10, nan, 18], pd.to_datetime([1, 2, 5], unit="h"))
ROUTES = pd.DataFrame({"carrier": ["AA", "AA", "AA", "UA"], "dest": ["BOS", "BOS", "MIA", "BOS"]})
SEATS = ROUTES.assign(seats=[100.0, 120, 200, 180]), ROUTES[1:].assign(seats=nan)


@pytest.fixture
def verdicts_for(graders):
    return graders("hw6_missing").failures


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("fill_by_group", [*SEATS, "seats", ["carrier", "dest"], 2], [110, 120, 150]),
        ("bridge_gaps", [PRESSURE, 4], [10, 12, 18]),
        ("bridge_gaps", [PRESSURE, 3.5], [10, nan, 18]),
        (
            "complete_rank_one",
            [np.array([[1, 2, nan], [nan, 4, 6], [nan, nan, 9]])],
            [[1, 2, 3], [2, 4, 6], [3, 6, 9]],
        ),
        ("complete_rank_one", [np.array([[1, nan], [nan, 5]])], [[1, nan], [nan, 5]]),
        ("best_swap", [np.abs(LINE[:, None] - LINE), [1, 2]], [1, 4]),
    ],
)
def test_the_statements_examples(name, arguments, expected):
    assert_allclose(EXERCISES[name].reference(*arguments), expected)


@pytest.mark.parametrize(("limit", "third"), [(1, "Boeing"), (2, "Embraer")])
def test_the_statements_hot_deck(limit, third):
    table = pd.DataFrame({"seats": [50, 70, 55, 150], "maker": ["Embraer", None, None, "Boeing"]})
    filled = EXERCISES["hot_deck"].reference(table, limit)
    assert filled["maker"].tolist() == ["Embraer", "Embraer", third, "Boeing"]


def test_a_gap_is_settled_just_when_linear_algebra_says_so():
    """log |x| = log |u| + log |v|, so a gap is settled if its equation adds nothing new."""
    check = draw_check(EXERCISES["complete_rank_one"], with_mistakes=False)
    for case in (case for group in check.groups for case in group.cases):
        (X,) = case.arguments
        sums = np.array([[np.r_[u, v] for v in np.eye(X.shape[1])] for u in np.eye(len(X))])
        known = sums[~np.isnan(X)]
        follows = np.isclose(sums @ np.linalg.pinv(known) @ known, sums).all(axis=2)
        assert (follows == ~np.isnan(case.expected)).all()


def test_wrong_distances_are_charged_once(verdicts_for):
    failed = verdicts_for(
        gap_distances="def gap_distances(X):\n    return np.zeros((len(X), len(X)))",
        gower_distances="def gower_distances(table, other=None):\n    raise NotImplementedError()",
    )
    assert list(failed) == ["gap_distances", "gower_distances"]


def test_near_misses_lose_only_what_they_should(verdicts_for):
    failed = verdicts_for(
        knn_impute="""
            def knn_impute(X, k):
                from sklearn.impute import KNNImputer
                return KNNImputer(n_neighbors=k).fit_transform(X)
        """,
        soft_impute_step="""
            def soft_impute_step(X, Z, penalty):
                X[np.isnan(X)] = Z[np.isnan(X)]
                U, s, Vt = np.linalg.svd(X, full_matrices=False)
                return U * (s - penalty).clip(0) @ Vt
        """,
        best_swap="""
            def best_swap(D, medoids):
                best = medoids
                for at in range(len(medoids)):
                    for row in range(len(D)):
                        chosen = medoids[:at] + [row] + medoids[at + 1 :]
                        if D[chosen].min(axis=0).sum() <= D[best].min(axis=0).sum():
                            best = chosen
                return best
        """,
    )
    scores = {name: verdict.score for name, verdict in failed.items()}
    assert scores == {"knn_impute": 0, "soft_impute_step": 0, "best_swap": 2}


TELLING = [
    ("gap_distances", lambda X, _: np.isnan(X).all(axis=0).any()),
    ("knn_impute", lambda X, *_: (EXERCISES["gap_distances"].reference(X) == 0).sum() > len(X)),
    ("gower_distances", lambda *args: len(args) == 3 and args[1]["delay"].isna().all()),
    ("fill_by_group", lambda train, *_: train.isin(["1", "11"]).any().sum() > 1),
    ("complete_rank_one", lambda X, _: len(X) >= 12),
    ("complete_rank_one", lambda X, _: (np.nansum(X, axis=1) == 0).any() and len(X) == 5),
    ("hot_deck", lambda t, *_: (EXERCISES["gower_distances"].reference(t) == 0).sum() > len(t)),
    ("best_swap", lambda _, medoids, best: 0 in best and 0 not in medoids),
    ("best_swap", lambda D, *_: D.max() > 100_000),
]


@pytest.mark.parametrize(("name", "is_telling"), TELLING)
def test_each_secret_draws_the_inputs_that_show_rare_slips(name, is_telling):
    for seed in ("visible", "one", "two"):
        groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
        assert any(is_telling(*c.arguments, c.expected) for group in groups for c in group.cases)
