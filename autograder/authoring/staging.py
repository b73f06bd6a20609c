"""Make a release through nbgrader to one side, where neither students nor the gradebook see it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nbgrader import api

from autograder.checks import Exercise
from autograder.checks.running.master import Master
from autograder.homework.current_release import inputs_digest
from autograder.homework.declarations import load_exercises
from autograder.homework.generate import STAGING, generated
from autograder.homework.load import read_masters
from autograder.homework.sources import read_sources
from autograder.store.homework import Homework


@dataclass(frozen=True)
class Staged:
    folder: Path
    entry: api.Assignment
    """The homework's cells, in a gradebook that holds nothing else."""
    exercises: list[Exercise]
    masters: list[Master]
    inputs: str = ""
    """A hash of all that it was made from."""


@contextmanager
def staged_release(homework: Homework) -> Iterator[Staged]:
    """The caller holds the course's lock."""
    sources = read_sources(homework)
    exercises = load_exercises(homework.path("source"))
    folder = Path(homework.course.directories.format_path(STAGING, ".", homework.name))
    try:
        with generated(homework, folder) as gradebook:
            masters = read_masters(homework, gradebook, sources, exercises, folder)
            entry = gradebook.find_assignment(homework.name)
            yield Staged(folder, entry, exercises, masters, inputs_digest(homework, sources))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()
