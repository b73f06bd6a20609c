"""Score the questions whose answer is a variable: `Value`, `Choice`, `Plot` and `Model`.

Each has one answer: the variable at its test cell, or at the end if it is not in order until then.
Keys and targets stay in this process. Of what a worker says once it has seen held-out rows or other
data, feedback shows nothing but a model's score.
"""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from autograder.checks import codec
from autograder.checks.calling import Call, Outcome
from autograder.checks.cases import Check, each_case
from autograder.checks.compare import difference
from autograder.checks.judge import Judgement, judge
from autograder.checks.judge_variable import shaped_like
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
        """Run the cells again on other data, and give all the verdicts."""
        untried = {
            name: checks
            for name, attempt in self._best.items()
            if attempt.score and (checks := each_case(self._declared[name].hidden))
            if _version(checks[0])
        }
        failures: dict[str, Judgement] = {}
        while untried:
            version = _version(next(iter(untried.values()))[0])
            assert version
            alike = [
                n for n, (c, *_) in untried.items() if (v := _version(c)) and v.key == version.key
            ]
            for name, attempt in self._run_again({n: untried[n].pop(0) for n in alike}).items():
                failures[name] = attempt
                if not attempt.problems:
                    del failures[name]
                if not attempt.problems or not untried[name]:
                    del untried[name]
        for name, attempt in failures.items():
            self._fail_on_other_data(name, attempt)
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

    def _run_again(self, checks: dict[str, Check]) -> dict[str, Judgement]:
        """The checks are all of one version of the data."""
        versions = list(filter(None, map(_version, checks.values())))
        answers = {name: value for version in versions for name, value in version.answers.items()}
        # What is typed in at first may be worked out further down.
        later = {n for n in checks if self._is_set_again(n) and self._is_right_at_the_end(n)}
        waiting, attempts = dict(checks), {}
        with closing(self._session.replayed_with(versions[0].files, versions[0].swaps)) as replay:
            for place, session in replay:
                for name in [n for n in waiting if place in (self._best_at[n], END)]:
                    attempts[name] = judge(waiting[name], partial(_read, session, place), ())
                    if not attempts[name].problems or name not in later or place == END:
                        del waiting[name]
                if not waiting:
                    break
                if place in answers:
                    self._stand_in(session, place, answers[place])
        return attempts

    def _stand_in(self, session: Session, name: str, ours: Any) -> None:
        """Bring a right answer up to date if it is typed in, so that it spoils no later one."""
        if self._best[name].score and self._best_at[name] == name:
            theirs = session.call(name, Call(name, (), (), {}, reads="value")).value
            if difference(self._declared[name].hidden.compare, ours, shaped_like(ours, theirs)):
                session.assign(name, ours)

    def _fail_on_other_data(self, name: str, attempt: Judgement) -> None:
        version, cause = _version(attempt.check), _TYPED_IN
        if version and (line := loads_other_data(name, self._sources_of(name), version)):
            text = f"{name} is right, but could not be tried on other data: it uses `{line}`."
            self.doubts.append(("own-data", text))
            cause = f"It rests on `{line}`, and not on the data that the question names."
        problem = _in_our_words(f"`{name}` {_ON_OTHER_DATA}. {cause}", attempt)
        self._best[name] = replace(self._best[name], problems=[problem])

    def _verdict(self, name: str) -> Verdict:
        attempt = self._best[name]
        compare, case = attempt.check.compare, attempt.check.groups[0].cases[0]
        got = _outcome(attempt).value
        if isinstance(compare, Shows) and compare.may_be_unread(case.expected, got):
            text = f"{name} may be right, but is drawn in a way that the grader cannot read."
            self.doubts.append(("unread-figure", text))
        verdict = attempt.verdict()
        is_missing = _outcome(attempt).kind == "undefined"
        if is_missing and any(name in bound_names(s) for s in self._session.sources):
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


def _version(check: Check) -> Version | None:
    arguments = check.groups[0].cases[0].arguments
    return arguments[0] if arguments and isinstance(arguments[0], Version) else None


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
