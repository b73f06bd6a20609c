"""Score a notebook's declared exercises.

The visible inputs are tried as the closing cell tries them: at an exercise's test cell, and if
need be at the end. The order keeps the hidden inputs hidden. All that feedback shows is gathered
before a worker sees any of them, or else from a new worker, so code that stores them has no way
to tell.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from autograder.checks.cases import Check
from autograder.checks.explain.explainer import Known, can_be_examined, explained
from autograder.checks.judge import Caller, Judgement, judge
from autograder.checks.running.visible_tests import END, VisibleTests
from autograder.checks.verdict import Problem, Verdict
from autograder.grading.assignment import Declared
from autograder.grading.shared_helpers import SharedHelpers
from autograder.sandbox.session import Clock, Session

_PASSES_THE_VISIBLE = "Your function passes the checks in the notebook, but"
_STILL_FAILS = "Even with the helper mended, your function fails on inputs of this kind."
_WHAT_TO_ASK = "Does it rely on something that holds only for the visible ones?"


class DeclaredTests(VisibleTests[Session]):
    """Call `at_test_cell` for each exercise, then `at_the_end`, then `try_hidden_inputs`."""

    def __init__(
        self, session: Session, exercises: Mapping[str, Declared], given: str = ""
    ) -> None:
        """`given` is the instructor's code, which is never blamed."""
        super().__init__(session)
        self._exercises, self._given = exercises, given
        self._aside = Clock()
        """For all that is run to explain a failure, which costs the submission no time."""
        self._relieved: set[str] = set()
        self.doubts: list[tuple[str, str]] = []
        """Each is a cause and a sentence."""
        self.untried: list[str] = []
        """Exercises scored on their visible inputs, since grading gave up before the hidden."""

    def try_hidden_inputs(self) -> dict[str, Verdict]:
        visible = dict(self._best)
        failures: dict[str, list[Problem]] = {}
        for name in visible:
            if visible[name].score and (problems := self._hidden_problems(self._exercises[name])):
                failures[name] = problems
                self._best[name] = _with(visible[name], problems)

        with suppress(Exception):  # The scores stand without relief or explanations.
            self._examine_failures(visible)
        for name, problems in failures.items():
            if name in self._relieved:
                continue
            examples: dict[str, Problem] = {}
            with suppress(Exception):  # The score is settled, and stands without an example.
                examples.update(self._examples(self._exercises[name], problems))
            shown = [
                replace(example, stopped=p.stopped, lacks=p.lacks)
                if (example := examples.get(p.group))
                else p
                for p in problems
            ]
            self._best[name] = _with(visible[name], shown)
        return self.verdicts()

    def _examine_failures(self, visible: dict[str, Judgement]) -> None:
        """Charge a helper's slip once, and explain what failed on the visible inputs."""
        failing = [name for name in visible if can_be_examined(visible[name])]
        if not failing or self._session.stops.given_up:
            return
        places = {self._best_at[name] for name in failing}
        last = END if END in places else failing[-1]
        with self._session.rewound(last, aside=self._aside) as session:
            callers = {name: partial(session.call, self._best_at[name]) for name in failing}
            if len(failing) > 1:
                self._charge_helpers_once(callers)
            for name in (name for name in failing if name not in self._relieved):
                hidden = self._best[name].problems[len(visible[name].problems) :]
                visible[name] = explained(visible[name], callers[name], self._known(name))
                self._best[name] = _with(visible[name], hidden)

    def _charge_helpers_once(self, callers: Mapping[str, Caller]) -> None:
        failed = {name for name, attempt in self._best.items() if attempt.problems}
        with self._session.rewound(END, aside=self._aside) as session:

            def rejudge(name: str, wrap: Callable[[Caller], Caller]) -> Judgement:
                caller, declared = (
                    wrap(partial(session.call, self._best_at[name])),
                    self._exercises[name],
                )
                attempt = judge(declared.visible, caller, failed)
                lost = [problem.group for problem in attempt.problems]
                if attempt.score:
                    hidden = judge(_without(declared.hidden, lost), caller, failed)
                    lost += [problem.group for problem in hidden.problems]
                # Only our own words, since this worker sees hidden inputs.
                return replace(attempt, problems=[Problem(title, _STILL_FAILS) for title in lost])

            relief = SharedHelpers(dict(self._best), callers, self._given).relief(rejudge)
        self._best |= relief.judgements
        self._relieved, self.doubts = set(relief.judgements), relief.doubts

    def _known(self, name: str) -> Known:
        passed = [other for other, attempt in self._best.items() if not attempt.problems]
        return Known(passed, self._given, self._exercises[name].exercise.reference)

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
        self, declared: Declared, problems: list[Problem]
    ) -> Iterator[tuple[str, Problem]]:
        """Look among small inputs, drawn for the purpose, for one that shows a hidden failure."""
        place = self._best_at[name := declared.visible.name]
        with self._session.rewound(place, aside=self._aside) as session:
            for title in (problem.group for problem in problems):
                found = self._judge(session, declared.examples(title), place)
                if found.problems and not session.stops.given_up:
                    known = replace(self._known(name), also_passes=declared.visible.groups[0].cases)
                    found = explained(found, partial(session.call, place), known)
                    yield title, replace(found.problems[0], group=title)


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
