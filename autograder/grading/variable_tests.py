"""Score the questions whose answer is a variable: `Value`, `Choice`, `Plot` and `Model`.

Each has one answer: the variable at its test cell, or at the end if it is not in order until then.
Keys and targets stay in this process. Of what a worker says once it has seen held-out rows or other
data, feedback shows nothing but a model's score.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from autograder.checks import codec
from autograder.checks.calling import Call, Outcome
from autograder.checks.cases import Check, each_case
from autograder.checks.compare import Numbers, difference
from autograder.checks.judge import Judgement, judge
from autograder.checks.judge_variable import shaped_like
from autograder.checks.kinds.data import Version
from autograder.checks.kinds.shows import Shows
from autograder.checks.running.source_code import bound_names, names_in, statements
from autograder.checks.running.visible_tests import END, VisibleTests
from autograder.checks.verdict import Problem, Verdict
from autograder.grading.assignment import Declared
from autograder.grading.data_sources import drawn_from, loads_other_data
from autograder.grading.linked_answers import Links
from autograder.grading.shared_helpers import CAUSE
from autograder.sandbox.session import Session

_ON_OTHER_DATA = "is right for the notebook's data, but not when your cells run on other data"
_TYPED_IN = "Is a result typed in, or something that holds only for these rows?"
_Run = Callable[[Version, dict[str, Check]], dict[str, Judgement]]


class VariableTests(VisibleTests[Session]):
    """After the visible tests call `try_sealed`, and after all else `try_other_data`."""

    def __init__(
        self, session: Session, declared: Mapping[str, Declared], given: Sequence[str]
    ) -> None:
        """`given` is the instructor's code, which is never blamed."""
        super().__init__(session)
        self._declared, self._given = declared, given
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
        right = [name for name, attempt in self._best.items() if attempt.score]
        for name, attempt in self._failures_on_other_data(right, self._run_again).items():
            self._fail_on_other_data(name, attempt)
        # A preview on Gradescope has no hidden checks, and so none of our sealed values.
        has_our_values = all(self._declared[name].hidden.groups for name in self._best)
        if has_our_values and any(attempt.problems for attempt in self._best.values()):
            self._charge_slips_once()
        return {name: self._verdict(name) for name in self._best}

    def _failures_on_other_data(self, names: list[str], run: _Run) -> dict[str, Judgement]:
        untried = {
            name: checks
            for name in names
            if (checks := each_case(self._declared[name].hidden)) and _version(checks[0])
        }
        failures: dict[str, Judgement] = {}
        while untried:
            version = _version(next(iter(untried.values()))[0])
            assert version
            alike = [
                n for n, (c, *_) in untried.items() if (v := _version(c)) and v.key == version.key
            ]
            tried = {name: untried[name].pop(0) for name in alike}
            versions = filter(None, map(_version, tried.values()))
            answers = {name: value for v in versions for name, value in v.answers.items()}
            for name, attempt in run(replace(version, answers=answers), tried).items():
                failures[name] = attempt
                if not attempt.problems:
                    del failures[name]
                if not attempt.problems or not untried[name]:
                    del untried[name]
        return failures

    @cached_property
    def _links(self) -> Links:
        return Links(self._session.sources, self._sources_before, self._named("figure"))

    def _named(self, *kinds: str) -> list[str]:
        return [name for name, check in self._visible.items() if check.reads in kinds]

    def _charge_slips_once(self) -> None:
        """Try lost answers with our values in place of wrong or rounded ones that they use."""
        lost = [n for n in self._named("value", "figure", "model") if self._best[n].problems]
        passed = [n for n in self._named("value", "figure") if n not in lost]
        off = [n for n in self._named("value") if n in lost or self._is_rounded(n)]
        used = {n: self._links.used_by(n, off) for n in lost if n not in self._named("model")}
        ours = {name: self._on_own_data(name).groups[0].cases[0].expected for name in off}
        checks = {name: self._on_own_data(name) for name in used if used[name]}
        attempts = self._run_with(Version(answers=ours), off, checks)
        for name, attempt in attempts.items():
            if attempt.kinds != {"returned"}:  # Ours may be of a type that its code cannot use.
                used[name] = []
        hopeful = [name for name, attempt in attempts.items() if not attempt.problems]
        failures = self._failures_on_other_data(
            hopeful, lambda version, checks: self._run_with(version, off, checks)
        )
        for name in (name for name in hopeful if name not in failures):
            names = " and ".join(f"`{other}`" for other in used[name])
            note = f"Scored with our {names} in place of yours, so that a slip costs only once."
            self._best[name] = replace(attempts[name], note=note)
            lost.remove(name)
        if shared := self._links.shared_step(
            {n: used.get(n, ()) for n in lost}, passed, self._given
        ):
            text = f"one slip may have cost {', '.join(shared[1])}: each rests on `{shared[0]}`."
            self.doubts.append((CAUSE, text))

    def _on_own_data(self, name: str) -> Check:
        visible = self._visible[name]
        return self._declared[name].hidden if visible.sealed else visible

    def _is_rounded(self, name: str) -> bool:
        expected = self._on_own_data(name).groups[0].cases[0].expected
        got = shaped_like(expected, _outcome(self._best[name]).value)
        compare: Any = self._declared[name].hidden.compare
        is_lenient = getattr(compare, "floor", 0) > Numbers.floor
        return is_lenient and bool(difference(replace(compare, floor=Numbers.floor), expected, got))

    def _run_with(
        self, version: Version, replaced: list[str], checks: dict[str, Check]
    ) -> dict[str, Judgement]:
        """Each answer is read at its check, before ours may take its place."""
        attempts: dict[str, Judgement] = {}
        if not checks:
            return attempts
        with closing(self._session.replayed_with(version.files, version.swaps)) as replay:
            for place, session in replay:
                if place in checks:
                    attempts[place] = judge(checks[place], partial(_read, session, place), ())
                if len(attempts) == len(checks):
                    break
                if place in replaced and place in version.answers:
                    session.assign(place, version.answers[place])
        return attempts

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

    def _run_again(self, version: Version, checks: dict[str, Check]) -> dict[str, Judgement]:
        # What is typed in at first may be worked out further down.
        later = {n for n in checks if self._is_set_again(n) and self._is_right_at_the_end(n)}
        waiting, attempts = dict(checks), {}
        with closing(self._session.replayed_with(version.files, version.swaps)) as replay:
            for place, session in replay:
                for name in [n for n in waiting if place in (self._best_at[n], END)]:
                    attempts[name] = judge(waiting[name], partial(_read, session, place), ())
                    if not attempts[name].problems or name not in later or place == END:
                        del waiting[name]
                if not waiting:
                    break
                if place in version.answers and place not in waiting:
                    self._stand_in(session, place, version.answers[place])
        return attempts

    def _stand_in(self, session: Session, name: str, ours: Any) -> None:
        """Bring a right answer up to date if it is typed in, so that it spoils no later one."""
        if self._best[name].score and self._best_at[name] == name:
            theirs = session.call(name, Call(name, (), (), {}, reads="value")).value
            if difference(self._declared[name].hidden.compare, ours, shaped_like(ours, theirs)):
                session.assign(name, ours)

    def _fail_on_other_data(self, name: str, attempt: Judgement) -> None:
        version, cause = _version(attempt.check), _TYPED_IN
        sources = self._sources_of(name)
        drawn = drawn_from(name, sources) if attempt.check.reads == "figure" else set()
        if version and (line := loads_other_data({name} | drawn, sources, version)):
            text = f"{name} is right, but could not be tried on other data: it uses `{line}`."
            self.doubts.append(("own-data", text))
            cause = f"It rests on `{line}`, and not on the data that the question names."
        problem = _in_our_words(f"`{name}` {_ON_OTHER_DATA}. {cause}", attempt)
        self._best[name] = replace(self._best[name], problems=[problem])

    def _verdict(self, name: str) -> Verdict:
        attempt = self._best[name]
        compare, case = attempt.check.compare, attempt.check.groups[0].cases[0]
        got = _outcome(attempt).value
        if attempt.problems and isinstance(compare, Shows):
            steps = map(ast.unparse, self._links.steps(name))
            is_current = any(step.endswith(("gcf()", "gca()")) for step in steps)
            if compare.may_be_unread(case.expected, got, is_current):
                text = f"{name} may be right, but the grader cannot read how it is drawn or named."
                self.doubts.append(("unread-figure", text))
        verdict = attempt.verdict()
        is_missing = _outcome(attempt).kind == "undefined"
        if is_missing and any(name in bound_names(s) for s in self._session.sources):
            if late := self._links.set_too_late(name):
                text = f"{name} may be right, but uses `{late}`, which is set only further down."
                self.doubts.append(("out-of-order", text))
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
