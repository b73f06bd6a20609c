"""Edits to a comparison, an operator or the brackets round it."""

import ast
import re
from collections.abc import Iterator
from typing import cast

from autograder.checks.explain.definition import called
from autograder.checks.explain.edits import LIKELY, PLAUSIBLE, POSSIBLE, TELLING
from autograder.checks.explain.site import (
    BOUNDARY,
    BRACKETS,
    EQUALS_NAN,
    NUMPY,
    OFF_BY_ONE,
    PANDAS,
    TOO_MUCH,
    Change,
    Site,
    but,
)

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


class OperatorEdits(Site):
    def _compare(self, node: ast.Compare) -> Iterator[Change]:
        for i, op in enumerate(node.ops):
            for place, other in enumerate(_COMPARISONS[type(op)]):
                hint = "Look at the comparison in `{}`."
                if {type(op), other} in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}):
                    hint = BOUNDARY
                ops = [*node.ops[:i], other(), *node.ops[i + 1 :]]
                yield (LIKELY if place < 3 else PLAUSIBLE), hint, but(node, ops=ops)
        left, right = ast.unparse(node.left), ast.unparse(node.comparators[0])
        if re.search("[&|]", self._text):
            hint = "In `{}`, `&` and `|` are worked out before any comparison."
            yield TELLING, hint, "(" + re.sub("[&|]", r")\g<0>(", self._text) + ")"
        sides = [node.left, *node.comparators]
        if all(called(side) in ("all", "any") for side in sides):
            hint = "In `{}`, each side becomes a single True or False before they are compared."
            whole = (ast.unparse(self._subject(cast(ast.Call, side)) or side) for side in sides)
            same = f"{NUMPY}.array_equal({', '.join(whole)})"
            yield TELLING, hint, same if isinstance(node.ops[0], ast.Eq) else f"not {same}"
        if right.endswith(("nan", "nan')", "NA", "NaT", "None")):
            is_equal = isinstance(node.ops[0], ast.Eq | ast.Is)
            test = "isna" if is_equal else "notna"
            yield LIKELY, EQUALS_NAN, f"{PANDAS}.{test}({left})"
        is_in = isinstance(node.ops[0], ast.In | ast.NotIn)
        if is_in and self._definition.kind(node.comparators[0]) == "series":
            hint = "`{}` looks among the labels of the Series, and not among its values."
            yield TELLING, hint, but(node, comparators=[ast.Name(f"list({right})")])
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
                but(node, left=one, comparators=[two]),
            )
        if self._kind in ("mask", "series") and isinstance(self._parent, ast.If | ast.While):
            hint = "`{}` gives one answer for each entry, and the condition needs a single one."
            yield from ((LIKELY, hint, f"({self._text}).{how}()") for how in ("all", "any"))

    def _binop(self, node: ast.BinOp) -> Iterator[Change]:
        left, right = node.left, node.right
        for other in [] if getattr(right, "value", 0) == 1 else OPERATORS.get(type(node.op), []):
            rank = TELLING if (type(node.op), other) == (ast.FloorDiv, ast.Div) else LIKELY
            yield rank, "Look at the operator in `{}`.", but(node, op=other())
        if not isinstance(node.op, ast.Add | ast.Mult) or self._kind in ("str", "list", "tuple"):
            swapped = but(node, left=right, right=left)
            yield LIKELY, "Look at the order of the two sides in `{}`.", swapped
        for side, other_side in ((left, right), (right, left)):
            is_one = isinstance(other_side, ast.Constant) and other_side.value == 1
            is_step = is_one and isinstance(node.op, ast.Add | ast.Sub)
            yield (LIKELY, OFF_BY_ONE, side) if is_step else (PLAUSIBLE, TOO_MUCH, side)
            if is_step and other_side is right:
                other_way = ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
                yield LIKELY, "Look at the operator in `{}`.", but(node, op=other_way)
        if isinstance(left, ast.BinOp):
            yield LIKELY, BRACKETS, but(left, right=but(node, left=left.right))
        if isinstance(right, ast.BinOp):
            yield LIKELY, BRACKETS, but(right, left=but(node, right=right.left))
        if isinstance(left, ast.Call) and called(left) != "len" and (inner := self._subject(left)):
            yield LIKELY, BRACKETS, self._on(left, but(node, left=self._entrywise(inner)))
            if (
                isinstance(right, ast.Call)
                and called(right) == called(left)
                and (other_inner := self._subject(right))
            ):
                yield LIKELY, BRACKETS, self._on(left, but(node, left=inner, right=other_inner))
        elif called(call := self._behind(left)) not in ("", "len") and (
            inner := self._subject(call)
        ):
            hint = f"Look at whether `{{}}` should be worked out before `{called(call)}`, or after."
            yield PLAUSIBLE, hint, self._on(call, but(node, left=self._entrywise(inner)))
        match left, right:
            case ast.BinOp(a, op, n), ast.BinOp(b, _, m) if ast.dump(n) == ast.dump(m):
                yield LIKELY, BRACKETS, ast.BinOp(but(node, left=a, right=b), op, n)
            case ast.BinOp(a, op, b), ast.Constant() if isinstance(node.op, ast.Pow):
                yield PLAUSIBLE, BRACKETS, ast.BinOp(but(node, left=a), op, but(node, left=b))
        if (sorts := {self._definition.kind(left), self._definition.kind(right)}) == {"mask"}:
            hint = "`{}` works on True and False, and so gives True or False, and never a count."
            if isinstance(node.op, ast.Add | ast.Sub | ast.MatMult):
                yield TELLING, hint, but(node, left=ast.Name(f"(1 * ({ast.unparse(left)}))"))
        if sorts == {"matrix", "array"} and not isinstance(node.op, ast.MatMult):
            flat = "left" if self._definition.kind(left) == "array" else "right"
            column = ast.Name(f"({ast.unparse(getattr(node, flat))})[:, None]")
            hint = "Look at the shapes in `{}`: an array with one axis is laid along each row."
            yield LIKELY, hint, but(node, **{flat: column})
        match node:
            case ast.BinOp(_, ast.Pow() | ast.Div()) if self._is_entrywise_inverse(node):
                hint = "`{}` turns each entry upside down. That is not the inverse of the matrix."
                matrix = left if isinstance(node.op, ast.Pow) else right
                yield TELLING, hint, f"{NUMPY}.linalg.inv({ast.unparse(matrix)})"
            case ast.BinOp(_, ast.BitAnd() | ast.BitOr()) if self._kind == "int":
                hint = "`{}` combines the bits of two numbers, which is not `and` or `or`."
                join = ast.And() if isinstance(node.op, ast.BitAnd) else ast.Or()
                yield TELLING, hint, ast.BoolOp(join, [left, right])
            case ast.BinOp(_, ast.MatMult() | ast.Mult()) if sorts == {"array"}:
                hint = "Look at the shape of `{}`: is it one product for each pair of items?"
                yield PLAUSIBLE, hint, ast.Call(ast.Name(f"{NUMPY}.outer"), [left, right], [])
            case ast.BinOp(ast.List([row]), ast.Mult()) if self._definition.kind(row) == "list":
                hint = "`{}` repeats one list: a change to one row shows in all of them."
                yield TELLING, hint, f"[{ast.unparse(row)} for _ in range({ast.unparse(right)})]"
        if "str" in (self._definition.kind(left), self._definition.kind(right)):
            parts = [
                n for n in ast.walk(node) if isinstance(n, ast.Name | ast.Call | ast.Subscript)
            ]
            parts = [n for n in parts if self._definition.kind(n) == "str"]
            text = self._text
            for part in dict.fromkeys(self._definition.text(n) for n in parts):
                text = text.replace(part, f"float({part})")
            yield PLAUSIBLE, "`{}` works on text, which `+` joins and `*` repeats.", text
        if isinstance(node.op, ast.Add) and self._kind in ("array", "series", "matrix", ""):
            joined = f"{NUMPY}.concatenate([{ast.unparse(left)}, {ast.unparse(right)}])"
            yield POSSIBLE, "`{}` adds entry by entry. It does not join the two.", joined

    def _entrywise(self, node: ast.expr) -> ast.expr:
        """The same items, such that an operator works on each."""
        is_plain = self._definition.kind(node) in ("list", "tuple", "iterator")
        return ast.Name(f"{NUMPY}.array(list({ast.unparse(node)}))") if is_plain else node

    def _is_entrywise_inverse(self, node: ast.BinOp) -> bool:
        is_inverse = self._text.replace(" ", "").endswith(("**-1", "**(-1)"))
        return self._kind in ("matrix", "frame") and (is_inverse or ast.unparse(node.left) == "1")

    def _ifexp(self, node: ast.IfExp) -> Iterator[Change]:
        if isinstance(body := node.body, ast.BinOp):
            yield LIKELY, BRACKETS, but(body, right=but(node, body=body.right))
        if isinstance(rest := node.orelse, ast.BinOp):
            yield LIKELY, BRACKETS, but(rest, left=but(node, orelse=rest.left))

    def _boolop(self, node: ast.BoolOp) -> Iterator[Change]:
        is_and = isinstance(node.op, ast.And)
        hint = "Look at how the conditions in `{}` are joined."
        yield LIKELY, hint, but(node, op=ast.Or() if is_and else ast.And())
        yield (
            PLAUSIBLE,
            "Look at the order of the conditions in `{}`.",
            but(node, values=node.values[::-1]),
        )
        parts = [f"({ast.unparse(value)})" for value in node.values]
        yield PLAUSIBLE, hint, ("&" if is_and else "|").join(parts)
        for i in range(len(parts)):
            yield PLAUSIBLE, TOO_MUCH, but(node, values=node.values[:i] + node.values[i + 1 :])
        if not is_and and self._definition.kind(node.values[0]) in ("int", "float"):
            hint = "In `{}`, a 0 counts as false, just as None does."
            yield TELLING, hint, f"{parts[0]} if {parts[0]} is not None else {parts[-1]}"
        if isinstance(first := node.values[0], ast.Compare):
            spelt = [
                v if isinstance(v, ast.Compare) else but(first, comparators=[v])
                for v in node.values
            ]
            hint = "In `{}`, only the first part is compared. Each part counts by itself."
            yield LIKELY, hint, but(node, values=spelt)
