"""Follow the first wrong entry of a result back to the line that gave it its value."""

import ast
import copy
import math
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.describe import show

_MOST_LOOKS = 5000


def wrong_entry(expected: Any, got: Any) -> list[Any]:
    """The keys or positions that lead to it. It is [] if the two are not laid out alike."""
    with suppress(LookupError, TypeError, ValueError, OverflowError):
        for path in _paths(got):
            # A list may stand for a Series, and then goes by position.
            by_place = codec.is_pandas(expected, "Series") and not codec.is_pandas(got, "Series")
            wanted, found = entry(list(expected) if by_place else expected, path), entry(got, path)
            are_numbers = all(isinstance(v, int | float | np.number) for v in (wanted, found))
            is_close = are_numbers and math.isclose(wanted, found, rel_tol=1e-6, abs_tol=1e-9)
            if not is_close and show(wanted) != show(found):
                return path
    return []


def returned_variable(statement: ast.stmt | None) -> str:
    """The `out` of `return out` and of `return np.array(out)`, or ""."""
    match statement:
        case ast.Return(ast.Name(name) | ast.Call(args=[ast.Name(name), *_])):
            return name
    return ""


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
    """Runs beside the student's code. `found` is where the sought entry last took its value."""

    def __init__(
        self, function: str, variable: str, path: list[Any], text: str, is_new: bool
    ) -> None:
        self._is_new = is_new
        self._function, self._variable, self._path, self._text = function, variable, path, text
        self._looks = 0
        self._held = False
        self._worked_out: dict[str, Any] | None = None
        self._written: dict[str, Any] | None = None
        self._frame: FrameType | None = None
        self._running: tuple[str, int] = ("", 0)

    def reach(self, frame: FrameType, name: str, line: int) -> None:
        if frame.f_code.co_name == self._function:
            self._frame = self._frame or frame
        if frame is self._frame:
            self._after_a_statement(frame)
            self._running = name, line

    def see(self, frame: FrameType, name: str, value: Any) -> None:
        """A value that is new to the input is known again wherever it is worked out."""
        is_scalar = isinstance(value, str | float | np.floating)
        if self._is_new and is_scalar and not self._held and show(value) == self._text:
            is_passed_on = self._worked_out and self._worked_out["value"] is value
            if not is_passed_on:
                self._worked_out = _moment(frame, name, frame.f_lineno) | {"value": value}

    def found(self) -> dict[str, Any] | None:
        if self._looks >= _MOST_LOOKS:
            return None
        return self._written if self._held else self._worked_out

    def _after_a_statement(self, frame: FrameType) -> None:
        if self._looks >= _MOST_LOOKS or self._variable not in frame.f_locals:
            return
        self._looks += 1
        holds = False
        with suppress(Exception):  # The variable may not have that entry yet.
            holds = show(entry(frame.f_locals[self._variable], self._path)) == self._text
        if holds and not self._held:
            self._written = self._worked_out or _moment(frame, *self._running)
        self._held = holds


def _moment(frame: FrameType, name: str, line: int) -> dict[str, Any]:
    changeable = list | dict | set | np.ndarray
    names = {n: copy.copy(v) if isinstance(v, changeable) else v for n, v in frame.f_locals.items()}
    return {"name": name, "line": line, "names": names}
