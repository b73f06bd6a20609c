"""Run changed solutions in a worker, under short limits, as far as their first failure."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from autograder.checks.calling import Call, Outcome
from autograder.checks.cases import Case, Check
from autograder.checks.compare import difference
from autograder.checks.judge import call_for, complaint, judge
from autograder.checks.running.source_code import bound_names
from autograder.files.errors import NeedsAttention
from autograder.grading.assignment import Assignment, Master, MasterCell
from autograder.grading.plain_tests import score_test_cell
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.limits import Limits
from autograder.sandbox.session import Clock, Session

Fate = Literal["caught", "stopped", "survived", "forgiven"]
"""The last is a mutant that passes only with references in place of the earlier answers."""

_SLOWER_AT_MOST = 10
_SPARE_SECONDS = 0.5
_MEMORY_MB = 1024


@dataclass(frozen=True)
class Failure:
    case: Case
    message: str
    stopped: bool


class Trials:
    """One notebook with its solutions, in which one answer cell is changed."""

    def __init__(
        self, assignment: Assignment, master: Master, cell: MasterCell, launcher: Launcher
    ) -> None:
        self._assignment, self._cell, self._launcher = assignment, cell, launcher
        self._code = [c for c in master.cells if c.kind == "code" and not c.exercise]
        self._clock = Clock()
        self._slowest = {"cell_seconds": 0.0, "call_seconds": 0.0}
        self.limits = assignment.limits

    def fate(self, source: str) -> Fate:
        raise NotImplementedError

    def close(self) -> None:
        """End the worker, if one is kept."""

    def calibrate(self) -> bool:
        """Fit the limits to the solution. False if it fails itself, so that any mutant would."""
        real = self._assignment.limits
        for memory in dict.fromkeys([min(real.memory_mb, _MEMORY_MB), real.memory_mb]):
            self.limits = real.model_copy(update={"memory_mb": memory})
            with closing(self):
                if self.fate(self._cell.solution) == "survived":
                    self.limits = self._shortened(self.limits)
                    return True
        return False

    def _shortened(self, limits: Limits) -> Limits:
        seconds = {
            name: min(getattr(limits, name), _SPARE_SECONDS + _SLOWER_AT_MOST * taken)
            for name, taken in self._slowest.items()
        }
        return limits.model_copy(update=seconds)

    def _new_session(self) -> Session:
        references = {
            n: d.exercise.reference
            for n, d in self._assignment.declared.items()
            if not d.visible.reads
        }
        files, ignored = self._assignment.files, self._assignment.ignored_stderr
        return Session(
            self._launcher, files, self.limits, references, self._clock, ignored_stderr=ignored
        )

    def _note_time(self, limit: str) -> None:
        self._slowest[limit] = max(self._slowest[limit], self._clock.seconds)
        self._clock.seconds = 0


class PlainTrials(Trials):
    """For test cells of asserts. Each mutant has a run of the notebook to itself."""

    def fate(self, source: str) -> Fate:
        session = self._new_session()
        last_test = max(i for i, cell in enumerate(self._code) if cell.role == "test")
        try:
            for cell in self._code[: last_test + 1]:
                text = source if cell is self._cell else cell.solution or cell.source
                run = session.run_cell(text, cell.is_instructors)
                self._note_time("cell_seconds")
                if run.error and run.error.was_stopped:
                    return "stopped"
                points = cell.points or 0
                if cell.role == "test" and score_test_cell(run, points, cell.grade_id) < points:
                    return "caught"
        except NeedsAttention:
            return "caught"
        finally:
            session.end_worker()
        return "survived"


class ValueTrials(Trials):
    """For a `Value`, on the notebook's own data. A mutant may change those, so each runs afresh."""

    def fate(self, source: str) -> Fate:
        declared, session = self._assignment.declared[self._cell.grade_id], self._new_session()
        check = declared.hidden if declared.visible.sealed else declared.visible
        try:
            for cell in self._code[: self._code.index(self._cell) + 1]:
                text = source if cell is self._cell else cell.solution or cell.source
                run = session.run_cell(text, cell.is_instructors)
                self._note_time("cell_seconds")
                if run.error and run.error.was_stopped:
                    return "stopped"
            session.snapshot(check.name)
            problems = judge(check, partial(session.call, check.name), ()).problems
            self._note_time("call_seconds")
            return "caught" if problems else "survived"
        finally:
            session.end_worker()


class DeclaredTrials(Trials):
    """For a declared exercise. One worker serves mutant after mutant, until one is stopped."""

    _session: Session | None = None
    _loaded = 0

    def fate(self, source: str) -> Fate:
        declared = self._assignment.declared[self._cell.grade_id]
        checks = (declared.visible, declared.hidden)
        failure = next(self.failures(source, checks), None)
        if failure and not failure.stopped and declared.visible.foundations:
            return "caught" if any(self.failures(source, checks, stand_in=True)) else "forgiven"
        return "survived" if not failure else "stopped" if failure.stopped else "caught"

    def failures(
        self, source: str, checks: Iterable[Check], stand_in: bool = False
    ) -> Iterator[Failure]:
        is_loaded = False
        for check in checks:
            stand_ins = dict.fromkeys(check.foundations if stand_in else (), False)
            for case in (case for group in check.groups for case in group.cases):
                is_loaded = (is_loaded and self._session is not None) or self._load(source)
                call = call_for(check, case, stand_ins)
                outcome = self._call(call) if is_loaded else Outcome("stopped", detail="It hung.")
                if outcome.kind == "stopped":
                    self.close()  # Or the session would replay every mutant so far.
                if message := _complaint(check, case, outcome):
                    yield Failure(case, message, outcome.kind == "stopped")

    def close(self) -> None:
        session, self._session = self._session, None
        if session:
            session.end_worker()

    def _load(self, source: str) -> bool:
        if not self._session:
            self._session = self._new_session()
            for cell in self._code:
                if cell.role != "test":
                    self._session.run_cell(cell.solution or cell.source, cell.is_instructors)
                    self._note_time("cell_seconds")
        error = self._session.run_cell(self._forget + source).error
        self._loaded += 1
        self._session.snapshot(str(self._loaded))
        return not (error and error.was_stopped)

    @cached_property
    def _forget(self) -> str:
        """Code to run first, so that a mutant that fails to define a name finds no earlier one."""
        others = (c.names | bound_names(c.source) for c in self._code if c is not self._cell)
        own = sorted(self._cell.names.difference(*others))
        return "".join(f"globals().pop({name!r}, None)\n" for name in own)

    def _call(self, call: Call) -> Outcome:
        assert self._session is not None
        outcome = self._session.call(str(self._loaded), call)
        self._note_time("call_seconds")
        return outcome


def _complaint(check: Check, case: Case, outcome: Outcome) -> str | None:
    if not complaint(check, case, outcome):
        return None
    if outcome.kind != "returned":
        return outcome.detail.partition("\n")[0] or f"It is {outcome.kind}."
    if outcome.changed_inputs and not check.may_change_inputs:
        return "It changes its input."
    return difference(check.compare, case.expected, outcome.value)
