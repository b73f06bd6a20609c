"""Run submissions on this machine, several at a time."""

import random
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Protocol

import numpy as np

from autograder.batch.grade_one import Examined, examine, our_failure
from autograder.grading.assignment import Assignment
from autograder.grading.instructor_solution import rehearse
from autograder.sandbox.cores import usable_cores
from autograder.sandbox.jobs import JobEnded, spread
from autograder.sandbox.launchers import Launcher


class Runner(Protocol):
    def rehearse(self, assignment: Assignment) -> list[str]: ...

    def examine(
        self, folders: dict[str, Path], assignment: Assignment, chosen: Mapping[str, list[str]]
    ) -> Iterator[tuple[str, Examined]]: ...

    def close(self) -> None: ...


def examine_afresh(
    folder: Path, assignment: Assignment, launcher: Launcher, chosen: Collection[str]
) -> Examined:
    """In a job: the global state that a reference uses is the same whoever was graded before."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    with warnings.catch_warnings(), np.errstate():
        return examine(folder, assignment, launcher, chosen)


class LocalRunner:
    def __init__(self, launcher: Launcher, jobs: int | None) -> None:
        self._launcher, self._jobs = launcher, jobs or usable_cores()

    def rehearse(self, assignment: Assignment) -> list[str]:
        return rehearse(assignment, self._launcher)

    def examine(
        self, folders: dict[str, Path], assignment: Assignment, chosen: Mapping[str, list[str]]
    ) -> Iterator[tuple[str, Examined]]:
        def grade(student: str) -> Examined:
            theirs = chosen.get(student, [])
            return examine_afresh(folders[student], assignment, self._launcher, theirs)

        with closing(spread(grade, folders, self._jobs)) as results:
            for student, result in results:
                yield student, our_failure(result) if isinstance(result, JobEnded) else result

    def close(self) -> None:
        self._launcher.close()
