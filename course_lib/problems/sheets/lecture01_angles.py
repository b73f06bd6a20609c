"""The numbers for lecture 01."""

import math
from fractions import Fraction

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    exact,
    mean,
    require,
    sqrt,
)


def draw_triangle(dice: Dice) -> Numbers:
    triples = [(1, 2, 2), (2, 3, 6), (0, 3, 4), (1, 4, 8), (4, 4, 7)]
    u, v = (
        exact([dice.pick([1, 1, -1]) * entry for entry in dice.shuffled(triple)])
        for triple in dice.shuffled(triples)[:2]
    )
    a, b, inner = sqrt(u @ u), sqrt(v @ v), u @ v
    require(inner != 0)
    angle = math.degrees(math.acos(inner / a / b))
    return locals()


def draw_road(dice: Dice) -> Numbers:
    u = dice.distinct(1, 4, 2)
    require(math.gcd(*map(int, u)) == 1)
    t = dice.whole(2, 4)
    p, r = t * u, dice.pick([-2, -1, 1, 2]) * exact([-u[1], u[0]])
    v = p + r
    return locals()


def draw_origin(dice: Dice) -> Numbers:
    u, v = (dice.around(dice.whole(6, 9), 3, 4) for _ in range(2))
    x, y = u - mean(u), v - mean(v)
    raw, centred = u @ v / sqrt((u @ u) * (v @ v)), x @ y / sqrt((x @ x) * (y @ y))
    require(raw > 0.85, -1 < centred < -0.6)
    return locals()


def draw_votes(dice: Dice) -> Numbers:
    d = Fraction(dice.pick([400, 900, 1600, 2500]))
    few = d / 25
    k = 25 * (few / 2 - dice.whole(2, 6))
    cosine = 1 - 2 * k / d
    require(cosine * sqrt(few) <= 1.6)
    return locals()
