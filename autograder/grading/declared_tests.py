"""Score a notebook's declared exercises.

The visible inputs are tried as the closing cell tries them: at an exercise's test cell, and if
need be at the end. The order keeps the hidden inputs hidden. All that feedback shows is gathered
before a worker sees any of them, or else from a new worker, so code that stores them has no way
to tell.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from autograder.checks.cases import Check, draw_examples
from autograder.checks.judge import Judgement
from autograder.checks.running.visible_tests import END, VisibleTests
from autograder.checks.verdict import Problem, Verdict
from autograder.grading.assignment import Declared
from autograder.sandbox.session import Clock, Session

_PASSES_THE_VISIBLE = "Your function passes the checks in the notebook, but"
_WHAT_TO_ASK = "Does it rely on something that holds only for the visible ones?"


class DeclaredTests(VisibleTests[Session]):
    """Call `at_test_cell` for each exercise, then `at_the_end`, then `try_hidden_inputs`."""

    def __init__(self, session: Session, exercises: Mapping[str, Declared]) -> None:
        super().__init__(session)
        self._exercises = exercises
        self.untried: list[str] = []
        """Exercises scored on their visible inputs, since grading gave up before the hidden."""

    def try_hidden_inputs(self) -> dict[str, Verdict]:
        visible = dict(self._best)
        failures: dict[str, list[Problem]] = {}
        for name in visible:
            if visible[name].score and (problems := self._hidden_problems(self._exercises[name])):
                failures[name] = problems
                self._best[name] = _with(visible[name], problems)

        aside = Clock()
        for name, problems in failures.items():
            examples: dict[str, Problem] = {}
            with suppress(Exception):  # The score is settled, and stands without an example.
                examples.update(self._examples(self._exercises[name], problems, aside))
            shown = [
                replace(example, stopped=p.stopped, lacks=p.lacks)
                if (example := examples.get(p.group))
                else p
                for p in problems
            ]
            self._best[name] = _with(visible[name], shown)
        return self.verdicts()

    def _hidden_problems(self, declared: Declared) -> list[Problem]:
        name, session = declared.hidden.name, self._session
        check = _without(declared.hidden, {p.group for p in self._best[name].problems})
        attempt = self._judge(session, check, self._best_at[name])
        if self._best_at[name] != END:
            attempt = self._better_at_the_end(check, attempt) or attempt
            if attempt.problems:  # A later cell may have changed an object that it reads.
                with session.rewound(name) as earlier:
                    again = self._judge(earlier, check, name)
                if again.score > attempt.score and not session.stops.given_up:
                    attempt = again
        given_up = session.stops.given_up
        tried = [p for p in attempt.problems if not given_up or p.stopped != given_up]
        if len(tried) < len(attempt.problems):
            self.untried.append(name)
        return list(map(_without_hidden_data, tried))

    def _examples(
        self, declared: Declared, problems: list[Problem], clock: Clock
    ) -> Iterator[tuple[str, Problem]]:
        """Look among small inputs, drawn for the purpose, for one that shows a hidden failure."""
        check = draw_examples(declared.exercise, also_banned=tuple(declared.visible.banned))
        place = self._best_at[check.name]
        with self._session.rewound(place, aside=clock) as session:
            for title in (problem.group for problem in problems):
                others = {group.title for group in check.groups} - {title}
                found = self._judge(session, _without(check, others), place).problems
                if found and not session.stops.given_up:
                    yield title, replace(found[0], group=title)


def _with(visible: Judgement, problems: list[Problem]) -> Judgement:
    return replace(visible, problems=[*visible.problems, *problems])


def _without(check: Check, titles: Collection[str]) -> Check:
    return replace(check, groups=[group for group in check.groups if group.title not in titles])


def _without_hidden_data(problem: Problem) -> Problem:
    """Only our own words: the worker's may spell out the input."""
    if problem.stopped:
        message = f"{_PASSES_THE_VISIBLE} was stopped on a hidden input. {problem.stopped}"
    else:
        how = "raises an error on" if problem.raised else "not"
        message = f"{_PASSES_THE_VISIBLE} {how} other inputs of the same kind. {_WHAT_TO_ASK}"
    lacks = problem.lacks and "a library or file that only a hidden input calls for"
    return Problem(problem.group, message, stopped=problem.stopped, lacks=lacks)
