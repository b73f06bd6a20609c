"""Grade a transformer class by what it does.

`put_to_work` runs beside the class and reports as plain data; `Transformer` judges the report.
"""

import inspect
import traceback
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks import codec
from autograder.checks.compare import Mismatch, difference
from autograder.checks.compare_tables import Table, Values, are_identical
from autograder.checks.describe import show
from autograder.checks.own_tests import one_answer
from autograder.checks.raising import error_names

PARAMETERS = ["settings", "X", "y", "X_new"]
CONTRACT = (
    "It is built from `settings`, fitted on X and y, and must transform the rows of X_new,",
    "each by itself and in their order. `fit` returns self and forgets any earlier fit.",
    "Inputs stay unchanged, `clone` works, and `get_feature_names_out()` gives the columns.",
)

_SAME = "(the same)"
"""In a report, it stands for a result that is exactly the report's table."""
_LEAK = (
    "This leaks: the result for a row changes with the other rows that `transform` is given. "
    "Learn everything in `fit`, from the training rows, and only apply it in `transform`."
)


def result_of(solution: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """What an author's function returns, or the report on an author's class."""
    arguments = codec.copy(arguments)
    if inspect.isclass(solution):
        return codec.copy(put_to_work(solution, *arguments))
    return codec.copy(solution(*arguments))


def put_to_work(build: Any, settings: dict[str, Any], X: Any, y: Any, X_new: Any) -> dict[str, Any]:
    from sklearn.base import clone

    training, new_rows = codec.snapshot((X, y)), codec.snapshot(X_new)

    def fitted(model: Any) -> Any:
        model.fit(*deepcopy((X, y)))
        return model

    def applied(model: Any) -> Any:
        result = model.transform(X_new.copy())
        return _SAME if are_identical(table, result) else codec.snapshot(result)

    def refitted() -> Any:
        model = build(**codec.copy(settings))
        for make_rows in (_worth_learning, deepcopy):
            with suppress(Exception):  # The new rows need not be fit to learn from.
                rows = make_rows(X_new)
                model.fit(rows, _stretched(y, rows))
                break
        return applied(fitted(model))

    learnt_from, transformed = deepcopy((X, y)), deepcopy(X_new)
    model = build(**codec.copy(settings))
    returned = model.fit(*learnt_from)
    changed_by = "fit" if training.differs_from(learnt_from) else ""
    result = codec.snapshot(model.transform(transformed))
    table = codec.copy(result)
    if not changed_by and (
        new_rows.differs_from(transformed) or training.differs_from(learnt_from)
    ):
        changed_by = "transform"
    keeps_rows = codec.is_pandas(table, "DataFrame") and table.index.equals(X_new.index)
    return {
        "table": result,
        "returns_self": returned is model,
        "changed_by": changed_by,
        "names": _or_error(lambda: list(model.get_feature_names_out())),
        "in_company": _in_other_company(model, X, X_new, table) if keeps_rows else [],
        "cloned": _or_error(lambda: applied(fitted(clone(model)))),
        "refitted": _or_error(refitted),
    }


def _in_other_company(model: Any, X: Any, X_new: Any, table: Any) -> list[Any]:
    """The results of the first new rows in smaller batches, and beside the training rows.

    Those that are just as in `table` are left out. A sentence says that the model is used up.
    """
    import pandas as pd

    batches = [(X_new.iloc[:1], 1), (X_new.iloc[: len(X_new) // 2], len(X_new) // 2)]
    if X.dtypes.equals(X_new.dtypes):
        batches.append((pd.concat([X_new, X], ignore_index=True), len(X_new)))
    results: list[Any] = []
    has_failed = False
    for batch, count in batches:
        try:
            result = model.transform(batch.copy())
            if result.index.equals(batch.index):
                if len(batch) > count:
                    result = result.iloc[:count].set_axis(X_new.index)
                if not are_identical(table.iloc[:count], result):
                    results.append(codec.snapshot(result))
            elif 0 < len(batch) == count:  # It kept each of these rows the first time.
                results.append("The second time, it returned other rows than it was given.")
        except Exception:
            has_failed = True
    # The fault may lie with a batch, but not with the rows that it has transformed once.
    if has_failed and isinstance(again := _or_error(lambda: model.transform(X_new.copy())), str):
        results.append(f"The second time, it raised {again}")
    return results


def _worth_learning(X_new: Any) -> Any:
    """The new rows, often and with numbers in their gaps, so that a fit learns of each of them.

    Whatever a later fit fails to forget then shows in the result for these very rows.
    """
    import pandas as pd

    rows = pd.concat([X_new, *[X_new.iloc[:12]] * 5], ignore_index=True)
    return rows.fillna(dict.fromkeys(rows.select_dtypes("floating").columns, 4321.0))


def _stretched(y: Any, rows: Any) -> Any:
    """A target of the right length for these rows."""
    if y is None:
        return None
    places = np.arange(len(rows)) % len(y)
    return y.iloc[places].set_axis(rows.index) if hasattr(y, "iloc") else np.asarray(y)[places]


def _or_error(step: Callable[[], Any]) -> Any:
    try:
        return step()
    except Exception as error:
        return traceback.format_exception_only(error)[-1].strip()[:300]


@dataclass(frozen=True)
class Transformer(Table):
    """The reference is a class, and a case's inputs are `(settings, X, y, X_new)`."""

    def require_same(self, expected: Any, got: Any) -> None:
        if not isinstance(got, dict) or not isinstance(expected, dict):
            raise Mismatch("Expected a transformer class.")
        # A named mistake can be what is expected, and then its own faults are expected too.
        wanted, found = self.faults(expected), self.faults(got)
        for kind in ("fit", "changes", "leak", "again"):
            _require_alike(wanted.get(kind), found.get(kind))
        if got.get("table") is None and expected["table"] is not None:
            raise Mismatch("`transform` returned None. Is a `return` missing?")
        if codec.is_pandas(expected["table"], "DataFrame"):
            self._table.require_same(expected["table"], got.get("table"))
            rows, found_rows = expected["table"].index, got["table"].index
            if not rows.identical(found_rows) and difference(
                Values(), list(rows), list(found_rows)
            ):
                raise Mismatch("Keep the rows in their order: a pipeline pairs them with y by it.")
        elif type(expected["table"]) is not type(got.get("table")):
            raise Mismatch("`transform` returned something else.")
        for kind in ("clone", "refit", "names"):
            _require_alike(wanted.get(kind), found.get(kind))

    @property
    def _table(self) -> Table:
        return Table(self.tolerance, self.floor, self.ordered)

    def faults(self, report: dict[str, Any]) -> dict[str, str]:
        """Where a report breaks the contract, which shows without knowing the right result."""
        faults = {}
        if report.get("returns_self") is not True:
            faults["fit"] = "`fit` must end in `return self`, so that calls can be chained."
        if not isinstance(method := report.get("changed_by"), str) or method:
            method = "fit" if str(method) == "fit" else "transform"
            faults["changes"] = f"`{method}` changed the data that it was given. Work on a copy."
        table: Any = report.get("table")
        if not codec.is_pandas(table, "DataFrame"):
            return faults
        others = report.get("in_company")
        for other in others if isinstance(others, list) else ():
            is_table = codec.is_pandas(other, "DataFrame") and len(other)
            if is_table and difference(self._table, table.iloc[: len(other)], other):
                faults["leak"] = _LEAK
            elif isinstance(other, str):
                faults["again"] = f"One `fit` must serve many calls of `transform`. {other[:300]}"
        if complaint := self._unlike(table, report.get("cloned")):
            faults["clone"] = (
                "Your class does not survive `clone`, which cross-validation uses. `__init__` "
                f"should only store each argument, unchanged, under its own name. {complaint}"
            )
        if complaint := self._unlike(table, report.get("refitted")):
            faults["refit"] = f"A second `fit` must forget what the first learnt. {complaint}"
        if isinstance(names := report.get("names"), str):
            faults["names"] = f"`get_feature_names_out()` raised {names[:300]}"
        elif difference(Values(), list(table.columns), names):
            faults["names"] = (
                f"`get_feature_names_out()` gives {show(names)}, but the columns that "
                f"`transform` returns are {show(list(table.columns))}."
            )
        return faults

    def _unlike(self, table: Any, other: Any) -> str | None:
        if isinstance(other, str):
            return None if other == _SAME else f"It raised {other[:300]}"
        return difference(self._table, table, other)


def _require_alike(expected_fault: str | None, fault: str | None) -> None:
    if bool(expected_fault) != bool(fault):
        raise Mismatch(fault or "It keeps a rule that the expected one breaks.")


def shown_part(comparison: Any, value: Any) -> Any:
    """What a student is shown of a result. Of a report, that is the transformed rows."""
    if errors := error_names(value):
        return codec.Opaque(f"raises {errors[0]}")
    value = one_answer(value)
    is_report = isinstance(comparison, Transformer) and isinstance(value, dict)
    return value.get("table") if is_report else value
