"""Write sample submissions from a homework's own solutions and named mistakes."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

import nbformat

from autograder.checks import Exercise
from autograder.checks.exercise import Function, answer_cell_of
from autograder.checks.kinds.question import AnswerCell, Question
from autograder.checks.running.source_code import statements
from autograder.files.layout import DECLARATIONS
from autograder.grading.assignment import Master
from autograder.homework.declarations import names_beside
from autograder.homework.sources import read_notebook

Answers = dict[str, str]
"""The text of answer cells, by grade_id."""

_NOT_LIBRARIES = (DECLARATIONS, "course_lib")
_WRITTEN = "This sample stands in for a written answer, which a person marks."


def right_answers(master: Master) -> Answers:
    return {
        cell.grade_id: cell.bare_solution if cell.kind == "code" else _WRITTEN
        for cell in master.cells
        if cell.role == "answer"
    }


def as_answer(function: Function, name: str) -> str:
    """A declared mistake or other solution, with its helpers, as a student would type it."""
    if cell := function.source if isinstance(function, AnswerCell) else answer_cell_of(function):
        return "\n".join(map(ast.unparse, statements(cell)))
    definition = _definition_of(function)
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    definition.name, definition.decorator_list = name, []
    for node in ast.walk(definition):  # The names of our types mean nothing in a notebook.
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    used = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
    if isinstance(definition, ast.FunctionDef):  # A class may extend one of its own name.
        used.discard(name)
    helpers = [
        as_answer(helper, helper_name)
        for helper_name in sorted(used)
        if (helper := names_beside(function).get(helper_name)) is not function
        and (inspect.isfunction(helper) or inspect.isclass(helper))
        and helper.__module__.startswith(DECLARATIONS)
    ]
    imports = "\n".join(_imports(sorted(used), names_beside(function)))
    return "\n\n\n".join(filter(None, [imports, *helpers, ast.unparse(definition)]))


def _imports(used: list[str], known: dict[str, Any]) -> Iterator[str]:
    """For what it takes from libraries. A name from course_lib means the student's own answer."""
    for name in used:
        home = getattr(value := known.get(name), "__module__", None) or DECLARATIONS
        if inspect.ismodule(value):
            alias = "" if value.__name__ == name else f" as {name}"
            yield f"import {value.__name__}{alias}"
        elif hasattr(sys.modules.get(home), name) and not home.startswith(_NOT_LIBRARIES):
            yield f"from {home} import {name}"


def answer_to(exercise: Exercise | Question, solution: Function) -> str:
    """As `as_answer`, and where a variable is asked for, with the call that sets it."""
    text = as_answer(solution, exercise.name)
    if isinstance(exercise, Question) and not isinstance(solution, AnswerCell):
        return f"{text}\n\n\n{exercise.name} = {exercise.call_of(solution)}"
    return text


def _definition_of(function: Function) -> ast.stmt:
    if inspect.isfunction(function):
        return ast.parse(inspect.getsource(function)).body[0]
    module = ast.parse(Path(names_beside(function)["__file__"]).read_text(encoding="utf-8"))
    return next(node for node in module.body if getattr(node, "name", "") == function.__name__)


def sample_class(master: Master, exercises: list[Exercise], size: int) -> dict[str, Answers]:
    """Answers by student: an endless loop, a blank, right ones, and then named mistakes."""
    right = right_answers(master)
    last = [e.name for e in exercises if isinstance(e, Exercise)][-1]
    students = {
        "endless-loop": right | {last: f"def {last}(*inputs):\n    while True:\n        pass"},
        "blank": {},
        "right": right,
    }
    for number, round_ in enumerate(zip_longest(*(e.other_solutions for e in exercises)), start=1):
        unusual = {e.name: answer_to(e, f) for e, f in zip(exercises, round_, strict=True) if f}
        students[f"right-but-unusual-{number}"] = right | unusual
    for mistakes in zip_longest(*(exercise.mistakes for exercise in exercises)):
        for exercise, mistake in zip(exercises, mistakes, strict=True):
            if mistake:
                wrong = {exercise.name: answer_to(exercise, mistake.function)}
                students[f"{exercise.name}-{mistake.name}".replace("_", "-")] = right | wrong
    chosen = list(students.items())[:size]
    return {f"sample-{n:02}-{kind}": answers for n, (kind, answers) in enumerate(chosen, start=1)}


def fill_in(released: Path, answers: Mapping[str, str]) -> nbformat.NotebookNode:
    notebook = read_notebook(released)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return notebook
