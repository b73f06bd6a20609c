"""hw2_kmeans: answers that are nearly right, and the examples in its statement."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import cdist

from autograder.checks.cases import draw_check
from autograder.checks.compare import difference
from autograder.homework.declarations import load_exercises
from tests.support.courses import HOMEWORK, ROOT

EXERCISES = {e.name: e for e in load_exercises(ROOT / "assignments" / HOMEWORK)}


@pytest.fixture
def verdicts_for(graders):
    return graders(HOMEWORK).failures


@pytest.mark.parametrize(
    "wrong",
    [
        "raise NotImplementedError()",
        "return None",
        "1 / 0",
        pytest.param("while True: pass", marks=pytest.mark.slow),
    ],
)
def test_a_broken_assign_costs_only_assign(verdicts_for, wrong):
    failed = verdicts_for(assign=f"def assign(X, centers):\n    {wrong}")
    assert {name: verdict.score for name, verdict in failed.items()} == {"assign": 0}


def test_a_wrong_cost_is_not_charged_to_an_applied_answer_that_calls_it(verdicts_for):
    failed = verdicts_for(
        cost="def cost(X, centers):\n    return 1",
        farthest_first="""
            def farthest_first(X, k):
                rows = [0]
                while len(rows) < k:
                    rows.append(np.argmax([cost(x[None], X[rows]) for x in X]))
                return rows
        """,
    )
    assert list(failed) == ["cost"]


def test_a_stand_in_follows_a_students_lists_and_keywords(verdicts_for):
    failed = verdicts_for(
        assign="def assign(points, means):\n    return [0 for _ in points]",
        lloyd="""
            def lloyd(X, centers):
                old = None
                while (labels := assign(means=centers, points=X)) != old:
                    centers, old = update(X, labels, centers), labels
                return centers, labels
        """,
    )
    assert list(failed) == ["assign"]


@pytest.mark.parametrize(
    ("name", "body", "score"),
    [
        ("centroid", "return np.median(X, axis=0)", 0),
        ("centroid", "return X.mean(axis=0).round(3)", 0),
        ("centroid", "return X.mean(axis=0)[:2]", 0),
        ("variance", "return np.var(X, axis=0)", 0),
        ("assign", "return ((X[:, None] - c) ** 2).sum(2).argmin(1) + 1", 0),
        ("assign", "return (X @ c.T).argmax(1)", 0),
        ("assign", "return ((c**2).sum(1) - 2 * X @ c.T).argmin(1)", 2.5),
        (
            "assign",
            "d = ((X[:, None] - c) ** 2).sum(2); return np.where(d.min(1) < 1e5, d.argmin(1), 0)",
            0,
        ),
        (
            "cost",
            "a = assign(X, c); return sum(X[a == j].var(0).sum() * sum(a == j) for j in set(a))",
            0,
        ),
        ("lloyd", "return assign(X, c), c", 0),
    ],
)
def test_a_nearly_right_answer_loses_marks(verdicts_for, name, body, score):
    failed = verdicts_for(**{name: f"def {name}(X, c=None):\n    {body}"})
    assert {name: verdict.score for name, verdict in failed.items()} == {name: score}


def line(*numbers):
    return np.array(numbers, dtype=float)[:, None]


@pytest.mark.parametrize(
    ("name", "arguments", "stated"),
    [
        ("representatives", (line(4, 9, 1), line(3, 6, 20)), [0, 1, -1]),
        ("outliers", (line(-1, 1, 1, 3), line(0), 1.5), [3]),
        ("farthest_first", (line(0, 1, 5, 9, 10), 3), [0, 4, 2]),
        ("cheapest_merge", (line(0, 0, 3, 3, 6.25), np.array([0, 0, 1, 1, 2])), [0, 0, 1, 1, 1]),
    ],
)
def test_the_statements_examples_hold(name, arguments, stated):
    assert list(EXERCISES[name].reference(*arguments)) == stated


def test_cheapest_merge_builds_scipys_ward_tree():
    X = np.random.default_rng(0).normal(size=(15, 3))
    exercise, labels = EXERCISES["cheapest_merge"], np.arange(15)
    for expected in cut_tree(linkage(X, "ward")).T[1:]:
        labels = exercise.reference(X, labels)
        assert difference(exercise.compare, expected, labels) is None


def drawn(name, seed):
    """The arguments of every case, the ordinary ones first."""
    groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
    return [case.arguments for group in groups for case in group.cases]


@pytest.mark.parametrize("seed", ["visible", "one", "two"])
def test_every_secret_draws_the_telling_inputs(seed):
    for name in ["centroid", "variance", "update", "cost", "outliers", "farthest_first"]:
        assert any(len(np.unique(X, axis=0)) < len(X) for X, *_ in drawn(name, seed)[:12]), name
    for name in ["assign", "cost", "representatives", "outliers"]:
        gaps = np.concatenate([cdist(X, c).min(axis=1) for X, c, *_ in drawn(name, seed)[:12]])
        assert gaps.min() == 0 and gaps.max() > 1e6, name
    assert any(not X[labels == labels[0]].any() for X, labels, _ in drawn("update", seed))
    assert any(k == len(X) for X, k in drawn("farthest_first", seed))
    X, labels = drawn("cheapest_merge", seed)[1]
    assert (X[labels == 0].mean(axis=0) == X[labels == 1].mean(axis=0)).all()
