"""Edits to how a function begins and ends: a step ahead of all the rest, or a last `return`."""

import ast
from collections.abc import Iterator

from autograder.checks.explain.definition import Definition, called, names_in, parameters
from autograder.checks.explain.edits import (
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    TELLING,
    Context,
    Edit,
    variables,
)
from autograder.checks.explain.expression_edits import steps_for, unlikeliness
from autograder.checks.explain.site import PANDAS
from autograder.checks.explain.statement import indent_of

CHANGED_INPUT = "A changed input"


def function_edits(definition: Definition, context: Context) -> Iterator[Edit]:
    for node in ast.walk(definition.tree):
        if isinstance(node, ast.ClassDef):
            yield from _shared_by_all(definition, node)
        elif isinstance(node, ast.FunctionDef) and definition.ran(node.body[0]):
            yield from _prepared_arguments(definition, context, node)
            yield from _without_gaps(definition, context, node)
            yield from _last_return(definition, context, node)


def _shared_by_all(definition: Definition, owner: ast.ClassDef) -> Iterator[Edit]:
    hint = "This belongs to the class, so all its objects share it, and it outlasts each `fit`."
    for fit in (m for m in owner.body if isinstance(m, ast.FunctionDef) and m.name == "fit"):
        first = fit.body[0]
        for node in (n for n in owner.body if isinstance(n, ast.Assign)):
            text = (
                f"self.{ast.unparse(node)}\n{indent_of(definition, first)}{definition.text(first)}"
            )
            yield Edit(
                definition, definition.with_text(first, text), node.lineno, hint, TELLING, ""
            )


def _last_return(
    definition: Definition, context: Context, function: ast.FunctionDef
) -> Iterator[Edit]:
    if isinstance(last := function.body[-1], ast.Return):
        return
    hint = "The function can reach its end without a `return`, and then it gives None."
    results = [*reversed(variables(definition, last)), "self", *context.results]
    for result in (*results, *(f"len({name})" for name in parameters(function))):
        text = f"{definition.text(last)}\n{indent_of(definition, last)}return {result}"
        rank = LIKELY if "none" in context.signs or result == "self" else POSSIBLE
        source = definition.with_text(last, text)
        yield Edit(definition, source, last.end_lineno or last.lineno, hint, rank, "No `return`")


def _prepared_arguments(
    definition: Definition, context: Context, function: ast.FunctionDef
) -> Iterator[Edit]:
    first = function.body[0]
    for place, name in enumerate(parameters(function)):
        uses = (n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == name)
        uses = (n for n in uses if called(definition.parents[n]) != "len")
        lines = {use.lineno for use in uses}
        line = min(lines) if len(lines) == 1 else function.lineno  # Any use may be the one.
        if place in context.limits and function.name == definition.name:
            test = context.limits[place].format(name)
            text = f"if {test}: return {context.results[0]}\n{indent_of(definition, first)}"
            hint = f"Look at what it does when `{test}`: that case needs care of its own."
            source = definition.with_text(first, text + definition.text(first))
            cause = "A case left out"
            yield Edit(definition, source, function.lineno, hint, POSSIBLE, cause, has_a_line=False)
        for hint, new in steps_for(variables(definition, first)[name], name, context):
            rank = PLAUSIBLE + unlikeliness(hint, context)
            is_copy = new.endswith(".copy()")
            rank = LIKELY if is_copy and "changed" in context.signs else rank
            hint = "`{}` is the caller's own data, and is changed." if is_copy else hint
            text = f"{name} = {new}\n{indent_of(definition, first)}{definition.text(first)}"
            source = definition.with_text(first, text)
            at = (_first_write(function, name) or line) if is_copy else line
            cause = CHANGED_INPUT if is_copy else ""
            hint = hint.replace("{}", name)
            yield Edit(definition, source, at, hint, rank, cause, has_a_line=at != function.lineno)


def _without_gaps(
    definition: Definition, context: Context, function: ast.FunctionDef
) -> Iterator[Edit]:
    """Two columns must lose the same rows."""
    first, held = function.body[0], variables(definition, function.body[0])
    names = [name for name in parameters(function) if held[name] in ("series", "array")][:2]
    if len(names) == 2 and "gaps" in context.signs:
        x, y = names
        known = " & ".join(f"{PANDAS}.notna({name})" for name in names)
        text = (
            f"_known = {known}; {x}, {y} = {x}[_known], {y}[_known]\n{indent_of(definition, first)}"
        )
        source = definition.with_text(first, text + definition.text(first))
        hint = f"Look at the rows in which only one of `{x}` and `{y}` is missing."
        drops = [n.lineno for n in ast.walk(function) if called(n) == "dropna"]  # type: ignore[attr-defined]
        line, rank = min(drops, default=function.lineno), LIKELY if drops else PLAUSIBLE
        yield Edit(definition, source, line, hint, rank, "", has_a_line=bool(drops))


def _first_write(function: ast.FunctionDef, name: str) -> int:
    """The first line that assigns to a part of this variable, or 0."""
    parts = (n for n in ast.walk(function) if isinstance(n, ast.Subscript))
    writes = (n for n in parts if isinstance(n.ctx, ast.Store) and name in names_in(n.value))
    return min((node.lineno for node in writes), default=0)
