"""Keep a worker's clock and measure what it uses, from outside; kill it past a limit.

The clock counts CPU time, and time spent asleep. It does not count time spent waiting for a
core, so a busy machine cannot turn a right answer into a time-out.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil

from autograder.sandbox.confinement.unprivileged_user import User
from autograder.sandbox.launchers import WorkerProcess
from autograder.sandbox.limits import MB, Limits

_TICK = 0.05
_WANTS_TO_RUN = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_STARVED_AFTER = 40
"""The wall-clock backstop, as a multiple of the time allowed."""
_THREADS_PER_PROCESS = 4
"""Threads are cheap, and a pool's mostly wait, so this many are allowed for each process."""


class Watchdog:
    def __init__(self, process: WorkerProcess, scratch: Path, limits: Limits) -> None:
        self.seconds_used = 0.0
        self.violation: str | None = None
        """Why the worker was killed, as a sentence for the student."""
        self.starved = self.too_many_threads = False
        self._process, self._scratch, self._limits = process, scratch, limits
        self._baseline = _measure_folder(scratch, max_entries=2**31)
        self._cpu = _cpu_seconds(process.members())
        self._allowed: float | None = None
        self._deadline = self._wall_deadline = 0.0
        self._heard_from = False
        self._lock = threading.Lock()
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    @contextmanager
    def timing(self, seconds: float, spare: float = 0) -> Iterator[None]:
        """`spare` is what may pass before the code that has `seconds` begins."""
        with self._lock:
            self._allowed, self._heard_from = seconds, True
            self._deadline = self.seconds_used + spare + seconds
            self._wall_deadline = time.monotonic() + _STARVED_AFTER * max(seconds, 1)
        try:
            yield
        finally:
            with self._lock:
                self._allowed = None

    def charge(self, seconds: float) -> None:
        """Count work that the grader did at the worker's request."""
        with self._lock:
            self.seconds_used += seconds
            self._heard_from = True

    def check_now(self) -> None:
        """Measure at the end of a cell, so that the next one is not blamed for it."""
        with self._lock:
            self._enforce(self._over_space(self._process.members()))

    def stop(self) -> None:
        self._finished.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._finished.wait(_TICK):
            with self._lock:
                members = self._process.members()
                self._enforce(self._over_time(members) or self._over_space(members))

    def _enforce(self, violation: str | None) -> None:
        if violation:
            self.violation = self.violation or violation
            self._process.kill()

    def _over_time(self, members: list[psutil.Process]) -> str | None:
        states = {}
        for member in members:
            with suppress(psutil.Error):
                states[member.pid] = member.status()
        if states.get(self._process.pid, psutil.STATUS_ZOMBIE) == psutil.STATUS_ZOMBIE:
            self._process.kill()  # What it started may still hold the channel open.
        before, self._cpu = self._cpu, _cpu_seconds(members)
        asleep = not self._heard_from and not any(map(_wants_to_run, states, states.values()))
        self._heard_from = False
        if self._allowed is None:
            return None
        self.seconds_used += max(self._cpu - before, _TICK if asleep else 0)
        if self.seconds_used <= self._deadline:
            self.starved = time.monotonic() > self._wall_deadline
            if not self.starved:
                return None
        return f"It was still running after {self._allowed:g} seconds. Does every loop end?"

    def _over_space(self, members: list[psutil.Process]) -> str | None:
        limits = self._limits
        tasks = resident = unlinked = 0
        for member in members:
            with suppress(psutil.Error):
                tasks += member.num_threads()
                resident += member.memory_info().rss
                unlinked += _unlinked_bytes(member.pid, self._process.user)
        if len(members) > limits.processes:
            return f"It started more than {limits.processes} processes."
        if tasks > (most_threads := _THREADS_PER_PROCESS * limits.processes):
            self.too_many_threads |= not self.violation
            return f"It started more than {most_threads} processes and threads."
        most = limits.memory_mb * MB + self._process.spare_bytes
        if resident > most and unshared_memory(members, self._process.user) > most:
            return f"It used more than {limits.memory_mb} MB of memory."
        try:
            entries, size = _measure_folder(self._scratch, self._baseline[0] + limits.files)
        except OSError:
            return "It made folders that cannot be read."
        if entries - self._baseline[0] > limits.files:
            return f"It made more than {limits.files} files."
        if size + unlinked - self._baseline[1] >= limits.disk_mb * MB:
            return f"It wrote more than {limits.disk_mb} MB of files."
        return None


def _cpu_seconds(members: list[psutil.Process]) -> float:
    seconds = 0.0
    for member in members:
        with suppress(psutil.Error):
            seconds += sum(member.cpu_times()[:4])
    return seconds


def _wants_to_run(pid: int, status: str) -> bool:
    """A process's status is its first thread's, which sleeps while a pool's threads work."""
    if status in _WANTS_TO_RUN:
        return True
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError), open(f"/proc/{pid}/task/{thread}/stat", "rb") as file:
                if file.read().rpartition(b") ")[2].startswith((b"R", b"D")):
                    return True
    return False


def unshared_memory(members: list[psutil.Process], user: User | None) -> int:
    """Slower to read than resident size, which counts a shared page once for each process."""
    total = 0
    with user.reading() if user else nullcontext():
        for member in members:
            with suppress(psutil.Error):
                try:
                    usage = member.memory_full_info()
                    total += getattr(usage, "pss", usage.uss)
                except psutil.AccessDenied:
                    total += member.memory_info().rss
    return total


def _unlinked_bytes(pid: int, user: User | None) -> int:
    """Files that are open but have no name still fill the disk. Only Linux shows them."""
    total = 0
    reading = user.reading() if user else nullcontext()
    with reading, suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
        for descriptor in descriptors:
            with suppress(OSError):
                status = descriptor.stat()
                total += status.st_size if status.st_nlink == 0 else 0
    return total


def _measure_folder(folder: Path, max_entries: int) -> tuple[int, int]:
    entries = size = 0
    pending = [str(folder)]
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as listing:
            for entry in listing:
                entries += 1
                if entries > max_entries:
                    return entries, size
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                else:
                    size += entry.stat(follow_symlinks=False).st_size
    return entries, size
