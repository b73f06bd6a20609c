"""Refuse what has come into a release or the lessons that students must not see.

A release was proved when it was made, but since then it has lain in a folder that anyone can edit.
"""

from nbgrader import api, utils

from autograder.authoring.leaks import find_leaks
from autograder.authoring.staging import Staged
from autograder.checks.handouts.manifest import LECTURES, visible_files
from autograder.files.errors import CannotRun
from autograder.homework.current_release import Outdated, require_current
from autograder.homework.declarations import load_exercises
from autograder.homework.load import read_masters
from autograder.homework.solution_markers import marking_faults
from autograder.homework.sources import (
    data_files,
    header_and_footer,
    read_notebook,
    read_sources,
)
from autograder.publish.clean_lessons import require_unanswered
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.secret import read_secret


def screen_release(homework: Homework, gradebook: api.Gradebook) -> None:
    folder, again = (
        homework.path("release"),
        f"Run `course release {homework.name}`, then this again.",
    )
    sources, exercises = read_sources(homework), load_exercises(homework.path("source"))
    if fault := next(
        marking_faults(homework.course.config, sources, header_and_footer(homework.course)), None
    ):
        raise CannotRun(f"No kit was written. In {homework.name}: {fault}")
    try:
        masters = read_masters(homework, gradebook, sources, exercises, folder)
        entry = gradebook.find_assignment(homework.name)
        _refuse_leaks(homework, Staged(folder, entry, exercises, masters))
        require_current(homework, entry, sources, masters)
    except Outdated as reason:
        raise CannotRun(f"{reason} {again}") from None
    for master in masters:
        cells = read_notebook(file := folder / f"{master.name}.ipynb").cells
        typed_into = any(
            utils.compute_checksum(cell) != cell.metadata.nbgrader.get("checksum")
            for cell in filter(utils.is_solution, cells)
        )
        if typed_into or sum(map(_has_text, cells)) > sum(bool(c.released) for c in master.cells):
            raise CannotRun(f"{homework.course.shown(file)} has been typed into. {again}")
    released = {
        *data_files(homework.course, folder),
        *(f"{master.name}.ipynb" for master in masters),
    }
    if stray := next((path for path in visible_files(folder) if path not in released), None):
        raise CannotRun(
            f"{homework.course.shown(folder / stray)} is no part of the release. {again}"
        )


def screen_lessons(course: Course) -> None:
    """For the secret, a homework's source, and answers typed into the lessons' own exercises."""
    folder = course.root / LECTURES
    _refuse_leaks(Homework(course, LECTURES), Staged(folder, api.Assignment(LECTURES), [], []))
    for path, file in visible_files(folder).items():
        if file.suffix == ".ipynb":
            require_unanswered(f"{LECTURES}/{path}", read_notebook(file))


def _has_text(cell: dict[str, str]) -> bool:
    return bool(cell["source"])


def _refuse_leaks(homework: Homework, staged: Staged) -> None:
    if leaks := find_leaks(homework, staged, read_secret(homework.course.root)):
        raise CannotRun(
            f"No kit was written. In {homework.course.shown(staged.folder)}/, {leaks[0]}"
        )
