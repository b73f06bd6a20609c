"""The numbers for lecture 02."""

import math
from fractions import Fraction

import numpy as np

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    all_differ,
    exact,
    require,
    sqrt,
)

_WHOLE_NORMS = [(1, 2, 2), (0, 3, 4), (2, 3, 6), (1, 4, 8), (4, 4, 7)]


def draw_neighbour(dice: Dice) -> Numbers:
    u, v, w = (exact(dice.shuffled(dice.pick(_WHOLE_NORMS))) for _ in range(3))
    v = v * dice.whole(2, 3)
    a, b, c = (sqrt(x @ x) for x in (u, v, w))
    cosines = [u @ v / a / b, u @ w / a / c]
    require(0.9 < cosines[0] < 1, cosines[1] < 0.7, (u - w) @ (u - w) < (a - b) ** 2, b < 20)
    return locals()


def draw_weights(dice: Dice) -> Numbers:
    n = dice.whole(23, 119, 24)
    df = (1 + n) / exact([1, dice.pick([2, 3]), dice.pick([6, 8, 12])]) - 1
    counts = exact([dice.whole(8, 15), dice.whole(2, 4), dice.whole(1, 2)])
    idf = np.log(((1 + n) / (1 + df)).astype(float)) + 1
    weighted = counts.astype(float) * idf
    require(weighted.argmax() == 0, 0.1 < counts[0] / idf[2] % 1 < 0.9)
    length, needed = math.hypot(*weighted), math.ceil(counts[0] / idf[2])
    return locals()


def draw_sparse(dice: Dice) -> Numbers:
    terms = dice.rising(2, 99, 5)
    q, *documents = (
        exact(dice.shuffled([*dice.pick(choices), 0, 0]))
        for choices in ([(1, 2, 2)], _WHOLE_NORMS[:2], _WHOLE_NORMS[:3], [(2, 10, 11), (2, 5, 14)])
    )
    inner, norms = exact([q @ x for x in documents]), exact([sqrt(x @ x) for x in documents])
    cosines = inner / norms / 3
    require(
        all_differ(inner), inner[2] > min(inner), min(cosines[:2]) > cosines[2], max(cosines) < 1
    )
    rows = [
        (name, terms[x > 0], x[x > 0])
        for name, x in zip(["$q$", *"ABC"], [q, *documents], strict=True)
    ]
    products = [[rf"{a} \times {b}" for a, b in zip(q, x, strict=True) if a * b] for x in documents]
    precisions = [Fraction(1, 2), 1]
    return locals()
