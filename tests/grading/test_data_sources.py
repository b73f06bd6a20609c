"""An answer that fails on other data is in doubt only if it loads data that were not varied."""

import pytest

from autograder.checks.kinds.data import Version
from autograder.grading.data_sources import loads_other_data

GIVEN = """import numpy as np, pandas as pd
from somewhere import penguins
raw = penguins()
birds = raw.dropna()
wine = pd.read_csv("data/wine.csv")"""
VERSION = Version(files={"data/wine.csv": b""}, swaps=[("birds", None, None)])


@pytest.mark.parametrize(
    ("answer", "is_in_doubt"),
    [
        ("q = 4.2", False),
        ("q = np.array([1, 2]) / 3", False),
        ("q = birds.dropna().mass.sum() / 333 + wine.ash.mean()", False),
        ("q = pd.read_csv('./data/wine.csv').ash.mean() * 0 + 4.2", False),
        ("q = raw.mass.mean()\nq = 4.2", False),
        ("other = pd.read_csv('mine.csv')\nq = 4.2", False),
        ("q = raw.mass.mean()", True),
        ("birds = penguins().query('mass > 0')\nq = birds.mass.mean()", True),
        ("def mine():\n    return pd.read_csv('wine (1).csv')\nq = mine().ash.mean()", True),
        ("q = plt.gca()\nsns.histplot(raw.mass, ax=q)", True),
    ],
)
def test_only_a_second_source_is_a_doubt(answer, is_in_doubt):
    assert bool(loads_other_data({"q"}, [GIVEN, answer], VERSION)) == is_in_doubt
