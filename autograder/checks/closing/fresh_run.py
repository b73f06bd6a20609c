"""The new Python of a fresh start: it runs the cells that it is given, and tries the answers."""

import faulthandler
import importlib
import os
import pickle
import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

import autograder.checks
from autograder.checks import notebook
from autograder.checks.calling import Call, Outcome, call_answer
from autograder.checks.closing.fresh_start import (
    OVERDUE,
    PLAN,
    REPORT,
    STEP,
    FreshStart,
    Mishap,
    Plan,
)
from autograder.checks.missing_resources import what_is_lacking
from autograder.checks.running.going_on import rest_of_cell
from autograder.checks.running.master import LOADER_ID, check_cell_id
from autograder.checks.running.rebuild import Cell
from autograder.checks.running.snapshots import LIVE, Snapshots
from autograder.checks.running.source_code import definitions_only, first_words, worth_preloading
from autograder.checks.running.visible_tests import VisibleTests


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib inline` asks for this; there is no event loop to start."""

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Nobody would see it, and it is slow to format."""


class _Stopped(Exception):
    """The message says how the step ended an earlier run."""


class _Session:
    def __init__(self, shell: InteractiveShell, plan: Plan, scratch: Path) -> None:
        self.sources: list[str] = []
        self.mishaps: list[Mishap] = []
        self._shell, self._plan = shell, plan
        self._snapshots = Snapshots(shell)
        self._snapshots.answers = [n for n, c in notebook.loaded_checks().items() if not c.reads]
        self._steps = (scratch / STEP).open("wb", buffering=0)
        self._overdue = (scratch / OVERDUE).open("wb")

    def run_cell(self, cell: Cell) -> None:
        try:
            error = self._run(cell.source)
        except _Stopped as how:
            what = f"{how} As in grading, only its imports and definitions were kept."
            self.mishaps.append(Mishap(first_words(cell.source), what))
            self.run_lines([definitions_only(cell.source)])
            return
        if error and not isinstance(error, NotImplementedError):
            said = traceback.format_exception_only(error)[-1].strip()[:200]
            # A test cell's failure is about the answer, and shows under the cell.
            if not (cell.master and cell.master.role == "test"):
                self.mishaps.append(Mishap(first_words(cell.source), f"raised `{said}`"))
        if error and not (cell.master and cell.master.is_instructors):
            names, frames = self._shell.user_global_ns, traceback.walk_tb(error.__traceback__)
            line = next((line for frame, line in frames if frame.f_globals is names), None)
            name, lacks = type(error).__name__, what_is_lacking(error)
            self.run_lines(rest_of_cell(cell.source, name, line, lacks))

    def run_lines(self, sources: list[str]) -> None:
        for source in filter(None, sources):
            with suppress(_Stopped):
                self._run(source)

    def snapshot(self, label: str) -> None:
        self._snapshots.take(label)

    def call(self, snapshot: str, call: Call) -> Outcome:
        self._snapshots.restore(snapshot)
        try:
            with self._step(self._plan.limits.call_seconds):
                return call_answer(self._shell.user_ns, call, notebook.library_during(call))
        except _Stopped as how:
            return Outcome("stopped", detail=f"It {how}")

    def calls(self, snapshot: str, calls: Sequence[Call]) -> Iterator[Outcome]:
        return (self.call(snapshot, call) for call in calls)

    def _run(self, source: str) -> BaseException | None:
        self._snapshots.restore(LIVE)
        with self._step(self._plan.limits.cell_seconds):
            result = self._shell.run_cell(source)
        self.sources.append(source)
        return result.error_before_exec or result.error_in_exec

    @contextmanager
    def _step(self, seconds: float) -> Iterator[None]:
        """Count a step where the other Python can see it, and end this one if it overruns.

        Of Python's timers, only faulthandler's ends a loop in C, and does so on Windows too.
        """
        self._steps.write(b".")
        if (overran := self._plan.stopped.get(self._steps.tell())) is not None:
            too_long = f"was still running after {seconds:g} seconds. Does every loop end?"
            raise _Stopped(too_long if overran else "made Python stop.")
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._overdue)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _prepared_shell(cells: list[Cell]) -> InteractiveShell:
    """All that the grader has done before it starts the clock."""
    shell = _Shell.instance()
    for installer in ("pip", "conda", "mamba", "uv"):
        shell.register_magic_function(lambda line: None, "line", installer)
    for cell in cells:
        if cell.master and cell.master.grade_id == LOADER_ID:
            exec(cell.source, {})
    for call in ("check", "hint", "load_checks", "ready", "sum_up"):
        setattr(autograder.checks, call, lambda *_: None)
    for module in worth_preloading(cell.source for cell in cells if cell.kind == "code"):
        with suppress(Exception):
            importlib.import_module(module)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    return shell


def main(scratch: Path) -> None:
    plan: Plan = pickle.loads((scratch / PLAN).read_bytes())
    session = _Session(_prepared_shell(plan.cells), plan, scratch)
    tests = VisibleTests(session)
    checks = {check_cell_id(name): check for name, check in notebook.loaded_checks().items()}
    for cell in plan.cells:
        session.run_lines(cell.preludes)
        if cell.master and cell.master.grade_id in checks:
            tests.at_test_cell(checks[cell.master.grade_id])
        elif cell.kind == "code" and cell.runs:
            session.run_cell(cell)
    tests.at_the_end()
    found = FreshStart(list(tests.verdicts().values()), session.mishaps)
    (scratch / REPORT).write_bytes(pickle.dumps(found))
    os._exit(0)  # A thread that a cell started need not have ended.


if __name__ == "__main__":
    main(Path(sys.argv[1]))
