"""The numbers for the practice final exam."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    all_differ,
    exact,
    mean,
    multiples,
    require,
    scatter,
)


def draw_merging(dice: Dice) -> Numbers:
    sizes = exact(dice.pick([(6, 6, 2), (8, 8, 2), (12, 12, 4), (9, 9, 1)]))
    across, up = dice.whole(3, 6), dice.whole(4, 8)
    centroids = exact([[0, 0], [across, 0], [0, up]]) + dice.wholes(1, 4, 2)
    within = (sizes - 1) * dice.wholes(1, 3, 3)
    squared = [across**2, up**2, across**2 + up**2]
    rises = [
        a * b / (a + b) * each for (a, b), each in zip(combinations(sizes, 2), squared, strict=True)
    ]
    require(across < up, rises[1] < rises[0])
    merged = sizes[::2] @ centroids[::2] / sum(sizes[::2])
    return locals()


def draw_layers(dice: Dice) -> Numbers:
    u, v = exact(dice.shuffled([2, 3, 6])), exact(dice.pick([(4, 3), (3, 4)]))
    holed = np.outer(u, v).tolist()
    holed[2][1] = "?"
    n, sizes = Fraction(dice.pick([10, 20, 50])), 10 * dice.rising(1, 7, 3)[::-1]
    penalty = sizes[2] + 5
    shrunk = np.maximum(sizes - penalty, 0)
    return locals()


def draw_encoding(dice: Dice) -> Numbers:
    y, late = 5 * dice.around(dice.whole(5, 8), 5, 6), dice.whole(21, 23)
    codes = [(sum(y[:3]) + 2 * mean(y)) / 5, (y[3] + 2 * mean(y)) / 3, mean(y)]
    require(multiples(codes), all_differ(codes))
    return locals()


def draw_counts(dice: Dice) -> Numbers:
    n = Fraction(dice.pick([40, 80, 100, 200]))
    pure = n * dice.whole(1, 4) / 10
    split = n / 2 - pure
    table = exact(dice.shuffled([(pure, 0), (0, pure), (split, split)])).T
    return locals()


def draw_groups(dice: Dice) -> Numbers:
    n, (a, d), b = dice.whole(8, 20, 4), dice.distinct(2, 5, 2), dice.whole(1, 3)
    S, adjugate, det = exact([[a, b], [b, d]]), exact([[d, -b], [-b, a]]), a * d - b**2
    require(det > 1)
    delta = exact([dice.whole(1, 2), -dice.whole(1, 3)])
    squared = delta @ adjugate @ delta / det
    require(multiples([*(adjugate @ delta / det), n / 2 / a], Fraction(1, 2)))
    return locals()


def draw_gaps(dice: Dice) -> Numbers:
    known, gaps = dice.around(dice.whole(10, 20), 6, 4), dice.whole(4, 6, 2)
    estimates, W = dice.around(dice.whole(20, 40), 4, 3), dice.whole(3, 8)
    B = scatter(estimates) / 2
    require(multiples(B / 3))
    return locals()


def draw_mixed(dice: Dice) -> Numbers:
    spread, step = Fraction(dice.pick([500, 1000])), dice.pick([1, 2])
    p, q, r = dice.rising(1, 9, 3) / 10
    rents = 400 + spread * exact([p, q, r])
    differences = [r - p, Fraction(step, 2), 1]
    distances = [q - p, r - q, mean(differences)]
    require(distances[2] > r - p, multiples(distances, Fraction(1, 10)))
    return locals()


def draw_honest(dice: Dice) -> Numbers:
    late, others = dice.whole(20, 50, 10), dice.whole(200, 450, 10)
    recalls = exact([dice.whole(6, 8), dice.whole(7, 9)]) / 10
    require((late + others) % 250 == 0, all_differ(recalls))
    table = exact([[recalls[0], 1 - recalls[0]], [1 - recalls[1], recalls[1]]]) * [[late], [others]]
    scores = [np.trace(table) / table.sum(), mean(recalls), table[0, 0] / sum(table[:, 0])]
    return locals()
