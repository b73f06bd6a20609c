"""Boil code down to what it does, so that names, comments and layout cannot disguise it."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import Any

from autograder.checks.running.source_code import statements

Token = tuple[str, int]
"""A label, and the line that it comes from, counted from 1."""

_DEEPEST = 60
_MOST_BLOCKS = 100
_VARIABLE = "v"
_BUILT_IN = frozenset(dir(builtins))
_NEWLINE = re.compile(r"\r\n?|\n")
_BLOCK_START = re.compile(r"[^\s#)\]}]")
_WITHOUT_EFFECT = {ast.Import, ast.ImportFrom, ast.Pass, ast.Assert, ast.Raise}
_SILENT = {ast.Call, ast.Expr, ast.arguments, ast.comprehension, ast.withitem}
_NOT_CODE = {"ctx", "op", "ops", "returns", "annotation", "type_comment", "args", "simple"}


def lines_of(code: str) -> list[str]:
    """As Python's parser counts them."""
    return _NEWLINE.split(code)


def tokens_of(code: str, only_definitions: bool = False) -> list[Token]:
    """In the order of evaluation. Code that does not parse has none."""
    reader = _Reader()
    for offset, block in _parsed_blocks(lines_of(code)):
        reader.offset = offset
        for statement in block:
            if not only_definitions or _defines(statement):
                reader.read(statement, 0)
    return reader.finish()


def _parsed_blocks(lines: list[str]) -> Iterator[tuple[int, list[ast.stmt]]]:
    """A broken scratch cell must not hide the answer before it."""
    if whole := statements("\n".join(lines)):
        yield 0, whole
        return
    starts = [number for number, line in enumerate(lines) if _BLOCK_START.match(line)]
    for start, end in list(zip(starts, [*starts[1:], None], strict=False))[:_MOST_BLOCKS]:
        yield start, statements("\n".join(lines[start:end]))


class _Reader:
    def __init__(self) -> None:
        self.offset = 0
        self._tokens: list[Token] = []
        self._own: set[str] = set()
        """The labels of names that the author chose, such as a variable called `sum`."""
        self._used: set[str] = set()
        self._assignments: list[tuple[str, int, int]] = []

    def read(self, node: Any, depth: int) -> None:
        kind = type(node)
        if kind is ast.Name:
            (self._used if type(node.ctx) is ast.Load else self._own).add(node.id)
            label = node.id if node.id in _BUILT_IN else _VARIABLE
        elif kind is ast.Constant:
            label = _constant(node.value)
        elif depth > _DEEPEST or kind in _WITHOUT_EFFECT or (kind is ast.Expr and _is_talk(node)):
            return
        elif kind is ast.Attribute:
            self.read(node.value, depth + 1)
            label = f".{node.attr}"
            if type(node.ctx) is ast.Store and getattr(node.value, "id", "") == "self":
                self._own.add(label)
        elif kind is ast.Call:
            for part in (node.func, *node.args, *sorted(node.keywords, key=lambda k: k.arg or "")):
                self.read(part, depth + 1)
            label = "()"
        elif kind in (ast.Assign, ast.AnnAssign, ast.AugAssign):
            self._read_assignment(node, depth)
            return
        else:
            self._read_children(node, depth)
            if kind in _SILENT or not hasattr(node, "lineno"):
                return
            label = _label(node)
        self._tokens.append((label, node.lineno + self.offset))

    def finish(self) -> list[Token]:
        """Less the local variables that nothing reads, which are padding."""
        padding = {
            place
            for name, start, end in self._assignments
            if name not in self._used
            for place in range(start, end)
        }
        return [
            (_VARIABLE if label in self._own else label, line)
            for place, (label, line) in enumerate(self._tokens)
            if place not in padding
        ]

    def _read_children(self, node: Any, depth: int) -> None:
        for field in node._fields:
            if field not in _NOT_CODE:
                value = getattr(node, field, None)
                for child in value if type(value) is list else (value,):
                    if isinstance(child, ast.AST):
                        self.read(child, depth + 1)

    def _read_assignment(self, node: Any, depth: int) -> None:
        """`a += b` reads as `a = a + b`, and an annotation as none."""
        if node.value is None:
            return
        start, line = len(self._tokens), node.lineno + self.offset
        targets = node.targets if type(node) is ast.Assign else [node.target]
        if type(node) is ast.AugAssign:
            self.read(node.target, depth + 1)
            self.read(node.value, depth + 1)
            self._tokens.append((type(node.op).__name__, line))
            self._used.add(getattr(node.target, "id", ""))
        else:
            self.read(node.value, depth + 1)
        for target in targets:
            self.read(target, depth + 1)
        self._tokens.append(("=", line))
        if depth and len(targets) == 1 and type(targets[0]) is ast.Name:
            self._assignments.append((targets[0].id, start, len(self._tokens)))


def _defines(statement: ast.stmt) -> bool:
    is_lambda = isinstance(getattr(statement, "value", None), ast.Lambda)
    return is_lambda or isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)


def _is_talk(statement: ast.Expr) -> bool:
    """A docstring or a `print`."""
    called = getattr(getattr(statement.value, "func", None), "id", "")
    return called == "print" or isinstance(statement.value, ast.Constant)


def _constant(value: object) -> str:
    if isinstance(value, int | float):  # 2 and 2.0 are one; a huge number has no repr.
        return f"#{hash(value)}"
    return ascii(value)


def _label(node: Any) -> str:
    if type(node) is ast.keyword:
        return f"{node.arg}="
    operator = node.ops[0] if type(node) is ast.Compare else getattr(node, "op", node)
    return type(operator).__name__
