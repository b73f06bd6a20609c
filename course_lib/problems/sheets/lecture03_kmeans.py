"""The numbers for lecture 03."""

from fractions import Fraction

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, all_differ, exact, mean, require


def draw_centre(dice: Dice) -> Numbers:
    X = np.column_stack([dice.around(dice.whole(3, 6), 3, 4) for _ in range(2)])
    c = dice.wholes(0, 9, 2)
    require(all_differ(map(tuple, [*X, c, mean(X)])))
    away = sum((c - mean(X)) ** 2)
    return locals()


def draw_lloyd(dice: Dice) -> Numbers:
    # Most draws are refused, and floats hold these halves exactly and are quicker.
    points = np.array([[dice.pick(range(9)), dice.pick(range(9))] for _ in range(6)], dtype=float)
    require(all_differ(map(tuple, points)))
    centres, rounds = points[:2], list[Numbers]()
    for _ in range(3):
        squared = ((points - centres[:, None]) ** 2).sum(axis=2)
        labels = squared.argmin(axis=0)
        require((squared[0] != squared[1]).all(), 2 <= labels.sum() <= 4)
        cost = Fraction(squared.min(axis=0).sum())
        rounds.append(
            {"centres": centres, "squared": squared, "labels": labels.tolist(), "cost": cost}
        )
        centres = np.array([points[labels == j].mean(axis=0) for j in (0, 1)])
        require((centres % 0.5 == 0).all())
    require(rounds[0]["labels"] != rounds[1]["labels"] == rounds[2]["labels"])
    X = exact(points)
    for each in rounds:
        each |= {"centres": exact(each["centres"]), "squared": exact(each["squared"])}
    return locals()


def draw_seeding(dice: Dice) -> Numbers:
    x = dice.rising(0, 12, 5)
    first = (x - x[1]) ** 2
    second = np.minimum(first, (x - x[4]) ** 2)
    require(
        x[4] - x[3] == 1,
        first[2] != (x[2] - x[4]) ** 2,
        second[3] / sum(second) < first[3] / sum(first) / 2,
    )
    return locals()


def draw_stuck(dice: Dice) -> Numbers:
    a, b = dice.whole(3, 8), dice.whole(4, 14, 2)
    require(a < b < 2 * a)
    x = dice.whole(0, 5) + exact([0, 2 * a, 2 * a + b])
    return locals()
