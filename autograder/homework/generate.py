"""Run nbgrader's generate_assignment into a folder and a gradebook of our choosing."""

import logging
import logging.handlers
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ComputeChecksums, SaveCells
from sqlalchemy import create_engine

from autograder.files.errors import CannotRun
from autograder.files.litter import files_in
from autograder.homework.generated_cells import EXAM, SCREENED_LATER
from autograder.homework.leftovers import clear_leftovers
from autograder.homework.lesson_credit import is_lesson
from autograder.homework.sources import (
    data_files,
    notebooks_in,
    read_notebook,
    with_plain_line_ends,
)
from autograder.store.course import Course
from autograder.store.homework import Homework

STAGING = ".release-in-progress"


class NotReleased(CannotRun):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} was not released: {reason}")
        self.reason = reason


@contextmanager
def generated(homework: Homework, folder: Path, is_trial: bool = False) -> Iterator[api.Gradebook]:
    """Write a release, and give a gradebook that holds its cells and nothing else.

    A trial writes only the notebooks, and runs none of the course's hooks.
    """
    with TemporaryDirectory() as scratch:
        url = f"sqlite:///{scratch}/gradebook.db"
        # Given no tables, nbgrader would spend seconds on running alembic.
        api.Base.metadata.create_all(engine := create_engine(url))
        engine.dispose()
        with api.Gradebook(url, homework.course.directories.course_id) as gradebook:
            gradebook.add_assignment(homework.name)
            _run(_Generate(homework, folder, url, is_trial), homework.name)
            yield gradebook


def release_steps(course: Course) -> list[Any]:
    """The course's preprocessors, each a class, a dotted name, an instance or a function."""
    converter = GenerateAssignment(course.directories, config=deepcopy(course.config))
    return list(converter.preprocessors)


class _Generate(GenerateAssignment):
    """nbgrader takes paths and names for patterns. Here each stands for itself."""

    def __init__(self, homework: Homework, folder: Path, url: str, is_trial: bool) -> None:
        course = homework.course
        directories = CourseDirectory(
            config=course.config,
            root=str(course.root),
            notebook_id="*",
            release_directory=STAGING,
            db_url=url,
        )
        with directories.cross_validation_lock:  # Only nbgrader's exchange minds a + in the name.
            directories.assignment_id = homework.name
        super().__init__(directories, config=deepcopy(course.config), force=True)
        self._homework, self._folder, self._is_trial = homework, folder, is_trial
        self.preprocessors = [
            lambda nb, r: (with_plain_line_ends(nb), r),
            # A lesson has no solutions to clear, and must stay as students have it.
            *([ComputeChecksums, SaveCells] if is_lesson(homework) else release_steps(course)),
            clear_leftovers,
        ]
        self.failed_at = self.failed_with = ""

    def init_notebooks(self) -> None:
        source = self._format_source(self._homework.name, ".")
        self.assignments = {source: [f"{source}/{f.name}" for f in notebooks_in(Path(source))]}

    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        course, source = self._homework.course, self._homework.path("source")
        for path, file in {} if self._is_trial else data_files(course, source).items():
            (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, self._folder / path)

    def init_single_notebook_resources(self, notebook_filename: str) -> dict[str, Any]:
        ours = {SCREENED_LATER: True, EXAM: self._homework.settings.exam}
        return super().init_single_notebook_resources(notebook_filename) | ours

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            super().convert_single_notebook(notebook_filename)
        except Exception as error:
            if not isinstance(error, CannotRun):  # Ours say where.
                self.failed_at = _place_of(error, Path(notebook_filename))
            if isinstance(error, RuntimeError):  # It may run over several lines.
                self.failed_with = " ".join(str(error).split())
            raise

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        if not self._is_trial:
            programs = {f: f.stat().st_mode & 0o111 for f in files_in(self._folder)}
            super().set_permissions(assignment_id, student_id)
            for file, may_execute in programs.items():
                file.chmod(file.stat().st_mode | may_execute)

    def run_pre_convert_hook(self) -> None:
        if not self._is_trial:
            super().run_pre_convert_hook()

    def run_post_convert_hook(self) -> None:
        if not self._is_trial:
            super().run_post_convert_hook()

    def _format_source(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
        if not escape:
            return super()._format_source(assignment_id, student_id)
        pattern = re.escape(super()._format_source("\0", "\1"))
        return pattern.replace("\0", assignment_id).replace("\1", student_id)

    def _format_dest(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
        return str(self._folder)


def _place_of(error: BaseException, file: Path) -> str:
    """nbgrader's errors name no cell, but the step that raised one still holds it."""
    errors = filter(None, (error.__context__, error))
    held = (frame.f_locals.get("cell") for e in errors for frame, _ in walk_tb(e.__traceback__))
    if not (cell := next((c for c in held if isinstance(c, NotebookNode)), None)):
        return file.name

    def label(cell: NotebookNode) -> str:
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
        return grade_id or repr(cell.source.strip().partition("\n")[0].strip()[:40])

    # Counted in the source, since a header and test cells have been put in by now.
    cells = enumerate(read_notebook(file).cells, start=1)
    numbers = [
        n for n, c in cells if label(c) == label(cell) and c.get("id") in (None, cell.get("id"))
    ]
    return f"cell {f'{numbers[0]} ' if len(numbers) == 1 else ''}({label(cell)}) of {file.name}"


def _run(converter: _Generate, name: str) -> None:
    errors = logging.handlers.BufferingHandler(capacity=1000)
    errors.setLevel(logging.ERROR)
    log = converter.log
    log.addHandler(errors)
    try:
        converter.start()
    except NbGraderException as failure:
        # The cause is only in the log, as the last line of a traceback.
        traces = [text for r in errors.buffer if (text := r.getMessage()).startswith("Traceback")]
        cause = traces[0].strip().splitlines()[-1].split(": ", 1)[-1] if traces else str(failure)
        place = f"In {converter.failed_at}: " if converter.failed_at else ""
        raise NotReleased(name, place + (converter.failed_with or cause)) from None
    finally:
        log.removeHandler(errors)
