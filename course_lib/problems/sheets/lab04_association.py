"""The numbers for lab 04."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    exact,
    mean,
    multiples,
    require,
    scatter,
    sqrt,
)


def draw_three(dice: Dice) -> Numbers:
    x, y = exact([-2, -1, 0, 1, 2]), dice.distinct(1, 12, 5)
    require(multiples(mean(y)))
    ranks = exact((y.argsort().argsort() + 1).tolist())
    r, rho = x @ y / sqrt(10 * scatter(y)), x @ ranks / 10
    discordant = [(i + 1, j + 1) for i, j in combinations(range(5), 2) if y[i] > y[j]]
    require(2 <= len(discordant) <= 3, y.argmax() != 4, abs(r - rho) > 0.02)
    spike = exact([4 if rank == 5 else -1 for rank in ranks])
    wild = x @ spike / sqrt(200)
    return locals()


def draw_cramer(dice: Dice) -> Numbers:
    n = dice.whole(50, 200, 50)
    first, late = dice.whole(2, 5) / 10, dice.whole(2, 4) / 10
    E = n * np.outer([first, 1 - first], [late, 1 - late])
    miss = dice.pick([-1, 1]) * dice.whole(3, 12)
    table = E + miss * exact([[1, -1], [-1, 1]])
    chi = np.sum(miss**2 / E)
    require(multiples(E), table.min() > 0, multiples(miss**2 / E, Fraction(1, 20)))
    return locals()


def draw_theil(dice: Dice) -> Numbers:
    sizes = dice.whole(4, 12, 2) * exact(dice.shuffled([1, 1, 2]))
    east = dice.wholes(0, 2, 3) / 2
    table = exact([sizes * east, sizes * (1 - east)])
    zones, left = table.sum(axis=1) / sum(sizes), sum(sizes[east == 0.5]) / sum(sizes)
    require(0 < left < 1, zones[0] != zones[1])
    hx = -sum(share * math.log2(share) for share in zones)
    return locals()


def draw_arch(dice: Dice) -> Numbers:
    low, high = dice.shuffled([1, 2, 3, 4]), dice.shuffled([5, 6, 7, 8])
    ranks = exact([*sorted(low[:2]), *high, *sorted(low[2:], reverse=True)])
    y = dice.rising(1, 30, 8)[ranks.astype(int) - 1]
    places = [(row // 2, (rank - 1) // 2) for row, rank in enumerate(ranks)]
    cells = [places.count(place) for place in dict.fromkeys(places)]
    joint = sum(Fraction(3, 8) if count == 1 else Fraction(1, 2) for count in cells)
    return locals()
