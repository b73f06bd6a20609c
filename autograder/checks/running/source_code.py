"""Read students' code without running it."""

import ast
import re
import symtable
import threading
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache

_FILENAME = "<student's cell>"
_LONGEST = 500_000
_MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:async[ \t]+def|def|class)[ \t]+(\w+)", re.MULTILINE)
_PARSER = threading.Lock()  # In Python 3.11 two threads parsing at once can raise SystemError.
_SLOW_TO_IMPORT = """
    course_lib feature_engine imblearn matplotlib numpy pandas scipy seaborn sklearn statsmodels
"""
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

# An odd escape in a student's string is not the instructor's concern.
warnings.filterwarnings("ignore", module=_FILENAME)


def statements(source: str) -> list[ast.stmt]:
    """The top-level statements of a cell, less IPython's magics; none if it does not parse."""
    for text in (source, _MAGIC_LINE.sub(r"\1pass", source)) if len(source) <= _LONGEST else ():
        try:
            with _PARSER:
                return ast.parse(text, _FILENAME).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


@lru_cache(maxsize=256)
def defined_functions(source: str) -> frozenset[str]:
    """The functions and classes that a cell defines, even if it has a syntax error."""
    lambdas = (s for s in statements(source) if isinstance(getattr(s, "value", None), ast.Lambda))
    return frozenset(_DEFINITION.findall(source)).union(*map(_names_bound_by, lambdas))


@lru_cache(maxsize=256)
def bound_names(source: str) -> frozenset[str]:
    """The names that a cell defines or assigns at its top level."""
    return frozenset(_DEFINITION.findall(source)).union(*map(_names_bound_by, statements(source)))


def imported_modules(source: str) -> set[str]:
    modules: set[str] = set()
    for statement in statements(source):
        if isinstance(statement, ast.Import):
            modules.update(alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            modules.add(statement.module)
            modules.update(f"{statement.module}.{alias.name}" for alias in statement.names)
    return modules


def worth_preloading(sources: Iterable[str]) -> list[str]:
    modules = {name for source in sources for name in imported_modules(source)}
    return sorted(name for name in modules if name.split(".")[0] in _SLOW_TO_IMPORT.split())


def definitions_only(source: str, leave_out: Collection[str] = ()) -> str:
    """A cell's imports, definitions, and assignments that call nothing."""
    kept = [
        statement
        for statement in statements(source)
        if _only_defines(statement) and _names_bound_by(statement).isdisjoint(leave_out)
    ]
    try:
        return "\n".join(map(ast.unparse, kept))
    except (RecursionError, ValueError):
        return ""


def first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def first_words(source: str) -> str:
    """Enough of a cell's beginning for its reader to find it."""
    return source.strip().partition("\n")[0].strip()[:60]


def statements_after(source: str, line: int) -> list[str]:
    try:
        return [ast.unparse(later) for later in statements(source) if first_line(later) > line]
    except (RecursionError, ValueError):
        return []


@dataclass(frozen=True)
class Names:
    """What one top-level statement does with the notebook's names."""

    read: set[str] = field(default_factory=set)
    read_when_called: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    """Objects that it may change in place."""
    strings: set[str] = field(default_factory=set)
    """Those with a dot, which may name a file."""
    is_import: bool = False


def names_in(statement: ast.stmt) -> Names:
    try:
        with _PARSER:
            top = symtable.symtable(ast.unparse(statement), _FILENAME, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    inner = top.get_children()
    for table in inner:
        inner += table.get_children()
    own = top.get_symbols()
    from_within = [s for table in inner for s in table.get_symbols() if s.is_global()]
    later = {symbol.get_name() for symbol in from_within}
    is_definition = isinstance(statement, _Definition)
    nodes = list(ast.walk(statement))
    updated = {_root_name(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    read = {symbol.get_name() for symbol in own if symbol.is_referenced()}
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return Names(
        read=read if is_definition else read | later | updated - {""},
        read_when_called=later,
        bound={s.get_name() for s in own if s.is_assigned() or s.is_imported()},
        changed=set() if is_definition else set(map(_changed_by, nodes)) - {""},
        strings={text for text in constants if isinstance(text, str) and "." in text},
        is_import=isinstance(statement, ast.Import | ast.ImportFrom),
    )


def calls_another_function(name: str, sources: Collection[str]) -> bool:
    """Whether what these cells bind to a name uses another of their functions."""
    others = set().union(*map(defined_functions, sources)) - {name}
    found = (names_in(statement) for source in sources for statement in statements(source))
    return any(others & (n.read | n.read_when_called) for n in found if name in n.bound)


def _changed_by(node: ast.AST) -> str:
    """The name in `name[key] = value`, `name.field = value` or `name.method()`."""
    if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return _root_name(node)
    match node:
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            return _root_name(method)
    return ""


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value is not None:
        work = (
            node for node in ast.walk(statement) if isinstance(node, ast.Call | ast.comprehension)
        )
        return isinstance(statement.value, ast.Lambda) or not any(work)
    return isinstance(statement, _Definition | ast.Import | ast.ImportFrom)


def _names_bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _Definition):
        return {statement.name}
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        names = (node for target in targets for node in ast.walk(target))
        return {n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return set()
