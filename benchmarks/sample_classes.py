"""Sample classes for our own homework, made of its declared solutions and mistakes."""

import json
import random
from pathlib import Path

from autograder.authoring.samples import Answers, as_answer, fill_in, right_answers
from autograder.files.writing import write_whole
from autograder.grading.assignment import Assignment
from autograder.homework.load import load_assignment
from autograder.store.course import Course
from autograder.store.homework import Homework


def released_assignment(root: Path, name: str) -> Assignment:
    return load_assignment(Homework(Course.open(root, shared=False), name))


def student_like(assignment: Assignment) -> Answers:
    """Each exercise's first `also_right` solution: loops and pandas, and not our reference."""
    return right_answers(assignment.notebooks[0]) | {
        exercise.name: as_answer(exercise.other_solutions[0], exercise.name)
        for exercise in assignment.exercises
    }


def partly_wrong(assignment: Assignment, number: int, share: float) -> Answers:
    """Of the wrong answers, half are named mistakes, and half slips that nobody foresaw."""
    rng, answers = random.Random(number), student_like(assignment)
    for exercise in assignment.exercises:
        if rng.random() < share:
            slips = _slips(answers[exercise.name]) if rng.random() < 0.5 else []
            named = [as_answer(m.function, exercise.name) for m in exercise.mistakes]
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
