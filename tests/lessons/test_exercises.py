"""What must hold of every exercise in course_lib.exercises."""

import importlib
import inspect
import pkgutil
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin

import course_lib.exercises
from autograder.checks import check, use_exercises
from tests.lessons.running import LESSONS, read

PACKAGES = {
    found.name: importlib.import_module(f"course_lib.exercises.{found.name}")
    for found in pkgutil.iter_modules(course_lib.exercises.__path__)
}
EXERCISES = [exercise for package in PACKAGES.values() for exercise in package.EXERCISES]
MISTAKES = [
    pytest.param(exercise, mistake, id=f"{exercise.name}-{mistake.name}")
    for exercise in EXERCISES
    for mistake in exercise.mistakes
]
every_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.name)


def verdict_on(exercise, namespace):
    """What `check` says in a notebook whose variables are `namespace`."""
    use_exercises([*exercise.builds_on, exercise])
    return eval(f"check({exercise.name!r})", namespace | {"check": check}).verdict


@every_exercise
def test_it_has_hints_mistakes_and_a_second_solution(exercise):
    assert exercise.hints
    assert exercise.other_solutions
    assert len({mistake.advice for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2


@every_exercise
def test_the_shown_solution_passes_when_pasted(exercise):
    namespace = {"np": np, "pd": pd} | {c.__name__: c for c in (BaseEstimator, TransformerMixin)}
    exec(inspect.getsource(exercise.reference), namespace)
    verdict = verdict_on(exercise, namespace)
    assert verdict.passed, verdict.as_text()


@every_exercise
def test_other_right_answers_pass(exercise):
    for answer in exercise.other_solutions:
        verdict = verdict_on(exercise, {exercise.name: answer})
        assert verdict.passed, verdict.as_text()


@pytest.mark.parametrize(("exercise", "mistake"), MISTAKES)
@pytest.mark.slow
def test_a_mistake_gets_its_own_advice(exercise, mistake):
    verdict = verdict_on(exercise, {exercise.name: mistake.function})
    assert not verdict.passed
    assert verdict.problems[0].advice == mistake.advice


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_asks_for_its_exercises_in_order(path):
    code = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "code")
    used = re.findall(r"^from course_lib\.exercises\.(\w+) import", code, re.MULTILINE)
    exercises = [exercise for name in used for exercise in PACKAGES[name].EXERCISES]
    assert re.findall(r'^check\("(\w+)"\)', code, re.MULTILINE) == [e.name for e in exercises]
    for exercise in exercises:
        parameters = ", ".join(inspect.signature(exercise.reference).parameters)
        if exercise.asks_for_a_class:
            assert f"class {exercise.name}(" in code
        else:
            assert f"def {exercise.name}({parameters}):" in code
