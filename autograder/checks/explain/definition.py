"""One definition of the student's: its text, its tree, and what a probe saw of it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

from autograder.checks.explain.instrument import span
from autograder.checks.verdict import Place

_LONGEST_LINE = 200
CHANGING = {"append", "extend", "insert", "remove", "pop", "clear", "add", "update", "sort"}


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    source: str
    first_line: int = 1
    """Where it begins in its cell."""
    kinds: dict[str, str] = field(default_factory=dict)
    """The sort of value that each expression had, by its span."""
    reached: dict[int, int] = field(default_factory=dict)
    """How often the statement on each line was run."""
    measured: dict[str, list[Any]] = field(default_factory=dict)
    """By span, the first few shapes that a list, an array or a table had."""

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source)

    @cached_property
    def lines(self) -> list[str]:
        return [line + "\n" for line in self.source.split("\n")[:-1]]

    @cached_property
    def parents(self) -> dict[ast.AST, Any]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    @property
    def was_called(self) -> bool:
        """Whether it was run, and not only defined."""
        return any(
            count > (line == self.tree.body[0].lineno) for line, count in self.reached.items()
        ) or isinstance(self.tree.body[0], ast.Assign)

    def around(self, node: ast.AST, *types: type) -> Iterator[Any]:
        """The nodes of these types that hold this one, the nearest first."""
        while node in self.parents:
            if isinstance(node := self.parents[node], types):
                yield node

    def ran(self, node: Any) -> bool:
        statement = node if isinstance(node, ast.stmt) else next(self.around(node, ast.stmt))
        return statement.lineno in self.reached

    def kind(self, node: Any) -> str:
        """It is "" for what was never worked out."""
        if isinstance(node, ast.Constant):
            return "none" if node.value is None else type(node.value).__name__
        return self.kinds.get(span(node), "")

    def shapes(self, node: Any) -> list[tuple[int, int, list[int]]]:
        """Each after the first and the last moment at which it was seen."""
        return self.measured.get(span(node), [])

    def bounds(self, node: Any) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:  # A node's columns count bytes.
            return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    def text(self, node: Any) -> str:
        start, end = self.bounds(node)
        return self.source[start:end]

    def with_text(self, node: Any, text: str) -> str:
        """The source, with other text in a node's place."""
        return self.with_texts({node: text})

    def with_texts(self, texts: dict[Any, str]) -> str:
        """The same for several nodes, none of them within another."""
        source = self.source
        for node in sorted(texts, key=self.bounds, reverse=True):
            start, end = self.bounds(node)
            source = source[:start] + texts[node] + source[end:]
        return source

    def text_with(self, node: Any, texts: dict[Any, str]) -> str:
        """A node's own text, with other text in place of some of its parts."""
        source, (start, end) = self.with_texts(texts), self.bounds(node)
        return source[start : end + len(source) - len(self.source)]

    def place(self, line: int, values: list[str] | None = None) -> Place:
        functions = (n for n in ast.walk(self.tree) if isinstance(n, ast.FunctionDef))
        inside = [f.name for f in functions if f.lineno <= line <= (f.end_lineno or 0)]
        is_class = isinstance(self.tree.body[0], ast.ClassDef)
        name = f"{self.name}.{inside[0]}" if is_class and inside else self.name
        code = self.lines[line - 1].strip()[:_LONGEST_LINE]
        return Place(name, self.first_line + line - 1, code, values or [])


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    given = function.args
    return [a.arg for a in (*given.posonlyargs, *given.args, *given.kwonlyargs) if a.arg != "self"]


def names_in(node: ast.AST, context: type = ast.Load) -> list[str]:
    names = (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context))
    return list(dict.fromkeys(n.id for n in sorted(names, key=lambda n: (n.lineno, n.col_offset))))


def called(node: ast.AST) -> str:
    """The `mean` of `np.mean(x)` or `x.mean()`, and "" for what is no call."""
    if not isinstance(node, ast.Call):
        return ""
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def changes(within: ast.AST, name: str, methods: set[str] = CHANGING) -> Any:
    """The first node that changes the list or dict of this name."""
    for node in ast.walk(within):
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), method)) if method in methods:
                pass
            case ast.Subscript(ast.Name(owner), ctx=ast.Store()) if methods is CHANGING:
                pass
            case _:
                continue
        if owner == name:
            return node
    return None
