"""Notice what the code was refused where no error says so.

A search of a closed folder just finds nothing, and a child process only prints its complaint.
"""

import os
import sys
from dataclasses import dataclass
from types import FrameType
from typing import Any

from autograder.checks.missing_resources import ACCESS, lack_told_in

_PATH_EVENTS = {
    "open",
    "os.listdir",
    "os.scandir",
    "pathlib.Path.glob",
    "pathlib.Path.rglob",
    "sqlite3.connect",
}
_CHILD_EVENTS = {"subprocess.Popen", "os.system"}
_WATCHED = frozenset(_PATH_EVENTS | _CHILD_EVENTS)
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr", "/run", "/var/lib", "/var/cache")
"""Libraries look about in these, and do without."""


@dataclass(frozen=True)
class Refusal:
    lacks: str
    lines: dict[str, int]
    """The outermost line that was running in each cell or file."""


class Refusals:
    """Those of one cell or call."""

    def __init__(self) -> None:
        self._first: Refusal | None = None
        self._child: dict[str, int] | None = None
        self._looking = False
        self._own: tuple[str, ...] = ()
        self._searched = frozenset(sys.path)

    def watch(self, own_folders: list[str]) -> None:
        ignored = [*own_folders, *_SYSTEM, sys.prefix, sys.base_prefix]
        self._own = tuple(os.path.join(folder, "") for folder in ignored)

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _WATCHED and not self._first and not self._looking:
                self._looking = True
                try:
                    self._note(event, arguments, sys._getframe().f_back)
                except (OSError, TypeError, ValueError):
                    pass  # The call itself will object.
                finally:
                    self._looking = False

        sys.addaudithook(hook)

    def forget(self) -> None:
        self._first = self._child = None

    def first(self, printed: str) -> Refusal | None:
        """`printed` may hold the last words of a child."""
        if self._first or self._child is None:
            return self._first
        lacks = lack_told_in(printed)
        return Refusal(lacks, self._child) if lacks else None

    def _note(self, event: str, arguments: tuple[Any, ...], caller: FrameType | None) -> None:
        if event in _CHILD_EVENTS:
            self._child = self._child or _lines(caller)
            return
        if not caller or caller.f_code.co_filename.startswith("<frozen importlib"):
            return
        given = os.fsdecode(arguments[0])
        if event == "sqlite3.connect":
            given = given.removeprefix("file:").partition("?")[0]
        if f"{os.path.abspath(given)}/".startswith(self._own) or given in self._searched:
            return
        access = arguments[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else os.O_RDONLY
        try:
            os.close(os.open(given, access | os.O_NONBLOCK))
        except PermissionError:
            self._first = Refusal((ACCESS + given)[:200], _lines(caller))
        except FileNotFoundError:
            if event != "open":  # That raises an error of its own.
                self._first = Refusal((ACCESS + given)[:200], _lines(caller))


def _lines(frame: FrameType | None) -> dict[str, int]:
    lines = {}
    while frame:
        lines[frame.f_code.co_filename], frame = frame.f_lineno, frame.f_back
    return lines
