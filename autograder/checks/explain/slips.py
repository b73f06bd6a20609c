"""Plain slips of Python, on lines that the failing run reached."""

import ast
import builtins
from collections.abc import Iterator
from typing import Any

from autograder.checks.explain import positions
from autograder.checks.explain.bench import Run
from autograder.checks.explain.definition import (
    CHANGING,
    Definition,
    called,
    changes,
    names_in,
    parameters,
)
from autograder.checks.explain.edits import quoted
from autograder.checks.explain.loop_edits import CHANGED_IN_LOOP
from autograder.checks.explain.site import EQUALS_NAN
from autograder.checks.explain.statement_edits import (
    DISCARDED,
    GIVES_NONE,
    PRINTED,
    RETURN_IN_LOOP,
)
from autograder.checks.verdict import Finding

Slip = tuple[Any, str, str]
"""The node, the kind of slip, and what to say."""

_CALLED_FOR_EFFECT = CHANGING | {"setdefault", "popleft", "popitem", "next", "write", "print"}
_DATA = {"list", "tuple", "dict", "array", "matrix", "series", "frame"}


def slips(run: Run, definition: Definition) -> Iterator[Finding]:
    for node in ast.walk(definition.tree):
        found: Iterator[Slip] = iter(())
        if isinstance(node, ast.FunctionDef) and definition.ran(node.body[0]):
            found = _in_a_function(run, definition, node)
        elif isinstance(node, ast.stmt | ast.expr) and definition.ran(node):
            found = _in_a_line(run, definition, node)
        yield from (Finding(kind, text, [definition.place(at.lineno)]) for at, kind, text in found)
    for at, text in positions.misplaced(definition):
        yield Finding(positions.CAUSE, text, [definition.place(at.lineno)])


def remembered(definition: Definition) -> Iterator[Finding]:
    """What lasts from one call to the next."""
    kind = "Something kept from an earlier call"
    for node in ast.walk(definition.tree):
        if isinstance(node, ast.FunctionDef):
            given = node.args
            for argument, default in zip(given.args[::-1], given.defaults[::-1], strict=False):
                if not isinstance(default, ast.Constant) and changes(node, argument.arg):
                    text = f"The default of `{argument.arg}` is made once, and shared by all calls."
                    yield Finding(kind, text, [definition.place(node.lineno)])
            own = {a.arg for a in ast.walk(definition.tree) if isinstance(a, ast.arg)}
            own.update(names_in(definition.tree, ast.Store))
            for name in (name for name in names_in(node) if name not in own):
                change = changes(node, name, {"append", "extend", "add"})
                uses = (n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id == name)
                if change and any(definition.kind(use) in ("list", "set") for use in uses):
                    text = f"`{name}` lives outside the function, so earlier calls have filled it."
                    yield Finding(kind, text, [definition.place(change.lineno)])
        elif isinstance(node, ast.Global):
            text = f"`{node.names[0]}` is global, so it keeps its value from one call to the next."
            if any(_adds_to(n, node.names[0]) for n in ast.walk(definition.tree)):
                yield Finding(kind, text, [definition.place(node.lineno)])


def _in_a_function(run: Run, definition: Definition, function: ast.FunctionDef) -> Iterator[Slip]:
    if definition.parents[function] is not definition.tree:
        return  # A method's arguments are set by its contract, whether it needs them or not.
    read, given = names_in(function), parameters(function)
    own = {*given, *names_in(function, ast.Store), *vars(builtins)}
    for name in (name for name in given if name not in read and name[0] != "_"):
        for node in ast.walk(function):
            if isinstance(node, ast.Name) and node.id not in own and definition.kind(node) in _DATA:
                text = f"`{node.id}` comes from outside, and the argument `{name}` is never used."
                yield node, "A global in place of an argument", text
                break
        else:
            yield function, "An unused argument", f"The argument `{name}` is never used."
    for node in ast.walk(function):
        match node:
            case ast.If(body=[*_, ast.Assign() as kept]) if definition.ran(kept):
                unread = [n for n in names_in(kept, ast.Store) if n not in read and n[0] != "_"]
                if unread and any(definition.around(node, ast.For, ast.While)):
                    text = f"`{unread[0]}` is set, but never used."
                    yield kept, "A result that is never used", text
    returns = [n for n in ast.walk(function) if isinstance(n, ast.Return) and n.value]
    prints = [n for n in ast.walk(function) if called(n) == "print" and definition.ran(n)]
    if prints and not returns and run.outcome.value is None:
        yield prints[-1], "`print` for `return`", PRINTED


def _in_a_line(run: Run, definition: Definition, node: Any) -> Iterator[Slip]:
    match node:
        case ast.For(body=body) if _always_returns(body):
            last = [n for n in ast.walk(body[-1]) if isinstance(n, ast.Return)][-1]
            text = f"{RETURN_IN_LOOP} The loop never gets past its first round."
            yield last, "`return` inside a loop", text
        case ast.For(iter=ast.Name(name)) if changes(node, name, {"remove", "pop", "insert"}):
            if definition.ran(changes(node, name, {"remove", "pop", "insert"})) and not any(
                isinstance(n, ast.Break | ast.Return) for n in ast.walk(node)
            ):
                yield node, "A list changed while looped over", CHANGED_IN_LOOP.format(name)
        case ast.Expr(value) if _is_discarded(definition, value):
            yield node, "A result thrown away", DISCARDED.format(quoted(definition, value))
        case ast.Assign(value=ast.Call(ast.Attribute()) as value) | ast.Return(
            ast.Call(ast.Attribute()) as value
        ) if definition.kind(value) == "none" and _is_in_place(value):
            yield node, "A method that gives None", GIVES_NONE.format(quoted(definition, value))
        case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Attribute(attr="nan" | "NaT")]):
            yield node, "Comparing with NaN", EQUALS_NAN.format(quoted(definition, node))
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Attribute(attr="nan")]):
            text = f"`{quoted(definition, node)}` asks for that very object, and misses other NaNs."
            yield node, "Comparing with NaN", text
        case ast.Subscript(ast.Subscript(_, pick) as part, ctx=ast.Store()):
            if definition.kind(pick) in ("mask", "array", "list"):
                text = f"`{quoted(definition, part)}` is a copy, so this changes nothing."
                yield node, "Assigning to a copy", text
        case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
            if isinstance(definition.parents[node], ast.If | ast.While):
                text = f"`{quoted(definition, node)}` is always true: `{value!r}` counts by itself."
                yield node, "A condition that is always true", text
        case ast.BinOp(ast.Name(name), ast.Div()) if definition.kind(node.left) == "matrix":
            lengths = (n for n in ast.walk(definition.tree) if called(n) == "norm")
            for call in (
                n
                for n in lengths
                if definition.kind(n) == "float" and definition.text(n).endswith(f"({name})")
            ):
                text = f"`{quoted(definition, call)}` is one number for all the rows of `{name}`."
                yield call, "", f"{text} Look at whether each row needs its own."
        case ast.Attribute() if definition.kind(node) == "function":
            if isinstance(definition.parents[node], ast.Expr | ast.Return | ast.Compare | ast.If):
                text = f"`{quoted(definition, node)}` is named here, but not called."
                yield node, "A method that is not called", text


def _always_returns(block: list[ast.stmt]) -> bool:
    if any(isinstance(n, ast.Continue) for statement in block for n in ast.walk(statement)):
        return False
    last = block[-1] if block else None
    both = isinstance(last, ast.If) and _always_returns(last.body) and _always_returns(last.orelse)
    return both or isinstance(last, ast.Return)


def _is_discarded(definition: Definition, value: ast.expr) -> bool:
    if isinstance(value, ast.BinOp | ast.Compare):
        return True
    is_method = isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute)
    gives_data = definition.kind(value) in _DATA | {"str", "set"}
    has_effect = called(value) in _CALLED_FOR_EFFECT or called(value).startswith(("fit", "plot"))
    is_pure = is_method or called(value) == "sorted"
    return is_pure and gives_data and not has_effect and not _is_in_place(value)


def _is_in_place(call: Any) -> bool:
    options = {keyword.arg for keyword in call.keywords}
    return called(call) in CHANGING | {"reverse", "shuffle"} or bool(options & {"inplace", "out"})


def _adds_to(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.AugAssign) and ast.unparse(node.target) == name
