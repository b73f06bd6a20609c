"""Drop rows from a failing input for as long as it shows the same fault.

A smaller input may break a rule that the exercise never states. So it counts only if the
reference and the mended answer agree on it: then it is fair, and fails by that very slip.
"""

import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.cases import Case
from autograder.checks.describe import show
from autograder.checks.exercise import Function
from autograder.checks.explain.bench import Bench, Code, Run
from autograder.checks.judge import complaint
from autograder.checks.transformers import result_of

_SMALL_ENOUGH = 3
_MOST_STEPS = 120_000
_MOST_TRIES = 25
_MOST_CALLS = 200_000


def shrunk(bench: Bench, case: Case, failure: Run, mended: Code, reference: Function) -> Case:
    until, tries = bench.spent + _MOST_STEPS, iter(range(_MOST_TRIES))
    steps = 20_000 + 6 * int(failure.notes["steps"])
    smaller = _smaller(case.arguments)
    while (arguments := next(smaller, None)) and bench.spent < until:
        if next(tries, None) is None:
            break
        candidate = Case(arguments, None, {})
        own, right = (bench.run(candidate, code, steps).outcome for code in (bench.code, mended))
        is_alike = own.kind == failure.outcome.kind and (
            own.detail.partition(":")[0] == failure.outcome.detail.partition(":")[0]
        )
        if (
            not is_alike
            or right.kind != "returned"
            or has_gaps(own.value) > has_gaps(failure.outcome.value)
        ):
            continue
        candidate = Case(arguments, _expected(reference, arguments), {})
        is_fair = candidate.expected is not None and has_gaps(candidate.expected) <= has_gaps(
            case.expected
        )
        check = bench.check
        if is_fair and complaint(check, candidate, own) and not complaint(check, candidate, right):
            case, smaller = candidate, _smaller(arguments)
    return case


def _smaller(arguments: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    """Arguments of one length are taken to belong together, as X and its labels do."""
    count = max(map(_length, arguments), default=0)
    size = count // 2 if count > _SMALL_ENOUGH else 0
    while size:
        for start in reversed(range(0, count, size)):
            rows = [row for row in range(count) if not start <= row < start + size]
            yield tuple(_rows(a, rows) if _length(a) == count else a for a in arguments)
        size //= 2


def _length(value: Any) -> int:
    has_rows = isinstance(value, list | np.ndarray) or codec.is_pandas(value, "DataFrame", "Series")
    return len(value) if has_rows else 0


def _rows(value: Any, rows: list[int]) -> Any:
    if isinstance(value, list):
        return [value[row] for row in rows]
    if not isinstance(value, np.ndarray):
        return value.iloc[rows]
    is_square = value.shape == (len(value),) * 2
    return value[np.ix_(rows, rows)] if is_square else value[rows]


def has_gaps(value: Any) -> bool:
    return bool(re.search(r"\b(nan|NaN|NaT|NA)\b", show(value)))


def _expected(reference: Function, arguments: tuple[Any, ...]) -> Any:
    """None if the reference raises, warns or does not end."""
    left = iter(range(_MOST_CALLS))

    def count(frame: Any, *_: Any) -> Any:
        next(left)
        return count if frame.f_globals.get("__name__") == reference.__module__ else None

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        with warnings.catch_warnings(action="error"):
            return result_of(reference, arguments)
    except Exception:
        return None
    finally:
        sys.settrace(previous)
