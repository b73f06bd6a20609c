"""What the failing inputs have in common, and the passing ones lack."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.cases import Case

_ODDS_FOR_A_TRAIT, _ODDS_FOR_A_BOUND = 60, 200
"""In how many ways the inputs could have been split, for one split to be more than chance."""


def pattern(parameters: list[str], failing: Sequence[Case], passing: Sequence[Case]) -> str:
    """A sentence, or ""."""
    if not passing:
        return ""
    bad, good = (
        [dict(zip(parameters, case.arguments, strict=False)) for case in cases]
        for cases in (failing, passing)
    )
    odds = math.comb(len(bad) + len(good), len(bad))
    in_all = set.intersection(*(set(_traits(inputs)) for inputs in bad))
    shared = sorted(in_all.difference(*map(_traits, good)))
    # Nothing else can be said of an empty input, so once is enough.
    found = [trait for trait in shared if trait.endswith("is empty")]
    found = found or (shared if is_more_than_chance(failing, passing) else [])
    found = found or (list(_bounds(bad, good)) if odds >= _ODDS_FOR_A_BOUND else [])
    if not found or len(found) > 2:
        return ""
    tried = len(bad) + len(good)
    return f"Of the {tried} inputs tried, it fails on just those in which {' and '.join(found)}."


def is_more_than_chance(failing: Sequence[Case], passing: Sequence[Case]) -> bool:
    """Whether it tells anything that a trait holds of all the one, and of none of the other."""
    return math.comb(len(failing) + len(passing), len(failing)) >= _ODDS_FOR_A_TRAIT


def _traits(inputs: dict[str, Any]) -> Iterator[str]:
    for name, value in inputs.items():
        with suppress(TypeError, ValueError):
            yield from (f"`{name}` {trait}" for trait in _traits_of(value))
        for other, items in inputs.items():
            if isinstance(value, int | float | str) and isinstance(items, list | tuple) and items:
                yield f"`{name}` is {'' if value in items else 'not '}in `{other}`"
                with suppress(TypeError, ValueError):  # `float` refuses most text.
                    if float(value) > max(items):
                        yield f"`{name}` is greater than all of `{other}`"
                    if value < min(items):
                        yield f"`{name}` is less than all of `{other}`"
            if type(value) is int and isinstance(items, list | tuple) and value > len(items):
                yield f"`{name}` is greater than the length of `{other}`"


def _traits_of(value: Any) -> Iterator[str]:
    if isinstance(value, bool) or value is None:
        yield f"is {value}"
    elif isinstance(value, int | float):
        yield "is 0" if value == 0 else "is negative" if value < 0 else "is positive"
    elif len(value) == 0:
        yield "is empty"
    elif isinstance(value, str):
        yield from ["has capitals"] if value != value.lower() else []
        yield from ["has spaces"] if " " in value else []
    else:
        yield from ["has one item"] if len(value) == 1 else []
        if isinstance(value, list | tuple):
            yield f"has an {'odd' if len(value) % 2 else 'even'} length"
        if isinstance(value, list | tuple) or np.ndim(value) == 1:
            items = list(value)
            yield from ["has repeated items"] if len(set(map(repr, items))) < len(items) else []
            with suppress(TypeError, ValueError):
                yield from ["is not in rising order"] if items != sorted(items) else []
        if codec.is_pandas(value, "DataFrame", "Series"):
            yield from ["has missing values"] if value.isna().to_numpy().any() else []
            if list(value.index) != list(range(len(value))):
                yield "has row labels other than 0, 1, 2, …"
        elif (array := np.asarray(value)).dtype.kind in "if":
            yield from ["has missing values"] if np.isnan(array).any() else []
            yield from ["has negative numbers"] if (array < 0).any() else []
            if isinstance(value, np.ndarray) and array.dtype.kind == "i":
                yield "holds integers"


def _bounds(bad: list[dict[str, Any]], good: list[dict[str, Any]]) -> Iterator[str]:
    """Of numbers alone. Most faults show more often in longer inputs, so length says little."""
    for name in bad[0]:
        failing, passing = ([inputs.get(name) for inputs in side] for side in (bad, good))
        numbers: list[list[Any]] = [failing, passing]
        if all(type(value) in (int, float) for value in failing + passing):
            if min(numbers[0]) > max(numbers[1]):
                yield f"`{name}` > {max(numbers[1]):g}"
            if max(numbers[0]) < min(numbers[1]):
                yield f"`{name}` < {min(numbers[1]):g}"
