"""The numbers for lab 02."""

from fractions import Fraction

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


def draw_score(dice: Dice) -> Numbers:
    train, test = 10 * dice.around(dice.whole(6, 9), 4, 3), 10 * dice.around(dice.whole(6, 9), 3, 4)
    predicted = exact([*train, mean(train)])
    errors = (test - predicted) ** 2
    require(
        all_differ(train),
        1 < sum(errors) / scatter(test) < 3,
        multiples(sum(errors) / scatter(test), Fraction(1, 20)),
    )
    return locals()


def draw_codings(dice: Dice) -> Numbers:
    counts, mu = (
        10 * exact(dice.shuffled(dice.pick([(1, 2, 7), (1, 3, 6), (2, 3, 5)]))),
        10 * dice.around(dice.whole(13, 17), 5, 3),
    )
    overall = counts @ mu / 100
    require(all_differ([*mu, mean(mu), overall]))
    return locals()


def draw_smoothing(dice: Dice) -> Numbers:
    p, n, m = dice.whole(100, 150, 10), dice.whole(4, 9), dice.whole(2, 6)
    a, b = p + dice.whole(40, 120, 10), p + dice.whole(20, 50, 10)
    require(a - p < n * (b - p), a > b)
    codes = [(a + m * p) / (1 + m), (n * b + m * p) / (n + m), p]
    tie = n * (a - b) / (n * (b - p) - (a - p))
    require(multiples(codes), multiples(tie, Fraction(1, 2)), tie != m)
    return locals()


def draw_cross_fit(dice: Dice) -> Numbers:
    y = 10 * dice.distinct(3, 20, 6)
    require(
        multiples([mean(y[:3]), mean(y[[0, 1, 3]])]), mean(y[:3]) != mean(y), mean(y[:2]) != y[2]
    )
    return locals()
