"""The numbers for lab 05."""

from fractions import Fraction

import numpy as np

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    exact,
    is_square,
    mean,
    multiples,
    require,
    scatter,
    sqrt,
)


def draw_t_test(dice: Dice) -> Numbers:
    a, b = dice.around(dice.whole(12, 20), 6, 3), dice.around(dice.whole(7, 12), 6, 3)
    pooled, difference = (scatter(a) + scatter(b)) / 4, mean(a) - mean(b)
    require(is_square(pooled * 2 / 3))
    error = sqrt(pooled * 2 / 3)
    require(1 <= difference / error < 2.6, error > 1)
    ends = [difference + sign * error * Fraction("2.78") for sign in (-1, 1)]
    return locals()


def draw_anova(dice: Dice) -> Numbers:
    means = dice.around(dice.whole(7, 10), 3, 3)
    groups = [np.sort(dice.around(each, 3, 3)) for each in means]
    within = [scatter(group) for group in groups]
    W, B = sum(within), 3 * scatter(means)
    require(multiples(3 * B / W, Fraction(1, 2)))
    return locals()


def draw_unusual(dice: Dice) -> Numbers:
    long, short = dice.pick([(9, 1), (16, 2), (18, 2), (25, 1), (32, 2)])
    S = exact([[long + short, long - short], [long - short, long + short]]) / 2
    P, Q = dice.wholes(3, 7, 2), exact([dice.whole(1, 3), -dice.whole(1, 3)])
    squared = [(x + y) ** 2 / (2 * long) + (x - y) ** 2 / (2 * short) for x, y in (P, Q)]
    require(
        multiples(S), multiples(squared, Fraction(1, 4)), squared[0] < squared[1], P @ P > Q @ Q
    )
    return locals()


def draw_hotelling(dice: Dice) -> Numbers:
    n, g, short = dice.whole(10, 20, 2), dice.whole(1, 3), dice.whole(1, 2)
    variance = Fraction(dice.pick([10, 20, 25, 40, 50]))
    S = exact([[variance, variance - short], [variance - short, variance]])
    T = n * g**2 / short
    F = (2 * n - 3) / (2 * (2 * n - 2)) * T
    require(n / 2 * g**2 / variance < 3, F > 5)
    return locals()


def draw_follow_up(dice: Dice) -> Numbers:
    rising = (
        exact([dice.whole(*limits) for limits in [(1, 5), (6, 12), (13, 24), (26, 35), (36, 49)]])
        / 1000
    )
    p, holm = dice.shuffled(rising), rising * exact([5, 4, 3, 2, 1])
    alpha = Fraction(1, 20)
    counts = [5, sum(5 * rising < alpha), int(np.argmax(holm > alpha))]
    require(alpha not in [*holm, *(5 * rising)], counts[2] > counts[1])
    return locals()
