"""The numbers for lab 06."""

from fractions import Fraction

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    all_differ,
    exact,
    multiples,
    require,
    scatter,
)


def draw_two_worlds(dice: Dice) -> Numbers:
    young, old = dice.whole(20, 30, 2), dice.whole(36, 60, 2)
    answered, extra = Fraction(dice.pick([20, 25, 50, 60])), dice.whole(10, 40, 10)
    deleted = (100 * young + answered * old) / (100 + answered)
    require(multiples(deleted))
    return locals()


def draw_neighbours(dice: Dice) -> Numbers:
    P, y = dice.wholes(3, 6, 3), 2 * dice.distinct(3, 15, 3)
    steps = [dice.wholes(-3, 3, shared) for shared in (3, 2, 1)]
    sums = exact([step @ step for step in steps])
    squared = sums * 4 / exact([3, 2, 1])
    require(
        multiples(squared),
        all_differ(squared),
        0 < sums[2] < min(sums[:2]),
        squared[2] > min(squared),
    )
    order = squared.argsort().tolist()
    table = [[*P, None]] + [
        [*(P[: len(step)] + step), *[None] * (3 - len(step)), value]
        for step, value in zip(steps, y, strict=True)
    ]
    return locals()


def draw_rubin(dice: Dice) -> Numbers:
    estimates, W = dice.around(dice.whole(10, 30), 4, 4), dice.whole(4, 9)
    variances, B = dice.around(W, 2, 4), scatter(estimates) / 3
    require(multiples(B))
    total = W + B + B / 4
    return locals()


def draw_shrinking(dice: Dice) -> Numbers:
    a, b = dice.whole(5, 9), dice.whole(1, 2)
    X, penalty = exact([[a + b, a - b], [a - b, a + b]]), 2 * b + dice.whole(1, 3)
    return locals()


def draw_factors(dice: Dice) -> Numbers:
    b, x = dice.distinct(1, 4, 3), dice.wholes(2, 15, 2)
    P, Q, penalty = b[:2] @ b[:2], b[:2] @ x, dice.whole(1, 5)
    require(
        multiples([Q / P, Q / (P + penalty)], Fraction(1, 2)),
        x[0] / b[0] != x[1] / b[1],
        abs(x[0] / b[0] - x[1] / b[1]) < 2,
    )
    return locals()
