"""Edits to a loop as a whole: how it is nested, what it reads, and what it leaves undone."""

import ast
from collections.abc import Iterator

from autograder.checks.explain.definition import called, names_in
from autograder.checks.explain.edits import (
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    TELLING,
    variables,
)
from autograder.checks.explain.statement import Change, Statement, indent_of

CHANGED_IN_LOOP = "`{}` is changed while this loop goes over it, so the loop loses its place."


class LoopEdits(Statement):
    def _while(self, node: ast.While) -> Iterator[Change]:
        inner = f"\n{indent_of(self._definition, node.body[0])}"
        yield POSSIBLE, "Look at whether this should be repeated.", f"if{self._text[5:]}"
        is_stuck = set(names_in(node.test)).isdisjoint(names_in(node, ast.Store))
        for name in names_in(node.test):
            hint = f"Look at how `{name}` changes from one round of this loop to the next."
            for step in ("+= 1", "-= 1") if name in variables(self._definition, node) else ():
                yield (
                    (TELLING if is_stuck else PLAUSIBLE),
                    hint,
                    f"{self._text}{inner}{name} {step}",
                )

    def _for(self, node: ast.For) -> Iterator[Change]:
        hint = "Look at the order in which this goes through the items, and whether once is enough."
        # Where a loop stops by itself, going round again would only hide a wrong reason to stop.
        if not self._loop and not any(isinstance(n, ast.Break) for n in ast.walk(node)):
            again = self._text.replace("\n", "\n ")
            yield PLAUSIBLE, hint, f"for _again in range(5):\0 {again}"
        heads = [f"for {ast.unparse(n.target)} in {ast.unparse(n.iter)}:" for n in _nest(node)]
        for place in range(1, len(heads)):
            order = [heads[place], *heads[:place], *heads[place + 1 :]]
            body = [line for n in _nest(node)[-1].body for line in ast.unparse(n).split("\n")]
            lines = [" " * min(i, len(order)) + line for i, line in enumerate([*order, *body])]
            yield PLAUSIBLE, hint, "\0".join(lines)
        if isinstance(node.iter, ast.Name):
            hint = CHANGED_IN_LOOP.format(node.iter.id)
            if self._definition.kind(node.iter) in ("list", "dict", "set"):
                yield (
                    LIKELY,
                    hint,
                    self._definition.text_with(self._node, {node.iter: f"list({node.iter.id})"}),
                )
        yield from self._left_undone(node)

    def _left_undone(self, loop: ast.For) -> Iterator[Change]:
        for node in ast.walk(loop):
            is_kept = isinstance(node, ast.Expr) and called(node.value) in ("append", "add")
            if is_kept and isinstance(self._definition.parents[node], ast.If):
                hint = "Look at what is still waiting to be stored when this loop ends."
                yield PLAUSIBLE, hint, f"{self._text}\0{ast.unparse(node)}"
        first, inner = loop.body[0], indent_of(self._definition, loop.body[0])
        outer = (name for n in self._outer_loops() for name in names_in(n.target, ast.Store)[:1])
        for other in outer if first.lineno > loop.lineno else ():
            for name in names_in(loop.target, ast.Store)[:1]:
                hint = f"Look at the round in which `{name}` and `{other}` are the same."
                text = f"if {name} == {other}: continue\n{inner}{self._definition.text(first)}"
                yield PLAUSIBLE, hint, self._definition.text_with(self._node, {first: text})

    def _outer_loops(self) -> Iterator[ast.For]:
        return self._definition.around(self._node, ast.For)


def _nest(loop: ast.For) -> list[ast.For]:
    """A loop, and those that are all of its body in turn."""
    inner, *rest = loop.body
    return [loop, *(_nest(inner) if isinstance(inner, ast.For) and not rest else ())]
