"""Edits for a value that is overwritten while it is still needed."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.checks.explain.definition import CHANGING, Definition, called, changes, names_in
from autograder.checks.explain.edits import LIKELY, PLAUSIBLE, TELLING, Edit, function_of
from autograder.checks.explain.statement import indent_of

_COPY = "__import__('copy').copy"
_CAUSE = "A value overwritten too soon"


def old_value_edits(definition: Definition) -> Iterator[Edit]:
    nodes: Iterator[Any] = ast.walk(definition.tree)
    for node in nodes:
        is_a_write = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.For)
        if not (
            is_a_write and definition.ran(node) and (function := function_of(definition, node))
        ):
            continue
        for name in (n for n in _written(node) if n in _set_before(function, node)):
            for rank, hint, texts in _keeping(definition, function, node, name):
                source = definition.with_texts(texts)
                yield Edit(definition, source, node.lineno, hint, rank, _CAUSE)


def _keeping(
    definition: Definition, function: ast.AST, node: Any, name: str
) -> Iterator[tuple[int, str, dict[Any, str]]]:
    def saved(statement: Any, text: str = "") -> str:
        line_break = f"\n{indent_of(definition, statement)}"
        return f"_old = {_COPY}({name}){line_break}{text or definition.text(statement)}"

    reads: list[Any] = [
        n for n in ast.walk(function) if getattr(n, "id", "") == name and _is_read(definition, n)
    ]
    if isinstance(node, ast.For) and name in names_in(node.target, ast.Store):
        hint = f"This loop sets `{name}`, and so loses the value that it had before."
        yield TELLING, hint, {node: f"{saved(node)}\n{indent_of(definition, node)}{name} = _old"}
    elif isinstance(node, ast.For):
        inner = (n for n in ast.walk(node) if isinstance(n, ast.For) and n is not node)
        rank = PLAUSIBLE if any(changes(loop, name) for loop in inner) else LIKELY
        hint = f"This loop changes `{name}` while it still reads the old values from it."
        within = {n: "_old" for n in reads if node in definition.around(n, ast.For)}
        yield rank, hint, {node: saved(node, definition.text_with(node, within))}
    else:
        hint = f"This changes `{name}`, whose old value a line below still needs."
        below = [n for n in reads if n.lineno > node.end_lineno]
        lines = sorted({n.lineno for n in below})[:3]
        for uses in ([n for n in below if n.lineno == line] for line in lines):
            for some in (uses, *([use] for use in uses[:3])):
                yield PLAUSIBLE, hint, {node: saved(node), **dict.fromkeys(some, "_old")}
        for loop in definition.around(node, ast.For):
            first = loop.body[0]
            anew = f"{name} = {_COPY}(_old)\n{indent_of(definition, first)}{definition.text(first)}"
            hint = f"This changes `{name}` for all later rounds of the loop too."
            yield PLAUSIBLE, hint, {loop: saved(loop, definition.text_with(loop, {first: anew}))}


def _written(node: Any) -> list[str]:
    """The variables that a statement sets, or changes in place."""
    changed = [name for name in names_in(node) if changes(node, name)]
    return names_in(node.target if isinstance(node, ast.For) else node, ast.Store) + changed


def _set_before(function: ast.AST, node: Any) -> set[str]:
    names = {n.arg for n in ast.walk(function) if isinstance(n, ast.arg)}
    for other in ast.walk(function):
        if isinstance(other, ast.Assign) and other.lineno < node.lineno:
            names.update(names_in(other.targets[0], ast.Store))
        elif isinstance(other, ast.For) and other.lineno < node.lineno <= (other.end_lineno or 0):
            names.update(names_in(other.target, ast.Store))
    return names


def _is_read(definition: Definition, name: Any) -> bool:
    """And not merely named in order to be changed."""
    parent = definition.parents[name]
    is_changed = (
        isinstance(parent, ast.Attribute) and called(definition.parents[parent]) in CHANGING
    )
    is_stored = isinstance(getattr(parent, "ctx", None), ast.Store) and name is getattr(
        parent, "value", None
    )
    return isinstance(name.ctx, ast.Load) and not (is_changed or is_stored)
