"""The least that grading a submission could cost: its own cells and calls, in a bare process."""

import copy
import inspect
import io
import time
import warnings
from contextlib import chdir, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
from IPython.core.inputtransformer2 import TransformerManager

from autograder.authoring.samples import Answers
from autograder.checks import codec, transformers
from autograder.checks.raising import error_names
from autograder.grading.assignment import Assignment
from autograder.homework.generated_cells import CLOSING_ID, LOADER_ID

_NO_COPIES = SimpleNamespace(
    copy=lambda value: getattr(value, "value", value),
    snapshot=lambda value: SimpleNamespace(value=value, differs_from=lambda _: False),
    is_pandas=codec.is_pandas,
)
"""In the codec's place, so that putting a class to work costs only its fits and transforms."""


def bare_seconds(assignment: Assignment, answers: Answers, folder: Path) -> float:
    """CPU time, with the libraries imported and their caches warm: the best of three runs."""
    plt.switch_backend("agg")
    with (
        chdir(folder),
        redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        patch.multiple(transformers, codec=_NO_COPIES, deepcopy=lambda value: value),
        patch("autograder.checks.ready", lambda *_: None),  # as in grading
    ):
        return min(_run(assignment, answers) for _ in range(3))


def _run(assignment: Assignment, answers: Answers) -> float:
    inputs = {
        name: [
            copy.deepcopy(case.arguments)
            for check in (declared.visible, declared.hidden)
            for group in check.groups
            for case in group.cases
            if not error_names(case.expected)
        ]
        for name, declared in assignment.declared.items()
        if not declared.visible.reads
    }
    names: dict[str, Any] = {"__name__": "__main__", "display": repr}
    started = time.process_time()
    for cell in assignment.code_cells:
        if cell.exercise:
            for arguments in inputs.get(cell.exercise, ()):
                if inspect.isclass(answer := names[cell.exercise]):
                    transformers.put_to_work(answer, *arguments)
                else:
                    answer(*arguments)
        elif cell.grade_id != LOADER_ID and cell.id != CLOSING_ID:
            source = answers.get(cell.grade_id, cell.source)
            exec(TransformerManager().transform_cell(source), names)
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO())
            plt.close("all")
    return time.process_time() - started
