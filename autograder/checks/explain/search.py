"""Look for the small edit, or the two, that make a failing answer pass."""

import ast
import math
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice, zip_longest

import numpy as np

from autograder.checks import codec
from autograder.checks.calling import Outcome
from autograder.checks.cases import Case, Check
from autograder.checks.describe import kind_of, show
from autograder.checks.explain.bench import MOST_STEPS, Bench, Code, Run
from autograder.checks.explain.definition import Definition
from autograder.checks.explain.edits import LIKELY, PLAUSIBLE, Context, Edit
from autograder.checks.explain.expression_edits import expression_edits
from autograder.checks.explain.function_edits import CHANGED_INPUT, function_edits
from autograder.checks.explain.joint_edits import joint_edits
from autograder.checks.explain.old_values import old_value_edits
from autograder.checks.explain.positions import position_edits
from autograder.checks.explain.statement_edits import statement_edits
from autograder.checks.transformers import shown_part

_SHARE_FOR_ONE_EDIT = 0.9
_STEPS_FOR_RIVALS, _STEPS_TO_CONFIRM = 100_000, 150_000
_FEWEST_TO_CONFIRM, _FEWEST_IF_DEAR = 7, 4
_STEPS_TO_MAKE_AN_EDIT = 35
_MOST_EDITS, _LONGEST = 15_000, 6000
_MOST_RIVALS = 3
_MOST_FIRST_STEPS = 3
_KEEPS_A_SETTING = re.compile(r"\s*self\.(\w+) = \1\s*")
_QUOTE = re.compile("`[^`]*`")


@dataclass(frozen=True)
class Mend:
    edits: tuple[Edit, ...]
    code: Code
    still_failing: Sequence[Case] = ()
    only: int = 0
    """On how many cases it was tried, if not on all."""
    rivals_known: bool = False
    """Whether every edit as likely was tried too."""


@dataclass
class Search:
    bench: Bench
    failing: list[Case]
    """The cases to mend, of which the first is tried first."""
    passing: list[Case]
    """Those that must go on passing."""
    editable: Collection[str]
    until: int
    """The count of steps on the bench at which it gives up."""
    suspects: set[tuple[str, int]]
    """Lines whose edits are tried ahead of their turn."""
    _hopeful: list[Edit] = field(default_factory=list)

    def mends(self, run: Run, definitions: dict[str, Definition]) -> list[Mend]:
        """The likeliest that pass, one for each line. Failing that, one that passes most."""
        code, spent = self.bench.code, self.bench.spent
        edits = self._edits(code, run, definitions, self.failing[0])
        # Among a few yes-or-no results, one of very many edits would pass by luck.
        results = {codec.fingerprint(case.expected) for case in (*self.failing, *self.passing)}
        if is_thin := len(results) <= 2 and len(self.failing) <= 3:
            edits = [edit for edit in edits if edit.rank <= PLAUSIBLE]
        until = spent + int(_SHARE_FOR_ONE_EDIT * (self.until - spent))
        if found := self._single(code, edits, self.failing, _steps_allowed(run), until):
            return found
        if is_thin:
            return []
        steps = sorted(self._first_steps(edits, run), key=lambda mend: len(mend.still_failing))
        for first in steps[:_MOST_FIRST_STEPS]:
            if second := self._second(first):
                return [replace(second, edits=(*first.edits, *second.edits))]
        return [mend for mend in steps[:1] if self._mends_most(mend)]

    def _edits(
        self, code: Code, run: Run, definitions: dict[str, Definition], case: Case
    ) -> list[Edit]:
        signs = set(_signs(self.bench.check, case, run.outcome))
        signs |= {"seldom"} if len(self.passing) >= len(self.failing) + 2 else set()
        context = Context(list(definitions), _labels(case), _results(case), signs, _limits(case))
        suspects = {(frame["name"], frame["line"]) for frame in run.notes["frames"]}
        suspects |= self.suspects if code is self.bench.code else set()
        for other in self.passing[2:3]:  # Lines that a right result does without.
            for name, passed in self.bench.probe(other, code)[1].items():
                reached = definitions[name].reached if name in definitions else ()
                suspects |= {(name, line) for line in reached if line not in passed.reached}
        made = (
            edit
            for name, definition in definitions.items()
            if name in self.editable and len(definition.source) <= _LONGEST
            for edit in _all_edits(definition, context)
        )
        edits = list(islice(made, _MOST_EDITS))
        self.bench.spent += _STEPS_TO_MAKE_AN_EDIT * len(edits)
        has_a_table = self.bench.check.asks_for_a_class and run.outcome.kind == "returned"
        if has_a_table and not self.bench.is_right(case, run.outcome, table_only=True):
            edits = [edit for edit in edits if _may_change_the_table(edit)]
        if "changed" in signs:
            suspects |= {(e.definition.name, e.line) for e in edits if e.cause == CHANGED_INPUT}
        return _in_order(edits, suspects)

    def _single(
        self, code: Code, edits: list[Edit], failing: Sequence[Case], steps: int, until: int
    ) -> list[Mend]:
        """The first edit that passes, and its rivals on other lines."""
        first = failing[0]
        mixed = (case for pair in zip_longest(self.failing, self.passing) for case in pair)
        others = [case for case in mixed if case and case is not first]
        found: dict[tuple[Definition, int], Mend] = {}
        left = deque(edits)
        while left and self.bench.spent <= until and len(found) < _MOST_RIVALS:
            line = (edit := left.popleft()).definition, edit.line
            if line in found and _doubt(edit) >= _doubt(found[line].edits[0]):
                continue
            edited = _edited(code, edit)
            if not self.bench.passes(first, edited, steps, quick=True):
                continue
            if not (passed := self._passed(edited, first, others)):
                self._hopeful.append(edit)
                continue
            if not found:
                until = self.bench.spent + _STEPS_FOR_RIVALS
                left = deque(_rivals(edit, left))
            found[line] = Mend((edit,), edited, only=passed if passed <= len(others) else 0)
        mends = sorted(found.values(), key=lambda mend: _doubt(mend.edits[0]))
        # A change to an argument as it comes in says less than one where it is used.
        mends = [mend for mend in mends if mend.edits[0].has_a_line] or mends[:1]
        is_known = all((edit.definition, edit.line) in found for edit in left)
        best = [
            mend for mend in mends if _doubt(mend.edits[0])[:2] == _doubt(mends[0].edits[0])[:2]
        ]
        return [replace(mend, rivals_known=is_known) for mend in best]

    def _passed(self, code: Code, first: Case, others: list[Case]) -> int:
        """On how many cases it was tried, or 0 if it failed one. The largest may be spared."""
        bench, until = self.bench, self.bench.spent + _STEPS_TO_CONFIRM
        if not bench.passes(first, code):
            return 0
        for place, case in enumerate(others):
            is_dear = bench.spent > until + _STEPS_TO_CONFIRM
            is_enough = place >= (_FEWEST_IF_DEAR if is_dear else _FEWEST_TO_CONFIRM)
            if is_enough and bench.spent > until:
                return place + 1
            if not bench.is_right(case, bench.run(case, code, recalls=True).outcome):
                if is_enough and bench.overran:
                    return place + 1
                others.insert(0, others.pop(place))  # It may well refute the next edit too.
                return 0
        return len(others) + 1

    def _first_steps(self, edits: list[Edit], run: Run) -> Iterator[Mend]:
        """Edits that mend some cases and break none, or that get past an error."""
        bench, steps = self.bench, _steps_allowed(run)
        until = (bench.spent + self.until) // 2
        likely = [edit for edit in edits if edit.rank <= PLAUSIBLE]
        hopeful = [edit for edit in likely if edit in self._hopeful]
        gave_nothing = run.outcome.value is None
        for edit in [*hopeful, *(edit for edit in likely if edit not in hopeful)]:
            if bench.spent > until:
                return
            code, others = _edited(bench.code, edit), self.failing[1:4]
            helps = edit in hopeful or any(bench.passes(c, code, 4 * steps, True) for c in others)
            if not helps and gave_nothing and edit.rank <= LIKELY:
                helps = bench.run(self.failing[0], code, steps).outcome.value is not None
            if helps and all(bench.passes(case, code, quick=True) for case in self.passing):
                # A case that was cut short is not mended, and is no proof of a second slip.
                left = [(c, bench.overran) for c in self.failing if not bench.passes(c, code)]
                if not all(overran for _, overran in left):
                    yield Mend((edit,), code, [case for case, _ in left])

    def _second(self, first: Mend) -> Mend | None:
        if self.bench.spent > self.until:
            return None
        run, definitions = self.bench.probe(first.still_failing[0], first.code)
        edits = [
            edit
            for edit in self._edits(first.code, run, definitions, first.still_failing[0])
            if edit.rank <= PLAUSIBLE
        ]
        found = self._single(
            first.code, edits, first.still_failing, _steps_allowed(run), self.until
        )
        return found[0] if found else None

    def _mends_most(self, mend: Mend) -> bool:
        """Too many to be luck, and not by giving one result for everything."""
        mended = [c for c in self.failing if not any(c is left for left in mend.still_failing)]
        results = {codec.fingerprint(case.expected) for case in (*mended, *self.passing)}
        return len(mended) >= max(4, 2 * len(mend.still_failing)) and len(results) > 1


def _all_edits(definition: Definition, context: Context) -> Iterator[Edit]:
    single: list[Edit] = []
    with suppress(Exception):  # Code too odd for one sort of edit may still suit the others.
        single += islice(expression_edits(definition, context), _MOST_EDITS)
    for edits in (
        position_edits(definition),
        statement_edits(definition, context),
        function_edits(definition, context),
        old_value_edits(definition),
        single,
        joint_edits(definition, single),
    ):
        with suppress(Exception):
            yield from edits


def _may_change_the_table(edit: Edit) -> bool:
    """Of a transformer. It does not if it only names the columns, or keeps a setting."""
    code = edit.definition.lines[edit.line - 1]
    return not _KEEPS_A_SETTING.fullmatch(code) and edit.line not in _naming_lines(edit.definition)


@lru_cache(maxsize=4)
def _naming_lines(definition: Definition) -> set[int]:
    methods = (n for n in ast.walk(definition.tree) if isinstance(n, ast.FunctionDef))
    named = (m for m in methods if m.name == "get_feature_names_out")
    return {line for m in named for line in range(m.lineno, (m.end_lineno or 0) + 1)}


def _in_order(edits: list[Edit], suspects: set[tuple[str, int]]) -> list[Edit]:
    """By rank, with suspect lines ahead of their turn. Each edit is given once."""
    sorts = {edit: (edit.rank, _QUOTE.sub("", edit.hint)) for edit in edits}
    counts = Counter(sorts.values())

    def turn(edit: Edit) -> tuple[float, bool]:
        is_suspect = (edit.definition.name, edit.line) in suspects
        # The more edits there are of one sort, the less likely each of them is.
        lateness = edit.rank - 0.7 * is_suspect + min(0.95, math.log(counts[sorts[edit]], 16))
        return lateness, len(edit.source) - len(edit.definition.source) > 8

    distinct: dict[str, Edit] = {}
    for edit in sorted(edits, key=turn):
        distinct.setdefault(edit.source, edit)
    return list(distinct.values())


def _doubt(edit: Edit) -> tuple[int, bool, bool]:
    """Of edits that pass, the likelier is told, else the single one, else one that takes away."""
    return edit.rank, edit.is_joint, len(edit.source) >= len(edit.definition.source)


def _rivals(found: Edit, edits: Iterable[Edit]) -> list[Edit]:
    """Those that are as likely, with the most like it first."""
    words = set(found.hint.split("`")[1::2])
    words = {word for quote in words for word in re.findall(r"\w+", quote)}

    def unlikeness(edit: Edit) -> tuple[bool, int]:
        shares_a_word = words.intersection(re.findall(r"\w+", "".join(edit.hint.split("`")[1::2])))
        return edit.hint != found.hint, edit.rank - bool(shares_a_word)

    return sorted(
        (e for e in edits if e.rank <= found.rank + 2 * (not found.has_a_line)), key=unlikeness
    )


def _edited(code: Code, edit: Edit) -> Code:
    return {**code, edit.definition.name: edit.source}


def _steps_allowed(run: Run) -> int:
    """On the first case, by what the answer took there. Many an edit never ends."""
    if run.notes.get("overran"):
        return 20_000
    ended_early = run.outcome.kind == "raised" or run.outcome.value is None
    return min(MOST_STEPS, 6 * int(run.notes["steps"]) + (20_000 if ended_early else 2000))


def _labels(case: Case) -> list[str]:
    tables = (a for a in case.arguments if isinstance(a, dict) or codec.is_pandas(a, "DataFrame"))
    return [label for table in tables for label in table if isinstance(label, str)][:8]


def _signs(check: Check, case: Case, outcome: Outcome) -> Iterator[str]:
    """What in the input or the result makes some edits likelier."""
    expected, got = (shown_part(check.compare, value) for value in (case.expected, outcome.value))
    tables = [a for a in case.arguments if codec.is_pandas(a, "DataFrame", "Series")]
    yield "always"
    text = " ".join(map(show, (*case.arguments, expected, got))).lower()
    if outcome.kind != "returned" or kind_of(codec.unlabelled(got)) != kind_of(
        codec.unlabelled(expected)
    ):
        yield "shape"
    if any(gap in text for gap in ("nan", "nat", "none", "<na>")):
        yield "gaps"
    if any(list(table.index) != list(range(len(table))) for table in tables):
        yield "labels"
    report = outcome.value if check.asks_for_a_class and isinstance(outcome.value, dict) else {}
    if outcome.changed_inputs or report.get("changed_by"):
        yield "changed"
    if outcome.kind == "returned" and got is None:
        yield "none"
    if any(isinstance(a, np.ndarray) and a.dtype.kind == "i" for a in case.arguments):
        yield "integers"
    items = [sorted(re.findall(r"[\w.-]+", show(v))) for v in (expected, got, *case.arguments)]
    times = (table.index for table in tables if table.index.dtype.kind == "M")
    if items[0] == items[1] or not all(index.is_monotonic_increasing for index in times):
        yield "order"
    if items[0] in items[2:]:
        yield "sorting"


def _limits(case: Case) -> dict[int, str]:
    """By position, each argument that is as small as can be, and a test for that."""
    return {
        place: f"{{}} == {value}" if isinstance(value, int) else "len({}) == " + str(len(value))
        for place, value in enumerate(case.arguments)
        if (type(value) is int and value in (0, 1)) or (isinstance(value, Sized) and len(value) < 2)
    }


def _results(case: Case) -> list[str]:
    is_simple = isinstance(case.expected, int | float | str | list | tuple | dict)
    simple = [show(case.expected)] if is_simple and codec.size(case.expected) < 20 else []
    return list(dict.fromkeys([*simple, "0", "-1", "True", "False", "[]", "()", "float('nan')"]))
