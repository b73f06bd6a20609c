"""Try the named mistakes and other right solutions of a `Value`, `Choice`, `Plot` or `Model`."""

from collections.abc import Iterator
from typing import Any

from autograder.checks.calling import Outcome
from autograder.checks.cases import Check, each_case
from autograder.checks.judge import judge
from autograder.checks.kinds.question import Question
from autograder.checks.verdict import Problem


def faults_of_variable(question: Question, visible: Check, hidden: Check) -> Iterator[str]:
    name, naming = question.name, hidden if visible.sealed else visible
    for mistake, value in naming.groups[0].cases[0].mistaken.items():
        if not (problems := _problems(naming, value)):
            yield f"The mistake {mistake} of {name} gets full marks. Ask for more, or drop it."
        elif (named := problems[0].mistake) != mistake:
            cause = (
                f"gives the same as {named}" if named else f"is not named. {problems[0].message}"
            )
            yield f"The mistake {mistake} of {name} {cause}. Change it, or drop it."
    for other in question.other_solutions:
        for check in [hidden] if visible.sealed else [visible, *each_case(hidden)]:
            try:
                value = question.answer_of(other, check.groups[0].cases[0])
                fault = "".join(problem.message for problem in _problems(check, value))
            except Exception as error:
                fault = f"It raised {error!r}."
            if fault:
                yield f"{other.__name__}, declared right, fails the checks of {name}. {fault}"
                break


def _problems(check: Check, value: Any) -> list[Problem]:
    return judge(check, lambda _: Outcome("returned", value), ()).problems
