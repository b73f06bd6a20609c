"""What the edits to whole lines share: the statement at hand, and where it stands."""

import ast
from typing import Any

from autograder.checks.explain.definition import Definition
from autograder.checks.explain.edits import Context

Change = tuple[int, str, str]
"""A rank, a hint, and what is to stand in the statement's place. In that, \\0 starts a line."""

LOOPS = (ast.For, ast.While)


class Statement:
    """A method named for a type of node, such as `_assign`, gives its changes."""

    def __init__(
        self, definition: Definition, context: Context, node: Any, block: list[Any]
    ) -> None:
        self._definition, self._context, self._node, self._block = definition, context, node, block
        self._parent = definition.parents[node]
        self._text, self._indent = definition.text(node), indent_of(definition, node)
        self._place = block.index(node)
        self._loop = next(definition.around(node, *LOOPS), None)


def indent_of(definition: Definition, node: ast.stmt) -> str:
    line = definition.lines[node.lineno - 1]
    return line[: len(line) - len(line.lstrip())]
