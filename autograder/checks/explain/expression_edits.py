"""Edits within a line: an operator, a number, a name, a function, a bracket, a step left out."""

import ast
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from autograder.checks.explain import related_names
from autograder.checks.explain.definition import Definition, called, parameters
from autograder.checks.explain.edits import (
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    REMOTE,
    Context,
    Edit,
    function_of,
    quoted,
    set_only_after,
    unused,
    variables,
)

Change = tuple[int, str, ast.AST | str]
"""A rank, a hint with `{}` for the node's text, and what is to stand in the node's place."""

NUMPY = "__import__('numpy')"
_COMPARISONS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE, ast.NotEq, ast.Eq],
    ast.LtE: [ast.Lt, ast.GtE, ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE, ast.NotEq, ast.Eq],
    ast.GtE: [ast.Gt, ast.LtE, ast.Lt, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE, ast.Lt, ast.Gt, ast.In],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt, ast.NotIn],
    ast.In: [ast.NotIn, ast.Eq],
    ast.NotIn: [ast.In, ast.NotEq],
    ast.Is: [ast.Eq, ast.IsNot],
    ast.IsNot: [ast.NotEq, ast.Is],
}
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Pow, ast.MatMult, ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult, ast.Sub, ast.Mod],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv, ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
_ALIKE = [{"int", "float"}, {"list", "tuple", "array", "series", "index", "set"}]
_ALIKE += [{"matrix", "array", "frame"}, {"series", "frame", "mask"}]
_BRACKETS = "Look at where the brackets stand in `{}`: what is worked out first?"
_OFF_BY_ONE = "Look at `{}`: is it off by one?"
EQUALS_NAN = "`{}` cannot find a missing value: NaN equals nothing, not even NaN."
_AXIS = "Look at which axis `{}` works along."
_BOUNDARY = "Look at the comparison in `{}`: what if the two sides are equal?"
_VARIABLE = "Look at whether `{}` is the variable that you mean here."
_GLOBAL = "`{}` comes from outside the function, so it is the same for every input."
_FIXED = "`{}` is fixed here. Should it depend on the input?"
_CAUSES = {
    _BRACKETS: "A misplaced bracket",
    _OFF_BY_ONE: "Off by one",
    EQUALS_NAN: "Comparing with NaN",
    _AXIS: "Working along the wrong axis",
    _BOUNDARY: "A comparison that is wrong for equal values",
    _VARIABLE: "One variable for another",
    _GLOBAL: "A global in place of an argument",
    _FIXED: "A fixed value in place of an argument",
}
_VALUE = "Look at whether `{}` is the value that you mean here."
_POSITION = "Look at whether `{}` should be a position, or the item that stands there."
_TYPES = {"list": list, "str": str, "array": np.ndarray, "matrix": np.ndarray, "set": set}
_DATA = ("int", "float", "str", "list", "array", "matrix", "mask", "series", "frame")
_TOO_MUCH = "Look at whether all of `{}` belongs here."


def expression_edits(definition: Definition, context: Context) -> Iterator[Edit]:
    for node in _expressions(definition):
        changes = list(_Changes(definition, context, node).all())
        quote = quoted(definition, node) if changes else ""
        for rank, hint, new in changes:
            text = new if isinstance(new, str) else ast.unparse(new)
            source = definition.with_text(node, f"({text})")
            line = (isinstance(node, ast.Attribute) and node.end_lineno) or node.lineno
            cause = _CAUSES.get(hint, "")
            yield Edit(definition, source, line, hint.replace("{}", quote), rank, cause)


def repeated_edits(definition: Definition, _: Context) -> Iterator[Edit]:
    """A wrong function or word that is used alike in several places."""
    uses = defaultdict(list)
    for node in _expressions(definition):
        if isinstance(node, ast.Constant) and node.value in related_names.WORDS:
            uses[node.value, False].append(node)
        elif called(node) in related_names.FUNCTIONS:
            uses[called(node), True].append(node)
    for (word, is_call), nodes in (item for item in uses.items() if len(item[1]) > 1):
        hint = f"Look at whether you need `{word}`, here and where else it is used."
        use = rf"\b{word}(?=\()" if is_call else rf"(?<=['\"]){word}(?=['\"])"
        for other in (related_names.FUNCTIONS if is_call else related_names.WORDS)[word]:
            source = re.sub(use, other, definition.source)
            yield Edit(definition, source, nodes[0].lineno, hint, PLAUSIBLE, "")


def _expressions(definition: Definition) -> Iterator[Any]:
    def within(node: ast.AST) -> Iterator[ast.AST]:
        match node:
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("print" | "display"))):
                return
            case ast.Raise() | ast.arg():
                return
            case ast.Slice() | ast.Starred() | ast.FormattedValue():
                pass
            case ast.expr() if definition.ran(node):
                yield node
        if not isinstance(node, ast.JoinedStr):
            for child in ast.iter_child_nodes(node):
                yield from within(child)

    return within(definition.tree)


def steps_for(kind: str, text: str, context: Context) -> Iterator[tuple[str, str]]:
    """Each step that such a value may lack: the hint, and the text with that step taken."""
    for kinds, hint, steps in related_names.STEPS:
        if kind in kinds.split():
            # Where sorting is the exercise, a step that sorts would hide any slip.
            for step in (
                s for s in steps.split() if "sort" not in s or "sorting" not in context.signs
            ):
                yield hint, step.replace("NP", NUMPY).replace("@", f"({text})")


def unlikeliness(hint: str, context: Context) -> int:
    """What to add to the rank of a step, by whether the failure shows a sign of it."""
    return 0 if related_names.SIGNS.get(hint) in context.signs else 1


class _Changes:
    def __init__(self, definition: Definition, context: Context, node: Any) -> None:
        self._definition, self._context, self._node = definition, context, node
        self._parent = definition.parents[node]
        self._text, self._kind = definition.text(node), definition.kind(node)
        self._variables = variables(definition, node)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            later = set_only_after(definition, node)
            self._variables = {n: held for n, held in self._variables.items() if n not in later}
        self._unused = unused(definition, node)

    def all(self) -> Iterator[Change]:
        node = self._node
        if changes := getattr(self, f"_{type(node).__name__.lower()}", None):
            yield from changes(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if (
            is_read
            and not isinstance(node, ast.Constant)
            and not isinstance(self._parent, ast.Expr)
        ):
            yield from self._any_value(node)

    def _any_value(self, node: Any) -> Iterator[Change]:
        parent, text, kind = self._parent, self._text, self._kind
        is_whole = isinstance(parent, ast.stmt | ast.comprehension)
        is_name = isinstance(node, ast.Name) and not is_whole
        is_bound = isinstance(parent, ast.Slice | ast.Subscript) or called(parent) == "range"
        if kind == "int" or (kind in ("float", "array", "series") and not is_name):
            rank = PLAUSIBLE if kind == "int" else POSSIBLE if is_whole else REMOTE
            rank = LIKELY if is_bound and kind == "int" else rank
            yield from ((rank, _OFF_BY_ONE, f"({text}){step}") for step in ("+1", "-1"))
        for hint, new in steps_for(kind, text, self._context):
            rank = PLAUSIBLE if is_whole else REMOTE if isinstance(node, ast.Name) else POSSIBLE
            is_negation = kind == "mask" and new.startswith("~")
            yield (
                (PLAUSIBLE if is_negation else rank + unlikeliness(hint, self._context)),
                hint,
                new,
            )
        if isinstance(parent, ast.If | ast.While | ast.IfExp) and node is parent.test:
            yield PLAUSIBLE, "Look at whether `{}` is the right way round.", f"not ({text})"
            if not isinstance(node, ast.Compare | ast.BoolOp):
                hint = "`{}` counts as false when it is 0 or empty, and not only when it is None."
                bare = node.operand if isinstance(node, ast.UnaryOp) else node
                test = "is None" if bare is not node else "is not None"
                yield PLAUSIBLE, hint, f"({ast.unparse(bare)}) {test}"
        if kind == "function" and not (called(parent) and node is parent.func):
            yield LIKELY, "`{}` is named here, but not called.", f"{text}()"
        if not isinstance(node, ast.Name) and kind not in ("function", "module"):
            for name, held in self._variables.items():
                if name in self._unused or held == kind:
                    rank = POSSIBLE if is_whole else REMOTE
                    is_likely = name in self._unused and _are_alike(held, kind)
                    yield (PLAUSIBLE if is_likely else rank), _VALUE, name
        if kind in _DATA:
            yield from self._borrowed(node)
        if kind == "int" or (kind in ("array", "list") and is_whole):
            yield from self._looked_up()
        if kind == "int" and is_bound:
            hint = "Look at what `{}` is counted from."
            yield from (
                (POSSIBLE, hint, f"({text}){op}{n}") for n in self._of("int") for op in "+-"
            )
        if kind in ("int", "float", "array", "series", "matrix"):
            for name in self._unused:
                hint = f"`{name}` is never used. Look at what `{{}}` leaves out."
                yield from ((POSSIBLE, hint, f"({text}){op}{name}") for op in "*/+-")
        if is_whole and kind in ("int", "float", "array", "series", "matrix"):
            hint = "Look at whether `{}` should be a total or an average."
            for name in self._sequences():
                yield from ((POSSIBLE, hint, f"({text}){op}len({name})") for op in "/*")

    def _borrowed(self, node: Any) -> Iterator[Change]:
        """What is meant here often stands elsewhere in the function too."""
        definition = self._definition
        for text, other in _compounds(definition, function_of(definition, node)):
            if definition.kind(other) == self._kind and text != self._text:
                rank = POSSIBLE if other.lineno == node.lineno else REMOTE
                yield rank, _VALUE, text

    def _looked_up(self) -> Iterator[Change]:
        is_result = (
            isinstance(self._parent, ast.stmt | ast.Tuple) or called(self._parent) == "append"
        )
        is_likely = is_result or "arg" in called(self._node)
        forms = dict.fromkeys(("list", "array", "matrix", "tuple", "str", "index"), ("{}[{}]",))
        forms |= {"series": ("{}.index[{}]",)}
        for name, held in self._variables.items():
            for form in (
                ("{}.index[{}]", "{}.columns[{}]") if held == "frame" else forms.get(held, ())
            ):
                yield (POSSIBLE if is_likely else REMOTE), _POSITION, form.format(name, self._text)

    def _sequences(self) -> list[str]:
        function = function_of(self._definition, self._node)
        given = parameters(function) if function else []
        return [name for name in given if self._variables[name] not in ("int", "float", "bool")]

    def _compare(self, node: ast.Compare) -> Iterator[Change]:
        for i, op in enumerate(node.ops):
            for place, other in enumerate(_COMPARISONS[type(op)]):
                hint = "Look at the comparison in `{}`."
                if {type(op), other} in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}):
                    hint = _BOUNDARY
                ops = [*node.ops[:i], other(), *node.ops[i + 1 :]]
                yield (LIKELY if place < 3 else PLAUSIBLE), hint, _with(node, ops=ops)
        left, right = ast.unparse(node.left), ast.unparse(node.comparators[0])
        if right.endswith(("nan", "nan')", "NA", "NaT", "None")):
            is_equal = isinstance(node.ops[0], ast.Eq | ast.Is)
            test = "isna" if is_equal else "notna"
            yield LIKELY, EQUALS_NAN, f"__import__('pandas').{test}({left})"
        forms = {
            "tuple": "@[0] @[1]",
            "list": "len(@) @[0] @[1] set(@) sorted(@)",
            "str": "@.lower() len(@) int(@)",
        }
        for form in forms.get(self._definition.kind(node.left), "").split():
            one, two = (ast.Name(form.replace("@", f"({side})")) for side in (left, right))
            yield (
                PLAUSIBLE,
                "Look at what is compared in `{}`.",
                _with(node, left=one, comparators=[two]),
            )
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            swapped = _with(node, left=node.comparators[0], comparators=[node.left])
            yield PLAUSIBLE, "Look at the order of the two sides in `{}`.", swapped
        if self._kind in ("mask", "series") and isinstance(self._parent, ast.If | ast.While):
            hint = "`{}` gives one answer for each entry, and the condition needs a single one."
            yield from ((LIKELY, hint, f"({self._text}).{how}()") for how in ("all", "any"))

    def _binop(self, node: ast.BinOp) -> Iterator[Change]:
        left, right = node.left, node.right
        for other in [] if getattr(right, "value", 0) == 1 else OPERATORS.get(type(node.op), []):
            yield LIKELY, "Look at the operator in `{}`.", _with(node, op=other())
        if not isinstance(node.op, ast.Add | ast.Mult) or self._kind in ("str", "list", "tuple"):
            swapped = _with(node, left=right, right=left)
            yield LIKELY, "Look at the order of the two sides in `{}`.", swapped
        for side, other_side in ((left, right), (right, left)):
            is_one = isinstance(other_side, ast.Constant) and other_side.value == 1
            is_step = is_one and isinstance(node.op, ast.Add | ast.Sub)
            yield (LIKELY, _OFF_BY_ONE, side) if is_step else (PLAUSIBLE, _TOO_MUCH, side)
            if is_step and other_side is right:
                other_way = ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
                yield LIKELY, "Look at the operator in `{}`.", _with(node, op=other_way)
        if isinstance(left, ast.BinOp):
            yield LIKELY, _BRACKETS, _with(left, right=_with(node, left=left.right))
        if isinstance(right, ast.BinOp):
            yield LIKELY, _BRACKETS, _with(right, left=_with(node, right=right.left))
        if isinstance(left, ast.UnaryOp):
            yield LIKELY, _BRACKETS, _with(left, operand=_with(node, left=left.operand))
        if isinstance(left, ast.Call) and (inner := self._subject(left)):
            yield LIKELY, _BRACKETS, self._on(left, _with(node, left=inner))
            if (
                isinstance(right, ast.Call)
                and called(right) == called(left)
                and (other_inner := self._subject(right))
            ):
                yield LIKELY, _BRACKETS, self._on(left, _with(node, left=inner, right=other_inner))
        if isinstance(right, ast.Call) and (inner := self._subject(right)):
            yield POSSIBLE, _BRACKETS, self._on(right, _with(node, right=inner))
        if isinstance(node.op, ast.Add) and self._kind in ("array", "series", "matrix", ""):
            joined = f"{NUMPY}.concatenate([{ast.unparse(left)}, {ast.unparse(right)}])"
            yield POSSIBLE, "`{}` adds entry by entry. It does not join the two.", joined

    def _boolop(self, node: ast.BoolOp) -> Iterator[Change]:
        is_and = isinstance(node.op, ast.And)
        hint = "Look at how the conditions in `{}` are joined."
        yield LIKELY, hint, _with(node, op=ast.Or() if is_and else ast.And())
        yield (
            PLAUSIBLE,
            "Look at the order of the conditions in `{}`.",
            _with(node, values=node.values[::-1]),
        )
        parts = [f"({ast.unparse(value)})" for value in node.values]
        yield PLAUSIBLE, hint, ("&" if is_and else "|").join(parts)
        for i in range(len(parts)):
            yield PLAUSIBLE, _TOO_MUCH, _with(node, values=node.values[:i] + node.values[i + 1 :])
        if isinstance(first := node.values[0], ast.Compare):
            spelt = [
                v if isinstance(v, ast.Compare) else _with(first, comparators=[v])
                for v in node.values
            ]
            hint = "In `{}`, only the first part is compared. Each part counts by itself."
            yield LIKELY, hint, _with(node, values=spelt)

    def _unaryop(self, node: ast.UnaryOp) -> Iterator[Change]:
        is_sign = isinstance(node.op, ast.USub)
        hint = "Look at the sign of `{}`." if is_sign else "Look at the negation in `{}`."
        yield LIKELY, hint, node.operand
        if is_sign and isinstance(node.operand, ast.Constant):
            yield from self._other_values()

    def _ifexp(self, node: ast.IfExp) -> Iterator[Change]:
        yield from ((PLAUSIBLE, _TOO_MUCH, branch) for branch in (node.body, node.orelse))

    def _constant(self, node: ast.Constant) -> Iterator[Change]:
        value, parent = node.value, self._parent
        hint = "Look at the value `{}`."
        if isinstance(parent, ast.keyword):
            hint = f"Look at the option `{parent.arg}`."
            if parent.arg == "axis":
                return
        elif isinstance(parent, ast.Subscript) and isinstance(value, str):
            hint = "Look at whether `{}` is the column or key that you mean here."
        elif isinstance(parent, ast.Subscript | ast.Slice):
            hint = "Look at which items the index `{}` picks."
        others: list[Any] = []
        if isinstance(value, bool):
            others = [not value]
        elif isinstance(value, int | float):
            others = [value + 1, value - 1, 0, 1, -value] if isinstance(value, int) else [0, 1]
            others += [n for family in related_names.NUMBERS if value in family for n in family]
            rarer = [2, -1, value * 2, value / 2, value * 10, value / 10, value * 100, value / 100]
            yield from ((POSSIBLE, hint, repr(other)) for other in rarer if other != value)
            if isinstance(parent, ast.Call | ast.Assign) and isinstance(value, int):
                yield PLAUSIBLE, "Look at whether `{}` should be a whole number.", f"{value}.0"
        elif isinstance(value, str):
            texts = (
                n.value for n in ast.walk(self._definition.tree) if isinstance(n, ast.Constant)
            )
            words = [t for t in texts if isinstance(t, str) and len(t) < 30]
            others = [*related_names.WORDS.get(value, []), *self._context.labels, *words][:12]
            others += [value.lower(), value.capitalize(), value.strip(), "", " ", f"{value} "]
        yield from self._other_values()
        yield from ((LIKELY, hint, repr(other)) for other in others if other != value)

    def _other_values(self) -> Iterator[Change]:
        """What might stand for a value that is written out."""
        parent = self._parent
        statement = self._definition.parents[parent] if isinstance(parent, ast.Tuple) else parent
        if isinstance(statement, ast.Assign) and self._kind in ("int", "float"):
            hint = "Look at the starting value `{}`: does it suit every input?"
            yield from ((LIKELY, hint, f"{sign}float('inf')") for sign in "-+")
            yield from ((PLAUSIBLE, hint, f"{name}[0]") for name in self._sequences())
        if isinstance(parent, ast.Return):
            for result in self._context.results:
                yield PLAUSIBLE, "Look at what is returned in this case.", result
        hint = _FIXED
        for name, held in self._variables.items():
            if name in self._unused:
                yield LIKELY, hint, name
            elif _are_alike(held, self._kind) or (
                isinstance(parent, ast.Return) and self._kind != "bool"
            ):
                yield POSSIBLE, hint, name
        if self._kind == "int" or isinstance(parent, ast.Return):
            rank = PLAUSIBLE if self._text not in ("0", "1", "2") else POSSIBLE
            for name in self._sequences():
                yield rank, hint, f"len({name})"
                if self._variables[name] in ("matrix", "frame"):
                    yield rank, hint, f"{name}.shape[1]"

    def _name(self, node: ast.Name) -> Iterator[Change]:
        hint = _VARIABLE
        kind, own = self._kind, node.id in self._variables
        if node.id == "self" or kind == "module":
            return
        if called(self._parent) and node is self._parent.func and not own:
            if node.id in self._context.helpers or not kind:
                hint = "Look at whether `{}` is the function that you mean here."
                yield from ((PLAUSIBLE, hint, n) for n in self._context.helpers if n != node.id)
            return
        if not own and kind not in ("", "function"):
            hint = _GLOBAL
        close = get_close_matches(node.id, self._variables) if not kind else []
        is_stored = isinstance(node.ctx, ast.Store)
        if is_stored and not isinstance(self._parent, ast.Assign | ast.AugAssign):
            return
        kind = self._variables.get(node.id, "") if is_stored else kind
        for name, held in self._variables.items():
            if name != node.id:
                rank = PLAUSIBLE if held == kind else POSSIBLE if _are_alike(held, kind) else REMOTE
                is_odd = node.id in self._unused if is_stored else name in self._unused or not own
                if is_odd or name in close:
                    rank = min(rank - 1, PLAUSIBLE)
                yield (rank if is_odd or not is_stored else REMOTE), hint, name
        if is_stored or kind == "function":
            return
        hint = "Look at whether you want the key `{}`, or its value."
        yield from ((POSSIBLE, hint, f"{name}[{node.id}]") for name in self._of("dict"))
        for name in (*self._of("list"), *self._of("tuple")):
            yield REMOTE, _POSITION, f"{name}.index({node.id})"
        if isinstance(self._parent, ast.For | ast.comprehension):
            yield (
                PLAUSIBLE,
                "Look at whether this loop is over positions or items.",
                (f"range({node.id})" if kind == "int" else f"range(len({node.id}))"),
            )

    def _attribute(self, node: ast.Attribute) -> Iterator[Change]:
        is_called = called(self._parent) and node is self._parent.func
        if ast.unparse(node.value) == "self":
            rank = LIKELY if self._text in self._unused or not self._kind else PLAUSIBLE
            is_set = isinstance(node.ctx, ast.Store) and self._text not in self._unused
            yield from (
                (POSSIBLE if is_set else rank, _VALUE, n)
                for n in self._variables
                if n != self._text
            )
        elif not is_called:
            for other in related_names.FUNCTIONS.get(node.attr, []):
                yield LIKELY, f"Look at what `.{node.attr}` gives here.", _with(node, attr=other)
            if self._definition.kind(node.value) != "module":
                yield PLAUSIBLE, f"Look at whether `.{node.attr}` belongs here.", node.value
            if node.attr == "size":
                yield LIKELY, "Look at what `{}` counts.", f"len({ast.unparse(node.value)})"
            if node.attr == "inf":
                yield LIKELY, "Look at the sign of `{}`.", f"-{self._text}"
        if node.attr in ("hour", "minute", "second", "month", "day", "dayofyear"):
            hint = "Look at the unit of `{}`, and at where it starts to count."
            for step in ("/60", "*60", "/24", "/3600", "*3600", "-1"):
                yield PLAUSIBLE, hint, f"({self._text}){step}"
        if not self._kind and self._definition.kind(node.value) == "series":
            hint = f"A Series has no `.{node.attr}`: look at how its dates and text are reached."
            yield from (
                (LIKELY, hint, f"({ast.unparse(node.value)}).{by}.{node.attr}")
                for by in ("dt", "str")
            )
        if node.attr in ("days", "seconds"):
            hint = f"`.{node.attr}` is only one part of a duration."
            total = f"({ast.unparse(node.value)}).total_seconds()"
            yield LIKELY, hint, total + ("/86400" if node.attr == "days" else "")

    def _call(self, node: ast.Call) -> Iterator[Change]:
        name, args, keywords = called(node), node.args, node.keywords
        hint = f"Look at whether `{name}` is the function that you need here."
        for other in related_names.FUNCTIONS.get(name, []):
            if isinstance(node.func, ast.Attribute):
                if self._may_have(node.func.value, other):
                    yield LIKELY, hint, _with(node, func=_with(node.func, attr=other))
            elif hasattr(builtins, other) or not hasattr(builtins, name):
                yield LIKELY, hint, _with(node, func=ast.Name(other))
            elif hasattr(np, other):
                yield PLAUSIBLE, hint, _with(node, func=ast.Name(f"{NUMPY}.{other}"))
        if name == "set":
            hint = "A set does not keep the order of its items."
            yield LIKELY, hint, _with(node, func=ast.Name("dict.fromkeys"))
        if inner := self._subject(node):
            yield PLAUSIBLE, f"Look at whether `{name}` belongs here.", inner
            if isinstance(inner, ast.BinOp):
                yield LIKELY, _BRACKETS, _with(inner, left=self._on(node, inner.left))
                both = {side: self._on(node, getattr(inner, side)) for side in ("left", "right")}
                yield PLAUSIBLE, _BRACKETS, _with(inner, **both)
            if isinstance(inner, ast.Call) and (innermost := self._subject(inner)):
                hint = f"Look at the order of `{called(inner)}` and `{name}`."
                yield PLAUSIBLE, hint, self._on(inner, self._on(node, innermost))
        hint = f"Look at the order of the arguments that `{name}` is given."
        for i, j in combinations(range(min(len(args), 5)), 2):
            swapped = list(args)
            swapped[i], swapped[j] = args[j], args[i]
            yield LIKELY, hint, _with(node, args=swapped)
        yield from self._options(node, name)
        hint = f"Look at the arguments that `{name}` is given."
        for i in range(len(args)):
            yield PLAUSIBLE, hint, _with(node, args=args[:i] + args[i + 1 :])
        for extra in [*self._unused, *(["0", "1"] if name in ("get", "pop", "round") else [])]:
            yield PLAUSIBLE, hint, _with(node, args=[*args, ast.Name(extra)])
        if name == "range" and len(args) == 2:
            yield from (
                (PLAUSIBLE, _OFF_BY_ONE, _with(node, args=_shifted(args, by))) for by in (1, -1)
            )
        if name == "range" and len(args) == 1:
            hint = "Look at where `{}` starts and ends."
            end = ast.unparse(args[0])
            starts = [n for n, held in self._variables.items() if held == "int"]
            yield from ((LIKELY, hint, f"range(1, {end}{more})") for more in ("", "+1"))
            yield PLAUSIBLE, "Look at the direction of `{}`.", f"reversed({self._text})"
            for start in starts:
                yield from ((POSSIBLE, hint, f"range({start}{s}, {end})") for s in ("", "+1"))
        if name in ("sorted", "sort", "min", "max") and not any(k.arg == "key" for k in keywords):
            for key in ("lambda x: x[1]", "len", "abs", *(f"{n}.get" for n in self._of("dict"))):
                keyed = [*keywords, ast.keyword("key", ast.Name(key))]
                yield PLAUSIBLE, f"Look at what `{name}` compares.", _with(node, keywords=keyed)
                keyed = [*keyed, ast.keyword("reverse", ast.Constant(True))]
                hint = f"Look at what `{name}` compares, and in which direction."
                yield POSSIBLE, hint, _with(node, keywords=keyed)
        if self._text.replace('"', "'").endswith("inf')"):
            yield LIKELY, "Look at the sign of `{}`.", f"-{self._text}"

    def _options(self, node: ast.Call, name: str) -> Iterator[Change]:
        given = {keyword.arg for keyword in node.keywords}
        for keyword in node.keywords:
            rest = [other for other in node.keywords if other is not keyword]
            hint = _AXIS if keyword.arg == "axis" else f"Look at the option `{keyword.arg}`."
            yield LIKELY, hint, _with(node, keywords=rest)
            for word in related_names.WORDS.get(keyword.arg or "", []):
                yield LIKELY, hint, _with(node, keywords=[*rest, _with(keyword, arg=word)])
            for axis in (0, 1, -1) if keyword.arg == "axis" else ():
                turned = ast.keyword("axis", ast.Constant(axis))
                yield LIKELY, hint, _with(node, keywords=[*rest, turned])
        is_plain_python = isinstance(node.func, ast.Name) and name in ("sum", "min", "max", "any")
        for option in [] if is_plain_python else related_names.OPTIONS.get(name, []):
            key, _, value = option.partition("=")
            hint = f"Look at the options of `{name}`: one of its defaults does not suit here."
            if key == "axis":
                hint = _AXIS
            elif key == "dtype":
                hint = "Look at the type of number that `{}` holds: integers drop fractions."
            if key not in given:
                added = [*node.keywords, ast.keyword(key, ast.Name(value))]
                yield LIKELY, hint, _with(node, keywords=added)
        if name in ("Series", "DataFrame") and "index" not in given:
            for table in (*self._of("series"), *self._of("frame")):
                added = [*node.keywords, ast.keyword("index", ast.Name(f"{table}.index"))]
                yield LIKELY, "Look at the index that `{}` gets.", _with(node, keywords=added)

    def _subscript(self, node: ast.Subscript) -> Iterator[Change]:
        index, whole = node.slice, ast.unparse(node.value)
        held, hint = self._definition.kind(node.value), "Look at which part `{}` picks."
        if isinstance(index, ast.Slice):
            yield (
                LIKELY,
                hint,
                _with(node, slice=_with(index, lower=index.upper, upper=index.lower)),
            )
            for by in (1, -1) if (last := index.upper) else ():
                lower, upper = _shifted([index.lower or ast.Constant(0), last], by)
                yield (
                    PLAUSIBLE,
                    _OFF_BY_ONE,
                    _with(node, slice=_with(index, lower=lower, upper=upper)),
                )
            for end in ("lower", "upper", "step"):
                other = None if getattr(index, end) else ast.Constant(1 if end == "lower" else -1)
                yield PLAUSIBLE, hint, _with(node, slice=_with(index, **{end: other}))
        elif isinstance(index, ast.Tuple):
            yield LIKELY, hint, _with(node, slice=_with(index, elts=index.elts[::-1]))
        else:
            yield POSSIBLE, _POSITION, index
        inside = ast.unparse(_with(node, value=ast.Name("")))[1:-1]
        if held == "function":
            yield LIKELY, "Look at the kind of brackets in `{}`.", f"{whole}({inside})"
        if held == "matrix":
            yield LIKELY, "Look at whether `{}` picks rows or columns.", f"({whole})[:, {inside}]"
            for name in self._of("int"):
                hint = "Look at whether `{}` picks rows or columns."
                yield from ((POSSIBLE, hint, f"({whole})[{at}{name}]") for at in ("", ":, "))
        if held in ("series", "frame"):
            hint = "Look at whether `{}` goes by label or by position."
            yield from ((LIKELY, hint, f"({whole}).{by}[{inside}]") for by in ("iloc", "loc"))
        if isinstance(node.ctx, ast.Load):
            yield PLAUSIBLE, _TOO_MUCH, node.value
            if held == "dict":
                hint = "Look at what `{}` does with a key that is not there yet."
                yield PLAUSIBLE, hint, f"({whole}).get({inside}, 0)"

    def _tuple(self, node: ast.Tuple | ast.List) -> Iterator[Change]:
        if isinstance(self._parent, ast.Subscript):
            return
        for i, j in combinations(range(min(len(node.elts), 4)), 2):
            swapped = list(node.elts)
            swapped[i], swapped[j] = swapped[j], swapped[i]
            rank = LIKELY if isinstance(node.ctx, ast.Load) else PLAUSIBLE
            yield rank, "Look at the order of the items in `{}`.", _with(node, elts=swapped)
        if len(node.elts) == 1:
            yield PLAUSIBLE, "Look at the brackets round `{}`.", node.elts[0]
        if 0 < len(node.elts) < 4:
            for i in range(len(node.elts)):
                yield POSSIBLE, _TOO_MUCH, _with(node, elts=node.elts[:i] + node.elts[i + 1 :])
        if not node.elts and isinstance(self._parent, ast.Return):
            yield from self._other_values()

    _list = _tuple

    def _listcomp(self, node: Any) -> Iterator[Change]:
        loops = [_with(loop, ifs=[]) for loop in node.generators]
        yield PLAUSIBLE, "Look at the condition in `{}`.", _with(node, generators=loops)
        if isinstance(node, ast.DictComp):
            swapped = _with(node, key=node.value, value=node.key)
            yield LIKELY, "Look at which is the key and which the value in `{}`.", swapped

    _setcomp = _dictcomp = _generatorexp = _listcomp

    def _may_have(self, owner: ast.expr, attribute: str) -> bool:
        known = np if ast.unparse(owner) == "np" else _TYPES.get(self._definition.kind(owner))
        return known is None or hasattr(known, attribute)

    def _of(self, kind: str) -> list[str]:
        return [name for name, held in self._variables.items() if held == kind]

    def _is_method(self, call: ast.Call) -> bool:
        owner = getattr(call.func, "value", None)
        return owner is not None and self._definition.kind(owner) != "module"

    def _subject(self, call: ast.Call) -> ast.expr | None:
        """The `x` of `x.sum()` and of `np.sum(x)`."""
        return (
            getattr(call.func, "value", None)
            if self._is_method(call)
            else next(iter(call.args), None)
        )

    def _on(self, call: ast.Call, subject: ast.expr) -> ast.Call:
        """The same call, on another subject."""
        if self._is_method(call):
            return _with(call, func=_with(call.func, value=subject))
        return _with(call, args=[subject, *call.args[1:]])


@lru_cache(maxsize=16)
def _compounds(definition: Definition, function: ast.AST | None) -> list[tuple[str, Any]]:
    """The short expressions of a function, other than bare names, each once."""
    parts = (
        n
        for n in ast.walk(function or definition.tree)
        if isinstance(n, ast.Subscript | ast.Call | ast.Attribute)
    )
    return list({text: n for n in parts if len(text := definition.text(n)) <= 30}.items())[:40]


def _shifted(bounds: list[Any], by: int) -> list[ast.expr]:
    return [ast.BinOp(bound, ast.Add(), ast.Constant(by)) for bound in bounds]


def _are_alike(kind: str, other: str) -> bool:
    return kind == other or not (kind and other) or any({kind, other} <= set_ for set_ in _ALIKE)


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
