"""The numbers for primer 01."""

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, exact, multiples, require


def draw_maps(dice: Dice) -> Numbers:
    M, v = dice.distinct(-3, 5, 4).reshape(2, 2), dice.distinct(2, 5, 2)
    return locals()


def draw_undo(dice: Dice) -> Numbers:
    a, b, c, d = dice.distinct(1, 6, 4)
    M, det = exact([[a, b], [c, d]]), a * d - b * c
    require(2 <= abs(det) <= 10, multiples(b * c / a))
    area, v = dice.whole(2, 6), dice.distinct(-3, 4, 2)
    return locals()


def draw_stretch(dice: Dice) -> Numbers:
    v = exact(dice.pick([(1, 2), (2, 1), (1, 3), (3, 1), (2, -1), (1, -2)]))
    w = exact([-v[1], v[0]])
    low, high = dice.rising(1, 4, 2)
    top = high * np.outer(v, v)
    A, large, small = top + low * np.outer(w, w), high * (v @ v), low * (v @ v)
    return locals()


def draw_cloud(dice: Dice) -> Numbers:
    a, b = dice.distinct(1, 5, 2)
    require((a + b) % 2 == 0)
    b *= dice.pick([1, -1])
    centred = exact(dice.shuffled([(a, b), (b, a), (-a, -b), (-b, -a)]))
    X, S = centred + dice.wholes(5, 8, 2), centred.T @ centred / 4
    along = [S[0, 0] + S[0, 1], S[0, 0] - S[0, 1]]
    return locals()
