"""The numbers for primer 02."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    all_differ,
    is_square,
    mean,
    multiples,
    require,
    scatter,
    sqrt,
)


def draw_bag(dice: Dice) -> Numbers:
    mu = dice.whole(4, 6)
    tickets = np.sort(dice.around(mu, 4, 5))
    var = scatter(tickets) / 5
    prize, fee = dice.whole(2, 5), dice.whole(10, 25, 5)
    return locals()


def draw_precision(dice: Dice) -> Numbers:
    y = dice.around(dice.whole(40, 90, 10), 9, 4)
    require(is_square(scatter(y) / 3), len(set(y)) > 2)
    s = sqrt(scatter(y) / 3)
    goal = s / dice.pick([4, 10, 20])
    return locals()


def draw_shuffle(dice: Dice) -> Numbers:
    grown = dice.distinct(1, 15, 5)
    first, second, total = np.sort(grown[:2]), np.sort(grown[2:]), sum(grown)
    require(multiples([mean(first), mean(second)]), mean(first) > mean(second))
    dealt = [
        (pair, mean(pair) - (total - sum(pair)) / 3) for pair in combinations(sorted(grown), 2)
    ]
    real = mean(first) - mean(second)
    p = Fraction(sum(abs(difference) >= real for _, difference in dealt), 10)
    require(p <= 0.4, any(difference <= -real for _, difference in dealt))
    return locals()


def draw_bootstrap(dice: Dice) -> Numbers:
    y = np.sort(dice.around(dice.whole(7, 12), 6, 3))
    require(all_differ(y))
    return locals()
