"""What must hold before a homework goes out. Nothing is written here."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from autograder.authoring.declared_solutions import faults_of, in_one_line
from autograder.authoring.leaks import find_leaks
from autograder.authoring.size_limits import size_faults
from autograder.authoring.staging import Staged
from autograder.checks.cases import Check, draw_check
from autograder.checks.packing import unpack
from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.text import some
from autograder.grading.assignment import Assignment, Declared
from autograder.grading.instructor_solution import (
    advice_on,
    advice_on_link,
    grade_own,
    left_to_students,
)
from autograder.grading.result import GradedCell
from autograder.homework.declarations import visible_checks
from autograder.homework.generated_cells import is_exam, packed_checks
from autograder.homework.hashes import basis_of
from autograder.homework.launcher import start_launcher
from autograder.homework.load import assemble
from autograder.homework.opened_files import noting_files
from autograder.homework.solution_markers import marking_faults
from autograder.homework.sources import header_and_footer, read_sources
from autograder.sandbox.cores import usable_cores
from autograder.sandbox.jobs import JobEnded, spread
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.requirements import why_no_sandbox
from autograder.store.homework import Homework
from autograder.store.secret import read_secret

_STAND_IN_SECRET = "no secret yet"


@dataclass(frozen=True)
class Proof:
    assignment: Assignment
    """With its checks drawn, unless the proof was skipped."""
    failures: list[str]
    """Each of these refuses a release."""
    notes: list[str]
    passed_on: str = ""
    """A hash of all that it rests on, if it found nothing at all."""


def prove(
    homework: Homework, staged: Staged, sandbox: bool, passed_on: str = "", outside: str = ""
) -> Proof:
    """Nothing is run if all is as it was when an earlier proof gave `passed_on`.

    `outside` is a hash of the files that the checks read elsewhere.
    """
    course = homework.course
    secret = read_secret(course.root)  # Only a release or grading makes one.
    assignment = assemble(homework, staged.masters, staged.exercises, secret or _STAND_IN_SECRET)
    notes = [
        *_missing_lessons(homework, assignment),
        *_open_answers(assignment),
        *map(advice_on_link, assignment.linked_folders),
    ]
    refusals = [
        *marking_faults(course.config, read_sources(homework), header_and_footer(course)),
        *find_leaks(homework, staged, secret),
        *size_faults(staged, assignment.limits),
    ]
    if refusals:
        return Proof(assignment, refusals, notes)
    source = homework.path("source")
    assignment = replace(assignment, basis=basis_of(assignment, course.root, source, outside))
    if (basis := digest(assignment.basis, sandbox)) == passed_on:
        return Proof(assignment, [], notes, basis)
    # Started first, so that it imports its libraries while the checks are drawn.
    with launching(homework, assignment, sandbox) as launcher:
        assignment = _with_released_checks(assignment)
        faults = _faults_on_every_core(assignment, launcher)
    if not faults:
        return Proof(assignment, [], notes, basis)
    # A plain nbgrader course could release this before, and may have its reasons.
    is_plain = not assignment.exercises
    return Proof(assignment, [], faults + notes) if is_plain else Proof(assignment, faults, notes)


@contextmanager
def launching(homework: Homework, assignment: Assignment, sandbox: bool) -> Iterator[Launcher]:
    """The code is the instructor's own, so where there is no sandbox it runs without."""
    private = homework.private_folders()
    with closing(start_launcher(assignment, private, sandbox and not why_no_sandbox())) as launcher:
        yield launcher


def _open_answers(assignment: Assignment) -> Iterator[str]:
    names = [exercise.name for exercise in assignment.exercises if exercise.in_library]
    if names and is_exam(assignment.notebooks):
        yield f"This is an exam, but students can read {some(names)} in their kit's course_lib."


def _missing_lessons(homework: Homework, assignment: Assignment) -> Iterator[str]:
    lectures = homework.course.root / "lectures"
    for exercise in assignment.exercises if lectures.is_dir() else ():
        if exercise.lesson and not (lectures / f"{exercise.lesson}.ipynb").is_file():
            yield (
                f"The lesson of {exercise.name} is {exercise.lesson!r}, but there is no "
                f"lectures/{exercise.lesson}.ipynb."
            )


@noting_files()
def _with_released_checks(assignment: Assignment) -> Assignment:
    """The visible checks are read from the release, which shows that students can load them."""
    visible: dict[str, Check] = {}
    for packed in filter(None, map(packed_checks, assignment.notebooks)):
        try:
            visible |= {check.name: check for check in unpack(packed)}
        except (KeyError, TypeError) as error:
            raise CannotRun(
                f"Students could not load the checks of {assignment.name} ({error}). "
                "Use only the comparisons of autograder.checks."
            ) from None
    if is_exam(assignment.notebooks):  # Those have no answers to prove.
        visible = {check.name: check for check in visible_checks(assignment.exercises)}
    declared = {}
    for exercise in assignment.exercises:
        shown = visible[exercise.name]
        try:
            hidden = draw_check(exercise, assignment.seed, with_mistakes=False)
        except Exception as error:
            cause = f"A hidden input of {exercise.name} fails: {error!r}"
            raise CannotRun(f"{error}." if shown.reads else cause) from error
        declared[exercise.name] = Declared(exercise, shown, replace(hidden, banned=shown.banned))
    return replace(assignment, declared=declared)


def _faults_on_every_core(assignment: Assignment, launcher: Launcher) -> list[str]:
    if not assignment.declared:
        return list(_grade_solution_and_blank(assignment, launcher))

    def faults_in(name: str) -> list[str]:
        if name not in assignment.declared:
            return list(_grade_solution_and_blank(assignment, launcher))
        return list(faults_of(assignment.declared[name]))

    parts, faults = ["the notebook", *assignment.declared], []
    found = dict(spread(faults_in, parts, usable_cores()))
    for part in parts:
        result = found[part]
        faults += [f"Trying {part} crashed: {result}."] if isinstance(result, JobEnded) else result
    return faults


def _grade_solution_and_blank(assignment: Assignment, launcher: Launcher) -> Iterator[str]:
    if not any(cell.role == "test" for cell in assignment.cells):
        return
    for who in ("solution", "blank"):
        try:
            notebooks, obstacles = grade_own(assignment, launcher, solved=who == "solution")
        except CannotRun as reason:
            notebooks, obstacles = [], [str(reason)]
        yield from (f"The {who} could not be graded. {obstacle}" for obstacle in obstacles)
        for notebook in notebooks:
            cells = notebook.cells
            yield from _lost_marks(cells, assignment) if who == "solution" else _free_marks(cells)


def _lost_marks(cells: list[GradedCell], assignment: Assignment) -> Iterator[str]:
    earlier_error = ""
    for graded in cells:
        slot, error = graded.cell.master, graded.run.error
        if not slot or slot.role != "test":
            if error and not earlier_error:
                earlier_error = f" An earlier cell ended with {error.last_line[:200]}"
        elif (graded.score != slot.points or error) and not left_to_students(graded, assignment):
            cause = f"It ended with {error.last_line[:200]}" if error else ""
            if graded.verdict:
                problems = graded.verdict.problems
                cause = in_one_line(problems[0]) if problems else "It is not written."
            advice = f" {advice_on(graded.lacks, assignment)}" if graded.lacks else ""
            yield (
                f"Your own solution gets {graded.score:g} of {slot.points:g} in {slot.grade_id}. "
                f"{cause}{earlier_error}{advice}"
            ).strip()


def _free_marks(cells: list[GradedCell]) -> Iterator[str]:
    for graded in cells:
        if (slot := graded.cell.master) and graded.score:
            yield (
                f"A blank notebook gets {graded.score:g} of {slot.points:g} in {slot.grade_id}. "
                "Does the answer stand outside its solution markers, or the test ask too little?"
            )
