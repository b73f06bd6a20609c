"""Watch each cell end, to know when the kernel holds an older answer than the page shows."""

import traceback
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import Markdown, display

from autograder.checks.kernel.names import names_reached
from autograder.checks.kernel.skipped_cells import skipped_cell
from autograder.checks.running.source_code import (
    bound_names,
    defined_functions,
    names_in,
    statements,
)


@dataclass(frozen=True)
class _Leftover:
    """What a name still holds, though a cell that would have set it anew has failed since."""

    value: Any
    error: str


_leftovers: dict[str, _Leftover] = {}
_set_by_cell: dict[str, set[str]] = {}


def watch_cells() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _after_cell)


def outdated(name: str, namespace: dict[str, Any]) -> str:
    """Why a check of this answer would try code that the page no longer shows, if it would."""
    for used in names_reached(name, namespace):
        if (old := _leftovers.get(used)) and used in namespace and namespace[used] is old.value:
            return (
                f"The cell that defines `{used}` stopped with {old.error} when you last ran it, "
                "so Python still holds an earlier version. Mend that cell, and run it again."
            )
    return ""


def _after_cell(result: ExecutionResult | None) -> None:
    if not (result and result.info and (shell := get_ipython())):
        return
    text, cell, namespace = result.info.raw_cell or "", result.info.cell_id, shell.user_ns
    error = result.error_before_exec or result.error_in_exec
    unset = _left_unset(text, cell, result, namespace) if error else set()
    for name in bound_names(text) - unset:
        _leftovers.pop(name, None)
    _leftovers.update({n: _Leftover(namespace[n], type(error).__name__) for n in unset})
    if cell and not result.error_before_exec:
        _set_by_cell[cell] = bound_names(text)
    if isinstance(error, NameError) and (advice := skipped_cell([error.name or ""], shell)):
        display(Markdown(f"**{advice}**"))


def _left_unset(
    text: str, cell: str | None, result: ExecutionResult, namespace: dict[str, Any]
) -> set[str]:
    if error := result.error_in_exec:
        frames = traceback.walk_tb(error.__traceback__)
        line = next((line for frame, line in frames if frame.f_globals is namespace), None)
        rest = [s for s in statements(text) if line and (s.end_lineno or 0) >= line]
        names = {name for s in rest for name in names_in(s).bound} & bound_names(text)
        # A failed `cost = cost(X)` was a trial of the function, and no new version of it.
        names = {n for n in names if not callable(namespace.get(n)) or n in defined_functions(text)}
    else:  # Text that does not parse shows few of its names.
        names = set(bound_names(text)) | _set_by_cell.get(cell or "", set())
    return names & namespace.keys()
