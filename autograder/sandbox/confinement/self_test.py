"""Prove that this process is confined, before it runs any of a student's code.

Each worker tries what it must not be able to do. It writes nothing, connects to nothing, and
sends only the null signal, to its own parent.
"""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class NotConfined(Exception):
    """The message says what students' code could do."""


@dataclass(frozen=True)
class Expected:
    """What owners and modes must ensure, where they stand in for Landlock."""

    closed: list[str] = field(default_factory=list)
    unwritable: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)


def make_decoy(scratch_root: Path) -> Path:
    """A file that stands for another submission's: its own mode does nothing to protect it."""
    (folder := scratch_root / ".decoy").mkdir(mode=0o700)
    (decoy := folder / "file").touch()
    decoy.chmod(0o666)
    return decoy


def prove_confined(decoy: str, expected: Expected) -> None:
    if fault := next(_faults(decoy, expected), None):
        raise NotConfined(fault)


def _faults(decoy: str, expected: Expected) -> Iterator[str]:
    if _is_allowed(_open, decoy, os.O_RDONLY):
        yield "it could read files outside its own folder"
    if _is_allowed(_open, decoy, os.O_WRONLY):
        yield "it could write files outside its own folder"
    if any(_is_allowed(_make_socket, family) for family in (socket.AF_INET, socket.AF_UNIX)):
        yield "it could open a socket"
    if _is_allowed(os.kill, os.getppid(), 0):
        yield "it could signal another process"
    with suppress(FileNotFoundError):  # /proc may hide other users' processes.
        if _is_allowed(_open, f"/proc/{os.getppid()}/mem", os.O_RDONLY):
            yield "it could read another process's memory"
    for path in expected.closed:
        if _is_allowed(_reach, path):
            yield f"it could read {path}, which must lie in a folder that only root can enter"
    for path in expected.shared:
        if not os.access(path, os.R_OK | os.X_OK):
            yield f"it could not read {path}, of shared_folders, which needs a mount of its own"
    for path in (*expected.unwritable, *expected.shared):
        if os.access(path, os.W_OK):
            yield f"it could write in {path}, which must be read-only for other users"


def _is_allowed(attempt: Callable[..., Any], *arguments: Any) -> bool:
    """Any other error proves nothing, and so is raised."""
    try:
        attempt(*arguments)
    except PermissionError:
        return False
    return True


def _open(path: str, flags: int) -> None:
    os.close(os.open(path, flags))


def _make_socket(family: int) -> None:
    socket.socket(family).close()


def _reach(path: str) -> None:
    """A folder that cannot be listed may still be entered. What is missing may yet be made."""
    try:
        os.stat(f"{path}/.")
    except NotADirectoryError:
        _open(path, os.O_RDONLY)
    except FileNotFoundError:
        pass
