"""The numbers for lab 07."""

from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from course_lib.problems.drawing import Dice, Numbers, all_differ, exact, mean, require


def draw_gower(dice: Dice) -> Numbers:
    spread, w = Fraction(dice.pick([500, 1000, 2000])), dice.whole(2, 3)
    places = exact(dice.shuffled([0, 10, *dice.distinct(1, 9, 2)])) / 10
    miles = dice.whole(200, 400, 100) + spread * places
    p, q, s = dice.shuffled([0, 1, 2])
    origins = [dice.pick(["EWR", "JFK"]) for _ in range(4)]
    require(len(set(origins[1:])) == 2)
    sizes = [
        None if code is None else ["small", "medium", "large"][code] for code in (p, q, None, s)
    ]
    table = list(zip(miles, sizes, origins, strict=True))
    differences: Any = [
        [
            abs(places[i] - places[0]),
            None if code is None else Fraction(abs(code - p), 2),
            int(origins[i] != origins[0]),
        ]
        for i, code in [(1, q), (2, None), (3, s)]
    ]
    known = [[each for each in row if each is not None] for row in differences]
    plain = [mean(row) for row in known]
    weighted = [(sum(row) + (w - 1) * row[0]) / (len(row) + w - 1) for row in known]
    return locals()


def draw_outlier(dice: Dice) -> Numbers:
    spread, delay = Fraction(dice.pick([50, 100])), dice.whole(20, 45, 5)
    miles = Fraction(dice.pick([50, 100, 200, 250]))
    require(delay / spread > miles / 1000)
    return locals()


def draw_medoids(dice: Dice) -> Numbers:
    names = "ABCDEF"
    groups = [[0, *sorted((others := dice.shuffled(range(2, 6)))[:2])], [1, *sorted(others[2:])]]
    # No distance is over twice another, so that no detour is shorter than going direct.
    D = exact(np.zeros((6, 6)))
    for i, j in combinations(range(6), 2):
        together = (i in groups[0]) == (j in groups[0])
        D[i, j] = D[j, i] = dice.whole(20, 31) if together else dice.whole(32, 40)
    clusters = [[names[i] for i in group] for group in groups]
    totals = [D[np.ix_(group, group)].sum(axis=1) for group in groups]
    medoids = [group[total.argmin()] for group, total in zip(groups, totals, strict=True)]
    require(*map(all_differ, totals), min(medoids) > 1)
    before, after = sum(total[0] for total in totals), sum(min(total) for total in totals)
    return locals()


def draw_influence(dice: Dice) -> Numbers:
    places = exact(dice.shuffled([0, 10, dice.whole(1, 9)])) / 10
    miles = dice.whole(200, 500, 100) + 1000 * places
    differences = exact([[1, 1, 1], [0, 1, 1], [abs(a - b) for a, b in combinations(places, 2)]])
    total = differences.sum(axis=0)
    products = differences @ (total - mean(total))
    require(min(products[1:]) > 0)
    return locals()
