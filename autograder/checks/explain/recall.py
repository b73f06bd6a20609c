"""Spare the many copies of an answer the slow calls that they all make alike.

A function may be less pure than it looks, so an edit that passes is run once more without this.
"""

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from autograder.checks import codec
from autograder.checks.explain.instrument import FILE
from autograder.checks.explain.meter import Meter

_SLOW = 450
"""The steps from which a call is worth looking up."""
_STEPS_TO_LOOK, _STEPS_FOR_A_TABLE = 30, 70
_MOST_RESULTS, _LONGEST_KEY = 1000, 20_000

_slow: set[str] = set()
_results: dict[tuple[str, ...], Any] = {}


def forget() -> None:
    """Before each answer, so that its count of steps does not depend on what ran earlier."""
    _slow.clear()
    _results.clear()


class RecallingMeter(Meter):
    def __init__(self, most_steps: int, most_items: int, code: dict[str, str]) -> None:
        super().__init__(most_steps, most_items)
        self._sources, text = {}, ""
        for name, source in code.items():  # A definition comes after all that it needs.
            self._sources[name] = text = text + source

    def callee(self, function: Any) -> Any:
        if not (identity := self._identity(function)):
            return super().callee(function)
        metered: Callable[[Any], Any] = super().callee

        def recalled(*args: Any, **kwargs: Any) -> Any:
            name = function.__qualname__
            given = self._key(args, kwargs) if name in _slow else ""
            if (identity, given) in _results:
                return copy.deepcopy(_results[identity, given])
            before, result = self.steps, metered(function)(*args, **kwargs)
            if self.steps - before >= _SLOW:
                _slow.add(name)
            if given and len(_results) < _MOST_RESULTS and given == self._key(args, kwargs):
                with suppress(Exception):  # Such as a generator, which cannot be copied.
                    _results[identity, given] = copy.deepcopy(result)
            return result

        return recalled

    def _identity(self, function: Any) -> str:
        """All that a function depends on besides its arguments, or "" if that is not known."""
        if type(function) is not type(forget):
            return ""
        if function.__code__.co_filename.startswith(FILE):
            return self._sources.get(function.__qualname__, "")
        is_library = str(function.__module__).startswith(("scipy", "pandas"))
        return f"{function.__module__}.{function.__qualname__}" if is_library else ""

    def _key(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        text = codec.fingerprint((args, kwargs))
        self.tick(_STEPS_TO_LOOK + _STEPS_FOR_A_TABLE * text.count("'dtype'") + len(text) // 16)
        return "" if "'opaque'" in text or len(text) > _LONGEST_KEY else text
