"""hw8_pca: the examples and claims in its statement."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from autograder.checks.cases import draw_check
from autograder.homework.declarations import load_exercises
from course_lib import datasets, pca
from tests.support.courses import ROOT

FOLDER = ROOT / "assignments" / "hw8_pca"
EXERCISES = {e.name: e for e in load_exercises(FOLDER)}
TINY = [[5, 3], [3, 5]]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("covariance_matrix", [[[0, 0], [4, 2]]], [[4, 2], [2, 1]]),
        ("principal_axes", [[[0, 0], [8, 6]], 1], [[0.8, 0.6]]),
        ("fewest_layers", [TINY, 3], 2),
        ("fewest_layers", [TINY, 5], 1),
        ("fewest_layers", [TINY, 70], 0),
        ("parting_directions", [[[0, 0], [0, 10], [1, 0], [1, 10]], [0, 0, 5, 5]], [[1, 0]]),
        ("oddness", [[[0, 1], [4, 1]], [[100, 1], [2, 4]], 1], [0, 9]),
    ],
)
def test_the_statements_examples(name, arguments, expected):
    arrays = [np.array(each) if isinstance(each, list) else each for each in arguments]
    assert_allclose(np.abs(EXERCISES[name].reference(*arrays)), expected, atol=1e-12)


def test_the_weathers_last_component_is_as_stated():
    columns = ["temp", "dewp", "humid", "wind_speed", "pressure", "visib"]
    reports = datasets.flights().query("origin == 'JFK'").dropna(subset=columns)
    weather = reports.drop_duplicates(["month", "day"])[columns]
    found = pca.fit(weather / weather.std())
    assert found.shares[-1] < 0.001
    assert found.components[-1].round(2).tolist() == [-0.61, 0.73, -0.31, 0, -0.01, -0.02]
    assert weather["temp"].corr(weather["dewp"]) > 0.8


def test_a_wide_range_of_k_reads_enough_digits():
    train = pd.read_csv(FOLDER / "digits.csv")
    new = pd.read_csv(FOLDER / "declared_checks" / "held_out.csv")
    truth, oddness = new.pop("digit"), EXERCISES["oddness"].reference
    groups = [rows.drop(columns="digit").to_numpy() for _, rows in train.groupby("digit")]

    def accuracy(k):
        return (np.argmin([oddness(X, new.to_numpy(), k) for X in groups], axis=0) == truth).mean()

    assert (len(train), len(new)) == (1000, 797)
    assert min(map(accuracy, [5, 16])) > 0.93 > accuracy(40)


TELLING = [
    ("covariance_matrix", lambda X, _: len(X) < X.shape[1]),
    ("covariance_matrix", lambda X, _: np.ptp(X, axis=0).min() == 0),
    ("principal_axes", lambda X, *_: np.ptp(X[:, 0]) == 0),
    ("fewest_layers", lambda X, *_: np.isclose(*np.linalg.svd(X).S[:2])),
    ("parting_directions", lambda X, labels, _: labels.min() < 0),
    ("oddness", lambda X, *_: len(X) < X.shape[1]),
]


@pytest.mark.parametrize(("name", "is_telling"), TELLING)
def test_each_secret_draws_the_inputs_that_show_rare_slips(name, is_telling):
    for seed in ("visible", "one", "two"):
        groups = draw_check(EXERCISES[name], seed, with_mistakes=False).groups
        assert any(is_telling(*c.arguments, c.expected) for group in groups for c in group.cases)
