"""The process that does on a worker's machine what the command does in a local run.

It is trusted: it holds the checks and reaches the verdicts. Students' code runs in confined
forks of its warm parent. Once it has rehearsed, it forks a job for each of the worker's threads,
and these take the requests. A reply is a pair: why the request failed, or else its result.
"""

import os
import pickle
import select
import shutil
import socket
import sys
import tempfile
from contextlib import suppress
from multiprocessing import active_children
from multiprocessing.connection import Connection
from pathlib import Path

from autograder.batch.cluster.versions import differences, versions_here
from autograder.batch.grade_one import Examined
from autograder.batch.local import examine_afresh
from autograder.files.errors import CannotRun
from autograder.grading.assignment import Assignment
from autograder.grading.instructor_solution import SolutionFails, rehearse
from autograder.homework.launcher import start_launcher
from autograder.homework.portable import PackedWork, Parcel, unpack_homework, unpack_work
from autograder.sandbox.jobs import start_job
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.requirements import why_no_sandbox


class Grader:
    """Each step needs the one before, so a restarted worker cannot slip in unchecked."""

    def __init__(self, folder: Path, private: list[Path]) -> None:
        self._folder, self._private = folder, private
        self._is_vetted = False
        self._ready: tuple[Assignment, Launcher] | None = None

    @property
    def is_ready(self) -> bool:
        return self._ready is not None

    def vet(self, libraries: list[str], versions: dict[str, str]) -> None:
        if reason := why_no_sandbox():
            raise CannotRun(f"it has no sandbox: {reason}")
        if found := differences(versions_here(libraries), versions):
            more = f", and {len(found) - 3} more" if found[3:] else ""
            raise CannotRun(f"it has other versions: {', '.join(found[:3])}{more}")
        self._is_vetted = True

    def rehearse(self, parcel: Parcel, course_folders: list[str]) -> list[str]:
        """The course's own folders are hidden too, in case this machine does see them."""
        if not self._is_vetted:
            raise CannotRun("it was restarted")
        private = [*map(Path, course_folders), *self._private]
        launcher = start_launcher(parcel.outline, private, sandbox=True)
        (root := self._folder / "course").mkdir()
        assignment = unpack_homework(parcel, root)
        warnings = rehearse(assignment, launcher)
        self._ready = assignment, launcher
        return warnings

    def examine(self, work: PackedWork, chosen: list[str]) -> Examined:
        if not self._ready:
            raise CannotRun("it was restarted")
        with tempfile.TemporaryDirectory(dir=self._folder) as folder:
            unpack_work(work, Path(folder))
            return examine_afresh(Path(folder), *self._ready, chosen)


def _answer(grader: Grader, descriptor: int) -> None:
    with Connection(descriptor) as connection, suppress(OSError, EOFError):
        request = connection.recv_bytes()
        try:
            step, arguments = pickle.loads(request)
            reply = "", getattr(grader, step)(*arguments)
        except SolutionFails as error:  # The other workers may well go on.
            reply = error.reason, None
        except CannotRun as error:
            reply = str(error), None
        except Exception as error:
            reply = f"{type(error).__name__}: {error}", None
        connection.send_bytes(pickle.dumps(reply))


def _serve(grader: Grader, control: socket.socket) -> None:
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        _answer(grader, *descriptors)


def _wait_for_hang_up(control: socket.socket, ends_of_jobs: list[int]) -> None:
    """Or for a job's end, upon which the command starts this worker afresh."""
    poll = select.poll()
    for descriptor in (control.fileno(), *ends_of_jobs):
        poll.register(descriptor, select.POLLHUP)
    poll.poll()


def main() -> None:
    descriptor, jobs, dask_folder, *private = sys.argv[1:]
    control = socket.socket(fileno=int(descriptor))
    folder = Path(tempfile.mkdtemp(prefix="course-", dir=dask_folder)).resolve()
    grader = Grader(folder, [folder, *map(Path, private)])
    try:
        while not grader.is_ready and (descriptors := socket.recv_fds(control, 1, 1)[1]):
            _answer(grader, *descriptors)
        if grader.is_ready:
            ends = [start_job(_serve, grader, control).sentinel for _ in range(int(jobs))]
            _wait_for_hang_up(control, ends)
    finally:
        for job in active_children():
            job.kill()
            job.join()
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # The warm parent takes this as its sign to end the students' processes.
