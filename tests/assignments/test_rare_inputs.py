"""Answers that are wrong only on inputs which a random draw seldom gives."""

from functools import cache

import numpy as np
import pytest

from autograder.checks.calling import call_answer
from autograder.checks.cases import draw_check
from autograder.checks.judge import judge
from autograder.homework.declarations import load_exercises
from course_lib.clustering import assign, update
from tests.support.courses import ROOT

pytestmark = pytest.mark.slow


@cache
def exercises_of(homework):
    return {e.name: e for e in load_exercises(ROOT / "assignments" / homework)}


def over_shared_entries(right):
    return lambda u, v: right(u * (v != 0), v * (u != 0)) if (u * v).any() else 0


def until_the_sizes_repeat(_):
    def lloyd(X, centers):
        sizes = None
        while sizes != (sizes := np.bincount(labels := assign(X, centers)).tolist()):
            before, centers = centers, update(X, labels, centers)
        return before, labels

    return lloyd


def punctual_as_cancelled(right):
    return lambda t, hours: right(t.assign(left=t.left.mask(t.left == t.due)), hours)


def zeros_as_gaps(right):
    return lambda X, *rest: right(np.where(X == 0, np.nan, X), *rest)


def new_zeros_as_gaps(right):
    return lambda train, new, *rest: right(train, new.replace(0, np.nan), *rest)


def transforms_zeros_as_gaps(right):
    return type("Imputer", (right,), {"transform": _without_zeros(right.transform)})


def _without_zeros(transform):
    return lambda self, X: transform(self, X.replace(0, np.nan))


@pytest.mark.parametrize(
    ("homework", "name", "slip"),
    [
        ("hw1_angles", "cosine_similarity", over_shared_entries),
        ("hw2_kmeans", "lloyd", until_the_sizes_repeat),
        ("hw4_encoding", "recent_delay", punctual_as_cancelled),
        ("hw6_missing", "gap_distances", zeros_as_gaps),
        ("hw6_missing", "soft_impute_step", zeros_as_gaps),
        ("hw6_missing", "fill_by_group", new_zeros_as_gaps),
        ("hw7_pipelines", "GroupImputer", transforms_zeros_as_gaps),
    ],
)
def test_every_secret_draws_the_input_that_shows_the_slip(homework, name, slip):
    exercise = exercises_of(homework)[name]
    names = {name: slip(exercise.reference)}
    for seed in ("visible", "one", "two", "three"):
        check = draw_check(exercise, seed, with_mistakes=False)
        judged = judge(check, lambda call: call_answer(names, call, None), ())
        assert judged.score == 0 and judged.kinds == {"returned"}
