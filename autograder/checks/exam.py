"""The checks of an exam, which hold inputs alone and say only whether an answer runs."""

from dataclasses import dataclass, replace
from typing import Any

from autograder.checks.cases import Case, CaseGroup, Check
from autograder.checks.kinds.marking import sealed
from autograder.checks.raising import error_names
from autograder.checks.transformers import Transformer


@dataclass(frozen=True)
class AnyResult:
    def require_same(self, expected: Any, got: Any) -> None:
        """Only None fails, as it does every comparison."""


@dataclass(frozen=True)
class AnyTransformer(Transformer):
    def require_same(self, expected: Any, got: Any) -> None:
        """It need only be built, fitted and used without an error."""


def for_an_exam(check: Check) -> Check:
    """It is built up from what may be shown, so that a new field of `Check` stays behind."""
    if check.reads:
        form = sealed(check)
        compare, cases = form.compare, [replace(form.groups[0].cases[0], mistaken={})]
    else:
        compare = AnyTransformer() if check.asks_for_a_class else AnyResult()
        ordinary = (case for case in check.groups[0].cases if not error_names(case.expected))
        cases = [Case(case.arguments, None, {}) for case in ordinary]
    return Check(
        name=check.name,
        parameters=check.parameters,
        points=check.points,
        compare=compare,
        groups=[CaseGroup("", 0, cases)] if cases else [],
        hints=[],
        banned=check.banned,
        may_change_inputs=True,
        foundations=[],
        advice={},
        library_module=None,
        reads=check.reads,
        sealed=True,
    )
