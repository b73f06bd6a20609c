"""The numbers for lecture 04."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, all_differ, exact, multiples, require


def draw_stress(dice: Dice) -> Numbers:
    drawn = exact(dice.pick([(3, 4, 5), (4, 3, 5), (6, 8, 10), (8, 6, 10)]))
    X = exact([[0, 0], [drawn[0], 0], [0, drawn[1]]]) + dice.wholes(0, 3, 2)
    D = drawn + dice.wholes(-1, 4, 3)
    require(
        2 * max(D) < sum(D),
        len(set(D / drawn)) > 1,
        multiples(drawn @ D / (drawn @ drawn), Fraction(1, 10)),
        drawn @ D != drawn @ drawn,
    )
    return locals()


def draw_step(dice: Dice) -> Numbers:
    left, right = dice.whole(3, 15, 3), dice.whole(3, 9, 3)
    D = exact([left + right, left, right])
    x = dice.rising(0, 9, 3)
    new = exact([-D[0] - D[1], D[0] - D[2], D[1] + D[2]]) / 3
    before, after = ((exact([b - a for a, b in combinations(at, 2)]) - D) ** 2 for at in (x, new))
    require(sum(after) < sum(before))
    return locals()


def draw_centring(dice: Dice) -> Numbers:
    x = dice.around(Fraction(0), 7, 3)
    require(x[0] > 0, all_differ(x), all(x), (x @ x) % 3 == 0)
    D, B = abs(x[:, None] - x), np.outer(x, x)
    S = D**2
    return locals()


def draw_ring(dice: Dice) -> Numbers:
    a, b = dice.whole(2, 10), dice.whole(4, 20, 2)
    require(2 * a**2 < b**2 <= 4 * a**2)
    m = (2 * a**2 + b**2) / 4
    row = (m - exact([0, a**2, b**2, a**2])) / 2
    return locals()
