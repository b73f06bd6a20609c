"""Judge what was read of a variable: the answer to a `Value`, `Choice`, `Plot` or `Model`."""

from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.calling import Outcome
from autograder.checks.cases import Case, Check
from autograder.checks.codec import fingerprint, is_pandas
from autograder.checks.compare import Mismatch, Numbers, difference
from autograder.checks.describe import show_both
from autograder.checks.kinds.marking import Options, Predictions
from autograder.checks.kinds.shows import Shows
from autograder.checks.kinds.sketch import side_by_side
from autograder.checks.verdict import Problem

Assessment = tuple[list[Problem], str]
"""What is wrong, and a note to show even if nothing is."""


def assess(check: Check, case: Case, outcome: Outcome) -> Assessment:
    problems, note = _assess(check, case, outcome)
    if outcome.detail not in check.banned:
        return problems, note
    warning = (
        f"This notebook imports `{outcome.detail}`, which holds this homework's answers. "
        "Grading runs without it, so an answer that uses it earns nothing."
    )
    if outcome.kind == "undefined":  # That is the likely cause, so it comes first.
        return [Problem("", f"{warning}\n{note}")], f"{warning}\n{note}"
    return problems, f"{note}\n{warning}".strip()


def _assess(check: Check, case: Case, outcome: Outcome) -> Assessment:
    name, compare, got = check.name, check.compare, outcome.value
    if outcome.kind == "not-attempted":
        return [Problem("", f"`{name}` reached `raise NotImplementedError()`.")], ""
    if outcome.kind == "undefined":
        missing = (
            f"There is no variable `{name}`. Did its cell run without an error, and is the name "
            "spelled this way?"
        )
        return [Problem("", missing)], missing
    if outcome.kind == "stopped":
        return [Problem("", f"`{name}` was stopped. {outcome.detail}", stopped=outcome.detail)], ""
    if outcome.kind == "banned":
        return [Problem("", f"`{name}` may not call `{outcome.detail}`.")], ""
    if outcome.kind != "returned":
        doing = "Predicting with" if check.reads == "model" else "Reading"
        failure = f"{doing} `{name}` raised {outcome.detail}"
        return [Problem("", failure, raised=True, lacks=outcome.lacks)], ""
    if got is None:
        return [Problem("", f"`{name}` is None, as `print` and `plt.show()` return.")], ""
    if check.reads == "value":
        got = shaped_like(case.expected, got)
    message = difference(compare, case.expected, got)
    if isinstance(compare, Predictions) and not message:
        return _scored(check, compare, case, got)
    if isinstance(compare, Options) and compare.reasons:
        return _chosen(compare, case.expected, got, message)
    if not message:
        return [], ""
    problem = Problem("", message)
    if isinstance(compare, Shows):
        problem = replace(problem, picture=side_by_side(case.expected, got))
    elif check.reads == "value" and not check.sealed:
        expected, shown = show_both(case.expected, got)
        if _is_rounded(compare, case.expected, got):
            message = "It is right, but rounded too far. Keep more decimals."
        problem = Problem("", message, expected=expected, got=shown)
    alike = (m for m, value in case.mistaken.items() if _is_like(check, value, got))
    return [_named(check, problem, next(alike, ""))], ""


def shaped_like(expected: Any, got: Any) -> Any:
    """The same content in our form, where theirs is another usual one.

    A lone row or column counts as a vector, and a lone entry as a number or a text.
    """
    if is_pandas(expected, "DataFrame", "Series"):
        got = _labelled_like(expected, got)
    if is_pandas(got, "DataFrame") and not is_pandas(expected, "DataFrame") and got.shape[1] == 1:
        got = got.iloc[:, 0]
    if isinstance(expected, str | int | float):
        is_vector = isinstance(got, list | tuple) or getattr(got, "ndim", 0) == 1
        got = next(iter(got)) if is_vector and len(got) == 1 else got
    if isinstance(expected, str) and isinstance(got, str):
        return expected if got.strip().casefold() == expected.strip().casefold() else got
    if not isinstance(expected, np.ndarray | int | float):
        return got
    array = got.to_numpy() if is_pandas(got, "Series") and np.ndim(expected) != 1 else got
    if not isinstance(array, np.ndarray) or array.squeeze().shape != np.squeeze(expected).shape:
        return got
    return array.reshape(expected.shape) if isinstance(expected, np.ndarray) else array.item()


def _labelled_like(expected: Any, got: Any) -> Any:
    """Labels may stand in the index or in a column. Values without any are taken in our order."""
    import pandas as pd

    if isinstance(got, pd.DataFrame):
        if expected.ndim == 2 and all(isinstance(c, tuple) for c in got):
            # As from `values=["cost"]` or `agg(["median"])`, whose one word adds a level.
            ways = [level for level in zip(*got, strict=False) if set(level) == set(expected)]
            got = got.set_axis(list(ways[0]), axis=1) if ways else got
        ours, theirs = expected.index.name, got.index.name
        if ours is not None and theirs is None and list(got.columns).count(ours) == 1:
            return got if expected.ndim == 2 and ours in expected else got.set_index(ours)
        if ours is None and expected.ndim == 2 and theirs in expected and theirs not in got:
            return got.reset_index()
    elif expected.ndim == 2:
        rest = [c for c in expected if c != got.index.name] if isinstance(got, pd.Series) else []
        if len(rest) == 1:
            return _labelled_like(expected, got.to_frame(rest[0]))
    elif isinstance(got, dict):
        return pd.Series(got, dtype=object).infer_objects()
    elif isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim == 1):
        column = pd.Series(list(got), dtype=object).infer_objects()
        return column.set_axis(expected.index) if len(got) == len(expected) else got
    return got


def _is_rounded(compare: Any, expected: Any, got: Any) -> bool:
    try:
        numbers = Numbers().read(got)
    except Mismatch:
        return False
    decimals = next((d for d in range(7) if np.array_equal(numbers, numbers.round(d))), 0)
    if not decimals or not hasattr(compare, "floor"):
        return False
    return not difference(replace(compare, floor=0.500001 * 10.0**-decimals), expected, got)


def _is_like(check: Check, mistaken: Any, got: Any) -> bool:
    """Both ways round, since a figure passes with more in it than was asked for."""
    pairs = ((mistaken, got), (got, mistaken))
    is_same = fingerprint(mistaken) == fingerprint(got)
    return is_same or not any(difference(check.compare, *pair) for pair in pairs)


def _named(check: Check, problem: Problem, mistake: str) -> Problem:
    return replace(problem, mistake=mistake, advice=check.advice.get(mistake, ""))


def _chosen(options: Options, right: list[str], got: Any, message: str | None) -> Assessment:
    if not message:
        return [], options.explained(right)
    if difference(options, None, got):
        return [Problem("", message)], ""
    wrong = (option for option in options.read(got) if option not in right)
    return [Problem("", message, mistake=next(wrong, ""))], options.explained(right)


def _scored(check: Check, compare: Predictions, case: Case, got: Any) -> Assessment:
    if not compare.thresholds:
        return [], ""
    score = compare.measure(case.expected, got)
    earned, rows = compare.earned(score), "training" if check.sealed else "held-out"
    result = f"On {len(case.expected)} {rows} rows its {compare.metric} is {compare.shown(score)}."
    if check.sealed:
        warning = (
            " That would earn no points. If you scale or encode the columns, do it inside the "
            "model, as a `Pipeline` does."
        )
        return [], result + ("" if earned else warning)
    if earned == check.points:
        return [], result
    alike = (m for m, value in case.mistaken.items() if list(value) == list(got))
    problem = Problem("", f"{result} {compare.terms}", costs=check.points - earned)
    return [_named(check, problem, next(alike, ""))], ""
