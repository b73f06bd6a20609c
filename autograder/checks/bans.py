"""Notice when an answer calls into a banned module, under whatever name it imported it."""

import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any

from autograder.checks.tripwires import prefixes_of, tripwires


class BannedCall(Exception):
    """An answer called something that its exercise does not allow."""


class BanWatch:
    """Watches the calls made inside `with watch:`. `broken` names the first banned one.

    It listens to the tripwires while they lie in these very modules, and otherwise traces.
    """

    def __init__(self, modules: Sequence[str]) -> None:
        self._prefixes = prefixes_of(modules)
        self._paused_in: set[int] = set()
        self.broken: str | None = None

    def __enter__(self) -> None:
        self._previous = (sys.gettrace(), threading.gettrace())
        if self._prefixes and tripwires.laid_for == self._prefixes:
            tripwires.on_call, tripwires.on_import = self._on_call, self._trace
        elif self._prefixes:
            self._trace()

    def __exit__(self, *_: object) -> None:
        tripwires.on_call = tripwires.on_import = None
        sys.settrace(self._previous[0])
        threading.settrace(self._previous[1])

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For this thread alone."""
        self._paused_in.add(thread := threading.get_ident())
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            yield
        finally:
            sys.settrace(sys.gettrace() or tracer)  # An import meanwhile starts the tracing.
            self._paused_in.discard(thread)

    def _trace(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, *_: Any) -> None:
        """Returning nothing tells Python not to trace the lines of the call."""
        module = f"{frame.f_globals.get('__name__')}."
        if not module.startswith(self._prefixes) or threading.get_ident() in self._paused_in:
            return
        if not _is_importing(frame):
            # Kept here as well as raised, because the answer may catch the exception.
            self.broken = self.broken or module + frame.f_code.co_qualname
            raise BannedCall(self.broken)


def _is_importing(frame: FrameType) -> bool:
    """Importing a module runs its code, but is no use of it."""
    if frame.f_code.co_qualname == "__getattr__":  # a package that imports lazily
        return True
    callers = (caller for caller, _ in traceback.walk_stack(frame))
    return any(caller.f_code.co_filename.startswith("<frozen importlib") for caller in callers)
