"""`Value` and `Plot`: answers that are worked out from the notebook's data."""

import inspect
import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stdout,
    suppress,
)
from dataclasses import replace
from functools import cached_property, partial
from typing import Any
from unittest import mock

import numpy as np

from autograder.checks import codec, declaring
from autograder.checks.cases import Case, CaseGroup, Check
from autograder.checks.compare import Comparison, Numbers, difference
from autograder.checks.compare_tables import Column, Lookup, Table, Values
from autograder.checks.describe import kind_of
from autograder.checks.exercise import Function
from autograder.checks.kinds.data import Data, arguments_for, swap
from autograder.checks.kinds.marking import sealed
from autograder.checks.kinds.question import AnswerCell, Question
from autograder.checks.kinds.reading import read
from autograder.checks.kinds.shows import INTERCHANGEABLE, Shows, required_layers

_MOST_DRAWS = 20
_MOST_GROUPS = 20


class WorkedOut(Question):
    """Given a name for `reference`, it takes the solution in the answer cell with that ID."""

    def __init__(
        self,
        reference: Function | str,
        data: Data | None,
        points: float,
        hints: Sequence[str],
        lesson: str,
    ) -> None:
        super().__init__(getattr(reference, "__name__", reference), points, hints, lesson)  # type: ignore[arg-type]
        if not isinstance(data, Data | None):
            raise self._slip('`data` takes a Data, as in data=Data("X")')
        self.data = data or Data(vary=None)
        self._questions = declaring.questions()
        self.reference = AnswerCell(self._cell()) if isinstance(reference, str) else reference

    @property
    def varies(self) -> bool:
        return bool(self.data.ways)

    @property
    def solution_text(self) -> str:
        return inspect.getsource(self.reference)

    @property
    def terms(self) -> list[str]:
        names = " and ".join(self.data.names)
        again = f"Grading runs your cells again with other data in {names}, so type in no result."
        return [again] if self.varies else []

    def answer_of(self, solution: Function, case: Case) -> Any:
        version = case.arguments[0] if case.arguments else self.data.own
        with self._surroundings(), redirect_stdout(io.StringIO()):
            with warnings.catch_warnings(action="ignore"):
                if isinstance(solution, AnswerCell):
                    assert self._notebooks
                    swapping = partial(swap, swaps=version.swaps)
                    value = self._notebooks.value_of(
                        self.name, solution.source, version.files, swapping
                    )
                else:
                    value = solution(
                        **arguments_for(solution, self.data.own.values | version.values)
                    )
            return read(self.reads, value)

    def call_of(self, solution: Function) -> str:
        return f"{self.name}({', '.join(arguments_for(solution, self.data.own.values))})"

    def _comparison(self, expected: Any) -> Comparison:
        raise NotImplementedError

    def _surroundings(self) -> AbstractContextManager[None]:
        """Those in which the author's solutions run."""
        return nullcontext() if "matplotlib" not in sys.modules else _unseen_figures()

    @cached_property
    def _on_own_data(self) -> Check:
        expected = self.answer_of(self.reference, Case((), None, {}))
        if expected is None or isinstance(expected, codec.Opaque):
            raise self._slip(
                f"the solution gives {kind_of(expected)}, which no check can compare. It must give "
                + ("a figure or its axes" if self.reads == "figure" else "numbers, text or a table")
            )
        compare = self._comparison(expected)
        if complaint := difference(compare, expected, expected):
            raise self._slip(f"the solution fails its own check. {complaint}")
        return self._check(compare, self._with_mistakes(Case((), expected, {})))

    def _open(self) -> Check:
        return self._on_own_data

    def _visible(self) -> Check:
        return self._on_own_data

    def _hidden(self, seed: str) -> Check:
        """A case for each way in which the data vary. An answer must pass one of them."""
        own = self._on_own_data
        if not self.varies:
            return own
        found = (self._telling_case(seed, way) for way in range(len(self.data.ways)))
        if not (cases := list(filter(None, found))):
            raise self._slip(
                f"its answer is the same on other versions of {' and '.join(self.data.names)}, so "
                "a typed-in one would pass. Name the data that it is worked out from, give a "
                "`vary` that changes it, or leave `data` out"
            )
        return replace(own, groups=[CaseGroup("", 0, cases)], advice={})

    def _telling_case(self, seed: str, way: int) -> Case | None:
        """On the first version of the data for which the notebook's own answer is wrong."""
        own = self._on_own_data
        for number in range(_MOST_DRAWS):
            case = Case((version := self.data.other(seed, way, number),), None, {})
            try:
                expected = self.answer_of(self.reference, case)
            except Exception as error:
                raise self._slip(
                    f"on other data the solution raised {error!r}. Name in Data(...) all that "
                    "shares those rows, or give a `vary` that suits them"
                ) from error
            if difference(
                _twice_as_lenient(own.compare), expected, own.groups[0].cases[0].expected
            ):
                for earlier in self._earlier_values():
                    with suppress(Exception):  # These data need not suit it.
                        if earlier.name not in version.answers:
                            version.answers[earlier.name] = earlier.answer_of(
                                earlier.reference, case
                            )
                return replace(case, expected=expected)
        return None

    def _earlier_values(self) -> list["Value"]:
        order = [cell.grade_id for cell in self._notebooks.cells] if self._notebooks else []
        before = order[: order.index(self.name)] if self.name in order else []
        return [q for q in self._questions if isinstance(q, Value) and q.name in before]


class Value(WorkedOut):
    """Asks for a variable that holds a number, a text, an array or a table.

    Unless its data vary, the notebook's check says only whether it is well formed.
    """

    reads = "value"

    def __init__(
        self,
        reference: Function | str,
        compare: Comparison | None = None,
        points: float = 1,
        *,
        data: Data | None = None,
        decimals: int | None = None,
        hints: Sequence[str] = (),
        lesson: str = "",
    ) -> None:
        super().__init__(reference, data, points, hints, lesson)
        self.compare, self.decimals = compare, decimals
        if compare and (isinstance(compare, type) or not hasattr(compare, "require_same")):
            raise self._slip(
                "the second argument is a comparison such as Numbers(); data go in data="
            )
        if compare and decimals is not None and not hasattr(compare, "floor"):
            raise self._slip("with this comparison, give its parts a floor in place of `decimals`")

    @property
    def terms(self) -> list[str]:
        rounding = [] if self.decimals is None else [f"You may round to {self.decimals} decimals."]
        return super().terms + rounding

    def _visible(self) -> Check:
        return self._on_own_data if self.varies else sealed(self._on_own_data)

    def _comparison(self, expected: Any) -> Comparison:
        compare: Any = self.compare or _usual_comparison(expected)
        if self.decimals is None:
            return compare
        return replace(compare, floor=max(compare.floor, 0.500001 * 10.0**-self.decimals))


def _twice_as_lenient(compare: Any) -> Any:
    """No one answer passes for two results that even this tells apart."""
    limits = {name: getattr(compare, name, None) for name in ("tolerance", "floor")}
    doubled = {name: 2 * limit for name, limit in limits.items() if limit}
    return replace(compare, **doubled) if doubled else compare


def _usual_comparison(expected: Any) -> Comparison:
    if codec.is_pandas(expected, "DataFrame"):
        return Table()
    if codec.is_pandas(expected, "Series"):
        return Lookup() if all(isinstance(key, str) for key in expected.index) else Column()
    if isinstance(expected, dict):
        return Lookup()
    if isinstance(expected, set | frozenset):
        return Values(ordered=False)
    return Values() if difference(Numbers(), expected, expected) else Numbers()


class Plot(WorkedOut):
    """Asks for a variable that holds a figure or its axes, which shows what the solution's does."""

    reads = "figure"

    def __init__(
        self,
        reference: Function | str,
        points: float = 1,
        *,
        data: Data | None = None,
        also_as: Sequence[str] = (),
        up_to_sign: bool = False,
        coloured: bool = False,
        x_label: str | None = "",
        y_label: str | None = "",
        tolerance: float = Shows.tolerance,
        hints: Sequence[str] = (),
        lesson: str = "",
    ) -> None:
        """An axis needs a label where ours has one: with these words in it, or none for None."""
        super().__init__(reference, data, points, hints, lesson)
        also_as = declaring.as_list(also_as)
        self.compare = Shows(tolerance, also_as, up_to_sign, coloured, x_label, y_label)
        if not set(also_as) <= INTERCHANGEABLE.keys():
            raise self._slip('`also_as` takes some of "points", "line" and "bars"')

    @property
    def terms(self) -> list[str]:
        return [f"Assign your figure, or its axes, to {self.name}.", *super().terms]

    def _surroundings(self) -> AbstractContextManager[None]:
        return _unseen_figures()

    def _comparison(self, expected: Any) -> Comparison:
        if difference(self.compare, expected, expected):
            return self.compare  # The caller says how it fails.
        if not (layers := required_layers(expected)):
            raise self._slip(
                "the solution's figure has no points, lines, bars, histogram, boxes or heat map. "
                "Ask for its numbers with a Value, or have a person mark it"
            )
        counts = [len(np.unique(k["colour"])) for k in layers if k["kind"] == "points"]
        if self.compare.coloured and not 1 < max(counts, default=0) <= _MOST_GROUPS:
            raise self._slip(
                f"`coloured` needs points in 2 to {_MOST_GROUPS} colours. Leave it out"
            )
        return self.compare


@contextmanager
def _unseen_figures() -> Iterator[None]:
    """What is drawn meanwhile opens no window, and is not shown in a notebook."""
    import matplotlib as mpl

    if "ipykernel.kernelapp" not in sys.modules:
        mpl.use("agg")
    import matplotlib.pyplot as plt

    before = plt.get_fignums()
    with plt.ioff(), mpl.rc_context(), mock.patch.object(plt, "show"):
        plt.figure()
        try:
            yield
        finally:
            for number in set(plt.get_fignums()).difference(before):
                plt.close(number)
