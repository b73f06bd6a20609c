"""The numbers for the practice mid-term exam."""

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, exact, mean, multiples, require, sqrt


def draw_documents(dice: Dice) -> Numbers:
    counts = [(1, 2, 2, 0), (1, 1, 1, 1), (0, 0, 3, 4), (1, 2, 2, 4), (1, 1, 3, 5)]
    u, v = (exact(dice.shuffled(each)) for each in dice.shuffled(counts)[:2])
    a, b = sqrt(u @ u), sqrt(v @ v)
    cosine = u @ v / a / b
    return locals()


def draw_colonies(dice: Dice) -> Numbers:
    errors = dice.pick([10, 20]) * exact(dice.shuffled([3, 4]))
    n = dice.distinct(5, 10, 2) ** 2
    s, error = errors * exact([sqrt(each) for each in n]), sqrt(errors @ errors)
    require(min(s) >= 280, max(s) <= 560)
    difference = error * dice.whole(12, 14) / 10
    return locals()


def draw_means(dice: Dice) -> Numbers:
    x = np.concatenate([dice.rising(0, 7, 3), dice.rising(12, 24, 3)])
    borders = [(x[0] + mean(x[1:])) / 2, (mean(x[:3]) + mean(x[3:])) / 2]
    require(
        multiples([mean(x[1:]), mean(x[:3]), mean(x[3:])]), x[2] < min(borders), max(borders) < x[3]
    )
    return locals()


def draw_gram(dice: Dice) -> Numbers:
    (b, a), c = dice.rising(3, 7, 2), dice.whole(1, 3)
    return locals()


def draw_trees(dice: Dice) -> Numbers:
    low, mid, high, last = dice.rising(1, 12, 4)
    gaps = [low, high, mid, last]
    x = np.cumsum(exact([dice.whole(0, 3), *gaps]))
    require(last < low + high)
    heights = [low, mid, x[4] - x[2], x[4] - x[0]]
    a, b = mean(x[3:] - x[2]), mean(x[2] - x[:2])
    require(multiples([a, b]), a != b)
    return locals()


def draw_components(dice: Dice) -> Numbers:
    v = exact(dice.pick([(3, 4), (4, 3)])) / 5
    w = exact([-v[1], v[0]])
    small = dice.whole(5, 25, 5)
    large = small + dice.whole(25, 75, 25)
    S = large * np.outer(v, v) + small * np.outer(w, w)
    centre, t, off = 10 * dice.distinct(2, 5, 2), dice.whole(10, 15, 5), dice.pick([-5, 5])
    x = centre + t * v + off * w
    return locals()
