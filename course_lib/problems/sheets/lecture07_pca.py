"""The numbers for lecture 07."""

from fractions import Fraction

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, exact, require


def draw_two_lines(dice: Dice) -> Numbers:
    v = exact(dice.pick([(3, 4), (4, 3), (3, -4), (4, -3)])) / 5
    a, b = dice.whole(10, 20, 10), dice.whole(5, 10, 5)
    require(a > b)
    w = exact([-v[1], v[0]])
    X = exact(dice.shuffled([a * v, -a * v, b * w, -b * w]))
    S, scores, large, small = X.T @ X / 4, X @ v, a**2 / 2, b**2 / 2
    return locals()


def draw_rebuild(dice: Dice) -> Numbers:
    centre, t = 5 * dice.wholes(10, 14, 4), 2 * dice.distinct(-8, 8, 2)
    e, f = dice.distinct(-3, 3, 2)
    require(all(t), abs(t[0]) > 4)
    rebuilt = centre + t @ exact([[1, 1, 1, 1], [1, 1, -1, -1]]) / 2
    x = rebuilt + exact([e, -e, f, -f])
    return locals()


def draw_scree(dice: Dice) -> Numbers:
    n, sizes = Fraction(dice.pick([25, 50, 100])), 5 * dice.rising(1, 10, 4)[::-1]
    running = np.cumsum(sizes**2)
    shares = running / running[3]
    require(min(abs(shares - 0.9)) > 0.01)
    k = 1 + int(np.argmax(shares > 0.9))
    require(sum(sizes[:k]) < 0.9 * sum(sizes))
    return locals()


def draw_useful(dice: Dice) -> Numbers:
    b = dice.whole(1, 3)
    a = b * dice.whole(3, 7)
    return locals()
