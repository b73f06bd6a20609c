"""Count the work of edited code, and stop it before it does harm.

The count stands in for a clock, so that every run stops at the same place. A step is about a
microsecond. Nothing here needs a second process, and none of it is a defence against malice.
"""

import itertools
import math
import operator
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

_STEPS_OF_A_CALL = {"numpy": 8, "pandas": 190, "scipy": 500, "sklearn": 2000, "statistics": 20}
_STEPS_OF_A_TABLE, _STEPS_OF_A_HEAVY_CALL, _STEPS_OF_A_ROUTINE = 100, 5000, 40
_HEAVY = {"crosstab", "pivot_table", "pivot", "merge", "merge_asof", "describe", "melt"}
_DRAWING = {"matplotlib", "seaborn", "IPython", "ipykernel", "ipywidgets", "plotly"}
_WAITING = {"input", "sleep", "exit", "_exit", "abort", "quit", "breakpoint"}
_SIZED_BY_A_NUMBER = set(
    """
    pow factorial comb perm ljust rjust center zfill bytes bytearray zeros ones full empty eye
    identity arange linspace repeat tile bincount resize pad histogram date_range cut qcut rand
    randn random normal uniform permutation choices matrix_power product
    """.split()  # noqa: SIM905
)
_CONTAINERS = {list, tuple, str, dict, set, range, bytes}
_LAZY = {itertools.count, itertools.cycle, itertools.repeat, itertools.product}
_LAZY |= {itertools.permutations, itertools.combinations, itertools.combinations_with_replacement}
_MOST_BITS = 20_000
_NESTING, _DEEPEST = (list, tuple), 64

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_OUTSIDE = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "_winapi.", "webbrowser.")
_READING = {"os.listdir", "os.scandir", "os.walk", "os.putenv", "os.unsetenv"}
_closed_for: set[int] = set()


class Overrun(BaseException):
    """The code passed a bound. `except Exception` in the student's code does not catch it."""


class Meter:
    """Instrumented code calls these methods: see `instrument.py`."""

    def __init__(self, most_steps: int, most_items: int) -> None:
        self.steps = 0
        self._most_steps, self._most_items = most_steps, most_items
        self._stored: Any = ()

    def tick(self, steps: int = 1) -> bool:
        self.steps += steps
        if self.steps > self._most_steps:
            raise Overrun("steps")
        return True

    def result(self, value: Any) -> Any:
        kind = type(value)
        self.steps += 1
        if kind in _CONTAINERS or kind is np.ndarray:
            self._make_room(items := _items(value))
            self.steps += items >> 6
        elif kind is int:
            if value.bit_length() > _MOST_BITS:
                raise Overrun("size")
        elif kind in _LAZY:
            return (item for item in value if self.tick())
        elif kind.__module__.startswith("pandas"):
            self._make_room(_items(value))
            self.tick(_STEPS_OF_A_TABLE)
        return value

    def stored(self, value: Any) -> Any:
        """What is about to be put into a list, which may then hold itself."""
        if type(value) in _NESTING:
            self._require_an_end()
            self._stored = value
        return value

    def callee(self, function: Any) -> Any:
        owner = getattr(function, "__self__", None)
        module = getattr(function, "__module__", None) or type(owner).__module__
        library, name = module.partition(".")[0], getattr(function, "__name__", "")
        if library != "__main__" and (library in _DRAWING or name in _WAITING):
            raise Overrun("outside")
        if module.startswith("pandas.plotting"):
            raise Overrun("outside")
        if library in _STEPS_OF_A_CALL:
            self._require_an_end()
        self.tick(_steps_to_call(function, library, name))
        if name not in _SIZED_BY_A_NUMBER or library == "__main__":
            return function

        def checked(*args: Any, **kwargs: Any) -> Any:
            if name == "pow" and len(args) == 2:
                self.operand("pow", *args)
            elif name == "product":
                self._make_room(kwargs.get("repeat", 1))
            else:
                scale = 100 if name in ("factorial", "comb", "perm") else 1
                for size in map(_size_asked, (*args, *kwargs.values())):
                    self._make_room(size**2 if name in ("eye", "identity") else size * scale)
            return function(*args, **kwargs)

        return checked

    def apply(self, name: str, left: Any, right: Any) -> Any:
        return self.result(_OPERATORS[name](left, self.operand(name, left, right)))

    def operand(self, name: str, left: Any, right: Any) -> Any:
        """Give `right` back, unless the result would be too large to work out."""
        kinds = type(left), type(right)
        if kinds == (int, int):
            bits = right * (left.bit_length() - 1) if name == "pow" else left.bit_length()
            if bits + (right if name == "lshift" else 0) > _MOST_BITS:
                raise Overrun("size")
        elif kinds == (np.ndarray, np.ndarray):
            if left.size * right.size > self._most_items and left.ndim and right.ndim:
                sides = itertools.zip_longest(left.shape[::-1], right.shape[::-1], fillvalue=1)
                outer = left.shape[:-1] + right.shape[1:]
                self._make_room(math.prod(outer if name == "matmul" else map(max, sides)))
        elif kinds[0] in _CONTAINERS or kinds[1] in _CONTAINERS:
            self._require_an_end()
            if name == "mul":
                self._make_room(_items(left) * _size_asked(right))
                self._make_room(_items(right) * _size_asked(left))
            self._make_room(_items(left) + _items(right))
        return right

    def _require_an_end(self) -> None:
        """numpy follows a list that holds itself until memory is full, and cannot be stopped."""
        level = [self._stored]
        for _ in range(_DEEPEST):
            self._make_room(items := sum(map(len, level)))
            self.steps += items >> 4
            if not (level := [item for held in level for item in held if type(item) in _NESTING]):
                return
        raise Overrun("size")

    def _make_room(self, items: int) -> None:
        if items > self._most_items:
            raise Overrun("size")


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = vars(operator)


def _steps_to_call(function: Any, library: str, name: str) -> int:
    if library == "pandas" and name in _HEAVY:
        return _STEPS_OF_A_HEAVY_CALL
    if library == "numpy" and hasattr(function, "__wrapped__"):
        # The likes of `median` and `unique` are long routines in Python.
        home = getattr(function.__wrapped__, "__globals__", {}).get("__name__", "")
        if home.startswith("numpy.lib."):
            return _STEPS_OF_A_ROUTINE
    return _STEPS_OF_A_CALL.get(library, 2)


def _items(value: Any) -> int:
    if type(value) is range:
        return abs((value.stop - value.start) // value.step)
    if type(value) in _CONTAINERS:
        return len(value)
    shape = getattr(value, "shape", ())
    return math.prod(shape) if isinstance(shape, tuple) else 1


def _size_asked(value: Any) -> int:
    """How many items an argument may ask for, as a count or as a shape."""
    if isinstance(value, tuple) and all(isinstance(side, int | np.integer) for side in value):
        return math.prod(abs(int(side)) for side in value)
    return abs(int(value)) if isinstance(value, int | np.integer) else 0


@contextmanager
def files_left_alone() -> Iterator[None]:
    """This thread may read files, but not write any, start a program or open a socket."""
    _listen()
    _closed_for.add(thread := threading.get_ident())
    try:
        yield
    finally:
        _closed_for.discard(thread)


@cache
def _listen() -> None:
    """An audit hook cannot be removed, so there is one, from the first explanation on."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if _closed_for and threading.get_ident() in _closed_for:
            writes = event == "open" and arguments[2] & _WRITING
            if writes or (event.startswith(_OUTSIDE) and event not in _READING):
                raise PermissionError("A check does not let a copy of your code do this.")

    sys.addaudithook(refuse)
