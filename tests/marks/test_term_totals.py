"""The best total, against trying every way to drop and to spend."""

from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.files.errors import CannotRun
from autograder.marks.term.best_total import best_total
from autograder.marks.term.weighting import weighting_of
from autograder.store.settings import TermPolicy

POINTS = {"hw1": 10, "hw2": 10, "hw3": 10, "hw4": 40, "project": 20}
HOMEWORK = ["hw1", "hw2", "hw3", "hw4"]


def weighting(**policy):
    return weighting_of(TermPolicy(**policy), [*POINTS, "hw5"], POINTS)


def by_trying_all(scores, drops, slip_days):
    totals = []
    present = [name for name in HOMEWORK if name in scores]
    for count in range(min(drops, max(len(present) - 1, 0)) + 1):
        for dropped in combinations(present, count):
            for days in product(*(range(len(options)) for options in scores.values())):
                got = {name: scores[name][day] for name, day in zip(scores, days, strict=True)}
                groups = {7: set(present) - set(dropped), 3: scores.keys() & {"project"}}
                shares = {
                    weight: Fraction(sum(got[n] for n in names), sum(POINTS[n] for n in names))
                    for weight, names in groups.items()
                    if names
                }
                if sum(days) <= slip_days:
                    totals.append(100 * sum(w * s for w, s in shares.items()) / sum(shares))
    return max(totals)


rising = st.lists(st.integers(0, 10), min_size=1, max_size=3).map(sorted)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(list(POINTS)), rising, min_size=1),
    st.integers(0, 2),
    st.integers(0, 3),
)
def test_no_other_way_gives_more(scores, drops, slip_days):
    policy = {"weights": {"hw*": 70, "project": "30%"}, "drop_lowest": {"hw*": drops}}
    total = best_total(scores, weighting(**policy, slip_days=slip_days))
    assert total.percent == pytest.approx(float(by_trying_all(scores, drops, slip_days)))
    assert sum(total.slip_days.values()) <= slip_days
    assert total.dropped.isdisjoint([*total.slip_days, "project"])


def test_the_drop_is_not_always_the_lowest_share():
    total = best_total({"hw1": [4], "hw2": [10], "hw4": [20]}, weighting(drop_lowest=1))
    assert (total.percent, total.dropped) == (pytest.approx(70), {"hw4"})


def test_a_slip_day_that_gains_nothing_is_kept():
    total = best_total({"hw1": [0, 0, 0, 7], "hw2": [9, 10]}, weighting(slip_days=2))
    assert total.slip_days == {"hw2": 1}


def test_a_name_comes_before_a_pattern_and_no_weight_leaves_it_out():
    found = weighting(weights={"HW*": 3, "hw4": 0, "*": 1})
    assert [(g.weight, g.homework) for g in found.groups] == [(3, HOMEWORK[:3]), (1, ["project"])]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ({"weights": {"hw*": 1}}, "term.weights: project has no weight"),
        ({"weights": {"*": 1, "projcet": 1}}, "term.weights.projcet: .* Did you mean project"),
        ({"drop_lowest": {"hw*": 1, "*1": 1}}, "term.drop_lowest: hw1 fits both"),
    ],
)
def test_a_policy_that_does_not_fit_the_course_is_refused(policy, message):
    with pytest.raises(CannotRun, match=message):
        weighting(**policy)
