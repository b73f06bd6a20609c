"""The numbers for lecture 05."""

from fractions import Fraction

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, exact, mean, multiples, require, scatter


def draw_silhouette(dice: Dice) -> Numbers:
    x = dice.rising(0, 16, 5)
    own, near, far = x[:3], x[3:], dice.whole(30, 40, 5)
    means = [(sum(abs(own - at)) / 2, mean(near - at)) for at in (own[0], own[2])]
    scores = [(a, b, (b - a) / max(a, b)) for a, b in means]
    require(multiples(means), scores[0][2] > 0 > scores[1][2])
    return locals()


def draw_pairs(dice: Dice) -> Numbers:
    first = [0, 0, 0, 0, 1, 1, 1, 1] if dice.pick([True, False]) else [0, 0, 0, 1, 1, 1, 2, 2]
    second = [dice.pick([label, label, 0, 1, 2]) for label in first]
    require(set(second) == {0, 1, 2})
    table = np.zeros((max(first) + 1, 3), dtype=int)
    np.add.at(table, (first, second), 1)
    table = exact(table.tolist())
    A, B, T = (sum(m * (m - 1) / 2) for m in (table.sum(axis=1), table.sum(axis=0), table.ravel()))
    rand, ari = 1 - (A + B - 2 * T) / 28, (T - A * B / 28) / ((A + B) / 2 - A * B / 28)
    require(multiples(A * B / 28, Fraction(1, 4)), 0.1 < ari < 0.45)
    return locals()


def draw_elbow(dice: Dice) -> Numbers:
    m, mu = dice.whole(4, 10, 2), exact([0, dice.whole(6, 10, 2), dice.whole(30, 50)])
    require(multiples(mean(mu)))
    costs = [3 * m + m * scatter(mu), 3 * m + m * scatter(mu[:2]), 3 * m, 2 * m]
    return locals()


def draw_drowning(dice: Dice) -> Numbers:
    sigma = dice.whole(2, 5)
    gap = sigma * dice.whole(3, 6)
    return locals()


def draw_predict(dice: Dice) -> Numbers:
    mu, sd = exact([200, dice.whole(4000, 4400, 200)]), exact([dice.whole(10, 16, 2), 800])
    centres = exact([dice.wholes(-2, -1, 2), dice.wholes(1, 3, 2)]) / 2
    z = dice.wholes(-3, 1, 2) / 2
    bird, squared = mu + sd * z, ((centres - z) ** 2).sum(axis=1)
    require(0 < squared[0] < squared[1])
    return locals()
