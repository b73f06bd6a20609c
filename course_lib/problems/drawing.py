"""Draw a problem's numbers. They are fractions, so that arithmetic on them is exact."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Numbers = dict[str, Any]

_MOST_TRIES = 20_000


class Dice:
    """Uses only `random()`, whose stream Python keeps the same in every version.

    So the numbers printed in a notebook are those that a student's own library checks.
    """

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def pick(self, choices: Sequence[Item]) -> Item:
        return choices[int(self._random() * len(choices))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())

    def whole(self, low: int, high: int, step: int = 1) -> Fraction:
        """From `low` to `high`, both included."""
        return Fraction(self.pick(range(low, high + 1, step)))

    def wholes(self, low: int, high: int, *shape: int) -> Any:
        return exact([self.whole(low, high) for _ in range(math.prod(shape))]).reshape(shape)

    def distinct(self, low: int, high: int, count: int) -> Any:
        return exact(self.shuffled(range(low, high + 1))[:count])

    def rising(self, low: int, high: int, count: int) -> Any:
        return np.sort(self.distinct(low, high, count))

    def around(self, mean: Fraction, reach: int, count: int) -> Any:
        """Whole numbers with this mean, not all equal, and within `reach` of it."""
        while True:
            misses = self.wholes(-reach, reach, count - 1)
            if any(misses) and abs(sum(misses)) <= reach:
                return mean + exact([*misses, -sum(misses)])


class _Unpleasant(Exception):
    """These numbers would spoil the problem."""


def require(*conditions: Any) -> None:
    """Draw again unless all of these hold."""
    if not all(conditions):
        raise _Unpleasant


def pleasant(draw: Callable[[Dice], Numbers], dice: Dice) -> Numbers:
    """The first numbers that meet all that `draw` requires."""
    for _ in range(_MOST_TRIES):
        try:
            return draw(dice)
        except _Unpleasant:
            continue
    raise ValueError(f"{draw.__name__} refused {_MOST_TRIES} draws: it requires too much")


def exact(values: Any) -> Any:
    """An array of fractions."""
    return np.frompyfunc(Fraction, 1, 1)(np.array(values, dtype=object))


def multiples(values: Any, of: Fraction | int = 1) -> bool:
    return all(value % of == 0 for value in np.ravel(values))


def all_differ(values: Iterable[Any]) -> bool:
    return len(set(listed := list(values))) == len(listed)


def sqrt(value: Any) -> Any:
    """A fraction if the root is one, and otherwise a float."""
    square = Fraction(value)
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return root if root**2 == square else math.sqrt(square)


def is_square(value: Fraction) -> bool:
    return isinstance(sqrt(value), Fraction)


def mean(values: Any) -> Any:
    """Of numbers, or of the rows of a table."""
    return sum(values) / Fraction(len(values))


def scatter(values: Any) -> Any:
    """The sum of the squared distances from numbers, or rows, to their mean."""
    return np.sum((exact(values) - mean(values)) ** 2)
