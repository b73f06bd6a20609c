"""The numbers for lab 01."""

import math

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    exact,
    multiples,
    require,
)

# Each text, whether parts (a), (b) and (c) accept it, and why.
_ROOMS = [
    ("A1.5", "abc", "fits exactly"),
    ("C12.0", "abc", "fits exactly"),
    ("B07.3", "abc", "fits exactly, as 0 is a digit"),
    ("AB2.4", "b", "has a letter too many, but contains `B2.4`"),
    ("C3.14", "b", "has a digit too many at the end, but contains `C3.1`"),
    ("B2.1x", "b", "has a letter at the end, but contains `B2.1`"),
    ("A12-3", "c", "has no full stop, but a bare dot matches the hyphen"),
    ("B205", "c", "has no full stop, but a bare dot matches the 0"),
    ("C4,2", "c", "has no full stop, but a bare dot matches the comma"),
    ("D1.5", "", "has no A, B or C"),
    ("a1.5", "", "has its letter in the wrong case"),
    ("A123.4", "", "has three digits between the letter and the full stop"),
    ("B.7", "", "has no digit before the full stop"),
]


def draw_pattern(dice: Dice) -> Numbers:
    texts, parts, reasons = zip(*dice.shuffled(_ROOMS)[:6], strict=True)
    require({"abc", "b", "c", ""} == set(parts))
    accepted = [[i for i, taken in enumerate(parts, 1) if part in taken] for part in "abc"]
    return locals()


def draw_top_share(dice: Dice) -> Numbers:
    gaps, other = dice.whole(20, 40, 5), dice.whole(2, 6)
    jet = 100 - gaps - other
    require(jet / (jet + other) > 0.91)
    shares = exact([jet, other, gaps]) / 100
    return locals()


def draw_copies(dice: Dice) -> Numbers:
    P = dice.wholes(1, 5, 2)
    Q, R = P + dice.wholes(1, 4, 2), P + exact([-dice.whole(1, 2), dice.whole(3, 7)])
    q, r = (Q - P) ** 2, (R - P) ** 2
    require(q[0] > r[0], sum(q) < sum(r))
    tie = (r[1] - q[1]) / (q[0] - r[0])
    require(not multiples(tie), tie < 6)
    m = math.ceil(tie)
    return locals()


def draw_flag(dice: Dice) -> Numbers:
    k, ones = dice.whole(3, 7), dice.whole(2, 10, 2)
    n = ones * (k**2 + 1)
    return locals()
