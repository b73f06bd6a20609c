"""What `Value`, `Choice`, `Plot` and `Model` have in common as declarations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from autograder.checks import declaring
from autograder.checks.cases import VISIBLE_SEED, Case, CaseGroup, Check
from autograder.checks.changes import Change
from autograder.checks.compare import Comparison
from autograder.checks.exercise import Declaration, Function, Mistake


@dataclass(frozen=True)
class AnswerCell:
    """A solution that is the text of an answer cell, and not a function."""

    source: str

    def __call__(self) -> None:
        raise TypeError("an answer cell runs only in its notebook")


class Question(Declaration):
    """Asks for the variable `name`, which is also the ID of its answer cell."""

    reads: ClassVar[str]
    """How the variable is read: a key of `reading.READERS`."""
    foundations: ClassVar[list[str]] = []
    in_library = False
    reference: Any = None

    def __init__(self, name: str, points: float, hints: Sequence[str], lesson: str) -> None:
        self.name, self.points, self.lesson = name, points, lesson
        self.hints = declaring.as_list(hints)
        self.mistakes: list[Mistake] = []
        self.other_solutions: list[Function] = []
        self._notebooks = declaring.notebook()
        if not isinstance(name, str) or not name.isidentifier():
            raise self._slip("the first argument is the name of the student's variable")
        if not isinstance(points, int | float) or points <= 0:
            raise self._slip("give it more than 0 points")
        declaring.collect(self)

    def draw(self, seed: str = VISIBLE_SEED, withheld: Sequence[str] = ()) -> Check:
        """The check that is released, or with a secret seed the one that only grading has."""
        with self._naming_slips():
            check = self._visible() if seed == VISIBLE_SEED else self._hidden(seed)
        return check if self.reads == "choice" else replace(check, banned=list(withheld))

    def draw_for_a_lesson(self) -> Check:
        """A check with nothing held back."""
        with self._naming_slips():
            return self._open()

    def answer_of(self, solution: Function, case: Case) -> Any:
        """What grading would read in a notebook with this solution."""
        raise NotImplementedError

    def call_of(self, solution: Function) -> str:
        """How a notebook gets the answer from this function, defined under the answer's name."""
        return f"{self.name}()"

    @property
    def terms(self) -> list[str]:
        """What the released test cell says of how the points are earned."""
        raise NotImplementedError

    @property
    def solution_text(self) -> str:
        """What `solution()` shows in a lesson."""
        raise NotImplementedError

    def _visible(self) -> Check:
        raise NotImplementedError

    def _hidden(self, seed: str) -> Check:
        return self._open()

    def _open(self) -> Check:
        raise NotImplementedError

    def _cell(self) -> str:
        cells = [c for c in self._notebooks.cells if c.is_answer] if self._notebooks else []
        if found := [cell.source for cell in cells if cell.grade_id == self.name]:
            return found[0]
        raise self._slip(
            "no answer cell has this ID. Set the cell's type to Autograded answer and its ID to "
            f"{self.name}, and save. In a lesson, give a function in place of the name"
        )

    def _changed(self, change: Change) -> Function:
        return AnswerCell(change.apply(self._cell()))

    def _check(self, compare: Comparison, case: Case, sealed: bool = False) -> Check:
        return Check(
            name=self.name,
            parameters=[],
            points=self.points,
            compare=compare,
            groups=[CaseGroup("", 0, [case])],
            hints=list(self.hints),
            banned=[],
            may_change_inputs=True,
            foundations=[],
            advice={m.name: m.advice for m in self.mistakes if m.name in case.mistaken},
            library_module=None,
            reads=self.reads,
            sealed=sealed,
            terms=self.terms,
        )

    def _with_mistakes(self, case: Case) -> Case:
        mistaken = {m.name: self.answer_of(m.function, case) for m in self.mistakes}
        return Case(case.arguments, case.expected, mistaken)

    @contextmanager
    def _naming_slips(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if str(error).startswith(f"{self.name}: "):
                raise
            cause = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
            raise self._slip(cause).with_traceback(error.__traceback__) from None
