"""Edits within a line. Those that suit any value, such as a step left out, are made here."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from autograder.checks.explain import related_names
from autograder.checks.explain.atom_edits import AtomEdits
from autograder.checks.explain.call_edits import CallEdits
from autograder.checks.explain.definition import Definition, called, changes, names_in
from autograder.checks.explain.edits import (
    COUNTING,
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    REMOTE,
    Context,
    Edit,
    function_of,
    quoted,
)
from autograder.checks.explain.operator_edits import OperatorEdits
from autograder.checks.explain.site import (
    CAUSES,
    NUMPY,
    OFF_BY_ONE,
    PANDAS,
    POSITION,
    VALUE,
    Change,
    are_alike,
)

_ROWS = ("array", "matrix", "mask", "series", "frame")
_DATA = ("int", "float", "str", "list", "array", "matrix", "mask", "series", "frame")


class _Changes(OperatorEdits, CallEdits, AtomEdits):
    def all(self) -> Iterator[Change]:
        node = self._node
        if make := getattr(self, f"_{type(node).__name__.lower()}", None):
            yield from make(node)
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
            yield from ((rank, OFF_BY_ONE, f"({text}){step}") for step in ("+1", "-1"))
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
                is_number = self._definition.kind(bare) in ("int", "float")
                yield (LIKELY if is_number else PLAUSIBLE), hint, f"({ast.unparse(bare)}) {test}"
        if (base := self._viewed(node)) and isinstance(parent, ast.Assign | ast.Tuple):
            hint = f"`{{}}` is no copy: it shows each later change to `{base}`."
            yield LIKELY, hint, f"({text}).copy()"
        if kind == "function" and not (called(parent) and node is parent.func):
            yield LIKELY, "`{}` is named here, but not called.", f"{text}()"
        if not isinstance(node, ast.Name) and kind not in ("function", "module"):
            for name, held in self._variables.items():
                if name in self._unused or held == kind:
                    rank = POSSIBLE if is_whole else REMOTE
                    is_likely = name in self._unused and are_alike(held, kind)
                    yield (PLAUSIBLE if is_likely else rank), VALUE, name
        if kind in _DATA:
            yield from self._borrowed(node)
        if kind in ("mask", "bool") and not isinstance(node, ast.Name):
            yield from self._conditions(node)
        if kind in _ROWS:
            yield from self._parts(node)
        if kind == "int" and isinstance(parent, ast.Assign | ast.AugAssign | ast.BinOp):
            yield from self._counts(node)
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
            for name in (*self._of("float"), *self._of("array"), *self._of("series")):
                hint = "Look at whether a term or a factor is missing from `{}`."
                yield from ((POSSIBLE, hint, f"({text}){op}{name}") for op in "+-*/")
            hint = "Look at whether `{}` should be a total or an average."
            for name in self._sequences():
                yield from ((POSSIBLE, hint, f"({text}){op}len({name})") for op in "/*")

    def _viewed(self, node: Any) -> str:
        """The array of which this is a slice, if the function writes to that array."""
        is_slice = isinstance(node, ast.Subscript) and self._kind in ("array", "matrix")
        name = ast.unparse(node.value) if is_slice else ""
        return name if name and changes(self._definition.tree, name) else ""

    def _borrowed(self, node: Any) -> Iterator[Change]:
        """What is meant here often stands elsewhere in the function too."""
        definition = self._definition
        for text, other in _compounds(definition, function_of(definition, node)):
            if definition.kind(other) == self._kind and text != self._text:
                rank = POSSIBLE if other.lineno == node.lineno else REMOTE
                yield rank, VALUE, text

    def _parts(self, node: Any) -> Iterator[Change]:
        """A whole where one round's part is meant, or all the rows where others have lost some."""
        text, parent = f"({self._text})", self._parent
        is_picked_from = isinstance(parent, ast.Subscript) and node is parent.value
        is_index = isinstance(parent, ast.Subscript) and not is_picked_from
        if is_index and self._kind in ("array", "series"):
            hint = "`{}` holds numbers, so it picks by position or label. It is no mask."
            yield PLAUSIBLE, hint, f"{text}.astype(bool)"
        if not (is_index or isinstance(node, ast.Name)):
            return
        for name in (n for n in self._of("array") if n != self._text):
            if "argsort" in ast.unparse(self._behind(ast.Name(name))):
                hint = f"Look at whether `{{}}` is in the same order as what `{name}` has sorted."
                yield PLAUSIBLE, hint, f"{text}[{name}]"
        if is_index or is_picked_from:
            return
        for name in (n for n in self._of("mask") if n != self._text):
            yield POSSIBLE, "Look at whether all the rows of `{}` belong here.", f"{text}[{name}]"
        statement = next(self._definition.around(node, ast.stmt))
        for loop in self._definition.around(node, ast.For):
            for name in names_in(loop.target, ast.Store):
                rank = POSSIBLE if name in names_in(statement) else PLAUSIBLE
                rank = LIKELY if name in self._unused else rank
                hint = "Look at whether this is meant for all of `{}`, or for one round's part."
                if self._variables.get(name) in ("int", "str", ""):
                    yield rank, hint, f"{text}[{name}]"
                    yield from [(rank, hint, f"{text}[:, {name}]")] * (self._kind == "matrix")

    def _conditions(self, node: Any) -> Iterator[Change]:
        """A condition with a part left out."""
        if isinstance(self._parent, ast.expr) and self._definition.kind(self._parent) == self._kind:
            return
        if "gaps" in self._context.signs:
            hint = "Look at what `{}` gives for a missing value."
            parts = (n for n in ast.walk(node) if isinstance(n, ast.Name | ast.Subscript))
            sorts = ("series", "array") if self._kind == "mask" else ("float", "str")
            texts = (ast.unparse(n) for n in parts if self._definition.kind(n) in sorts)
            for part in list(dict.fromkeys(texts))[:2]:
                for join in ("| {}.isna({})", "& {}.notna({})"):
                    yield PLAUSIBLE, hint, f"({self._text}) {join.format(PANDAS, part)}"
        for name in (n for n in self._of(self._kind) if n not in names_in(node)):
            hint = "Look at whether `{}` is the whole of the condition."
            yield from ((POSSIBLE, hint, f"({self._text}) {join} {name}") for join in "&|")

    def _counts(self, node: Any) -> Iterator[Change]:
        """One count for another."""
        if not COUNTING.search(self._text):
            return
        hint = "Look at what `{}` counts."
        rank = POSSIBLE if isinstance(self._parent, ast.BinOp) else PLAUSIBLE
        yield rank, hint, "1"
        for name, held in self._variables.items():
            if held in (*_ROWS, "list", "dict", "set"):
                yield rank, hint, f"{name}.sum()" if held == "mask" else f"len({name})"
            if held == "series":
                yield from ((rank, hint, f"{name}.{how}()") for how in ("count", "nunique"))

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
                yield (POSSIBLE if is_likely else REMOTE), POSITION, form.format(name, self._text)


def expression_edits(definition: Definition, context: Context) -> Iterator[Edit]:
    for node in expressions(definition):
        made = list(_Changes(definition, context, node).all())
        quote = quoted(definition, node) if made else ""
        for rank, hint, new in made:
            text = new if isinstance(new, str) else ast.unparse(new)
            source = definition.with_text(node, f"({text})")
            line = (isinstance(node, ast.Attribute) and node.end_lineno) or node.lineno
            # An edit that had little to be said for it may pass for another reason than its own.
            cause = CAUSES.get(hint, "") if rank < REMOTE else ""
            hint = hint.replace("{}", quote)
            yield Edit(definition, source, line, hint, rank, cause, node=node, text=text)


def expressions(definition: Definition) -> Iterator[Any]:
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
        # Where it is mostly right, so is its scale: another could help only by rounding.
        if kind in kinds.split() and not (
            hint == related_names.SCALE and "seldom" in context.signs
        ):
            # Where sorting is the exercise, a step that sorts would hide any slip.
            for step in (
                s for s in steps.split() if "sort" not in s or "sorting" not in context.signs
            ):
                yield hint, step.replace("NP", NUMPY).replace("@", f"({text})")


def unlikeliness(hint: str, context: Context) -> int:
    """What to add to the rank of a step, by whether the failure shows a sign of it."""
    return 0 if related_names.SIGNS.get(hint) in context.signs else 1


@lru_cache(maxsize=16)
def _compounds(definition: Definition, function: ast.AST | None) -> list[tuple[str, Any]]:
    """The short expressions of a function, other than bare names, each once."""
    parts = (
        n
        for n in ast.walk(function or definition.tree)
        if isinstance(n, ast.Subscript | ast.Call | ast.Attribute)
    )
    return list({text: n for n in parts if len(text := definition.text(n)) <= 30}.items())[:40]
