"""Gradescope's container: its folders, and how students' code is kept in its place there."""

import pwd
import select
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from autograder.files.errors import CannotRun
from autograder.grading.assignment import Assignment
from autograder.sandbox.allowed_paths import withheld_paths
from autograder.sandbox.confinement.self_test import Expected
from autograder.sandbox.confinement.unprivileged_user import User
from autograder.sandbox.launchers import ConfinedLauncher, Launcher, WorkerProcess
from autograder.sandbox.limits import MB
from autograder.sandbox.requirements import why_no_landlock, why_no_seccomp, why_no_user
from autograder.sandbox.unprivileged_launcher import UnprivilegedLauncher, for_root_alone
from autograder.sandbox.watchdog import unshared_memory

_OVERSHOOT = 1.25
"""An allocation past this multiple of the limit fails outright, before it can fill a container."""


@dataclass(frozen=True)
class Container:
    root: Path

    @property
    def source(self) -> Path:
        return self.root / "source"

    @property
    def submission(self) -> Path:
        return self.root / "submission"

    @property
    def results(self) -> Path:
        return self.root / "results" / "results.json"

    @property
    def private(self) -> list[Path]:
        return [
            self.source,
            self.submission,
            self.results.parent,
            # It holds the results of earlier submissions, the hidden ones too.
            self.root / "submission_metadata.json",
            # Building the image may leave the bundle's zip in either place.
            self.root / "autograder.zip",
            self.root.parent / "tmp" / "autograder.zip",
        ]


def start_launcher(container: Container, outline: Assignment) -> Launcher:
    no_landlock, no_user = why_no_landlock(), why_no_user()
    if reason := why_no_seccomp() or (no_landlock and no_user and f"{no_landlock}, and {no_user}"):
        raise CannotRun(f"Students' code cannot be confined here: {reason}.")
    if no_user:  # A trial on the instructor's own machine, confined as `course grade` would.
        print(f"Confined by Landlock and seccomp, as the same user: {no_user}.")
        return ConfinedLauncher(outline.withheld, outline.preload, outline.limits, [container.root])
    print(f"Confined as the user nobody, by seccomp{'' if no_landlock else ' and Landlock'}.")
    return _OneSubmissionLauncher(container, outline, with_landlock=not no_landlock)


class _OneSubmissionLauncher(UnprivilegedLauncher):
    """Memory is tight. All workers are one user, who may thus write a file in /tmp twice."""

    def __init__(self, container: Container, outline: Assignment, with_landlock: bool) -> None:
        nobody, memory_mb = pwd.getpwnam("nobody"), outline.limits.memory_mb
        self._user = User(nobody.pw_uid, nobody.pw_gid, with_landlock)
        self._overshoot_bytes = int(memory_mb * MB * (_OVERSHOOT - 1))
        # A worker's own ceiling is set at twice the limit that it is given.
        halved = outline.limits.model_copy(update={"memory_mb": int(memory_mb * _OVERSHOOT / 2)})
        for_root_alone(closed := [*container.private, *withheld_paths(outline.withheld)])
        expected = Expected(closed=[str(path) for path in closed if path.exists()])
        super().__init__(
            outline.withheld, outline.preload, halved, [container.root], expected=expected
        )

    def launch(self, scratch: Path) -> WorkerProcess:
        worker = super().launch(scratch)
        inherited = 0
        with suppress(psutil.Error, OSError):
            select.select([worker.reader], [], [])  # It speaks once it has become that user.
            inherited = unshared_memory([psutil.Process(worker.pid)], self._user)
        return replace(worker, spare_bytes=inherited + self._overshoot_bytes)

    @contextmanager
    def _free_user(self) -> Iterator[User]:
        yield self._user
