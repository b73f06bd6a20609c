"""Score the questions whose answer is a variable: `Value`, `Choice`, `Plot` and `Model`.

Each has one answer: the variable at its test cell, or at the end if it is not in order until then.
Keys and targets stay in this process. Of what a worker says once it has seen held-out rows or other
data, feedback shows nothing but a model's score.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial

from autograder.checks import codec
from autograder.checks.calling import Call, Outcome
from autograder.checks.cases import Check
from autograder.checks.judge import Judgement, judge
from autograder.checks.kinds.data import Version
from autograder.checks.kinds.shows import Shows
from autograder.checks.running.source_code import bound_names, names_in, statements
from autograder.checks.running.visible_tests import END, VisibleTests
from autograder.checks.verdict import Problem, Verdict
from autograder.grading.assignment import Declared
from autograder.grading.data_sources import loads_other_data
from autograder.sandbox.session import Session

_ON_OTHER_DATA = "is right for the notebook's data, but not when your cells run on other data"
_TYPED_IN = "Is a result typed in, or something that holds only for these rows?"


class VariableTests(VisibleTests[Session]):
    """After the visible tests call `try_sealed`, and after all else `try_other_data`."""

    def __init__(self, session: Session, declared: Mapping[str, Declared]) -> None:
        super().__init__(session)
        self._declared = declared
        self.doubts: list[tuple[str, str]] = []
        """A cause and a sentence for each."""

    def try_sealed(self) -> None:
        """Judge the answers of which the notebook's check knows only the form."""
        for name, visible in self._visible.items():
            hidden, first = self._declared[name].hidden, self._best[name]
            # Held-out rows are no use to a model that fails on training rows.
            if (
                not visible.sealed
                or not hidden.groups
                or (visible.reads == "model" and first.problems)
            ):
                continue
            self._best[name] = attempt = self._unsealed(hidden, self._best_at[name], first)
            may_count = attempt.problems or visible.reads == "choice"
            if may_count and self._best_at[name] != END and self._is_set_again(name):
                last = self._judge(self._session, visible, END)
                score = attempt.score if last.problems else self._unsealed(hidden, END, last).score
                if score > attempt.score or (visible.reads == "choice" and score < attempt.score):
                    text = f"{name} was scored at its check. As set further down it gets {score:g}."
                    self.doubts.append(("changed-answer", text))

    def try_other_data(self) -> dict[str, Verdict]:
        """Run the cells again on each version of the data, and give all the verdicts."""
        waiting: dict[str, dict[str, Version]] = defaultdict(dict)
        for name, attempt in self._best.items():
            hidden = self._declared[name].hidden
            arguments = hidden.groups[0].cases[0].arguments if hidden.groups else ()
            if arguments and isinstance(version := arguments[0], Version) and attempt.score:
                waiting[version.key][name] = version
        for versions in waiting.values():
            self._run_again(set(versions), next(iter(versions.values())))
        return {name: self._verdict(name) for name in self._best}

    def _unsealed(self, hidden: Check, place: str, visible: Judgement) -> Judgement:
        if hidden.reads != "model":
            return judge(hidden, lambda _: _outcome(visible), ())
        now = _outcome(self._judge(self._session, visible.check, place))
        if codec.fingerprint(now.value) == codec.fingerprint(_outcome(visible).value):
            attempt = self._judge(self._session, hidden, place)
        else:  # A later cell has fitted it again.
            with self._session.rewound(place) as earlier:
                attempt = self._judge(earlier, hidden, place)
        if attempt.problems and not attempt.problems[0].costs:
            message = (
                f"`{hidden.name}` predicts for training rows, but gives no usable prediction for "
                "some held-out ones. Can it cope with a missing value, and with a new category?"
            )
            return replace(attempt, problems=[_in_our_words(message, attempt)])
        return attempt

    def _run_again(self, names: set[str], version: Version) -> None:
        # What is typed in at first may be worked out further down.
        later = {n for n in names if self._is_set_again(n) and self._is_right_at_the_end(n)}
        failures: dict[str, Judgement] = {}
        with closing(self._session.replayed_with(version.files, version.swaps)) as replay:
            for place, session in replay:
                for name in sorted(n for n in names if place in (self._best_at[n], END)):
                    caller = partial(_read, session, place)
                    failures[name] = judge(self._declared[name].hidden, caller, ())
                    if not failures[name].problems:
                        del failures[name]
                    if name not in failures or name not in later:
                        names.remove(name)
                if not names:
                    break
        for name, attempt in failures.items():
            problem = _in_our_words(f"`{name}` {_ON_OTHER_DATA}. {_TYPED_IN}", attempt)
            self._best[name] = replace(self._best[name], problems=[problem])
            if line := loads_other_data(name, self._sources_of(name), version):
                text = f"{name} is right, but could not be tried on other data: it uses `{line}`."
                self.doubts.append(("own-data", text))

    def _verdict(self, name: str) -> Verdict:
        attempt = self._best[name]
        compare, case = attempt.check.compare, attempt.check.groups[0].cases[0]
        got = _outcome(attempt).value
        if isinstance(compare, Shows) and compare.may_be_unread(case.expected, got):
            text = f"{name} may be right, but is drawn in a way that the grader cannot read."
            self.doubts.append(("unread-figure", text))
        verdict = attempt.verdict()
        if not verdict.attempted and any(name in bound_names(s) for s in self._session.sources):
            return replace(verdict, attempted=True, problems=attempt.problems, note="")
        return verdict

    def _sources_of(self, name: str) -> list[str]:
        sources = self._session.sources
        return sources if self._best_at[name] == END else sources[: self._sources_before[name]]

    def _is_right_at_the_end(self, name: str) -> bool:
        return not self._judge(self._session, self._visible[name], END).problems

    def _is_set_again(self, name: str) -> bool:
        later = self._session.sources[self._sources_before[name] :]
        found = (
            names_in(line) for source in later if name in source for line in statements(source)
        )
        return any(name in names.bound | names.changed for names in found)


def _read(session: Session, place: str, call: Call) -> Outcome:
    """The other data are in that worker already."""
    return session.call(place, replace(call, arguments=()))


def _outcome(attempt: Judgement) -> Outcome:
    return attempt.outcomes[""][0]


def _in_our_words(message: str, attempt: Judgement) -> Problem:
    """The worker's own words may spell out what it was shown."""
    problem = attempt.problems[0]
    lacks = problem.lacks and "a library or file that only hidden data call for"
    return Problem("", message, stopped=problem.stopped, lacks=lacks)
