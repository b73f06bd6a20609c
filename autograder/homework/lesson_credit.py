"""Make a homework of a lesson, so that it can be handed in and graded for completion."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.checks.running.source_code import bound_names
from autograder.files.errors import CannotRun
from autograder.files.text import some
from autograder.files.writing import write_changed
from autograder.grading.assignment import FOR_COMPLETION
from autograder.homework.sources import read_notebook
from autograder.store.course import Course
from autograder.store.homework import Homework

_CHECKED = re.compile(r"""\bcheck\(\s*["'](\w+)["']""")


def is_lesson(homework: Homework) -> bool:
    file = homework.path("source") / f"{homework.name}.ipynb"
    return file.is_file() and bool(read_notebook(file).metadata.get(FOR_COMPLETION))


def follow_lesson(course: Course, name: str) -> None:
    """If this names a lesson and no other homework, write that lesson as it now is to source/."""
    homework, lessons = Homework(course, name), course.lessons_called(name)
    if not lessons or (homework.path("source").exists() and not is_lesson(homework)):
        return
    if len(lessons) > 1:
        raise CannotRun(f"{name} could be {some(map(course.shown, lessons))}. Rename one of them.")
    write_changed(
        homework.path("source") / f"{name}.ipynb", nbformat.writes(_as_homework(lessons[0]))
    )


def _as_homework(lesson: Path) -> NotebookNode:
    """Each cell that defines what it checks is an answer, worth one point."""
    notebook = read_notebook(lesson)
    kernel = {key: value for key, value in notebook.metadata.items() if key == "kernelspec"}
    notebook.metadata = nbformat.from_dict(kernel | {FOR_COMPLETION: True})
    unseen = set().union(
        *(_CHECKED.findall(c.source) for c in notebook.cells if c.cell_type == "code")
    )
    for cell in notebook.cells:
        cell.metadata = {}
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if asked := unseen & bound_names(cell.source):
                unseen -= asked
                roles = {"grade": True, "solution": True, "locked": False, "task": False}
                cell.metadata["nbgrader"] = roles | {
                    "grade_id": min(asked),
                    "points": 1,
                    "schema_version": 3,
                }
    if not any(cell.metadata for cell in notebook.cells):
        raise CannotRun(f"{lesson.name} has no exercises, so there is nothing to give credit for.")
    return notebook
