"""Draw an exercise's test cases. The result is data alone, with none of the author's code."""

import hashlib
import inspect
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from autograder.checks import codec
from autograder.checks.budget import OverBudget, lines_allowed, require_within
from autograder.checks.compare import Comparison, difference
from autograder.checks.compare_tables import Table
from autograder.checks.exercise import EdgeCase, Exercise, Mistake
from autograder.checks.own_tests import Satisfies, one_of_many
from autograder.checks.raising import error_names, raised
from autograder.checks.transformers import PARAMETERS, Transformer, result_of

VISIBLE_SEED = "visible"
ORDINARY_SIZES = tuple(range(1, 13))
EDGE_SIZES = (1, 2, 3, 6)
BUDGET_SIZES = (12,)
EXAMPLE_SIZES = (1, 2, 3, 4) * 10


@dataclass(frozen=True)
class Case:
    arguments: tuple[Any, ...]
    expected: Any
    mistaken: dict[str, Any]
    """What each named mistake returns. One that merely crashes here has no entry."""
    max_lines: int = 0
    """How many lines of Python the answer may run, if that is limited."""


@dataclass(frozen=True)
class CaseGroup:
    """The ordinary inputs, or one edge case. With no points of its own it is required."""

    title: str
    points: float
    cases: list[Case]


@dataclass(frozen=True)
class Check:
    name: str
    parameters: list[str]
    points: float
    compare: Comparison
    groups: list[CaseGroup]
    """The required groups come first."""
    hints: list[str]
    banned: list[str]
    may_change_inputs: bool
    foundations: list[str]
    advice: dict[str, str]
    library_module: str | None
    """The module that holds the reference, when students have it."""
    reads: str = ""
    """How the answer is read, if it is a variable and not a function: see `kinds/reading.py`."""
    sealed: bool = False
    """Whether it holds no answer, and so can tell only whether the student's is well formed."""
    terms: list[str] = field(default_factory=list)
    """What its test cell says of how a variable earns its points."""

    @property
    def asks_for_a_class(self) -> bool:
        return isinstance(self.compare, Transformer)


class DrawsItself(Protocol):
    """A question whose answer is a variable: see `kinds/question.py`."""

    def draw(self, seed: str, withheld: tuple[str, ...]) -> Check: ...


def draw_check(
    exercise: Exercise | DrawsItself,
    seed: str = VISIBLE_SEED,
    *,
    also_banned: tuple[str, ...] = (),
    sizes: tuple[int, ...] | None = None,
    with_mistakes: bool = True,
    only: str | None = None,
) -> Check:
    """Draw the cases that `seed` determines, and run the reference and the mistakes on them.

    Given the title of one group in `only`, the others are left empty.
    """
    if not isinstance(exercise, Exercise):
        return exercise.draw(seed, also_banned)
    is_secret = seed != VISIBLE_SEED and sizes is None
    compare = exercise.compare
    if isinstance(compare, Satisfies) and seed == VISIBLE_SEED:
        compare = Satisfies(compare.test)

    def draw_cases(kind: EdgeCase, usual: tuple[int, ...], mistakes: list[Mistake]) -> list[Case]:
        cases: list[Case] = []
        if only not in (None, kind.title):
            return cases
        for index, size in enumerate(BUDGET_SIZES if kind.budget else sizes or usual):
            digest = hashlib.sha256(f"{seed}/{exercise.name}/{kind.title}/{index}".encode())
            case = _draw_case(exercise, kind, np.random.default_rng(list(digest.digest())), size)
            case.mistaken.update(_run_mistakes(mistakes, case))
            cases.append(case)
        return cases

    mistakes = exercise.mistakes if with_mistakes else []
    ordinary = draw_cases(EdgeCase("", exercise.inputs), ORDINARY_SIZES, mistakes)
    if exercise.hidden_inputs and is_secret:
        further = EdgeCase("hidden_inputs", exercise.hidden_inputs)
        ordinary += draw_cases(further, ORDINARY_SIZES, mistakes)
    # An answer reaches an edge case only by passing the ordinary inputs, and so must a mistake.
    subtle = [
        mistake
        for mistake in mistakes
        if not any(difference(compare, c.expected, c.mistaken.get(mistake.name)) for c in ordinary)
    ]

    def draw_edge_case(edge: EdgeCase) -> CaseGroup:
        # Where errors count, a missing result would be taken for one.
        tried = mistakes if edge.raises or edge.budget else subtle
        return CaseGroup(edge.title, edge.points, draw_cases(edge, EDGE_SIZES, tried))

    edges = sorted(exercise.edge_cases, key=lambda edge: edge.points > 0)
    return Check(
        name=exercise.name,
        parameters=PARAMETERS
        if exercise.asks_for_a_class
        else list(inspect.signature(exercise.reference).parameters),
        points=exercise.points,
        compare=compare,
        groups=[CaseGroup("", 0, ordinary), *map(draw_edge_case, edges)],
        hints=list(exercise.hints),
        banned=[*also_banned, *exercise.banned],
        may_change_inputs=exercise.may_change_inputs,
        foundations=exercise.foundations,
        advice={mistake.name: mistake.advice for mistake in exercise.mistakes},
        library_module=exercise.reference.__module__ if exercise.in_library else None,
    )


def each_case(check: Check) -> list[Check]:
    """A variable's check as one for each of its cases, which is how they are judged."""
    cases = (case for group in check.groups for case in group.cases)
    return [replace(check, groups=[CaseGroup("", 0, [case])]) for case in cases]


def draw_examples(
    exercise: Exercise, also_banned: tuple[str, ...] = (), only: str | None = None
) -> Check:
    """Small cases, neither visible nor hidden, among which to find one that shows a failure."""
    return draw_check(exercise, "examples", also_banned=also_banned, sizes=EXAMPLE_SIZES, only=only)


def _draw_case(exercise: Exercise, kind: EdgeCase, rng: np.random.Generator, size: int) -> Case:
    """`kind` has no title for the ordinary inputs."""
    where = f"{kind.title!r} at size {size}" if kind.title else f"an ordinary input of size {size}"

    def slip(remedy: str) -> ValueError:
        return ValueError(f"{exercise.name}: {remedy}")

    try:
        arguments = codec.copy(kind.inputs(rng, size))
    except Exception as error:
        raise slip(f"drawing {where} raised {error!r}. Make it work at sizes 1 to 12.") from error
    if isinstance(arguments, codec.Opaque):
        raise slip(f"{where} is {arguments.description}. Draw a smaller one, of plain data.")
    try:
        with _quietly():
            result = result_of(exercise.reference, arguments)
    except Exception as error:
        if kind.raises and isinstance(error, kind.raises):
            return Case(arguments, raised(kind.raises), {})
        raise slip(
            f"the reference raised {error!r} on {where}. Mend it, or have the inputs return a "
            "tuple of its arguments. An input that should raise is an edge case with `raises`."
        ) from error
    if kind.raises:
        raise slip(f"the reference raises no {kind.raises.__name__} on {where}. Mend one of them.")
    if opaque := _opaque_part(codec.encode(result)):
        raise slip(
            f"the reference's result holds {opaque}, which no check can compare. "
            "Return numbers, text or tables, such as a model's predictions."
        )
    expected = one_of_many(result, arguments) if isinstance(exercise.compare, Satisfies) else result
    if complaint := _own_fault(exercise.compare, expected, result):
        raise slip(f"the reference fails its check. {complaint}")
    with _quietly():
        allowed = lines_allowed(exercise.reference, arguments, kind.budget) if kind.budget else 0
    if allowed and max(codec.size(arguments), codec.size(result)) <= allowed:
        raise slip(
            f"a loop would meet the budget of {kind.title!r}, {allowed:,} lines. Draw an input "
            "or a result with more numbers than that, and keep loops out of the reference."
        )
    return Case(arguments, expected, {}, allowed)


@contextmanager
def _quietly() -> Iterator[None]:
    """A solution may print or warn, as a student's may."""
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        yield


def _opaque_part(encoded: Any) -> str:
    """What the first part that is not plain data is. It would equal any other of its type."""
    match encoded:
        case {"opaque": str(description)}:
            return description
        case {"generator": str()}:
            return "an object of type Generator"
        case {"array": _}:
            return ""
        case dict() | list():
            parts = encoded.values() if isinstance(encoded, dict) else encoded
            return next(filter(None, map(_opaque_part, parts)), "")
    return ""


def _own_fault(compare: Comparison, expected: Any, result: Any) -> str | None:
    if not isinstance(compare, Transformer):
        return difference(compare, expected, result)
    broken_rule = next(iter(compare.faults(result).values()), None)
    return broken_rule or difference(Table(), result["table"], result["table"])


def _run_mistakes(mistakes: list[Mistake], case: Case) -> dict[str, Any]:
    results = {}
    for mistake in mistakes:
        function = mistake.function
        try:
            with _quietly():
                require_within(function, case.arguments, case.max_lines)
                results[mistake.name] = result_of(function, case.arguments)
        except Exception as error:  # Wrong code may well crash on some inputs.
            if error_names(case.expected) or isinstance(error, OverBudget):
                results[mistake.name] = raised(type(error))
    return results
