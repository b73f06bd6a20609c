"""The numbers for lecture 06."""

from itertools import combinations
from typing import Any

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


def _merges(D: Any, linkage: Any) -> list[Numbers]:
    clusters, merges = list("ABCDE"), []
    while len(clusters) > 1:
        options = []
        for left, right in combinations(sorted(clusters), 2):
            across = [D["ABCDE".index(i), "ABCDE".index(j)] for i in left for j in right]
            options.append(
                {"left": left, "right": right, "across": across, "height": linkage(across)}
            )
        merges.append(best := min(options, key=lambda option: option["height"]))
        clusters = [each for each in clusters if each not in (best["left"], best["right"])]
        clusters.append("".join(sorted(best["left"] + best["right"])))
    return merges


def draw_two_trees(dice: Dice) -> Numbers:
    # No distance is over twice another, so that no detour is shorter than going direct.
    D = exact(np.zeros((5, 5)))
    D[np.triu_indices(5, 1)] = dice.distinct(10, 20, 10)
    D += D.T
    single, complete = _merges(D, min), _merges(D, max)
    require(single[-1]["left"] != complete[-1]["left"])
    return locals()


def draw_average(dice: Dice) -> Numbers:
    (a, b), c = dice.distinct(1, 8, 2), dice.whole(2, 5)
    ab, ac, bc = dice.rising(6, 20, 3)
    top = (a * ac + b * bc) / (a + b)
    require(multiples(top), min(a, b) > 1, bc <= ab + ac)
    return locals()


def draw_reading(dice: Dice) -> Numbers:
    heights = dice.rising(1, 20, 5)
    members, left, tree = [[point] for point in range(6)], list(range(6)), []
    for height in heights:
        first, second, *left = dice.shuffled(left)
        left.append(len(members))
        members.append(sorted(members[first] + members[second]))
        tree.append([*sorted([first, second]), height, len(members[-1])])
        if len(left) == 3:
            sizes = sorted((len(members[each]) for each in left), reverse=True)
    ranges = np.diff(heights)
    require(ranges[2] > 1, all_differ(ranges))
    cut, k = heights[2] + 1, 5 - int(ranges.argmax())
    meeting = next(h for h, made in zip(heights, members[6:], strict=True) if {0, 5} <= set(made))
    return locals()


def draw_ward(dice: Dice) -> Numbers:
    gap = dice.whole(4, 12, 2)
    left, right = gap + dice.rising(1, 6, 2)
    x = dice.whole(0, 4) + np.cumsum(exact([0, left, gap, right]))
    middle = mean(x[1:3])
    rises = [gap**2 / 2, (middle - x[0]) ** 2 * 2 / 3, (x[3] - mean(x[:3])) ** 2 * 3 / 4]
    best = scatter(x[:2]) + scatter(x[2:])
    require(multiples([mean(x[:3]), 2 * mean(x)]), best < rises[0] + rises[1])
    return locals()
