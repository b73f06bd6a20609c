"""Overrule one count, or one entry of a mask, to see whether the result hangs on it.

This places a fault that no edit mends, such as a condition with a part left out.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.describe import show
from autograder.checks.explain.probe import briefly

_MOST_ENTRIES, _FARTHEST = 30, 4


class Nudge:
    """Runs beside the student's code. Of all the nudges that it is offered, it makes one."""

    def __init__(self, turn: int) -> None:
        self._left = turn
        self.made: dict[str, Any] = {}

    def __call__(self, value: Any) -> Any:
        for words, place, other in () if self.made else _nudges(value):
            self._left -= 1
            if self._left < 0:
                self.made = {"words": words, "names": briefly(sys._getframe(1).f_locals)}
                return other if place is None else _with_entry(value, place, other)
        return value


def _nudges(value: Any) -> Iterator[tuple[str, int | None, Any]]:
    """What to call it, which entry it changes, if any, and to what."""
    if isinstance(value, int | np.integer):
        near = (value + step * way for step in range(1, _FARTHEST + 1) for way in (-1, 1))
        yield from ((f"{other} instead of {value}", None, other) for other in near if other >= 0)
    elif getattr(value, "dtype", None) == np.bool_ and value.ndim == 1:
        is_labelled = codec.is_pandas(value, "Series")
        for place, old in enumerate(value.tolist()[:_MOST_ENTRIES]):
            where = f"row {show(value.index[place])}" if is_labelled else f"position {place}"
            yield f"{not old} at {where}", place, not old


def _with_entry(mask: Any, place: int, entry: bool) -> Any:
    changed = mask.copy()
    getattr(changed, "iloc", changed)[place] = entry
    return changed
