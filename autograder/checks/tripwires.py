"""Hear of each call into some modules, at no cost to any other code.

Tracing hears of every call, and halves Python's speed. Instead, each function of those modules has
its code swapped for a wire that reports, and then runs the original. A wire hides its function's
signature, so they are laid only for a worker's run of calls, and lifted before any import.
"""

import gc
import sys
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FrameType, FunctionType
from typing import Any

_MOST_WIRES = 4000
"""Laying more, as in all of SciPy, costs more than tracing an exercise's calls."""


def prefixes_of(modules: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{module}." for module in modules)


class Tripwires:
    def __init__(self) -> None:
        self.laid_for: tuple[str, ...] = ()
        self.on_call: Callable[[FrameType], None] | None = None
        self.on_import: Callable[[], None] | None = None
        """Called once the wires have been lifted for an import."""
        self._frozen: dict[str, list[FunctionType]] = {}
        self._wires: dict[FunctionType, tuple[CodeType, CodeType]] = {}
        self._laid: list[FunctionType] = []
        self._too_large: set[tuple[str, ...]] = set()
        self._bystanders: set[int | None] = set()

    def freeze(self) -> None:
        """`gc.freeze()`, after noting the functions that it puts out of sight."""
        for module, functions in _functions_by_module().items():
            self._frozen.setdefault(module, []).extend(functions)
        gc.freeze()

    def lay(self, modules: Sequence[str]) -> None:
        if (prefixes := prefixes_of(modules)) == self.laid_for:
            return
        self.lift()
        if not prefixes or prefixes in self._too_large:
            return
        self._laid = list(dict.fromkeys(self._functions_in(prefixes)))
        if len(self._laid) > _MOST_WIRES:
            self._too_large.add(prefixes)
            return
        for function in self._laid:
            if function not in self._wires or self._wires[function][0] is not function.__code__:
                self._wires[function] = function.__code__, self._wire_for(function)
        self._swap(to_wires=True)
        self._bystanders = {t.ident for t in threading.enumerate()} - {threading.get_ident()}
        self.laid_for = prefixes
        sys.meta_path.insert(0, self)

    def lift(self) -> None:
        if self.laid_for:
            self.laid_for = ()
            self._swap(to_wires=False)
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]

    def find_spec(self, *wanted: Any) -> None:
        """Python asks this before it imports a module, whose functions would have no wires."""
        others = (f for f in sys.meta_path if f is not self and hasattr(f, "find_spec"))
        if any(finder.find_spec(*wanted) for finder in others):
            self.lift()
            if self.on_import:
                self.on_import()

    def _functions_in(self, prefixes: tuple[str, ...]) -> Iterator[FunctionType]:
        for found in (self._frozen, _functions_by_module()):
            for module, functions in found.items():
                if module.startswith(prefixes):
                    yield from functions

    def _swap(self, to_wires: bool) -> None:
        with warnings.catch_warnings(action="ignore"):  # of a generator's code being replaced
            for function in self._laid:
                function.__code__ = self._wires[function][to_wires]

    def _wire_for(self, function: FunctionType) -> CodeType:
        code = function.__code__

        def trip(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            if (listener := self.on_call) and threading.get_ident() not in self._bystanders:
                listener(sys._getframe(1))
            parts = function.__globals__, None, function.__defaults__, function.__closure__
            original = FunctionType(code, *parts)
            original.__kwdefaults__ = function.__kwdefaults__
            return original(*args, **kwargs)

        return _WIRE.replace(
            co_consts=tuple(trip if const == "trip" else const for const in _WIRE.co_consts),
            co_freevars=code.co_freevars,
            co_qualname=code.co_qualname,
        )


def _wire(*_args: Any, **_kwargs: Any) -> Any:
    # A constant, since a wire runs among its function's globals, where we have no name.
    _trip: Any = "trip"
    return _trip(_args, _kwargs)


_WIRE = _wire.__code__


def _functions_by_module() -> dict[str, list[FunctionType]]:
    found = defaultdict(list)
    for thing in gc.get_objects():
        if type(thing) is FunctionType:
            found[f"{thing.__globals__.get('__name__')}."].append(thing)
    return found


tripwires = Tripwires()
"""A process has one set, as it has one copy of each function."""
