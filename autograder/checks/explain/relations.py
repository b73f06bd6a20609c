"""How a wrong result relates to the expected one, where that holds on every input tried."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.cases import Case, Check
from autograder.checks.compare import Comparison, Together, difference
from autograder.checks.describe import show
from autograder.checks.transformers import shown_part

Row = tuple[dict[str, Any], Any, Any]
"""The inputs by name, what was expected, and what came."""

_FEWEST = 3
"""With fewer wrong results, a relation may well be chance."""

_REVERSIBLE: dict[str, Callable[[Any], Any]] = {
    "has the wrong sign": np.negative,
    "is the square of the expected one": np.square,
    "is the square root of the expected one": np.sqrt,
    "is 1 divided by the expected one": lambda e: 1 / e,
    "is 1 minus the expected one": lambda e: 1 - e,
    "is the expected one transposed": np.transpose,
}
_LOSSY: dict[str, Callable[[Any], Any]] = {
    "is the absolute value of the expected one": np.abs,
    "is the expected one with its fractions cut off": np.trunc,
    "is the expected one rounded down": np.floor,
    "is the expected one rounded up": np.ceil,
    "is the expected one, rounded": np.round,
    **{f"is rounded to {n} decimals": lambda e, n=n: np.round(e, n) for n in (1, 2, 3, 4)},
    "is the sum of the expected values": np.sum,
    "is the mean of the expected values": np.mean,
}
_RESHAPED = "has the right numbers, in another shape"
_OF_LISTS: dict[str, Callable[[Any, Any], bool]] = {
    "is the expected one in reverse": lambda e, g: g == e[::-1],
    "has the right items, in another order": lambda e, g: sorted(g) == sorted(e),
    "lacks the last item": lambda e, g: g == e[:-1],
    "lacks the first item": lambda e, g: g == e[1:],
    "has one item too many at the end": lambda e, g: g[:-1] == e,
    "has one item too many at the start": lambda e, g: g[1:] == e,
    "holds only the first of the expected items": lambda e, g: g == e[:1],
    "holds only the last of the expected items": lambda e, g: g == e[-1:],
    "has the right items, but not the right number of each": lambda e, g: (
        set(g) == set(e) and len(g) != len(e)
    ),
    "stops short of the expected one": lambda e, g: len(g) > 0 and g == e[: len(g)],
    "begins with the expected items, and then goes on": lambda e, g: g[: len(e)] == e != [],
}


def relation(check: Check, results: Sequence[tuple[Case, Any]]) -> str:
    """A sentence, or "". `results` are the failing cases, each with what was returned."""
    if not (rows := _rows(check, results)):
        return ""
    with np.errstate(all="ignore"):
        if isinstance(check.compare, Together):
            return _of_parts(check.compare, rows)
        said = _first(rows)
    return said and f"On every input that fails, your result {said}."


def is_reversible(check: Check, results: Sequence[tuple[Case, Any]]) -> bool:
    """Whether the results are off by a step, such as a factor, that a later line could undo."""
    unlike_numbers = suppress(TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
    with np.errstate(all="ignore"), unlike_numbers:
        return bool(set(_as_numbers(_rows(check, results))) - {*_LOSSY, _RESHAPED})
    return False


def _rows(check: Check, results: Sequence[tuple[Case, Any]]) -> list[Row]:
    """It is [] if they are too few, or too alike, to show a relation."""
    rows = [
        (
            dict(zip(check.parameters, case.arguments, strict=False)),
            shown_part(check.compare, case.expected),
            shown_part(check.compare, got),
        )
        for case, got in results
    ]
    are_varied = len({codec.fingerprint(expected) for _, expected, _ in rows}) > 1
    return rows if len(rows) >= _FEWEST and are_varied else []


def _of_parts(compare: Together, rows: list[Row]) -> str:
    size = len(compare.parts)
    if not all(isinstance(got, list | tuple) and len(got) == size for _, _, got in rows):
        return ""
    if not any(difference(compare, expected, got[::-1]) for _, expected, got in rows):
        return f"Your results are right, but in the wrong order: return {', '.join(compare.parts)}."
    parts: dict[str, tuple[Comparison, list[Row]]] = {
        name: (part, [(inputs, expected[i], got[i]) for inputs, expected, got in rows])
        for i, (name, part) in enumerate(compare.parts.items())
    }
    wrong = [n for n, (part, of) in parts.items() if any(difference(part, e, g) for _, e, g in of)]
    if not wrong:
        return ""
    said = _first(parts[wrong[0]][1])
    right = ", ".join(f"`{name}`" for name in parts if name not in wrong)
    sentences = [right and f"Right on every input: {right}.", said and f"Your `{wrong[0]}` {said}."]
    return " ".join(filter(None, sentences))


def _first(rows: list[Row]) -> str:
    if any(got is None or isinstance(got, codec.Opaque) for _, _, got in rows):
        return ""
    for relate in (_to_the_inputs, _as_numbers, _as_positions, _as_text, _as_tables, _as_lists):
        with suppress(TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            if said := next(relate(rows), ""):
                return said
    return ""


def _to_the_inputs(rows: list[Row]) -> Iterator[str]:
    if len({codec.fingerprint(got) for _, _, got in rows}) == 1:
        yield f"is the same: {' '.join(show(rows[0][2]).split())[:60]}"
    for name in rows[0][0]:
        if all(codec.fingerprint(inputs[name]) == codec.fingerprint(g) for inputs, _, g in rows):
            yield f"is just `{name}`, unchanged"


def _as_numbers(rows: list[Row]) -> Iterator[str]:
    pairs = [(_numbers(expected), _numbers(got)) for _, expected, got in rows]

    def holds(change: Callable[..., Any], *extras: Sequence[Any]) -> bool:
        changed = map(change, (expected for expected, _ in pairs), *extras)
        return all(map(_close, changed, (got for _, got in pairs)))

    if holds(lambda e: e):
        return
    yield from (said for said, change in (_REVERSIBLE | _LOSSY).items() if holds(change))
    if all(_close(expected.ravel(), got.ravel()) for expected, got in pairs):
        yield _RESHAPED
    expected, got = (np.concatenate([a.ravel() for a in side]) for side in zip(*pairs, strict=True))
    at = np.nanargmax(np.abs(expected))
    factor, offset = got[at] / expected[at], got[at] - expected[at]
    if math.isfinite(factor) and factor and holds(lambda e: e * factor):
        yield f"is {factor:.4g} times the expected one"
    if math.isfinite(offset) and holds(lambda e: e + offset):
        yield f"is {abs(offset):.4g} too {'high' if offset > 0 else 'low'}"
    for name in rows[0][0]:
        with suppress(TypeError, ZeroDivisionError):
            counts = [len(inputs[name]) for inputs, _, _ in rows]
            factors: dict[str, Callable[[Any, int], Any]] = {
                "n": lambda e, n: e * n,
                "1/n": lambda e, n: e / n,
                "n/(n - 1)": lambda e, n: e * n / (n - 1),
                "(n - 1)/n": lambda e, n: e * (n - 1) / n,
            }
            for text in (text for text, change in factors.items() if holds(change, counts)):
                yield f"is {text} times the expected one, where n is the length of `{name}`"


def _numbers(value: Any) -> Any:
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if (array := np.asarray(codec.unlabelled(value))).dtype.kind not in "iuf":
        raise TypeError
    return array.astype(float)


def _close(a: Any, b: Any) -> bool:
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-6, atol=1e-9, equal_nan=True)


def _as_positions(rows: list[Row]) -> Iterator[str]:
    for name, value in rows[0][0].items():
        axes = {"index": "rows' labels", "columns": "columns' names"}
        for axis, labels in axes.items() if codec.is_pandas(value, "DataFrame", "Series") else ():
            with suppress(TypeError, LookupError, AttributeError):
                found = ((getattr(i[name], axis)[np.ravel(g)], e) for i, e, g in rows)
                if all(_items(list(a)) == _items(np.ravel(e)) for a, e in found):
                    yield f"holds positions in `{name}`, where the {labels} are wanted"


def _as_text(rows: list[Row]) -> Iterator[str]:
    if all(isinstance(got, str) and got == str(expected) for _, expected, got in rows):
        yield "is the right value, but as text"
    if all(got.lower() == expected.lower() for _, expected, got in rows):
        yield "differs only in upper and lower case"
    if all("".join(got.split()) == "".join(expected.split()) for _, expected, got in rows):
        yield "differs only in its spaces"


def _as_lists(rows: list[Row]) -> Iterator[str]:
    pairs = [(_items(expected), _items(got)) for _, expected, got in rows]
    if all(expected != got for expected, got in pairs):
        yield from (said for said, test in _OF_LISTS.items() if all(test(*p) for p in pairs))


def _items(value: Any) -> list[str]:
    if not isinstance(value := codec.unlabelled(value), list | tuple | str | np.ndarray):
        raise TypeError
    return [show(item) for item in value]


def _as_tables(rows: list[Row]) -> Iterator[str]:
    """Series too: the values may be right, and only their labels wrong."""
    if all(
        show(e.to_numpy()) == show(g.to_numpy()) and not e.index.equals(g.index) for _, e, g in rows
    ):
        yield "has the right values in the right order, under the wrong row labels"
    differ = [[c for c in e.columns if show(e[c]) != show(g[c])] for _, e, g in rows]
    if len(differ[0]) == 1 < rows[0][1].shape[1] and all(d == differ[0] for d in differ):
        yield f"differs only in the column {show(differ[0][0])}"
