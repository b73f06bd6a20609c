"""Edits to what is written out: a constant, a name, an attribute or a collection."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations
from typing import Any

from autograder.checks.explain import related_names
from autograder.checks.explain.definition import called, names_in
from autograder.checks.explain.edits import LIKELY, PLAUSIBLE, POSSIBLE, REMOTE, TELLING
from autograder.checks.explain.site import (
    BY_VALUE,
    FIXED,
    GLOBAL,
    NUMPY,
    POSITION,
    VALUE,
    VARIABLE,
    Change,
    Site,
    are_alike,
    but,
    without,
)

_TOLERANCE = "`{}` is small only beside numbers of ordinary size. What if the data are tiny?"


class AtomEdits(Site):
    def _unaryop(self, node: ast.UnaryOp) -> Iterator[Change]:
        is_sign = isinstance(node.op, ast.USub)
        hint = "Look at the sign of `{}`." if is_sign else "Look at the negation in `{}`."
        yield LIKELY, hint, node.operand
        if isinstance(node.op, ast.Invert) and self._kind in ("int", "array", "series"):
            hint = "`{}` flips the bits of whole numbers: 0 becomes -1, and 1 becomes -2."
            yield TELLING, hint, f"({ast.unparse(node.operand)}) == 0"
        if is_sign and isinstance(node.operand, ast.Constant):
            yield from self._other_values()

    def _constant(self, node: ast.Constant) -> Iterator[Change]:
        value, parent = node.value, self._parent
        hint = "Look at the value `{}`."
        if isinstance(parent, ast.keyword):
            hint = f"Look at the option `{parent.arg}`."
            if parent.arg == "axis":
                return
        elif value in related_names.WORDS and not isinstance(parent, ast.Subscript):
            hint = "Look at whether `{}` is the option that you need here."
        elif isinstance(parent, ast.Subscript) and isinstance(value, str):
            hint = "Look at whether `{}` is the column or key that you mean here."
        elif isinstance(parent, ast.Subscript | ast.Slice):
            hint = "Look at which items the index `{}` picks."
        others: list[Any] = []
        if isinstance(value, bool):
            others = [not value]
        elif isinstance(value, int | float):
            others = [value + 1, value - 1, 0, 1, -value] if isinstance(value, int) else [0, 1]
            others += [n for family in related_names.NUMBERS if value in family for n in family]
            rarer = [2, -1, value * 2, value / 2, value * 10, value / 10, value * 100, value / 100]
            yield from ((POSSIBLE, hint, repr(other)) for other in rarer if other != value)
            if 0 < value <= 1e-3:
                yield TELLING, _TOLERANCE, "1e-300"
            if isinstance(parent, ast.Call | ast.Assign) and isinstance(value, int):
                yield PLAUSIBLE, "Look at whether `{}` should be a whole number.", f"{value}.0"
        elif isinstance(value, str):
            if "{" in value:
                yield TELLING, "`{}` is no f-string, so its braces stay as they are.", f"f{value!r}"
            if re.search(r"\\[dws]|\[.+\]", value):
                yield from self._patterns(value)
            texts = (
                n.value for n in ast.walk(self._definition.tree) if isinstance(n, ast.Constant)
            )
            words = [t for t in texts if isinstance(t, str) and len(t) < 30]
            others = related_names.WORDS.get(value, [])
            rarer_words = [*self._context.labels, *words][:12]
            if value not in self._context.labels and not others:
                rarer_words += [value.lower(), value.capitalize(), value.strip(), "", " "]
                rarer_words += [f"{value} "]
            yield from ((PLAUSIBLE, hint, repr(word)) for word in rarer_words if word != value)
        yield from self._other_values()
        yield from ((LIKELY, hint, repr(other)) for other in others if other != value)

    def _patterns(self, pattern: str) -> Iterator[Change]:
        """Of a regular expression: one sign at a time."""
        for old, news, hint in related_names.PATTERNS:
            for found in list(re.finditer(old, pattern))[:6]:
                for new in news.split(" "):
                    yield (
                        PLAUSIBLE,
                        hint,
                        repr(pattern[: found.start()] + new + pattern[found.end() :]),
                    )

    def _other_values(self) -> Iterator[Change]:
        """What might stand for a value that is written out."""
        parent = self._parent
        statement = self._definition.parents[parent] if isinstance(parent, ast.Tuple) else parent
        if isinstance(statement, ast.Assign) and self._kind in ("int", "float"):
            hint = "Look at the starting value `{}`: does it suit every input?"
            yield from ((self._rank_of_a_start(), hint, f"{sign}float('inf')") for sign in "-+")
            yield from ((PLAUSIBLE, hint, f"{name}[0]") for name in self._sequences())
        if isinstance(parent, ast.Return):
            for result in self._context.results:
                yield PLAUSIBLE, "Look at what is returned in this case.", result
        hint = FIXED
        for name, held in self._variables.items():
            if name in self._unused:
                yield LIKELY, hint, name
            elif are_alike(held, self._kind) or (
                isinstance(parent, ast.Return) and self._kind != "bool"
            ):
                yield POSSIBLE, hint, name
        if self._kind == "int" or isinstance(parent, ast.Return):
            rank = PLAUSIBLE if self._text not in ("0", "1", "2") else POSSIBLE
            for name in self._sequences():
                yield rank, hint, f"len({name})"
                if self._variables[name] in ("matrix", "frame"):
                    yield rank, hint, f"{name}.shape[1]"

    def _rank_of_a_start(self) -> int:
        """A variable that is both compared and set again holds the best so far."""
        targets = names_in(next(self._definition.around(self._node, ast.stmt)), ast.Store)
        tests = (n for n in ast.walk(self._definition.tree) if isinstance(n, ast.If))
        is_best = any({*targets} & {*names_in(n.test)} & {*names_in(n, ast.Store)} for n in tests)
        return TELLING if is_best else LIKELY

    def _name(self, node: ast.Name) -> Iterator[Change]:
        hint = VARIABLE
        kind, own = self._kind, node.id in self._variables
        if node.id == "self" or kind == "module":
            return
        if called(self._parent) and node is self._parent.func and not own:
            if node.id in self._context.helpers or not kind:
                hint = "Look at whether `{}` is the function that you mean here."
                yield from ((PLAUSIBLE, hint, n) for n in self._context.helpers if n != node.id)
            return
        if not own and f"self.{node.id}" in self._definition.source:
            yield (
                TELLING,
                "`{}` belongs to the object, and is reached through it.",
                f"self.{node.id}",
            )
        if not own and kind not in ("", "function"):
            hint = GLOBAL
        close = get_close_matches(node.id, self._variables) if not kind else []
        is_stored = isinstance(node.ctx, ast.Store)
        if is_stored and not isinstance(self._parent, ast.Assign | ast.AugAssign):
            return
        kind = self._variables.get(node.id, "") if is_stored else kind
        for name, held in self._variables.items():
            if name != node.id:
                rank = PLAUSIBLE if held == kind else POSSIBLE if are_alike(held, kind) else REMOTE
                is_odd = node.id in self._unused if is_stored else name in self._unused or not own
                if is_odd or name in close:
                    rank = min(rank - 1, PLAUSIBLE)
                yield (rank if is_odd or not is_stored else REMOTE), hint, name
        if is_stored or kind == "function":
            return
        hint = "Look at whether you want the key `{}`, or its value."
        yield from ((POSSIBLE, hint, f"{name}[{node.id}]") for name in self._of("dict"))
        for name in (*self._of("list"), *self._of("tuple")):
            yield REMOTE, POSITION, f"{name}.index({node.id})"
        if isinstance(self._parent, ast.For | ast.comprehension):
            yield (
                PLAUSIBLE,
                "Look at whether this loop is over positions or items.",
                (f"range({node.id})" if kind == "int" else f"range(len({node.id}))"),
            )

    def _attribute(self, node: ast.Attribute) -> Iterator[Change]:
        is_called = called(self._parent) and node is self._parent.func
        if ast.unparse(node.value) == "self":
            rank = LIKELY if self._text in self._unused or not self._kind else PLAUSIBLE
            is_set = isinstance(node.ctx, ast.Store) and self._text not in self._unused
            for name, held in self._variables.items():
                is_unlike = is_set or (rank > LIKELY and held != self._kind)
                if name != self._text:
                    yield (POSSIBLE if is_unlike else rank), VALUE, name
        elif not is_called:
            for other in related_names.FUNCTIONS.get(node.attr, []):
                yield LIKELY, f"Look at what `.{node.attr}` gives here.", but(node, attr=other)
            if self._definition.kind(node.value) != "module":
                yield PLAUSIBLE, f"Look at whether `.{node.attr}` belongs here.", node.value
            if node.attr == "T" and self._kind == "array":
                hint = "`{}` changes nothing: an array with one axis is neither row nor column."
                yield TELLING, hint, f"({self._text})[:, None]"
            if node.attr == "size":
                yield LIKELY, "Look at what `{}` counts.", f"len({ast.unparse(node.value)})"
            if node.attr == "inf":
                yield LIKELY, "Look at the sign of `{}`.", f"-{self._text}"
        if node.attr in ("hour", "minute", "second", "month", "day", "dayofyear"):
            hint = "Look at the unit of `{}`, and at where it starts to count."
            for step in ("/60", "*60", "/24", "/3600", "*3600", "-1"):
                yield PLAUSIBLE, hint, f"({self._text}){step}"
        if not self._kind and self._definition.kind(node.value) == "series":
            hint = f"A Series has no `.{node.attr}`: look at how its dates and text are reached."
            yield from (
                (LIKELY, hint, f"({ast.unparse(node.value)}).{by}.{node.attr}")
                for by in ("dt", "str")
            )
        if node.attr == "codes":
            hint = "In `{}`, a missing value has the code -1, which then counts as a number."
            yield LIKELY, hint, f"({self._text} + {NUMPY}.where({self._text} < 0, float('nan'), 0))"
        if node.attr in ("days", "seconds"):
            hint = f"`.{node.attr}` is only one part of a duration."
            total = f"({ast.unparse(node.value)}).total_seconds()"
            yield LIKELY, hint, total + ("/86400" if node.attr == "days" else "")

    def _tuple(self, node: ast.Tuple | ast.List) -> Iterator[Change]:
        if isinstance(self._parent, ast.Subscript):
            return
        for i, j in combinations(range(min(len(node.elts), 4)), 2):
            swapped = list(node.elts)
            swapped[i], swapped[j] = swapped[j], swapped[i]
            rank = LIKELY if isinstance(node.ctx, ast.Load) else PLAUSIBLE
            yield rank, "Look at the order of the items in `{}`.", but(node, elts=swapped)
        if len(node.elts) == 1:
            yield PLAUSIBLE, "Look at the brackets round `{}`.", node.elts[0]
        if not node.elts and isinstance(self._parent, ast.Return):
            yield from self._other_values()

    _list = _tuple

    def _listcomp(self, node: Any) -> Iterator[Change]:
        loops = [but(loop, ifs=[]) for loop in node.generators]
        yield PLAUSIBLE, "Look at the condition in `{}`.", but(node, generators=loops)
        last = node.generators[-1]
        outer = self._definition.around(node, ast.For)
        for other in (name for loop in outer for name in names_in(loop.target, ast.Store)[:1]):
            test = ast.Name(f"({ast.unparse(last.target)}) != {other}")
            loops = [*node.generators[:-1], but(last, ifs=[*last.ifs, test])]
            hint = f"Look at whether `{other}` itself belongs among the items of `{{}}`."
            yield PLAUSIBLE, hint, but(node, generators=loops)
        match node:
            case ast.ListComp(
                _, [ast.comprehension(_, whole, [ast.Compare(_, [ast.NotIn()], [part])])]
            ):
                yield PLAUSIBLE, BY_VALUE, without(whole, part)
        if isinstance(node, ast.DictComp):
            swapped = but(node, key=node.value, value=node.key)
            yield LIKELY, "Look at which is the key and which the value in `{}`.", swapped

    _setcomp = _dictcomp = _generatorexp = _listcomp
