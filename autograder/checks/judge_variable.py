"""Judge what was read of a variable: the answer to a `Value`, `Choice`, `Plot` or `Model`."""

from dataclasses import replace
from typing import Any

from autograder.checks.calling import Outcome
from autograder.checks.cases import Case, Check
from autograder.checks.compare import difference
from autograder.checks.describe import show, show_both
from autograder.checks.kinds.marking import Options, Predictions
from autograder.checks.kinds.shows import Shows
from autograder.checks.kinds.sketch import side_by_side
from autograder.checks.verdict import Problem

Assessment = tuple[list[Problem], str]
"""What is wrong, and a note to show even if nothing is."""


def assess(check: Check, case: Case, outcome: Outcome) -> Assessment:
    name, compare, got = check.name, check.compare, outcome.value
    if outcome.kind == "not-attempted":
        missing = (
            f"There is no variable `{name}`. Did its cell run without an error, and is the name "
            "spelled this way?"
        )
        return [Problem("", missing)], missing
    if outcome.kind == "stopped":
        return [Problem("", f"`{name}` was stopped. {outcome.detail}", stopped=outcome.detail)], ""
    if outcome.kind != "returned":
        doing = "Predicting with" if check.reads == "model" else "Reading"
        message = f"{doing} `{name}` raised {outcome.detail}"
        return [Problem("", message, raised=True, lacks=outcome.lacks)], ""
    if got is None:
        message = f"`{name}` is None, which is what `print` and `plt.show()` return."
        return [Problem("", message)], ""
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
        problem = replace(problem, expected=expected, got=shown)
    alike = (m for m, value in case.mistaken.items() if _is_like(check, value, got))
    return [_named(check, problem, next(alike, ""))], ""


def _is_like(check: Check, mistaken: Any, got: Any) -> bool:
    """Both ways round, since a figure passes with more in it than was asked for."""
    pairs = ((mistaken, got), (got, mistaken))
    is_same = check.reads == "value" and show(mistaken) == show(got)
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
