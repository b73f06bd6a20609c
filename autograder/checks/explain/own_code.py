"""Find the source of an answer and its helpers, and give a copy of it names of its own."""

import ast
import copy
import inspect
import linecache
import textwrap
from collections.abc import Collection, Iterable
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.checks.codec import is_pandas

_LONGEST = 20_000
_LARGE_ARRAY = 10_000


class NoSource(Exception):
    """Some of the student's code cannot be copied, such as a closure."""


def own_sources(
    namespace: dict[str, Any], name: str, skipped: Collection[str]
) -> dict[str, tuple[str, int]]:
    """The text and first line of each definition that `name` reaches, those that it needs first."""
    found: dict[str, tuple[str, int]] = {}
    seen = set(skipped)

    def visit(name: str) -> None:
        if name in seen or not (code := _code_of(namespace.get(name), namespace)):
            return
        seen.add(name)
        source, line = _definition(code, name, inspect.isclass(namespace[name]))
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Name):
                visit(node.id)
        found[name] = source, line

    visit(name)
    if name not in found or sum(len(source) for source, _ in found.values()) > _LONGEST:
        raise NoSource(name)
    return found


def _code_of(value: Any, namespace: dict[str, Any]) -> CodeType | None:
    """That of a function of the notebook's, or of any method of its class."""
    for member in vars(value).values() if inspect.isclass(value) else [value]:
        function = inspect.unwrap(member) if callable(member) else None
        is_own = isinstance(function, FunctionType) and function.__globals__ is namespace
        if is_own and function:
            return function.__code__
    return None


def _definition(code: CodeType, name: str, is_class: bool) -> tuple[str, int]:
    lines = linecache.getlines(code.co_filename)
    for node in ast.parse("".join(lines)).body:
        match node:
            case ast.FunctionDef(name=defined) if not is_class and code.co_qualname == defined:
                first = min([node.lineno, *(n.lineno for n in node.decorator_list)])
            case ast.ClassDef(name=defined) if is_class:
                first = min([node.lineno, *(n.lineno for n in node.decorator_list)])
            case ast.Assign([ast.Name(defined)], ast.Lambda()):
                first = node.lineno
            case _:
                continue
        if first <= code.co_firstlineno <= (node.end_lineno or 0):
            source = textwrap.dedent("".join(lines[first - 1 : node.end_lineno])).rstrip() + "\n"
            return source + (f"{name} = {defined}\n" if defined != name else ""), first
    raise NoSource(name)


def private_copy(namespace: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """These names, such that no change to their data reaches the notebook."""
    private: dict[str, Any] = {"__name__": "__main__"}
    for name in names:
        if name in namespace:
            with suppress(Exception):  # What cannot be copied, such as an open file, is left out.
                private[name] = _copied(namespace[name])
    return private


def _copied(value: Any) -> Any:
    if isinstance(value, ModuleType) or callable(value):
        return value
    if is_pandas(value, "DataFrame", "Series"):
        return value.copy(deep=False)  # pandas copies the data when it is written to.
    if isinstance(value, np.ndarray) and value.size > _LARGE_ARRAY:
        view = value.view()
        view.flags.writeable = False
        return view
    return copy.deepcopy(value)
