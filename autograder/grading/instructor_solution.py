"""Grade the instructor's own solution first, so that our failure never becomes a student's 0."""

import re
from pathlib import PurePosixPath

from autograder.checks.missing_resources import name_in
from autograder.checks.running.master import Master
from autograder.checks.running.student_cells import StudentCell
from autograder.files.errors import CannotRun, NeedsAttention
from autograder.grading.assignment import Assignment
from autograder.grading.handed_in.find_notebooks import Found
from autograder.grading.result import GradedCell, GradedNotebook
from autograder.grading.run_problems import LACKING
from autograder.grading.submission import grade_notebooks
from autograder.sandbox.launchers import Launcher


class SolutionFails(CannotRun):
    def __init__(self, notebook: str, cause: str) -> None:
        self.reason = f"your own solution to {notebook} fails here: {cause}"
        super().__init__(f"Nothing was graded, because {self.reason}")


def rehearse(assignment: Assignment, launcher: Launcher) -> list[str]:
    """Stop if the solution cannot pass here. Return warnings about plain tests that it fails."""
    notebooks, obstacles = grade_own(assignment, launcher, solved=True)
    if obstacles:
        raise SolutionFails(assignment.name, obstacles[0])
    warnings = []
    for notebook in notebooks:
        name = notebook.master.name
        failed = [g for g in notebook.cells if _failed(g) and not left_to_students(g, assignment)]
        if failed and (cause := _cause_to_refuse(notebook, failed, assignment)):
            raise SolutionFails(name, cause)
        if failed:
            ids = ", ".join(graded.cell.master.grade_id for graded in failed if graded.cell.master)
            warnings.append(f"Your own solution to {name} fails {ids}. Are these tests right?")
    return warnings


def grade_own(
    assignment: Assignment, launcher: Launcher, solved: bool
) -> tuple[list[GradedNotebook], list[str]]:
    """Grade the solution, or else the homework as released. Also say what kept it from a score."""
    found = {master.name: _own_work(master, solved) for master in assignment.notebooks}
    try:
        result = grade_notebooks(found, {}, assignment, launcher, [])
    except NeedsAttention as reason:
        return [], [str(reason)]
    return result.notebooks, [doubt.text for doubt in result.doubts if doubt.cause != LACKING]


def left_to_students(graded: GradedCell, assignment: Assignment) -> bool:
    """Whether the solution fails this test for want of a file that students are to hand in.

    It cannot lie among the instructor's files, which are released. If it is rather one that the
    instructor forgot, nobody gets a 0 for it: all work that lacks it is in doubt.
    """
    return _is_asked_for(graded.lacks, assignment)


def advice_on(lacks: str, assignment: Assignment) -> str:
    """What an instructor can do about something that their own solution lacks here."""
    if advice := _advice_on_own_file(lacks, assignment):
        return advice
    if _lies_outside(lacks):
        return (
            "Students' code can read only the homework's own files. To let it read another folder, "
            "list that under shared_folders in course.toml."
        )
    return "If students are to hand this in, give the file's name in the notebook's text."


def advice_on_link(link: str) -> str:
    return (
        f"{link} is a link to a folder, so it is neither released nor there for grading. Copy the "
        "folder in its place, or list it under shared_folders in course.toml and use its full path."
    )


def _advice_on_own_file(lacks: str, assignment: Assignment) -> str:
    """For what the instructor did put in the homework's folder, but code cannot use."""
    path = PurePosixPath(lacks := name_in(lacks))
    if str(path) in assignment.files:
        return f"{path} is there. If it is a program, make it executable: chmod +x {path}"
    # As a module, as a path, or in a message that begins with a path.
    paths = (PurePosixPath(lacks.replace(".", "/")), path, PurePosixPath(lacks.partition(" ")[0]))
    links = (link for link in assignment.linked_folders for p in paths if p.is_relative_to(link))
    return next(map(advice_on_link, links), "")


def _is_asked_for(lacks: str, assignment: Assignment) -> bool:
    if not lacks or _lies_outside(lacks) or _advice_on_own_file(lacks, assignment):
        return False
    lacks = name_in(lacks) or lacks
    package = lacks.partition(".")[0]
    names = {lacks, f"{package}.py", f"{lacks.replace('.', '/')}.py", f"{package}/"}
    names = {name for name in names | {lacks.split()[0]} if "." in name or "/" in name}
    cells = assignment.cells
    prose = "\n".join(cell.released for cell in cells if cell.kind != "code")
    prose += "\n".join(c for cell in cells for c in re.findall("#.*", cell.released))
    return any(re.search(rf"(?<![\w./-]){re.escape(name)}", prose) for name in names)


def _lies_outside(lacks: str) -> bool:
    path = PurePosixPath(name_in(lacks))
    return path.is_absolute() or ".." in path.parts


def _own_work(master: Master, solved: bool) -> Found:
    cells = [
        StudentCell(
            c.kind, c.solution if solved and c.role == "answer" else c.released, c.id, c.grade_id
        )
        for c in master.cells
    ]
    return Found(master.name, cells)


def _cause_to_refuse(
    notebook: GradedNotebook, failed: list[GradedCell], assignment: Assignment
) -> str:
    for error in filter(None, (graded.run.error for graded in notebook.cells)):
        if error.was_stopped:
            return error.last_line
        if error.lacks and not _is_asked_for(error.lacks, assignment):
            return f"{error.last_line.rstrip('.')}. {advice_on(error.lacks, assignment)}"
    for graded in failed:
        if graded.verdict:
            text = " ".join(graded.verdict.as_text().split())[:400]
            return f"{text} {advice_on(graded.lacks, assignment)}" if graded.lacks else text
        if graded.run.error and graded.run.error.lacks:
            return graded.run.error.last_line
        if _lies_outside(graded.lacks):
            return f"it needs {graded.lacks}. {advice_on(graded.lacks, assignment)}"
    return ""


def _failed(graded: GradedCell) -> bool:
    if graded.verdict:
        return not graded.verdict.passed
    return graded.is_test and bool(graded.run.error or graded.run.complained)
