"""The numbers for lab 08."""

import math
from fractions import Fraction

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    exact,
    require,
    scatter,
    sqrt,
)


def draw_columns(dice: Dice) -> Numbers:
    # Misses from the mean whose variance is a square. The first is the median, and is repeated.
    misses = dice.pick([(1, -5, -3, 3, 3), (1, -4, -4, 2, 4), (1, -4, -1, 1, 2), (1, -8, -1, 2, 5)])
    mu, stretch = dice.whole(40, 70, 5), dice.pick([-3, -2, 2, 3])
    temps = dice.shuffled([*(mu + stretch * exact(misses)), None])
    median = mu + stretch * misses[0]
    filled = [median if temp is None else temp for temp in temps]
    sd = sqrt(scatter(filled) / 6)
    makers = dice.shuffled(["Airbus", "Airbus", "Boeing", "Boeing", "Boeing", "Embraer"])
    new = mu + sd * dice.pick([-2, 2, 3])
    return locals()


def draw_rare(dice: Dice) -> Numbers:
    n = Fraction(dice.pick([1000, 2000]))
    late, recall, alarm = (
        n * dice.pick([4, 5, 10]) / 100,
        dice.whole(7, 9) / 10,
        dice.whole(1, 3) / 10,
    )
    counts = [late * recall, late * (1 - recall), (n - late) * alarm, (n - late) * (1 - alarm)]
    scores = [
        (counts[0] + counts[3]) / n,
        (recall + 1 - alarm) / 2,
        counts[0] / (counts[0] + counts[2]),
    ]
    require(scores[0] < 1 - late / n, scores[2] < 0.5)
    return locals()


def draw_threshold(dice: Dice) -> Numbers:
    b, c, w = -dice.whole(8, 12) / 2, dice.whole(2, 4) / 20, Fraction(dice.pick([4, 7, 9, 19]))
    crossing = (-math.log(w) - b) / c
    require(6 < crossing < 22, 0.1 < crossing % 1 < 0.9, b + 24 * c < 0)
    first = math.ceil(crossing)
    return locals()


def draw_winner(dice: Dice) -> Numbers:
    a, b, folds = dice.whole(2, 3), 2, Fraction(dice.pick([3, 5, 10]))
    real, noise = dice.whole(60, 80, 5) / 100, dice.whole(2, 5) / 100
    unlucky = Fraction(1, 2) ** (a * b)
    require(1000 * noise * (1 - 2 * unlucky) % 1 != Fraction(1, 2))
    return locals()
