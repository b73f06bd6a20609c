"""Every number that a box checks agrees with a second solution, over many draws."""

import inspect
import re
from functools import cache

import numpy as np
import pytest

from course_lib.problems.drawing import Dice, pleasant, require
from course_lib.problems.latex import rounded
from course_lib.problems.problem import read_sheet, sheet_names
from tests.problems import second_opinions

NUMERICAL = {
    f"{sheet}.{name}": problem
    for sheet in sheet_names()
    for name, problem in read_sheet(sheet)[1].items()
    if "<<ask(" in problem.text
}
every_problem = pytest.mark.parametrize("key", NUMERICAL)
SEEDS = [
    pytest.param(range(12), id="offered"),
    pytest.param(range(12, 80), id="more", marks=pytest.mark.slow),
]


@cache
def drawn(key, seed):
    return NUMERICAL[key].draw(seed)


def as_floats(value):
    try:
        floats = np.array(value, dtype=float)
    except ValueError:  # Names, or rows of several kinds.
        return value
    return floats if floats.ndim else float(floats)


def flat(value):
    if isinstance(value, list | tuple):
        return [number for part in value for number in flat(part)]
    return np.ravel(value).tolist()


@pytest.mark.parametrize("seeds", SEEDS)
@every_problem
def test_the_answers_agree_with_a_second_solution(key, seeds):
    sheet, name = key.split(".")
    solve = getattr(getattr(second_opinions, sheet), name)
    for seed in seeds:
        draw = drawn(key, seed)
        givens = [as_floats(draw.numbers[given]) for given in inspect.signature(solve).parameters]
        ours = flat([answer.values for answer in draw.answers])
        assert ours == pytest.approx(flat(solve(*givens)), rel=1e-6, abs=1e-6), f"seed {seed}"


@every_problem
def test_there_are_new_numbers_to_try(key):
    assert len({drawn(key, seed).statement for seed in range(12)}) >= 5


@every_problem
def test_the_solution_shows_each_rounded_answer_as_the_box_wants_it(key):
    for seed in range(12):
        draw = drawn(key, seed)
        shown = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", draw.solution)]
        for answer in draw.answers:
            for value in answer.values if answer.places else ():
                assert value * 10**answer.places % 1 != pytest.approx(0.5), f"a tie, seed {seed}"
                wanted = rounded(value, answer.places)
                assert wanted in [rounded(each, answer.places) for each in shown], f"seed {seed}"


def test_the_dice_fall_the_same_way_in_every_version_of_python():
    assert Dice("lloyd 0").wholes(0, 9, 6).tolist() == [3, 7, 5, 1, 1, 0]


def test_a_draw_that_can_never_be_pleasant_is_reported():
    def draw_nothing(dice):
        require(dice.whole(1, 6) > 6)

    with pytest.raises(ValueError, match="draw_nothing refused"):
        pleasant(draw_nothing, Dice(""))
