"""Try an exercise's named mistakes and other right solutions on its checks.

They run in this process, as they do when the checks are drawn: they may use anything that their
own module has, which a notebook has not.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograder.authoring.declared_variables import faults_of_variable
from autograder.checks import codec
from autograder.checks.calling import Call, Outcome, call_answer
from autograder.checks.cases import CaseGroup, Check
from autograder.checks.exercise import Exercise, Function, Mistake
from autograder.checks.judge import Caller, judge
from autograder.checks.kinds.question import Question
from autograder.checks.raising import error_names
from autograder.checks.verdict import Problem
from autograder.grading.assignment import Declared


def faults_of(declared: Declared) -> Iterator[str]:
    exercise = declared.exercise
    if isinstance(exercise, Question):
        yield from faults_of_variable(exercise, declared.visible, declared.hidden)
        return
    if not _is_repeatable(exercise):
        yield (
            f"The inputs of {exercise.name} differ from run to run, so a regrade could move "
            "scores. Draw them from the generator that `inputs` is given, and from nothing else."
        )
    elif _hides_nothing(declared):
        yield (
            f"The hidden inputs of {exercise.name} are the released ones. "
            "Draw them from the generator that `inputs` is given."
        )
    for mistake in exercise.mistakes:
        if fault := _fault_of_mistake(mistake, declared.visible):
            yield f"The mistake {mistake.name} of {exercise.name} {fault}"
    for other in exercise.other_solutions:
        # Watching for banned calls is slow, so it is done on the visible inputs alone.
        for check, banned in ((declared.visible, exercise.banned), (declared.hidden, ())):
            if problems := _problems(replace(check, banned=list(banned)), _calling(other)):
                yield (
                    f"{other.__name__}, declared right, fails the checks of {exercise.name}. "
                    f"{in_one_line(problems[0])}"
                )
                break


def in_one_line(problem: Problem) -> str:
    inputs = ", ".join(f"{name} = {value}" for name, value in problem.inputs.items())
    parts = [
        f"Special case: {problem.group}." if problem.group else "",
        problem.message,
        f"With {inputs[:200]}, expected {problem.expected[:80]}" if inputs else "",
        f"but got {problem.got[:80]}" if problem.got else "",
    ]
    return " ".join(" ".join(parts).split()).rstrip(".") + "."


def _fault_of_mistake(mistake: Mistake, visible: Check) -> str:
    check = replace(visible, banned=[])
    # Its results are in the check already. Only a call shows whether it changes its inputs.
    caller = _recalling(mistake, check) if check.may_change_inputs else _calling(mistake.function)
    problems = _problems(check, caller)
    if not problems:
        return "is not caught: it passes the visible checks. Add an input on which it goes wrong."
    if mistake.advice in (problem.advice for problem in problems):
        return ""
    if other := next((p.mistake for p in problems if p.mistake), None):
        return f"gets the advice of {other}. Add an input on which the two differ, or drop one."
    return (
        "is caught but not named. A mistake must return something, and the same each time. "
        f"{in_one_line(problems[0])}"
    )


def _problems(check: Check, caller: Caller) -> list[Problem]:
    return judge(replace(check, foundations=[]), caller, failed=()).problems


def _calling(function: Function) -> Caller:
    return lambda call: call_answer({call.name: function}, call, ask=lambda *_: None)


def _recalling(mistake: Mistake, check: Check) -> Caller:
    results = {id(c.arguments): c.mistaken for group in check.groups for c in group.cases}

    def caller(call: Call) -> Outcome:
        if mistake.name in (known := results[id(call.arguments)]):
            result = known[mistake.name]
            return Outcome("raised" if error_names(result) else "returned", result)
        return _calling(mistake.function)(call)

    return caller


def _is_repeatable(exercise: Exercise) -> bool:
    for inputs in (exercise.inputs, *(edge.inputs for edge in exercise.edge_cases)):
        if len({codec.fingerprint(inputs(np.random.default_rng(0), 3)) for _ in range(2)}) > 1:
            return False
    return True


def _hides_nothing(declared: Declared) -> bool:
    """A few small inputs may be drawn twice by chance, and an edge case may be a fixed one."""

    def inputs(group: CaseGroup) -> list[str]:
        return [codec.fingerprint(case.arguments) for case in group.cases]

    visible, hidden = declared.visible.groups[0], declared.hidden.groups[0]
    return bool(visible.cases[0].arguments) and inputs(visible) == inputs(hidden)
