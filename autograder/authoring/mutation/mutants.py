"""Make small changes to a solution cell, one at a time. Nothing is run here."""

import ast
import copy
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from types import CodeType

from autograder.authoring.mutation.operators import changes_of
from autograder.checks.running.source_code import statements

MOST_MUTANTS = 300


@dataclass(frozen=True)
class Mutant:
    source: str
    """The whole cell."""
    before: str
    after: str
    """These two are the lines that differ."""


def mutants_of(solution: str, stub: str, modules: Collection[str]) -> list[Mutant]:
    """`modules` are the names under which the notebook imports any. The stub is left alone."""
    given = {line.strip() for line in stub.splitlines()}
    lines = solution.encode().splitlines(keepends=True)  # A node's columns count bytes.
    changes = [
        (node, changed)
        for statement in statements(solution)
        for node in _nodes(statement)
        if lines[node.lineno - 1].decode().strip() not in given
        and not lines[node.lineno - 1].lstrip().startswith((b"%", b"!"))
        for changed in changes_of(node, modules)
    ]
    count = min(len(changes), MOST_MUTANTS)
    seen, mutants = {_compiled(solution), None}, []
    for node, changed in (changes[i * len(changes) // count] for i in range(count)):
        mutant = _spliced(lines, node, changed)
        # What compiles to the same code is provably no change, or one that is listed already.
        if (code := _compiled(mutant.source)) not in seen:
            seen.add(code)
            mutants.append(mutant)
    return mutants


def _nodes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """All but docstrings, annotations, and what only reports."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print" | "display"))) | ast.Assert():
            return
        case ast.expr() | ast.stmt():
            yield node
    if isinstance(node, ast.JoinedStr | ast.Raise):
        return
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns"):
            continue
        for child in value if isinstance(value, list) else [value]:
            is_axis = isinstance(child, ast.keyword) and child.arg == "axis"
            if isinstance(child, ast.AST) and not is_axis:
                yield from _nodes(child)


def _spliced(lines: list[bytes], node: ast.expr | ast.stmt, changed: ast.AST) -> Mutant:
    first, last = node.lineno - 1, node.end_lineno or node.lineno
    head = lines[first][: node.col_offset].decode()
    tail = lines[last - 1][node.end_col_offset :].decode()
    above, below = b"".join(lines[:first]).decode(), b"".join(lines[last:]).decode()

    def cell(text: str) -> str:
        return f"{above}{head}{text}{tail}{below}"

    text = ast.unparse(ast.fix_missing_locations(copy.deepcopy(changed)))
    if isinstance(node, ast.expr) and _tree(cell(text)) != _tree(cell(f"({text})")) != []:
        text = f"({text})"
    before = b"".join(lines[first:last]).decode()
    return Mutant(cell(text), _shown(before), _shown(head + text + tail))


def _shown(lines: str) -> str:
    return " ".join(lines.split())


def _tree(source: str) -> list[str]:
    return [ast.dump(statement) for statement in statements(source)]


def _compiled(source: str) -> str | None:
    """A cell's bytecode, less its line numbers; None if it is no valid Python."""

    def essence(code: CodeType) -> object:
        constants = [essence(c) if isinstance(c, CodeType) else c for c in code.co_consts]
        return code.co_code, code.co_names, code.co_varnames, constants

    if not (body := statements(source)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            return repr(essence(compile(ast.Module(body, []), "<mutant>", "exec", flags)))
    except (SyntaxError, ValueError):
        return None
