"""Edits to several places at once, for one slip that shows in each of them."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from autograder.checks.explain import related_names
from autograder.checks.explain.definition import Definition, called
from autograder.checks.explain.edits import LIKELY, POSSIBLE, TELLING, Edit, quoted
from autograder.checks.explain.expression_edits import expressions

_ELSEWHERE = " The same goes for where else this is done."
_VARIABLE = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?![\w(=])")
_TOKEN = re.compile(r"\w+|\S")


def joint_edits(definition: Definition, single: Iterable[Edit]) -> Iterator[Edit]:
    """Each of these edits of an expression, made also to its twins."""
    groups: dict[tuple[Any, ...], dict[Any, Edit]] = defaultdict(dict)
    for edit in (edit for edit in single if edit.node and edit.rank <= POSSIBLE):
        change = _difference(definition, edit)
        for likeness in _likenesses(definition, edit):
            groups[likeness, change].setdefault(edit.node, edit)
    for group in (group for group in groups.values() if len(group) > 1):
        outer = [n for n in group if group.keys().isdisjoint(definition.around(n, ast.expr))]
        if len(outer) > 1:
            first = group[outer[0]]
            source = definition.with_texts({node: f"({group[node].text})" for node in outer})
            is_word = getattr(first.node, "value", None) in related_names.WORDS
            rank = TELLING if is_word and first.rank == LIKELY else first.rank
            rank += isinstance(first.node, ast.Name)  # Its assignment is the better place.
            yield replace(
                first, source=source, hint=first.hint + _ELSEWHERE, rank=rank, is_joint=True
            )
    for node in expressions(definition):
        if isinstance(node, ast.BinOp):
            yield from _operator_throughout(definition, node)


def _likenesses(definition: Definition, edit: Edit) -> Iterator[Any]:
    """Twins differ only in their variables, or use one function or word."""
    node, text = edit.node, definition.text(edit.node)
    parent = definition.parents[node]
    if isinstance(node, ast.Name | ast.Constant):
        yield edit.line, definition.kind(node), type(node), type(parent)
    else:
        yield _VARIABLE.sub("_", text), definition.kind(node)
    if edit.rank <= LIKELY and (called(node) or getattr(node, "value", 0) in related_names.WORDS):
        yield called(node) or text


def _difference(definition: Definition, edit: Edit) -> tuple[str, str]:
    """What an edit takes away and puts in, whatever it is made to."""
    old, new = (_tokens(text) for text in (definition.text(edit.node), edit.text))
    if (whole := f" {' '.join(old)} ") in (changed := f" {' '.join(new)} "):
        return "", changed.replace(whole, " @ ")
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return _VARIABLE.sub("_", " ".join(old)), " ".join(new)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace('"', "'"))


def _operator_throughout(definition: Definition, node: ast.BinOp) -> Iterator[Edit]:
    """`^` for every power in the function, or `*` for every product of matrices in a line."""
    source, count = "", 0
    if isinstance(node.op, ast.BitXor):
        source, count = re.subn(r"(?<=[\w)\] ])\^", "**", definition.source)
    elif isinstance(node.op, ast.Mult) and definition.kind(node) == "matrix":
        text, count = re.subn(r"(?<=[A-Za-z)\]] )\*(?= [A-Za-z(])", "@", definition.text(node))
        source = definition.with_text(node, text)
    if count > 1:
        hint = f"Look at the operator in `{quoted(definition, node)}`.{_ELSEWHERE}"
        yield Edit(definition, source, node.lineno, hint, LIKELY, "")
