"""Two ways to start a worker: a confined fork of a warm parent, or a plain fresh process."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import psutil

from autograder.files.errors import CannotRun
from autograder.sandbox.allowed_paths import find_access, withheld_paths
from autograder.sandbox.confinement.self_test import Expected, make_decoy
from autograder.sandbox.confinement.unprivileged_user import User
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.processes import WarmParent, new_scratch_root, start_program
from autograder.sandbox.worker.channel import Channel

_SEARCH_EVERY = 0.2
"""Seconds. Process ids come round again."""


@dataclass(frozen=True)
class WorkerProcess:
    pid: int
    reader: IO[bytes]
    writer: IO[bytes]
    members: Callable[[], list[psutil.Process]]
    """The worker and all it has started."""
    kill: Callable[[], None]
    release: Callable[[], None]
    """Kill, then wait until all are gone."""
    user: User | None = None
    spare_bytes: int = 0
    """Memory that it may use beyond the limit."""


class Launcher:
    """Starts workers as fresh processes with no sandbox. It runs on any system."""

    def __init__(
        self, withheld: dict[str, list[str]], preload: list[str], scratch_root: Path | None = None
    ) -> None:
        self.scratch_root = scratch_root or new_scratch_root()
        self._settings = {"withheld": withheld, "preload": preload}

    def launch(self, scratch: Path) -> WorkerProcess:
        process = start_program(
            self.scratch_root, ["autograder.sandbox.worker.serve"], subprocess.PIPE
        )
        assert process.stdin is not None and process.stdout is not None
        Channel(process.stdout, process.stdin).send(self._settings | {"scratch": str(scratch)})
        root = psutil.Process(process.pid)
        seen = {root}

        def tree() -> list[psutil.Process]:
            with suppress(psutil.Error):
                seen.update(root.children(recursive=True))
            return [member for member in list(seen) if member.is_running()]

        def kill() -> None:
            for member in tree():
                with suppress(psutil.Error):
                    member.kill()

        def release() -> None:
            kill()
            process.wait()

        return WorkerProcess(process.pid, process.stdout, process.stdin, tree, kill, release)

    def close(self) -> None:
        shutil.rmtree(self.scratch_root, ignore_errors=True)

    def last_words(self) -> str:
        """The last line that our own processes wrote to stderr."""
        lines = (self.scratch_root / "log").read_text(errors="replace").strip().splitlines()
        return lines[-1] if lines else "no reason was given"


class ConfinedLauncher(Launcher):
    """Forks each worker from a warm parent, under Landlock and seccomp."""

    def __init__(
        self,
        withheld: dict[str, list[str]],
        preload: list[str],
        limits: Limits,
        private: list[Path],
        started: WarmParent | None = None,
        shared: Iterable[Path] = (),
        expected: Expected | None = None,
    ) -> None:
        """A parent that has `started` already is used if it imports nothing but `preload`."""
        if started and not set(started.libraries) <= set(preload):
            started.close()
            started = None
        self._parent = started or WarmParent([])
        super().__init__(withheld, preload, self._parent.scratch_root)
        self._withheld_paths = withheld_paths(withheld)
        readable, listable = find_access([*private, self.scratch_root], withheld, shared)
        confinement = {
            "readable": readable,
            "listable": listable,
            "memory_bytes": limits.memory_mb * MB,
            "file_bytes": limits.disk_mb * MB,
        }
        decoy = make_decoy(self.scratch_root)
        proof = {"decoy": str(decoy), "expected": asdict(expected or Expected())}
        self._parent.set_up(self._settings | {"confinement": confinement} | proof)

    def launch(self, scratch: Path) -> WorkerProcess:
        return self._fork(scratch, None)

    def _fork(self, scratch: Path, user: User | None) -> WorkerProcess:
        """Any thread or fork of the grader may call this: the answer comes on the leash."""
        (ours, theirs), (leash, its_end) = socket.socketpair(), socket.socketpair()
        with ours, theirs:
            try:
                with its_end:
                    request = json.dumps({"scratch": str(scratch), "user": user and asdict(user)})
                    ends = [theirs.fileno(), its_end.fileno()]
                    socket.send_fds(self._parent.control, [request.encode()], ends)
                pid = int(leash.recv(64))
            except (OSError, ValueError):
                leash.close()
                raise self._ended() from None
            reader, writer = ours.makefile("rb"), ours.makefile("wb")

        def kill() -> None:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)

        def release() -> None:
            kill()
            with leash, suppress(OSError):
                leash.shutdown(socket.SHUT_WR)
                leash.recv(1)
            if not self._parent.is_listening():
                raise self._ended()

        return WorkerProcess(pid, reader, writer, _Group(pid).members, kill, release, user)

    def close(self) -> None:
        self._parent.close()

    def _ended(self) -> CannotRun:
        return CannotRun(f"The grader's own sandbox process ended: {self.last_words()}")


class _Group:
    """A process group. Finding its members takes a look at every process on the machine."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._found: list[psutil.Process] = []
        self._newest, self._searched_at = b"", 0.0

    def members(self) -> list[psutil.Process]:
        """A lone worker is still alone if no process has started anywhere since the last search."""
        newest = b""
        with suppress(OSError), open("/proc/sys/kernel/ns_last_pid", "rb", buffering=0) as file:
            newest = file.read()
        is_recent = time.monotonic() - self._searched_at < _SEARCH_EVERY
        if not (newest and newest == self._newest and is_recent and len(self._found) == 1):
            self._newest, self._searched_at, self._found = newest, time.monotonic(), []
            for pid in psutil.pids():
                with suppress(OSError, psutil.Error):
                    if os.getpgid(pid) == self._leader:
                        self._found.append(psutil.Process(pid))
        return self._found
