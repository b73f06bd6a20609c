"""`Choice`: one or several of some options."""

import ast
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from autograder.checks.cases import Case, Check
from autograder.checks.exercise import Function, Mistake
from autograder.checks.kinds.marking import Options, bare
from autograder.checks.kinds.question import AnswerCell, Question


class Choice(Question):
    """Asks for a variable that names the `right` options. Each option comes with its reason.

    A release holds only the options' names, sorted, so nothing in it depends on the key.
    """

    reads = "choice"

    def __init__(
        self,
        name: str,
        right: Mapping[str, str],
        wrong: Mapping[str, str],
        points: float = 1,
        *,
        several: bool = False,
        hints: Sequence[str] = (),
        lesson: str = "",
    ) -> None:
        super().__init__(name, points, hints, lesson)
        if not all(isinstance(part, Mapping) for part in (right, wrong)) or not right:
            raise self._slip('give the options with their reasons: right={"b": "…"}, wrong={…}')
        self._reasons = {str(option): why for option, why in {**right, **wrong}.items()}
        self._right, self.several = sorted(map(str, right)), several
        if len(set(map(bare, self._reasons)) - {""}) < max(2, len(right) + len(wrong)):
            raise self._slip("it needs two or more options, each with a name of its own")
        if not all(isinstance(why, str) and why.strip() for why in self._reasons.values()):
            raise self._slip("give each option a reason, which the feedback shows")
        if len(right) > 1 and not several:
            raise self._slip("more than one option is right, so add several=True")
        # So that the class report counts who chose each.
        for option, why in wrong.items():
            cell = partial(AnswerCell, f"{name} = {str(option)!r}")
            self.mistakes.append(Mistake(str(option), f"Not {option}: {why}", cell))

    @property
    def terms(self) -> list[str]:
        options = ", ".join(f'"{option}"' for option in sorted(self._reasons))
        wanted = "a list of all that hold, out of" if self.several else "one of"
        return [f"Set {self.name} to {wanted} {options}."]

    @property
    def solution_text(self) -> str:
        return f"{self.name} = {self._right if self.several else self._right[0]!r}\n"

    def answer_of(self, solution: Function, case: Case) -> Any:
        if isinstance(solution, AnswerCell):
            return ast.literal_eval(solution.source.partition(" = ")[2])
        return solution()

    def _visible(self) -> Check:
        options = Options(sorted(self._reasons), self.several)
        return self._check(options, Case((), None, {}), sealed=True)

    def _open(self) -> Check:
        options = Options(sorted(self._reasons), self.several, self._reasons)
        return self._check(options, self._with_mistakes(Case((), self._right, {})))
