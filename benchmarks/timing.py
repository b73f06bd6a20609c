"""Run a whole command from a cold start, and measure it from outside."""

import os
import resource
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Timing:
    seconds: float
    own_cpu: float
    """Of the command's own process."""
    cpu: float
    """Of it and all that it started."""
    peak_mb: float
    """Of them all together, with shared pages counted once. 0 unless it was asked for."""

    def __str__(self) -> str:
        memory = f", {self.peak_mb:.0f} MB" if self.peak_mb else ""
        return f"{self.seconds:.1f} s (CPU {self.cpu:.1f}{memory})"


@dataclass(frozen=True)
class Folder:
    """Where commands are run, and with which checkout of this package if not the installed one."""

    root: Path
    checkout: Path | None = None

    def time(self, *command: str | Path, watch_memory: bool = False) -> Timing:
        path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        environment = os.environ | {"PATH": path}
        # Containers often set this. A checkout's modules would then be compiled in every run.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if self.checkout:
            environment["PYTHONPATH"] = str(self.checkout)
        cpu_before, started, peak = _children_cpu(), time.perf_counter(), 0
        with tempfile.TemporaryFile("w+") as log:
            process = psutil.Popen(command, cwd=self.root, env=environment, stdout=log, stderr=log)
            # Not reaped yet, so that its own CPU time can still be read.
            flags = os.WEXITED | os.WNOWAIT | (os.WNOHANG if watch_memory else 0)
            while not os.waitid(os.P_PID, process.pid, flags):
                peak = max(peak, _memory_of(process))
                time.sleep(_SAMPLE_SECONDS)
            seconds, own_cpu = time.perf_counter() - started, sum(process.cpu_times()[:2])
            if code := process.wait():
                log.seek(0)
                print(log.read()[-2000:])
                raise subprocess.CalledProcessError(code, command)
        return Timing(seconds, own_cpu, _children_cpu() - cpu_before, peak / 2**20)

    def course(self, *arguments: str | Path, watch_memory: bool = False) -> Timing:
        return self.time("course", *arguments, watch_memory=watch_memory)


def new_course(root: Path, checkout: Path | None = None) -> Folder:
    Folder(root.parent, checkout).course("init", root)
    return Folder(root, checkout)


def show(title: str, *cells: object) -> None:
    """One row of a table."""
    print(f"{title:44}" + "".join(f"{cell!s:>28}" for cell in cells), flush=True)


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _memory_of(process: psutil.Process) -> int:
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            total += member.memory_full_info().pss
    return total
