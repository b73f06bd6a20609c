"""What a student calls in a notebook: `check`, `hint`, `ready` and, in the lessons, `solution`."""

import _thread
import inspect
import sys
import threading
from collections import Counter
from collections.abc import Iterable
from typing import Any

from IPython import get_ipython
from IPython.display import Markdown, display

from autograder.checks.calling import AskReference, Call, Outcome, call_answer
from autograder.checks.cases import Check, draw_check
from autograder.checks.exercise import Exercise
from autograder.checks.explain.explainer import Known, explained
from autograder.checks.explain.trial import run_trial
from autograder.checks.judge import judge
from autograder.checks.kernel.brief_errors import NoSuchExercise, brief_interrupt
from autograder.checks.kernel.names import names_reached
from autograder.checks.kernel.skipped_cells import skipped_cell
from autograder.checks.kernel.watching import outdated, watch_cells
from autograder.checks.kinds.question import Question
from autograder.checks.packing import library_function, unpack
from autograder.checks.stand_ins import run_reference
from autograder.checks.verdict import Problem, Verdict

PATIENCE_SECONDS = 10.0
UNATTEMPTED = "unattempted"
"""In an output's metadata, it marks the check of an exercise that is still a stub."""

_checks: dict[str, Check] = {}
_solutions: dict[str, str] = {}
_hints_given: Counter[str] = Counter()
_latest: dict[str, Verdict] = {}


class CheckResult:
    """Shows as the explanation. Its repr is the score, which is what nbgrader reads."""

    def __init__(self, verdict: Verdict, has_hints: bool) -> None:
        self.verdict = verdict
        self._has_hints = has_hints

    def __repr__(self) -> str:
        return repr(float(self.verdict.score))

    def __str__(self) -> str:
        return self.verdict.as_text()

    def _repr_html_(self) -> str:
        return str(self.verdict.as_html(suggest_hint=self._has_hints))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, bool]]:
        """Adds nothing to show, only the output's metadata."""
        return {}, {} if self.verdict.attempted else {UNATTEMPTED: True}


def load_checks(packed: str) -> None:
    """Take in the visible checks that a homework notebook carries."""
    _checks.update({check.name: check for check in unpack(packed)})
    watch_cells()


def use_exercises(exercises: Iterable[Exercise | Question]) -> None:
    """Take in a lesson's exercises, whose solutions a student may ask for."""
    for exercise in exercises:
        if isinstance(exercise, Question):
            _checks[exercise.name] = exercise.draw_for_a_lesson()
            _solutions[exercise.name] = exercise.solution_text
            continue
        _checks[exercise.name] = draw_check(exercise)
        _solutions[exercise.name] = inspect.getsource(exercise.reference)
    watch_cells()


def check(name: str) -> CheckResult:
    """Test the notebook's answer of this name, and say how it went."""
    namespace = sys._getframe(1).f_globals
    points = _find(name).points
    _latest.pop(name, None)
    if not (obstacle := outdated(name, namespace)):
        with brief_interrupt("the check"):
            _latest[name] = verdict_on(name, namespace)
        if any(problem.raised for problem in _latest[name].problems) and (shell := get_ipython()):
            obstacle = skipped_cell(names_reached(name, namespace), shell)
    if obstacle:
        _latest[name] = Verdict(name, 0, points, problems=[Problem("", obstacle)])
    return CheckResult(_latest[name], has_hints=bool(_checks[name].hints) and not obstacle)


def loaded_checks() -> dict[str, Check]:
    return dict(_checks)


def latest_verdict(name: str) -> Verdict | None:
    """What `check` last showed."""
    return _latest.get(name)


def verdict_on(name: str, namespace: dict[str, Any]) -> Verdict:
    wanted = _find(name)

    def caller(call: Call) -> Outcome:
        return _call_with_patience(namespace, call)

    failed: set[str] = set()
    for earlier in wanted.foundations:
        if judge(_checks[earlier], caller, failed).problems:
            failed.add(earlier)
    judgement = judge(wanted, caller, failed)
    if judgement.problems:
        passed = {other for other, verdict in _latest.items() if verdict.passed}
        passed = (passed | set(wanted.foundations)) - failed - {name}
        module = wanted.library_module
        known = Known(passed, reference=library_function(module, name) if module else None)
        judgement = explained(judgement, caller, known)
    return judgement.verdict()


def ready(*names: str) -> bool:
    """Whether these exercises, and those they build on, passed their latest checks.

    It guards a cell that puts them to use, where a wrong one might raise or never return.
    """
    needed = dict.fromkeys(n for name in names for n in (*_find(name).foundations, name))
    passed = {name for name, verdict in _latest.items() if verdict.passed}
    if waiting := [f"`{name}`" for name in needed if name not in passed]:
        display(Markdown(f"*This cell waits for these checks to pass: {', '.join(waiting)}.*"))
    return not waiting


def hint(name: str) -> None:
    """Show one more hint each time."""
    hints = _find(name).hints
    _hints_given[name] += 1
    shown = hints[: _hints_given[name]]
    lines = [f"**Hint {i} of {len(hints)}.** {text}" for i, text in enumerate(shown, start=1)]
    if len(shown) < len(hints):
        lines.append("*Run this cell again for the next hint.*")
    elif name in _solutions:
        lines.append(f'*To see a solution, run `solution("{name}")`.*')
    display(Markdown("\n\n".join(lines) or "This exercise has no hints."))


def solution(name: str) -> None:
    """Show a solution to a lesson's exercise."""
    _find(name)
    if name in _solutions:
        display(Markdown(f"```python\n{_solutions[name]}```"))
    else:
        display(Markdown(f'Homework comes without solutions. Try `hint("{name}")`.'))


def library_during(call: Call) -> AskReference:
    """In a notebook, the student's own copy of course_lib stands in for an earlier exercise."""

    def ask(name: str, arguments: tuple[Any, ...]) -> Any:
        reference = library_function(str(_checks[name].library_module), name)
        return run_reference(reference, arguments, call)

    return ask


def _find(name: str) -> Check:
    if not _checks:
        raise NoSuchExercise(
            "The checks are not loaded yet. Run the notebook's first code cell, which may be "
            "folded up: choose Run > Run All Above Selected Cell, and then run this one again."
        )
    if name not in _checks:
        names = ", ".join(f'"{known}"' for known in _checks)
        raise NoSuchExercise(f"There is no exercise {name!r}. Give one of these names: {names}.")
    return _checks[name]


def _call_with_patience(namespace: dict[str, Any], call: Call) -> Outcome:
    """End an endless loop with a timer thread; Windows has no alarm signal."""
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    timer = threading.Timer(PATIENCE_SECONDS, interrupt)
    try:
        if threading.current_thread() is threading.main_thread():
            timer.start()
        run = call_answer if call.trial is None else run_trial
        return run(namespace, call, library_during(call))
    except KeyboardInterrupt:
        if not expired.is_set():
            raise
        reason = f"It was still running after {PATIENCE_SECONDS:g} seconds. Does every loop end?"
        return Outcome("stopped", detail=reason)
    finally:
        timer.cancel()
