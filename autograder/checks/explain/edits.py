"""Small changes that might mend a definition, each with what to tell a student if it does."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from autograder.checks.explain.definition import Definition, names_in, parameters

TELLING, LIKELY, PLAUSIBLE, POSSIBLE, REMOTE = range(-1, 4)
"""Ranks. The lower are tried first, and are preferred. TELLING is for code that looks wrong."""
COUNTING = re.compile(r"\b(len|size|shape|sum|count\w*)\b")
_LONGEST_QUOTE = 50


@dataclass(frozen=True, eq=False)
class Edit:
    definition: Definition
    source: str
    """The whole definition once changed. It is never shown."""
    line: int
    hint: str
    """What kind of thing to look at. It does not give the change away."""
    rank: int
    cause: str
    """The kind of slip, where it has a name that holds across exercises."""
    has_a_line: bool = True
    """False for a step added ahead of all the rest, which shows no line to be at fault."""
    is_joint: bool = False
    """Whether it is made in several places."""
    node: Any = None
    text: str = ""
    """Of an edit to one expression: that expression, and what stands in its place."""


@dataclass(frozen=True)
class Context:
    """What an edit may draw on besides the definition itself."""

    helpers: Sequence[str]
    labels: Sequence[str]
    """The columns and keys of the failing input."""
    results: Sequence[str]
    """Simple results that are expected, as code."""
    signs: Collection[str]
    """Such as "gaps", where the input or the result has missing values."""
    limits: Mapping[int, str]
    """By position, tests for the arguments that are as small as can be, with `{}` for the name."""


def quoted(definition: Definition, node: ast.AST) -> str:
    """A node's text, short enough for a sentence."""
    text = " ".join(definition.text(node).split()).replace("`", "'")
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"


def function_of(definition: Definition, node: ast.AST) -> ast.FunctionDef | ast.Lambda | None:
    """The outermost function or method that holds a node."""
    return next(reversed(list(definition.around(node, ast.FunctionDef, ast.Lambda))), None)


def variables(definition: Definition, node: ast.AST) -> dict[str, str]:
    """The names that a node could use, with the sort of value that each was seen to hold."""
    function = function_of(definition, node)
    return _variables(definition, function) if function else {}


@lru_cache(maxsize=16)
def _variables(definition: Definition, function: ast.FunctionDef | ast.Lambda) -> dict[str, str]:
    inner = (n for n in ast.walk(function) if isinstance(n, ast.FunctionDef | ast.Lambda))
    names = [p for f in inner for p in parameters(f)] + names_in(function, ast.Store)
    found = dict.fromkeys(names, "")
    for use in ast.walk(definition.tree):
        match use:
            case ast.Name(name, ast.Load()) if name in found:
                found[name] = found[name] or definition.kind(use)
            case ast.Assign([ast.Name(name)], value) if name in found:
                found[name] = found[name] or definition.kind(value)
            case ast.Attribute(ast.Name("self"), name) if definition.kind(use) != "function":
                found[f"self.{name}"] = found.get(f"self.{name}") or definition.kind(use)
    return found


def set_only_after(definition: Definition, node: ast.expr) -> set[str]:
    """The variables that can have no value yet when a node is worked out."""
    function = function_of(definition, node)
    outermost = list(definition.around(node, ast.For, ast.While)) or [
        next(definition.around(node, ast.stmt))
    ]
    firsts = _first_set(function) if function else {}
    return {name for name, line in firsts.items() if line > outermost[-1].end_lineno}


@lru_cache(maxsize=16)
def _first_set(function: ast.AST) -> dict[str, int]:
    stores = [
        (n.id, n.lineno)
        for n in ast.walk(function)
        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    ]
    stores += [(n.arg, n.lineno) for n in ast.walk(function) if isinstance(n, ast.arg)]
    return dict(sorted(stores, reverse=True))


def unused(definition: Definition, node: ast.AST) -> list[str]:
    """The variables within a node's reach that nothing reads."""
    function = function_of(definition, node)
    return _unused(definition, function) if function else []


@lru_cache(maxsize=16)
def _unused(definition: Definition, function: ast.FunctionDef | ast.Lambda) -> list[str]:
    read = set(names_in(function))
    for part in ast.walk(definition.tree):
        if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Load):
            read.add(f"self.{part.attr}")
    return [n for n in _variables(definition, function) if n not in read and n[0] != "_"]
