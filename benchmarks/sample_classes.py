"""Sample classes for our own homework, made of its declared solutions and mistakes."""

import ast
import inspect
import json
import random
import sys
from collections import ChainMap
from pathlib import Path

from autograder.authoring.samples import Answers, as_answer, fill_in, right_answers
from autograder.checks.exercise import Exercise, Function, answer_cell_of
from autograder.files.layout import DECLARATIONS
from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.homework.declarations import names_beside
from autograder.homework.load import load_assignment
from autograder.store.course import Course
from autograder.store.homework import Homework


def released_assignment(root: Path, name: str) -> Assignment:
    return load_assignment(Homework(Course.open(root, shared=False), name))


def student_like(assignment: Assignment) -> Answers:
    """Each exercise's first `also_right` solution: loops and pandas, and not our reference."""
    return right_answers(assignment.notebooks[0]) | {
        exercise.name: _as_typed(exercise.other_solutions[0], exercise.name)
        for exercise in _functions(assignment)
        if exercise.other_solutions
    }


def _functions(assignment: Assignment) -> list[Exercise]:
    return [exercise for exercise in assignment.exercises if isinstance(exercise, Exercise)]


def _as_typed(solution: Function, name: str) -> str:
    """With the imports and constants of the declarations that it uses."""
    source, lines = as_answer(solution, name), []
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    modules = [vars(module) for key, module in sys.modules.items() if key.startswith(DECLARATIONS)]
    own = {} if answer_cell_of(solution) else names_beside(solution)
    for key, value in ChainMap(own, *modules).items():
        home = str(getattr(value, "__module__", DECLARATIONS))
        if key in used and inspect.ismodule(value):
            lines.append(f"import {value.__name__} as {key}")
        elif key in used and isinstance(value, int | float | str | tuple | list | dict):
            lines.append(f"{key} = {value!r}")
        elif key in used and not home.startswith((DECLARATIONS, "course_lib", "autograder")):
            lines += [f"from {home} import {key}"] * hasattr(sys.modules.get(home), key)
    return "\n".join([*lines, source])


def partly_wrong(assignment: Assignment, number: int, share: float) -> Answers:
    """Of the wrong answers, half are named mistakes, and half slips that nobody foresaw."""
    rng, answers = random.Random(number), student_like(assignment)
    for exercise in _functions(assignment):
        if rng.random() < share:
            slips = _slips(answers[exercise.name]) if rng.random() < 0.5 else []
            named = [_as_typed(m.function, exercise.name) for m in exercise.mistakes]
            answers[exercise.name] = rng.choice(slips or named)
    return answers


def _slips(source: str) -> list[str]:
    """None in a cell with a `while`, where a slip could measure the time limit."""
    swaps = {" - ": " + ", " * ": " / ", " / ": " * ", "axis=0": "axis=1", "min(": "max("}
    found = [source.replace(old, new, 1) for old, new in swaps.items() if old in source]
    return [] if "while " in source else found


def hand_in(root: Path, name: str, number: int, answers: Answers) -> None:
    notebook = fill_in(root / "release" / name / f"{name}.ipynb", answers)
    folder = root / "submitted" / f"sample-{number:04}" / name
    write_whole(folder / f"{name}.ipynb", json.dumps(notebook))
