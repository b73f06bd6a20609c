"""Read the variable that answers a question. This runs beside the student's code."""

from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.kinds.figures import find_figure, read_figure


def _as_it_is(value: Any) -> Any:
    return value


def _figure(value: Any) -> Any:
    figure = find_figure(value)
    return value if figure is None else read_figure(figure)


def _predictions(model: Any, rows: Any) -> Any:
    """A model that was fitted on some of the columns is given those."""
    predict = getattr(model, "predict", model)
    if not callable(predict) or isinstance(model, type):
        raise TypeError(f"a fitted model or a function is needed, not {type(model).__name__}")
    columns = list(getattr(model, "feature_names_in_", ()))
    found = np.asarray(predict(rows[columns] if columns and set(columns) <= set(rows) else rows))
    return found[:, 0] if found.shape[1:] == (1,) else found


READERS: dict[str, Callable[..., Any]] = {
    "value": _as_it_is,
    "choice": _as_it_is,
    "figure": _figure,
    "model": _predictions,
}
"""By a check's `reads`. Each is given the variable, and then the arguments of the case."""


def imported_from(modules: Sequence[str], namespace: dict[str, Any]) -> str:
    """The first of these modules from which the notebook holds a name, if any."""
    homes = {
        value.__name__ if isinstance(value, ModuleType) else value.__module__
        for value in list(namespace.values())
        if isinstance(value, ModuleType | FunctionType | type)
    }
    return next((module for module in modules if module in homes), "")


def read(reads: str, value: Any, *arguments: Any) -> Any:
    return codec.copy(READERS[reads](value, *codec.copy(arguments)))
