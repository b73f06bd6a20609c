"""Find the entry of a mask, or the count, on which a wrong result hangs."""

import ast
from collections import deque
from collections.abc import Iterator
from typing import Any

from autograder.checks.calling import Outcome
from autograder.checks.cases import Case
from autograder.checks.explain import errors
from autograder.checks.explain.bench import Bench
from autograder.checks.explain.definition import Definition, called
from autograder.checks.explain.edits import COUNTING
from autograder.checks.explain.instrument import PREFIX
from autograder.checks.explain.origin import wrong_entries
from autograder.checks.transformers import shown_part
from autograder.checks.verdict import Finding

_STEPS, _STEPS_OF_A_RUN = 300_000, 60_000
_IN_A_ROW = 12


def turning_point(
    bench: Bench, failure: tuple[Case, Outcome], definitions: dict[str, Definition]
) -> Iterator[Finding]:
    (case, outcome), until = failure, bench.spent + _STEPS
    wrong, table_only = _wrong(bench, case, outcome), bench.check.asks_for_a_class
    waiting = deque((d, node, 0) for d in definitions.values() for node in _choices(d))
    while waiting and bench.spent < until:
        definition, node, turn = waiting.popleft()
        text = f"{PREFIX}nudge({definition.text(node)})"
        code = {**bench.code, definition.name: definition.with_text(node, text)}
        run = bench.run(
            case, code, _STEPS_OF_A_RUN, table_only=table_only, recalls=True, nudge=turn
        )
        if not (made := run.notes.get("nudged")):
            continue
        if run.outcome.kind == "returned":
            left = _wrong(bench, case, run.outcome)
            is_whole = bench.is_right(case, run.outcome, table_only)
            if is_whole or set() < left < wrong:
                yield errors.where_it_turned(definition, node, made, is_whole)
                return
        put_back = waiting.appendleft if (turn + 1) % _IN_A_ROW else waiting.append
        put_back((definition, node, turn + 1))


def _wrong(bench: Bench, case: Case, outcome: Outcome) -> set[str]:
    compare = bench.check.compare
    expected, got = (shown_part(compare, value) for value in (case.expected, outcome.value))
    return set(map(str, wrong_entries(compare, expected, got)))


def _choices(definition: Definition) -> list[Any]:
    """The last first, since an earlier one often takes effect through it."""
    nodes = (n for n in ast.walk(definition.tree) if isinstance(n, ast.expr) and definition.kind(n))
    return sorted((n for n in nodes if _is_a_choice(definition, n)), key=lambda n: -n.lineno)


def _is_a_choice(definition: Definition, node: ast.expr) -> bool:
    """A mask or a count. A lone comparison is mostly right, and only given wrong values."""
    parent, kind = definition.parents[node], definition.kind(node)
    if kind == "mask":
        is_a_part = isinstance(parent, ast.expr) and definition.kind(parent) == "mask"
        is_lone = isinstance(getattr(node, "operand", node), ast.Name | ast.Compare)
        return not (is_lone or is_a_part)
    is_whole = isinstance(parent, ast.Assign | ast.AugAssign) or called(parent) == "range"
    text = definition.text(node)
    return kind == "int" and is_whole and bool(COUNTING.search(text)) and "arg" not in text
