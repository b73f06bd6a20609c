"""Declare an exercise once; check a student's function against it.

This is all of the autograder that a student's notebook imports, so it stays light and portable.
"""

import importlib
from typing import TYPE_CHECKING, Any

from autograder.checks import draw
from autograder.checks.compare import (
    Embedding,
    Labels,
    Numbers,
    Partition,
    Points,
    Rows,
    RowSet,
    Together,
)
from autograder.checks.compare_directions import Span, UpToScale, UpToSign
from autograder.checks.compare_tables import Column, Lookup, Table, Values
from autograder.checks.declaring import every_exercise
from autograder.checks.exercise import EdgeCase, Exercise
from autograder.checks.kinds.choice import Choice
from autograder.checks.kinds.data import Data, grader_file
from autograder.checks.kinds.model import Model
from autograder.checks.kinds.worked_out import Plot, Value
from autograder.checks.own_tests import Satisfies
from autograder.checks.transformers import Transformer

if TYPE_CHECKING:
    from autograder.checks.closing.summary import sum_up
    from autograder.checks.handouts.fetching import get_homework
    from autograder.checks.notebook import check, hint, load_checks, ready, solution, use_exercises

__all__ = [
    "Choice",
    "Column",
    "Data",
    "EdgeCase",
    "Embedding",
    "Exercise",
    "Labels",
    "Lookup",
    "Model",
    "Numbers",
    "Partition",
    "Plot",
    "Points",
    "RowSet",
    "Rows",
    "Satisfies",
    "Span",
    "Table",
    "Together",
    "Transformer",
    "UpToScale",
    "UpToSign",
    "Value",
    "Values",
    "check",
    "draw",
    "every_exercise",
    "get_homework",
    "grader_file",
    "hint",
    "load_checks",
    "ready",
    "solution",
    "sum_up",
    "use_exercises",
]


def __getattr__(name: str) -> Any:
    """What only a notebook calls is imported when asked for, so that no command waits for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = {"sum_up": "closing.summary", "get_homework": "handouts.fetching"}
    return getattr(importlib.import_module(f"{__name__}.{homes.get(name, 'notebook')}"), name)


def __dir__() -> list[str]:
    return __all__
