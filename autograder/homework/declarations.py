"""Load the exercises that a homework declares, and draw their checks."""

import importlib.util
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from autograder.checks import Exercise
from autograder.checks.cases import Check, draw_check
from autograder.checks.declaring import Cell, Declarations, loading
from autograder.files.errors import CannotRun
from autograder.files.layout import DECLARATIONS
from autograder.grading.assignment import Declared
from autograder.homework.notebook_solutions import NotebookSolutions, code_cells
from autograder.homework.opened_files import noting_files

_class_globals: WeakKeyDictionary[Any, dict[str, Any]] = WeakKeyDictionary()


def find_declarations(folder: Path) -> Path | None:
    places = (folder / DECLARATIONS / "__init__.py", folder / f"{DECLARATIONS}.py")
    return next((place for place in places if place.is_file()), None)


def load_exercises(folder: Path, cells: list[Cell] | None = None) -> list[Exercise]:
    """The exercises of the homework in this folder; none for a plain nbgrader assignment.

    `cells` stand for the source notebooks where those are not at hand.
    """
    if not (file := find_declarations(folder)):
        return []
    # Formgrader's process lives long, and must see an edit. So must a run in the same second.
    for name in _loaded_modules():
        del sys.modules[name]
    spec = importlib.util.spec_from_file_location(DECLARATIONS, file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[DECLARATIONS] = importlib.util.module_from_spec(spec)
    notebooks = NotebookSolutions(folder.resolve(), code_cells(folder) if cells is None else cells)
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with _authors_code(folder), loading(declared := Declarations(DECLARATIONS, notebooks)):
            spec.loader.exec_module(module)
            listed = getattr(module, "EXERCISES", None)
            exercises = _collected(module, declared) if listed is None else list(listed)
            _share_settings(declared, exercises)
            _require_order(exercises)
    finally:
        sys.dont_write_bytecode = before
    for names in (vars(sys.modules[name]) for name in _loaded_modules()):
        classes = (member for member in names.values() if inspect.isclass(member))
        _class_globals.update({c: names for c in classes if c.__module__ == names["__name__"]})
    return exercises


def _collected(module: ModuleType, declared: Declarations) -> list[Exercise]:
    """All that a module, or any module of a package, declares, in the notebook's order."""
    for found in pkgutil.walk_packages(getattr(module, "__path__", []), f"{DECLARATIONS}."):
        importlib.import_module(found.name)
    if not declared.questions:
        raise ValueError('it declares nothing. Add an Exercise("name", inputs, comparison)')
    order = [cell.grade_id for cell in declared.notebooks.cells if cell.is_answer]
    names = [question.name for question in declared.questions]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{name} is declared twice. Remove one, or give it its own name")
        if name not in order:
            raise ValueError(
                f"{name} has no answer cell. Set its cell's type to Autograded answer and its ID "
                f"to {name}, and save"
            )
    return sorted(declared.questions, key=lambda question: order.index(question.name))


def _share_settings(declared: Declarations, questions: list[Exercise]) -> None:
    for question in questions:
        object.__setattr__(question, "lesson", question.lesson or declared.lesson)
        if isinstance(question, Exercise):
            question.banned = list(dict.fromkeys([*declared.banned, *question.banned]))
            question.may_change_inputs &= declared.may_change_inputs


def names_beside(solution: Any) -> dict[str, Any]:
    """The globals of a declared function or class, also once another homework is loaded."""
    return getattr(solution, "__globals__", None) or _class_globals[solution]


def _loaded_modules() -> list[str]:
    return [name for name in sys.modules if name.split(".")[0] == DECLARATIONS]


def withheld_functions(exercises: list[Exercise]) -> dict[str, list[str]]:
    """The modules that hold this homework's references, each with its functions and classes."""
    modules = {exercise.reference.__module__ for exercise in exercises if exercise.in_library}
    return {
        module: [
            name
            for name, member in vars(sys.modules[module]).items()
            if inspect.isfunction(member) or inspect.isclass(member)
        ]
        for module in sorted(modules)
    }


def visible_checks(exercises: list[Exercise]) -> list[Check]:
    banned = _always_banned(exercises)
    with _authors_code():
        return [draw_check(exercise, also_banned=banned) for exercise in exercises]


def with_hidden_checks(exercises: list[Exercise], seed: str) -> dict[str, Declared]:
    banned = _always_banned(exercises)
    with _authors_code():
        hidden = [draw_check(e, seed, also_banned=banned, with_mistakes=False) for e in exercises]
    checks = zip(exercises, visible_checks(exercises), hidden, strict=True)
    return {exercise.name: Declared(exercise, *drawn) for exercise, *drawn in checks}


def _always_banned(exercises: list[Exercise]) -> tuple[str, ...]:
    """The homework's references, and the solutions to the lessons' exercises."""
    return (*withheld_functions(exercises), "course_lib.exercises")


def _require_order(exercises: list[Exercise]) -> None:
    earlier: set[str] = set()
    for exercise in exercises:
        if exercise.name in earlier or not earlier.issuperset(exercise.foundations):
            raise ValueError(f"list {exercise.name} once, after the exercises that it builds on")
        earlier.add(exercise.name)


@contextmanager
def _authors_code(folder: Path | None = None) -> Iterator[None]:
    try:
        with noting_files(folder):
            yield
    except Exception as error:
        steps = traceback.extract_tb((error.__cause__ or error).__traceback__)
        own = [step for step in steps if DECLARATIONS in step.filename]
        place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        cause = f"{type(error).__name__}: {error}"
        raise CannotRun(f"The homework's {DECLARATIONS} failed{place}: {cause}") from error
