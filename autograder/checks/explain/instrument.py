"""Compile a definition so that it reports to a `Meter`, and to a `Probe` if one is watching."""

import ast
from collections.abc import Iterable
from functools import lru_cache
from types import CodeType
from typing import Any

PREFIX = "_explain_"
"""The hooks are global names that begin so, such as `_explain_tick`."""
FILE = "<explain>"
"""With the definition's name, it is the file name of the compiled code."""

_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
}
_SIMPLE = {ast.Assign, ast.AugAssign, ast.Expr, ast.Return}
_ADDING = {"append", "extend", "insert"}
_LEFT_AS_IT_IS = {"ctx", "op", "ops", "pattern", "annotation", "returns", "format_spec"}


def span(node: Any) -> str:
    """Tells a node from the others of its definition."""
    return f"{node.lineno}:{node.col_offset}:{node.end_lineno}:{node.end_col_offset}"


@lru_cache(maxsize=512)
def compiled(name: str, source: str, metered: bool, probed: bool) -> tuple[CodeType, set[str]]:
    """The code, and every name that stands in it."""
    tree = ast.parse(source)
    rewriter = _Rewriter(name, probed, source)
    rewritten = rewriter.visit(tree)
    return compile(rewritten if metered else source, FILE + name, "exec"), rewriter.names


@lru_cache(maxsize=256)
def _metered_line(text: str) -> tuple[ast.stmt, set[str]]:
    """An edit leaves most lines as they were, so each is rewritten once."""
    rewriter = _Rewriter("", probed=False)
    return rewriter.visit(ast.parse(text).body[0]), rewriter.names


class _Rewriter:
    def __init__(self, name: str, probed: bool, source: str = "") -> None:
        self._name, self._probed = name, probed
        self._lines = [] if probed else source.encode().splitlines()
        self.names: set[str] = set()

    def visit(self, node: Any, kept: bool = False) -> Any:
        """What is written to is `kept` as it is, since pandas counts the references to it."""
        kind = type(node)
        if kind is ast.Constant:
            return node
        if kind is ast.Name:
            self.names.add(node.id)
        if self._lines and kind in _SIMPLE and node.lineno == node.end_lineno:
            text = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset]
            statement, names = _metered_line(text.decode())
            self.names |= names
            return statement
        is_read = type(getattr(node, "ctx", ast.Load())) is ast.Load and not kept
        reread = ast.parse(ast.unparse(node.target)) if kind is ast.AugAssign else None
        in_place = kind is ast.Call and any(k.arg == "inplace" for k in node.keywords)
        adds = kind is ast.Call and node.args and getattr(node.func, "attr", "") in _ADDING
        for field in node._fields:
            if field in _LEFT_AS_IT_IS:
                continue
            child = getattr(node, field)
            keep = (field == "value" and not is_read) or (field == "func" and in_place)
            if isinstance(child, ast.AST):
                setattr(node, field, self.visit(child, keep))
            elif isinstance(child, list):
                setattr(node, field, self._visit_all(child))
        if reread:
            target = _at(node, reread.body[0].value, deep=True)  # type: ignore[attr-defined]
            node.value = _hook("operand", node, _OPERATORS[type(node.op)], target, node.value)
        if reread or (kind is ast.Assign and type(node.targets[0]) is not ast.Name):
            node.value = _hook("stored", node, node.value)
        elif adds and not isinstance(node.args[-1], ast.Starred):
            node.args[-1] = _hook("stored", node, node.args[-1])
        return self._rewritten(node) if is_read else node

    def _visit_all(self, nodes: list[Any]) -> list[Any]:
        visited = []
        for node in nodes:
            if self._probed and isinstance(node, ast.stmt):
                visited.append(_at(node, ast.Expr(_hook("reach", node, self._name, node.lineno))))
            visited.append(self.visit(node) if isinstance(node, ast.AST) else node)
        return visited

    def _rewritten(self, node: Any) -> Any:
        new = node
        match node:
            case ast.While() | ast.For() | ast.FunctionDef():
                node.body.insert(0, _at(node, ast.Expr(_hook("tick", node))))
            case ast.comprehension():
                node.ifs.insert(0, _hook("tick", node.iter))
            case ast.Call():
                node.func = _hook("callee", node, node.func)
                new = _hook("result", node, node)
            case ast.BinOp():
                new = _hook("apply", node, _OPERATORS[type(node.op)], node.left, node.right)
            case ast.Subscript() | ast.JoinedStr() | ast.Compare():
                new = _hook("result", node, node)
        is_value = not isinstance(node, ast.Slice | ast.Starred | ast.FormattedValue)
        if self._probed and is_value and isinstance(node, ast.expr):
            return _hook("see", node, self._name, span(node), new)
        return new


def _hook(name: str, place: Any, *arguments: Any) -> ast.Call:
    nodes = [a if isinstance(a, ast.AST) else _at(place, ast.Constant(a)) for a in arguments]
    return _at(place, ast.Call(_at(place, ast.Name(PREFIX + name, ast.Load())), nodes, []))  # type: ignore[arg-type]


def _at(place: Any, node: Any, deep: bool = False) -> Any:
    parts: Iterable[Any] = ast.walk(node) if deep else (node,)
    for part in parts:
        part.lineno, part.col_offset = place.lineno, place.col_offset
        part.end_lineno, part.end_col_offset = place.end_lineno, place.end_col_offset
    return node
