"""Confine this process and all it starts, for good. Linux only.

Landlock decides which files may be opened, and seccomp which system calls may be made.
In a container of its own, an unprivileged user joins or replaces Landlock.
"""

import ctypes
import os
import resource
import signal
import socket
from contextlib import suppress
from typing import Any

import psutil

from autograder.sandbox.confinement.landlock_rules import restrict_files
from autograder.sandbox.confinement.seccomp_filter import compiled_filter, restrict_system_calls
from autograder.sandbox.confinement.seccomp_supervisor import FILE_CHANGES, SIGNALS, hold_calls
from autograder.sandbox.confinement.unprivileged_user import User

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 1, 4, 36
_CAPABILITY_VERSION_3 = 0x20080522
_GUARDED = (*SIGNALS, *FILE_CHANGES)
_libc = ctypes.CDLL(None, use_errno=True)


def confine(
    scratch: str,
    supervisor: socket.socket,
    readable: list[str],
    listable: list[str],
    memory_bytes: int,
    file_bytes: int,
    user: dict[str, Any] | None,
) -> None:
    """The descriptor on which calls wait for an answer is sent to `supervisor`, and not kept."""
    _set_limits(memory_bytes, file_bytes)
    if user:
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
            file.write("1000")  # If the container's memory runs out, this goes and not the grader.
    if not user or user["with_landlock"]:
        restrict_files(scratch, readable, listable)
    if user:
        User(**user).become()
        die_with_parent()  # A change of user cancels it.
        _libc.prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)  # And hides its memory map from the watchdog.
    _drop_capabilities()
    # An unprivileged user owns no file outside the scratch folder, and no process but its own.
    supervised = SIGNALS if user else _GUARDED
    with supervisor:
        if (listener := hold_calls(supervised)) is not None:
            socket.send_fds(supervisor, [b"."], [listener])
            os.close(listener)
    restrict_system_calls(_GUARDED if user or listener is not None else ())


def become_a_parent() -> None:
    """Adopt the workers' orphans, and compile their filter for them."""
    compiled_filter(_GUARDED, None)
    _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with_parent() -> None:
    _libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)


def _set_limits(memory_bytes: int, file_bytes: int) -> None:
    """A second line of defence, for what is too sudden for the grader's watchdog."""
    data = psutil.Process().memory_info().data + 2 * memory_bytes
    for kind, wanted in (
        (resource.RLIMIT_DATA, data),
        (resource.RLIMIT_FSIZE, file_bytes),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))


def _drop_capabilities() -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    if _libc.capset(header, (ctypes.c_uint32 * 6)()) != 0:
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")
