"""Try a notebook's exercises on their visible inputs: at each test cell, and again at the end."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Generic, Protocol, TypeVar

from autograder.checks.calling import Call, Outcome
from autograder.checks.cases import Check
from autograder.checks.judge import Judgement, judge
from autograder.checks.running.source_code import calls_another_function, defined_functions
from autograder.checks.verdict import Verdict

END = "(end)"
"""The snapshot taken after the last cell. Each exercise has one more, at its test cell."""


class RunningNotebook(Protocol):
    """The grader's session with a worker, or the closing cell's with a shell."""

    @property
    def sources(self) -> list[str]:
        """All the code so far."""

    def snapshot(self, label: str) -> None: ...

    def call(self, snapshot: str, call: Call) -> Outcome: ...

    def calls(self, snapshot: str, calls: Sequence[Call]) -> Iterable[Outcome]:
        """Those of one group, as far as the first that does not run to its end."""


_Session = TypeVar("_Session", bound=RunningNotebook)


class VisibleTests(Generic[_Session]):
    """Call `at_test_cell` for each exercise, and then `at_the_end`."""

    def __init__(self, session: _Session) -> None:
        self._session = session
        self._visible: dict[str, Check] = {}
        self._best: dict[str, Judgement] = {}
        self._best_at: dict[str, str] = {}
        """The snapshot at which the visible inputs went best."""
        self._failed_at_test_cell: set[str] = set()
        self._sources_before: dict[str, int] = {}

    def at_test_cell(self, check: Check) -> None:
        name = check.name
        self._session.snapshot(name)
        self._visible[name], self._best_at[name] = check, name
        self._sources_before[name] = len(self._session.sources)
        self._best[name] = self._judge(self._session, check, name)
        if self._best[name].problems:
            self._failed_at_test_cell.add(name)

    def at_the_end(self) -> None:
        if self._visible:
            self._session.snapshot(END)
        for name, check in self._visible.items():
            if at_end := self._better_at_the_end(check, self._best[name]):
                self._best[name], self._best_at[name] = at_end, END

    def verdicts(self) -> dict[str, Verdict]:
        return {name: attempt.verdict() for name, attempt in self._best.items()}

    def _redefined_since(self, name: str) -> set[str]:
        """The functions that were defined both before this exercise's test cell and after it."""
        defined = list(map(defined_functions, self._session.sources))
        place = self._sources_before[name]
        return set().union(*defined[:place]) & set().union(*defined[place:])

    def _better_at_the_end(self, check: Check, attempt: Judgement) -> Judgement | None:
        """The function as it stands after the last cell, if that is the one to go by."""
        if not attempt.problems:
            return None
        if attempt.stopped and not self._redefined_since(check.name):
            return None  # It would only hang again.
        at_end = self._judge(self._session, check, END)
        found_later = attempt.kinds <= {"not-attempted", "undefined"}
        may_be_right = at_end.score == attempt.score and any(p.lacks for p in at_end.problems)
        return at_end if found_later or may_be_right or at_end.score > attempt.score else None

    def _judge(self, session: _Session, check: Check, snapshot: str) -> Judgement:
        failed = {name for name, attempt in self._best.items() if attempt.problems}
        if snapshot != END:  # What is mended further down is still wrong here.
            failed |= self._failed_at_test_cell
        caller = partial(session.call, snapshot)
        attempt = judge(check, caller, failed, partial(session.calls, snapshot))
        own = set(check.foundations) - failed
        if attempt.stopped and own and calls_another_function(check.name, session.sources):
            # An earlier function can pass its own check, and hang on what this one gives it.
            return max(attempt, judge(check, caller, failed | own), key=lambda a: a.merit)
        return attempt
