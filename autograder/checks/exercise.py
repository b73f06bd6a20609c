"""The declaration of an exercise. Tests, feedback and sample answers all come from it."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.checks import declaring, draw
from autograder.checks.changes import Change, parse_feedback
from autograder.checks.compare import Comparison, difference
from autograder.checks.own_tests import Satisfies, one_of_many
from autograder.checks.transformers import Transformer, result_of

Function = Callable[..., Any]
Inputs = Callable[[np.random.Generator, int], Any]
"""Draws the arguments of one call. The size runs from 1 (fits on a line) to 12."""

_CELL = "_answer_cell"


@dataclass(frozen=True)
class EdgeCase:
    """A special kind of input. With `points` it is that part of the exercise's points, earned
    once the ordinary inputs pass; without, it must pass like them."""

    title: str
    inputs: Inputs
    points: float = 0
    raises: type[Exception] | None = None
    """The answer must raise this, or a subclass."""
    budget: float = 0
    """The answer may run this many times as many lines of Python as the reference."""


@dataclass(frozen=True)
class Mistake:
    """A plausible wrong solution, and what to tell a student whose results match it."""

    name: str
    advice: str
    build: Callable[[], Function]

    @cached_property
    def function(self) -> Function:
        """Built late, so that a change that no longer fits the solution stops no marking."""
        return self.build()


class Declaration:
    """What every kind of question has: a name, hints, named mistakes and other right solutions."""

    name: str
    hints: list[str]
    mistakes: list[Mistake]
    other_solutions: list[Function]

    def feedback(self, text: str) -> None:
        """Add hints, and mistakes that are changes of the solution. `changes.py` has the form."""
        try:
            hints, changes = parse_feedback(text)
        except ValueError as slip:
            raise self._slip(str(slip)) from None
        self.hints += hints
        for change in changes:
            self._add_mistake(Mistake(change.name, change.advice, partial(self._changed, change)))

    def mistake(self, advice: str) -> Callable[[Function], Function]:
        """Decorate a short wrong solution to make it a named mistake."""
        if not isinstance(advice, str):
            raise self._slip('a mistake needs its advice, as in @X.mistake("Did you…?")')

        def register(function: Function) -> Function:
            self._add_mistake(Mistake(function.__name__, advice, lambda: function))
            return function

        return register

    def also_right(self, function: Function) -> Function:
        """Decorate a right solution unlike the reference, which must get full marks."""
        self.other_solutions.append(function)
        return function

    def _add_mistake(self, mistake: Mistake) -> None:
        if mistake.name in (other.name for other in self.mistakes):
            raise self._slip(f"two mistakes are named {mistake.name}. Rename one")
        self.mistakes.append(mistake)

    def _slip(self, remedy: str) -> ValueError:
        return ValueError(f"{self.name}: {remedy}")

    def _changed(self, change: Change) -> Function:
        raise NotImplementedError


@dataclass(init=False, eq=False)
class Exercise(Declaration):
    """Asks for a function, or a transformer class, that is named and acts like `reference`.

    Given a name for `reference`, it takes the solution in the answer cell with that ID.
    """

    reference: Function
    inputs: Inputs
    compare: Comparison
    points: float
    edge_cases: list[EdgeCase]
    hints: list[str]
    banned: list[str]
    """Modules whose functions the answer may not call, such as "sklearn"."""
    builds_on: Sequence["Exercise"]
    may_change_inputs: bool
    """Set it to False only where the statement says so."""
    lesson: str
    """The notebook in lectures/ to revisit, such as "labs/03_time", for the class report."""
    hidden_inputs: Inputs | None
    """Further ordinary inputs that only grading draws, such as from a file that it alone has."""

    def __init__(
        self,
        reference: Function | str,
        inputs: Inputs,
        compare: Comparison,
        points: float = 1,
        edge_cases: Sequence[EdgeCase] = (),
        hints: Sequence[str] = (),
        banned: Sequence[str] = (),
        builds_on: Sequence["Exercise"] = (),
        may_change_inputs: bool = True,
        lesson: str = "",
        hidden_inputs: Inputs | None = None,
    ) -> None:
        self.name = reference if isinstance(reference, str) else reference.__name__
        self._notebooks = declaring.notebook()
        self.reference = self._from_the_notebook() if isinstance(reference, str) else reference
        self.inputs = self._drawing(inputs)
        self.hidden_inputs = self._drawing(hidden_inputs) if hidden_inputs else None
        self.compare, self.points, self.builds_on = compare, points, builds_on
        self.hints, self.banned = declaring.as_list(hints), declaring.as_list(banned)
        self.may_change_inputs, self.lesson = may_change_inputs, lesson
        self.edge_cases = []
        self.mistakes: list[Mistake] = []
        self.other_solutions: list[Function] = []
        self._require_sense()
        for edge in edge_cases:
            self._add_edge_case(edge)
        declaring.collect(self)

    @property
    def asks_for_a_class(self) -> bool:
        return isinstance(self.reference, type)

    @property
    def in_library(self) -> bool:
        """Whether students have the reference. If not, it must never be released."""
        return self.reference.__module__.startswith("course_lib.")

    @property
    def foundations(self) -> list[str]:
        """The names of the exercises that this one builds on, directly or not."""
        names = [name for e in self.builds_on for name in (*e.foundations, e.name)]
        return list(dict.fromkeys(names))

    def edge_case(
        self,
        title: str,
        inputs: Inputs | None = None,
        points: float = 0,
        *,
        raises: type[Exception] | None = None,
        budget: float = 0,
    ) -> Callable[[Inputs], Inputs]:
        """Add an `EdgeCase`. Without `inputs`, decorate the function that draws them."""

        def missing(*_: Any) -> None:
            raise ValueError("it has no inputs. Give them after its title, or decorate a function")

        def decorate(function: Inputs) -> Inputs:
            self.edge_cases[place] = replace(self.edge_cases[place], inputs=self._drawing(function))
            return function

        place = len(self.edge_cases)
        self._add_edge_case(EdgeCase(title, inputs or missing, points, raises, budget))
        return decorate

    def exposes(self, mistake: str, *arguments: Any) -> bool:
        """Whether a named mistake goes wrong on these arguments. It is for `draw.assume`."""
        if not (found := [known for known in self.mistakes if known.name == mistake]):
            raise self._slip(f"it has no mistake named {mistake}")
        with np.errstate(all="ignore"):
            right, wrong = (result_of(f, arguments) for f in (self.reference, found[0].function))
        expected = one_of_many(right, arguments) if isinstance(self.compare, Satisfies) else right
        return bool(difference(self.compare, expected, wrong))

    def _require_sense(self) -> None:
        if isinstance(self.compare, type) or not hasattr(self.compare, "require_same"):
            raise self._slip("the third argument is a comparison with its brackets, as Numbers()")
        if any(isinstance(p, Satisfies) for p in getattr(self.compare, "parts", {}).values()):
            raise self._slip("Satisfies tests the whole result. Take it out of Together")
        if self.points <= 0:
            raise self._slip("give it more than 0 points")
        if self.asks_for_a_class != isinstance(self.compare, Transformer):
            raise self._slip("a class, and only a class, is compared by Transformer()")
        for earlier in self.builds_on:
            if not isinstance(earlier, Exercise):
                raise self._slip("builds_on lists earlier Exercise objects, not their names")
            if earlier.asks_for_a_class:
                raise ValueError(f"{self.name} cannot build on {earlier.name}, which is a class")
            if not earlier.in_library:
                raise ValueError(
                    f"{self.name} cannot build on {earlier.name}, which is not in course_lib: "
                    "the check in a student's notebook would have nothing to stand in for it"
                )

    def _add_edge_case(self, edge: EdgeCase) -> None:
        if not edge.title or edge.title in (other.title for other in self.edge_cases):
            raise self._slip("two edge cases have the same title, or one has none")
        if edge.raises and not (
            inspect.isclass(edge.raises) and issubclass(edge.raises, Exception)
        ):
            raise self._slip("`raises` takes the class of an error, such as raises=ValueError")
        if edge.budget and (edge.raises or edge.budget < 1 or self.asks_for_a_class):
            raise self._slip("a budget is 1 or more, and only for a function that returns")
        self.edge_cases.append(replace(edge, inputs=self._drawing(edge.inputs)))
        if sum(edge.points for edge in self.edge_cases) >= self.points:
            raise self._slip("the edge cases leave no points for ordinary inputs")

    def _drawing(self, inputs: Inputs) -> Inputs:
        """`inputs`, drawn again until its assumptions hold. A lone array needs no tuple."""
        if not callable(inputs):
            raise self._slip("inputs are drawn by a function, such as lambda rng, size: …")
        suitable = draw.retrying(inputs)

        def arguments(rng: np.random.Generator, size: int) -> Any:
            drawn = suitable(rng, size)
            if isinstance(drawn, tuple | list) or self.asks_for_a_class:
                return drawn
            parameters = inspect.signature(self.reference).parameters.values()
            is_alone = sum(p.default is p.empty for p in parameters) <= 1
            return (drawn,) if is_alone else drawn

        return arguments

    def _answer_cell(self) -> str | None:
        cells = self._notebooks.cells if self._notebooks else []
        return next((c.source for c in cells if c.is_answer and c.grade_id == self.name), None)

    def _from_the_notebook(self) -> Function:
        if (source := self._answer_cell()) is None:
            cells = self._notebooks.cells if self._notebooks else []
            known = ", ".join(cell.grade_id for cell in cells if cell.is_answer) or "none"
            raise self._slip(
                "no answer cell has this ID. Set the cell's type to Autograded answer and its ID "
                f"to {self.name}, and save. The notebook's answer cells are: {known}"
            )
        try:
            return self._defined_by(source)
        except ValueError as slip:
            raise self._slip(str(slip)) from None

    def _changed(self, change: Change) -> Function:
        """The answer cell's solution with this change; in a lesson, the reference with it."""
        source = self._answer_cell() or textwrap.dedent(inspect.getsource(self.reference))
        try:
            return self._defined_by(change.apply(source))
        except ValueError as slip:
            raise self._slip(str(slip)) from None

    def _defined_by(self, source: str) -> Function:
        if self._notebooks and self._answer_cell():
            function = self._notebooks.define(self.name, source)
        else:
            namespace = dict(vars(inspect.getmodule(self.reference)))
            exec(compile(source, f"<solution of {self.name}>", "exec"), namespace)
            function = namespace[self.name]
        setattr(function, _CELL, source)
        return function


def answer_cell_of(solution: Function) -> str | None:
    """The text that a solution was made from, if it has no file of its own."""
    return getattr(solution, "__dict__", {}).get(_CELL)
