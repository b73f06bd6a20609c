"""Hold an answer to a budget of lines of Python run, which no other load on the machine changes.

An operation on a whole array is one line however large the array, and a loop is many.
"""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from autograder.checks import codec

LEAST_LINES = 10_000
"""Leaves room for pandas or SciPy in an answer whose reference needs only numpy."""
TOO_SLOW = (
    "Your function is too slow on this large input: it ran over {:,} lines of Python, counting "
    "those in libraries. Work on whole arrays. `apply` and `np.vectorize` are loops too."
)


class OverBudget(Exception):
    """An answer ran more lines than its case allows."""


class _Abort(BaseException):
    pass


def lines_allowed(reference: Callable[..., Any], arguments: tuple[Any, ...], times: float) -> int:
    """The reference's count is rounded up, so that a few lines more or less change no release."""
    lines = min(_lines_run(reference, arguments, math.inf) for _ in range(2))
    return max(LEAST_LINES, int(times * 2 ** lines.bit_length()))


def require_within(function: Callable[..., Any], arguments: Any, allowed: int) -> None:
    """It has two tries, as the first may fill a library's caches."""
    if allowed and all(_lines_run(function, arguments, allowed) > allowed for _ in range(2)):
        raise OverBudget


def _lines_run(function: Callable[..., Any], arguments: Any, limit: float) -> int:
    """Imports are not counted. The function is cut off once it passes the limit."""
    lines, is_importing = 0, False

    def on_call(frame: FrameType, *_: Any) -> Any:
        nonlocal is_importing
        if is_importing:
            return None
        is_importing = frame.f_code.co_filename.startswith("<frozen importlib")
        return until_imported if is_importing else on_line

    def until_imported(_: FrameType, event: str, __: Any) -> Any:
        nonlocal is_importing
        is_importing = event != "return"
        return until_imported

    def on_line(_: FrameType, event: str, __: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines > limit:
            raise _Abort
        return on_line

    arguments, before = codec.copy(arguments), sys.gettrace()
    with suppress(_Abort):
        sys.settrace(on_call)
        try:
            function(*arguments)
        finally:
            sys.settrace(before)
    return lines
