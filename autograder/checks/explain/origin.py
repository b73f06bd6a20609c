"""Follow the first wrong entry of a result back to the line that gave it its value."""

import ast
import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.compare import Comparison, Numbers
from autograder.checks.compare_tables import Column, Lookup, Table, Values
from autograder.checks.describe import show
from autograder.checks.explain.definition import Definition, called, changes, names_in
from autograder.checks.transformers import Transformer

_MOST_LOOKS, _MOST_ENTRIES = 5000, 2000
_ENTRY_BY_ENTRY = (Numbers, Table, Column, Lookup, Values, Transformer)
_CONVERSIONS = ("array", "asarray", "list", "tuple", "dict", "float", "int", "Series", "DataFrame")


def wrong_entries(compare: Comparison, expected: Any, got: Any) -> list[list[Any]]:
    """The keys or positions that lead to each. There are none if the two are not laid out alike."""
    found: list[list[Any]] = []
    if type(compare) not in _ENTRY_BY_ENTRY:
        return found
    with suppress(LookupError, TypeError, ValueError, OverflowError):
        # A list may stand for a Series, and then goes by position.
        if codec.is_pandas(expected, "Series") and not codec.is_pandas(got, "Series"):
            expected = list(expected)
        for path in islice(_paths(got), _MOST_ENTRIES):
            wanted, held = entry(expected, path), entry(got, path)
            are_numbers = all(isinstance(v, int | float | np.number) for v in (wanted, held))
            is_close = are_numbers and math.isclose(wanted, held, rel_tol=1e-6, abs_tol=1e-9)
            if not is_close and show(wanted) != show(held):
                found.append(path)
    return found


def returned_variable(statement: ast.stmt | None) -> str:
    """The `out` of `return out` and of `return np.array(out)`, or ""."""
    match statement:
        case ast.Return(ast.Name(name) | ast.Call(args=[ast.Name(name), *_])):
            return name
    return ""


def is_the_source(definition: Definition, last: Any, line: int, is_an_entry: bool) -> bool:
    """Whether a line, after which the result changed no more, is surely what gave it its value.

    `last` is the `return`. The line that makes a table is not, since a later one may have
    written the same value again. Nor is the last of many that add to a whole.
    """
    if isinstance(last.value, ast.Call) and called(last.value) not in _CONVERSIONS:
        return False
    name = returned_variable(last)

    def alters(node: ast.AST) -> bool:
        match node:
            case ast.Assign([target, *_]) | ast.AugAssign(target):
                is_a_part = name in names_in(target)
                return is_a_part or (isinstance(node, ast.AugAssign) and assigns(node))
        return isinstance(node, ast.Expr) and bool(changes(node, name))

    def assigns(node: ast.AST) -> bool:
        return isinstance(node, ast.Assign | ast.AugAssign) and name in names_in(node, ast.Store)

    statements = [n for n in ast.walk(definition.parents[last]) if isinstance(n, ast.stmt)]
    here = [node for node in statements if node.lineno == line]
    if len(here) != 1:
        return False
    if alters(here[0]):
        return is_an_entry
    return assigns(here[0]) and not any(map(alters, statements))


def _paths(value: Any) -> Iterator[list[Any]]:
    if codec.is_pandas(value, "DataFrame"):
        yield from ([row, column] for row in value.index for column in value.columns)
    elif isinstance(value, dict) or codec.is_pandas(value, "Series"):
        yield from ([key] for key in value.keys())  # noqa: SIM118
    elif isinstance(value, list | np.ndarray):
        yield from ([i, *path] for i, item in enumerate(value) for path in _paths(item))
    else:
        yield []


def entry(value: Any, path: list[Any]) -> Any:
    if path and codec.is_pandas(value, "DataFrame"):
        return value.loc[path[0], path[1]]
    return entry(value[path[0]], path[1:]) if path else value


class Origin:
    """Runs beside the student's code, and notes the statement that last changed the sought entry.

    That is known only afterwards, so a second run pauses before the step that the first found.
    """

    def __init__(
        self, function: str, variable: str, path: list[Any], text: str, is_new: bool, pause: int = 0
    ) -> None:
        self._is_new, self._pause = is_new, pause
        self._function, self._variable, self._path, self._text = function, variable, path, text
        self._looks = self._step = self._line = 0
        self._held: Any = None
        self._worked_out: tuple[str, int, Any] | None = None
        self._suspect: tuple[str, int] | None = None
        self._written: dict[str, int] = {}
        self._frame: FrameType | None = None
        self._name = ""

    def reach(self, frame: FrameType, name: str, line: int) -> bool:
        """Whether this is the step to pause before."""
        if frame.f_code.co_name == self._function:
            self._frame = self._frame or frame
        if frame is not self._frame:
            return False
        self._after_a_statement(frame)
        self._name, self._line, self._step = name, line, self._step + 1
        return self._step == self._pause

    def see(self, frame: FrameType, name: str, value: Any) -> None:
        """A value that is new to the input is known again wherever it is worked out."""
        is_scalar = isinstance(value, str | float | np.floating)
        if self._is_new and is_scalar and not self._held and show(value) == self._text:
            is_passed_on = self._worked_out and self._worked_out[2] is value
            if not is_passed_on:
                self._worked_out = name, frame.f_lineno, value

    def found(self) -> dict[str, Any]:
        """`written` was seen to happen. `suspect` is a guess, since a value may recur by chance."""
        if self._looks >= _MOST_LOOKS:
            return {}
        if self._held:
            return {"suspect": self._suspect, "written": self._written, "ended": self._line}
        return {"suspect": self._worked_out and self._worked_out[:2]}

    def _after_a_statement(self, frame: FrameType) -> None:
        if self._looks >= _MOST_LOOKS or self._variable not in frame.f_locals:
            return
        self._looks += 1
        held = None
        with suppress(Exception):  # The variable may not have that entry yet.
            value = entry(frame.f_locals[self._variable], self._path)
            held = codec.fingerprint(value) if show(value) == self._text else None
        if held and held != self._held:
            self._written = {"line": self._line, "step": self._step}
            self._suspect = (self._worked_out or (self._name, self._line))[:2]
        self._held = held
