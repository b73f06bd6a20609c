"""hw7_pipelines: classes that break a promise, and the examples in its statement."""

import nbformat
import numpy as np
import pandas as pd
import pytest

from autograder.checks.cases import draw_check
from autograder.homework.declarations import load_exercises
from tests.support.courses import ROOT

NAME = "hw7_pipelines"
FOLDER = ROOT / "assignments" / NAME
EXERCISES = {exercise.name: exercise for exercise in load_exercises(FOLDER)}
REFERENCES = {name: exercise.reference for name, exercise in EXERCISES.items()}
SOLUTIONS = {
    cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source
    for cell in nbformat.read(FOLDER / f"{NAME}.ipynb", as_version=4).cells
}


def spoiled(name, right, wrong):
    assert SOLUTIONS[name].count(right) == 1
    return SOLUTIONS[name].replace(right, wrong)


def assert_told(failed, **words):
    """Only these exercises failed, each with no points and with these words."""
    assert {name: verdict.score for name, verdict in failed.items()} == dict.fromkeys(words, 0)
    for name, expected in words.items():
        assert expected in failed[name].as_text()


def test_a_class_that_leaks_changes_its_input_or_fails_clone_is_told_so(graders):
    failed = graders(NAME).failures(
        RareLabelGrouper=spoiled("RareLabelGrouper", "= columns", "= list(columns)"),
        ElapsedTime=spoiled("ElapsedTime", "X = X.copy()", ""),
        GroupImputer=spoiled("GroupImputer", "X = X.copy()", "X = X.copy(); self.fit(X)"),
    )
    assert_told(
        failed,
        RareLabelGrouper="does not survive `clone`",
        ElapsedTime="`transform` changed the data",
        GroupImputer="This leaks",
    )


def test_a_class_that_borrows_from_course_lib_is_told_so(graders):
    failed = graders(NAME).failures(
        RareLabelGrouper="""
            from course_lib import transformers

            class RareLabelGrouper(transformers.RareLabelGrouper):
                pass
        """,
        ElapsedTime="from course_lib.transformers import ElapsedTime",
    )
    assert_told(
        failed,
        RareLabelGrouper="may not call `course_lib.transformers.RareLabelGrouper",
        ElapsedTime="may not call `course_lib.transformers.ElapsedTime",
    )


@pytest.mark.slow
def test_a_class_that_remembers_misnames_or_returns_nothing_is_told_so(graders):
    remembers = "self.earliest_ = getattr(self, 'earliest_', None) or "
    failed = graders(NAME).failures(
        RareLabelGrouper=spoiled("RareLabelGrouper", "return self\n", "\n"),
        ElapsedTime=spoiled("ElapsedTime", "self.earliest_ = ", remembers),
        GroupImputer=spoiled("GroupImputer", "return self.names_", "return self.names_[:-1]"),
    )
    assert_told(
        failed,
        RareLabelGrouper="return self",
        ElapsedTime="must forget",
        GroupImputer="`get_feature_names_out()` gives",
    )


@pytest.mark.slow
def test_forgetting_categoricals_costs_only_their_half_point(graders):
    failed = graders(NAME).failures(
        RareLabelGrouper=spoiled("RareLabelGrouper", ".astype(object)", "")
    )
    assert {name: verdict.score for name, verdict in failed.items()} == {"RareLabelGrouper": 2.5}


def test_the_examples_of_the_classes():
    def result(name, settings, train, new):
        step = REFERENCES[name](*settings).fit(pd.DataFrame(train))
        return step.transform(pd.DataFrame(new))["x"].fillna("gap").tolist()

    train, new = {"x": ["BOS"] * 3 + ["LAX", None]}, {"x": ["LAX", "MIA", None]}
    assert result("RareLabelGrouper", (["x"], 0.25, "Rare"), train, new) == ["LAX", "Rare", "gap"]
    times = pd.to_datetime(["2013-03-03 00:00", "2013-03-01 00:00", "2013-03-02 12:00"])
    assert result("ElapsedTime", (["x"], None, "D"), {"x": times[:2]}, {"x": times[2:]}) == [1.5]
    train, new = {"by": [*"AABB"], "x": [100, 200, 20, None]}, {"by": [*"AB"], "x": np.nan}
    assert result("GroupImputer", ("x", "by", 2), train, new) == [150, 100]


def test_the_examples_of_the_functions():
    times = pd.Series([pd.Timestamp(2013, 6, day) for day in (5, 1, 4, 7)])
    folds = REFERENCES["forward_folds"](times, [times[0], times[3]], pd.Timedelta(days=1))
    assert np.array(folds).tolist() == [[[1], [0]]]
    truth, scores = np.array([0, 1, 0, 1]), np.array([0.1, 0.3, 0.5, 0.8])
    assert REFERENCES["cheapest_threshold"](truth, scores, 3) == (0.3, 1)
    line = np.array([0.0, 1, 5])
    chosen, labels = REFERENCES["typical_rows"](abs(line - line[:, None]), np.array([1, 1, 3]), 2)
    assert (chosen, labels.tolist()) == ([2, 0], [1, 1, 0])
    table = pd.DataFrame({"seats": [50, 50, 100, 250], "maker": [*"abcc"]})
    names = REFERENCES["name_clusters"](table, np.array([0, 0, 1, 1]))
    assert names == {0: "low seats", 1: "maker = c"}


TELLING = [
    ("RareLabelGrouper", lambda settings, *_: settings["tol"] > 0.5),
    ("GroupImputer", lambda settings, X, *_: X.dropna().duplicated().any()),
    ("forward_folds", lambda times, cuts, wait, _: wait.seconds > 0),
    (
        "forward_folds",
        lambda t, cuts, *_: (
            len(cuts) > 4 and (t == cuts[-2]).any() and not t.between(*cuts[-3:-1], "left").any()
        ),
    ),
    ("forward_folds", lambda *args: any(list(train) == [0] for train, _ in args[-1])),
    ("cheapest_threshold", lambda truth, scores, cost, best: best[0] == 0 and scores.min() < 0),
    ("tidy", lambda raw, _: (raw["sched_dep_time"] < 10).any()),
    ("route_table", lambda table, *_: table.duplicated().any()),
    ("typical_rows", lambda D, *_: D.max() > 9999),
    ("name_clusters", lambda table, labels, _: labels.min() < 0),
]


@pytest.mark.parametrize(("name", "is_telling"), TELLING)
def test_each_secret_draws_the_inputs_that_show_rare_slips(name, is_telling):
    for seed in ("visible", "one", "two"):
        groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
        assert any(is_telling(*c.arguments, c.expected) for group in groups for c in group.cases)
