"""Assemble the instructor's copy of an assignment.

The release says what students were given, the gradebook holds the hidden tests, and the source
the solutions. If they disagree, nothing is graded.
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from sqlalchemy import select

from autograder.checks import Exercise
from autograder.checks.running.master import (
    LOADER_ID,
    Master,
    MasterCell,
    Role,
    check_cell_id,
    role_of,
)
from autograder.files.errors import CannotRun
from autograder.files.layout import SECRET_FILE
from autograder.grading.assignment import Assignment, Teaching
from autograder.homework.autograde_steps import ignored_stderr, require_known_steps
from autograder.homework.current_release import Outdated, is_as_hashed, require_current
from autograder.homework.declarations import (
    find_declarations,
    load_exercises,
    withheld_functions,
)
from autograder.homework.generated_cells import CLOSING_ID, LOADER_IMPORT
from autograder.homework.hashes import basis_of
from autograder.homework.kept_checks import keep_teaching, with_checks, with_teaching
from autograder.homework.leftovers import without_leftovers
from autograder.homework.outside_files import outside_digest
from autograder.homework.sources import (
    data_files,
    header_and_footer,
    linked_folders,
    plain_line_ends,
    read_notebook,
    read_sources,
    with_plain_line_ends,
)
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.secret import make_secret, read_secret

_SCORED_HOMEWORK = (
    select(api.Assignment.name)
    .join(api.Assignment.submissions)
    .join(api.SubmittedAssignment.notebooks)
    .join(api.SubmittedNotebook.grades)
    .where(api.Grade.auto_score.is_not(None))
    .distinct()
)


def load_assignment(homework: Homework) -> Assignment:
    return with_checks(homework.course.root, with_exercises(homework, outline_assignment(homework)))


def outline_assignment(homework: Homework) -> Assignment:
    """The released homework, as far as it takes to tell what is graded and to report on it."""
    course, release = homework.course, homework.path("release")
    with course.gradebook() as gradebook:
        require_known_steps(course)
        sources = read_sources(homework)
        with suppress(CannotRun):
            masters = read_masters(homework, gradebook, sources, None, release)
            if is_as_hashed(homework, gradebook.find_assignment(homework.name), sources, masters):
                kept = with_teaching(course.root, _with_basis(homework, masters, []))
                if kept:
                    return kept
        exercises = load_exercises(homework.path("source"))
        masters = read_masters(homework, gradebook, sources, exercises, release)
        require_current(homework, gradebook.find_assignment(homework.name), sources, masters)
        outline = _with_basis(homework, masters, exercises)
    keep_teaching(course.root, outline)
    return outline


def with_exercises(homework: Homework, outline: Assignment) -> Assignment:
    """Enough to start workers for it, and to draw its checks."""
    exercises = outline.exercises or load_exercises(homework.path("source"))
    return replace(outline, exercises=exercises, withheld=withheld_functions(exercises))


def _with_basis(homework: Homework, masters: list[Master], exercises: list[Exercise]) -> Assignment:
    course, source = homework.course, homework.path("source")
    is_declared = any(cell.exercise for master in masters for cell in master.cells)
    secret, outside = provide_secret(course) if is_declared else "", outside_digest(homework)
    if is_declared and not secret:
        raise CannotRun(
            f"{SECRET_FILE} is missing or damaged, and other hidden inputs could change grades. "
            "Put back your copy, or to accept new inputs copy one from a new course folder."
        )
    assignment = assemble(homework, masters, exercises, secret)
    return replace(assignment, basis=basis_of(assignment, course.root, source, outside))


def assemble(
    homework: Homework, masters: list[Master], exercises: list[Exercise], secret: str
) -> Assignment:
    course, name, settings = homework.course, homework.name, homework.settings
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    return Assignment(
        name=name,
        notebooks=masters,
        limits=settings.limits,
        shared_folders=settings.shared_folders,
        files=data_files(course, homework.path("source")),
        ignored_stderr=ignored_stderr(course),
        editable_files=frozenset(editable),
        teaching={
            e.name: Teaching(e.lesson, {m.name: m.advice for m in e.mistakes}) for e in exercises
        },
        exercises=exercises,
        seed=f"{secret}/{name}",
        withheld=withheld_functions(exercises),
        linked_folders=linked_folders(course, homework.path("source")),
    )


def read_masters(
    homework: Homework,
    gradebook: api.Gradebook,
    sources: dict[str, NotebookNode],
    exercises: list[Exercise] | None,
    release: Path,
) -> list[Master]:
    """With None for `exercises`, each answer that has a generated test cell is taken for one."""
    name = homework.name
    try:
        entries = gradebook.find_assignment(name).notebooks
    except api.MissingEntry:
        entries = []
    if not entries or not all((release / f"{entry.name}.ipynb").is_file() for entry in entries):
        raise CannotRun(f"{name} has not been released. Run: course release {name}")
    if {entry.name for entry in entries} != set(sources):
        raise Outdated(f"The notebooks of {name} have changed since its release.")

    masters = []
    shared = [cell for nb in header_and_footer(homework.course).values() for cell in nb.cells]
    for entry in entries:
        released = with_plain_line_ends(read_notebook(release / f"{entry.name}.ipynb"))
        masters.append(
            _master(
                entry, without_leftovers(released), sources[entry.name].cells, shared, exercises
            )
        )
    placed = [cell.exercise for master in masters for cell in master.cells]
    for exercise in exercises or ():
        if placed.count(exercise.name) != 1:
            raise Outdated(
                f"The exercise {exercise.name} needs exactly one answer cell with that grade_id, "
                "and a test cell from the preprocessor WriteCheckCells."
            )
    return masters


def _master(
    entry: api.Notebook,
    released: NotebookNode,
    own: list[NotebookNode],
    shared: list[NotebookNode],
    exercises: list[Exercise] | None,
) -> Master:
    full_texts = {cell.name: plain_line_ends(cell.source or "") for cell in entry.source_cells}
    solutions = {_grade_id(cell): cell.source for cell in own + shared if utils.is_solution(cell)}
    names = [exercise.name for exercise in exercises or ()]
    if exercises is None:
        names = [n for n in solutions if f'check("{n}")' in full_texts.get(check_cell_id(n), "")]
    tested = {check_cell_id(name): name for name in names if name in solutions}
    if tested:
        full_texts[LOADER_ID] = LOADER_IMPORT  # The grader draws the checks for itself.
    in_header = {_grade_id(cell) or cell.source for cell in shared}

    def convert(cell: NotebookNode) -> MasterCell:
        grade_id, role = _grade_id(cell), _role(cell)
        source = full_texts.get(grade_id, cell.source)
        return MasterCell(
            role=role,
            kind=cell.cell_type,
            # The gradebook's stub is still right after someone has typed answers into the release.
            released=source if role == "answer" else cell.source,
            source=source,
            id=cell.get("id", ""),
            grade_id=grade_id,
            points=_points(cell),
            exercise=tested.get(grade_id, ""),
            solution=solutions.get(grade_id, ""),
            metadata=_plain(cell.metadata),
            attachments=_plain(cell.get("attachments", {})),
            in_header=(grade_id or cell.source) in in_header,
        )

    # Nor is a cell that was added to the release one that students were given.
    given = {CLOSING_ID, *(c.source for c in own + shared), *(c.id for c in own if "id" in c)}
    cells = [c for c in released.cells if _grade_id(c) or {c.source, c.get("id")} & given]
    return Master(entry.name, list(map(convert, cells)), _plain(released.metadata))


def provide_secret(course: Course) -> str:
    """A missing one is made, unless grades rest on one that was lost. Then it is empty."""
    if not (course.root / SECRET_FILE).exists():
        with course.gradebook() as gradebook:
            names = gradebook.db.scalars(_SCORED_HOMEWORK).all()
        if not any(find_declarations(course.path("source", name)) for name in names):
            make_secret(course.root)
    return read_secret(course.root)


def _plain(node: NotebookNode) -> dict[str, Any]:
    """Of built-in types alone, since Gradescope's container has no nbformat to unpickle them."""
    return json.loads(json.dumps(node))


def _role(cell: NotebookNode) -> Role:
    return role_of(cell.metadata.get("nbgrader", {}), cell.cell_type)


def _grade_id(cell: NotebookNode) -> str:
    return cell.metadata.nbgrader.get("grade_id", "") if _role(cell) != "free" else ""


def _points(cell: NotebookNode) -> float | None:
    carries_points = utils.is_grade(cell) or utils.is_task(cell)
    return float(cell.metadata.nbgrader.get("points", 0)) if carries_points else None
