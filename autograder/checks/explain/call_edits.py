"""Edits to a call or a subscript: its function, arguments, options or index."""

import ast
import builtins
import sys
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from autograder.checks.explain import related_names
from autograder.checks.explain.definition import called
from autograder.checks.explain.edits import LIKELY, PLAUSIBLE, POSSIBLE, TELLING
from autograder.checks.explain.site import (
    AXIS,
    BRACKETS,
    BY_VALUE,
    NUMPY,
    OFF_BY_ONE,
    PANDAS,
    POSITION,
    TOO_MUCH,
    Change,
    Site,
    but,
    without,
)

_TYPES = {"list": list, "str": str, "array": np.ndarray, "matrix": np.ndarray, "set": set}


class CallEdits(Site):
    def _call(self, node: ast.Call) -> Iterator[Change]:
        name, args, keywords = called(node), node.args, node.keywords
        hint = f"Look at whether `{name}` is the function that you need here."
        for other in related_names.FUNCTIONS.get(name, []):
            if isinstance(node.func, ast.Attribute):
                if self._may_have(node.func.value, other):
                    yield LIKELY, hint, but(node, func=but(node.func, attr=other))
            elif hasattr(builtins, other) or not hasattr(builtins, name):
                yield LIKELY, hint, but(node, func=ast.Name(other))
            elif other in vars(np):
                yield PLAUSIBLE, hint, but(node, func=ast.Name(f"{NUMPY}.{other}"))
        if name in ("idxmax", "idxmin", "argmax", "argmin") and (among := self._subject(node)):
            hint, text = "Look at which item `{}` picks when several tie.", ast.unparse(among)
            if name.startswith("idx"):
                yield LIKELY, hint, self._on(node, ast.Name(f"({text}).sort_index()"))
            else:
                last = self._on(node, ast.Name(f"({text})[::-1]"))
                yield PLAUSIBLE, hint, f"len({text}) - 1 - {ast.unparse(last)}"
        yield from self._traps(node, name)
        if inner := self._subject(node):
            yield PLAUSIBLE, f"Look at whether `{name}` belongs here.", inner
            if isinstance(inner, ast.BinOp):
                # To move one of these to a side is often just to drop it.
                rank = PLAUSIBLE if name in ("abs", "int", "float", "round") else LIKELY
                yield rank, BRACKETS, but(inner, left=self._on(node, inner.left))
                both = {side: self._on(node, getattr(inner, side)) for side in ("left", "right")}
                yield PLAUSIBLE, BRACKETS, but(inner, **both)
            if isinstance(inner, ast.Call) and (innermost := self._subject(inner)):
                hint = f"Look at the order of `{called(inner)}` and `{name}`."
                yield PLAUSIBLE, hint, self._on(inner, self._on(node, innermost))
        hint = f"Look at the order of the arguments that `{name}` is given."
        for i, j in combinations(range(min(len(args), 5)), 2):
            swapped = list(args)
            swapped[i], swapped[j] = args[j], args[i]
            # A fixed number seldom belongs first. There it may only switch a `clip` off.
            is_odd = i == 0 and isinstance(args[j], ast.Constant)
            yield (POSSIBLE if is_odd else LIKELY), hint, but(node, args=swapped)
        yield from self._options(node, name)
        hint = f"Look at the arguments that `{name}` is given."
        for i in range(len(args)):
            yield PLAUSIBLE, hint, but(node, args=args[:i] + args[i + 1 :])
        for extra in [*self._unused, *(["0", "1"] if name in ("get", "pop", "round") else [])]:
            yield PLAUSIBLE, hint, but(node, args=[*args, ast.Name(extra)])
        if name == "range" and len(args) == 2:
            for step in ("+1", "-1"):
                ends = [ast.Name(f"({ast.unparse(end)}){step}") for end in args]
                yield PLAUSIBLE, OFF_BY_ONE, but(node, args=ends)
        if name == "range" and len(args) == 1:
            hint = "Look at where `{}` starts and ends."
            end = ast.unparse(args[0])
            if isinstance(self._parent, ast.For | ast.comprehension):
                for given in self._sequences():
                    values = f"{NUMPY}.unique({given})"
                    yield PLAUSIBLE, "Look at whether `{}` gives the values that occur.", values
            starts = [n for n, held in self._variables.items() if held == "int"]
            yield from ((LIKELY, hint, f"range(1, {end}{more})") for more in ("", "+1"))
            yield PLAUSIBLE, "Look at the direction of `{}`.", f"reversed({self._text})"
            for start in starts:
                yield from ((POSSIBLE, hint, f"range({start}{s}, {end})") for s in ("", "+1"))
        if name in ("sorted", "sort", "min", "max") and not any(k.arg == "key" for k in keywords):
            if args and self._definition.kind(args[0]) == "dict":
                keyed = [*keywords, ast.keyword("key", ast.Name(f"({ast.unparse(args[0])}).get"))]
                hint = f"Of a dict, `{name}` compares the keys, and not the values."
                yield TELLING, hint, but(node, keywords=keyed)
            for key in ("lambda x: x[1]", "len", "abs", *(f"{n}.get" for n in self._of("dict"))):
                keyed = [*keywords, ast.keyword("key", ast.Name(key))]
                yield PLAUSIBLE, f"Look at what `{name}` compares.", but(node, keywords=keyed)
                keyed = [*keyed, ast.keyword("reverse", ast.Constant(True))]
                hint = f"Look at what `{name}` compares, and in which direction."
                yield POSSIBLE, hint, but(node, keywords=keyed)
        if self._text.replace('"', "'").endswith("inf')"):
            yield LIKELY, "Look at the sign of `{}`.", f"-{self._text}"

    def _traps(self, node: ast.Call, name: str) -> Iterator[Change]:
        """Functions that do not quite do what they seem to."""
        if name == "argsort":
            hint = "`{}` gives the order that sorts the items, which is not their ranks."
            yield LIKELY, hint, f"{NUMPY}.argsort({self._text})"
        if name == "set":
            hint = "A set does not keep the order of its items."
            yield LIKELY, hint, but(node, func=ast.Name("dict.fromkeys"))
        subject = self._subject(node)
        of, held = (ast.unparse(subject), self._definition.kind(subject)) if subject else ("", "")
        match name, node.args:
            case "arctan" | "atan", [ast.BinOp(y, ast.Div(), x)]:
                hint = "`{}` cannot tell a direction from its opposite: the ratio loses the signs."
                yield TELLING, hint, ast.Call(ast.Name(f"{NUMPY}.arctan2"), [y, x], [])
            case "any", _ if held in ("list", "array", "index"):
                hint = "`{}` asks whether some item is not 0, and not whether there are any items."
                yield TELLING, hint, f"len({of}) > 0"
            case "argmax", _ if held == "mask":
                hint = "`{}` gives 0 when nothing is True, just as when the first item is."
                for none in (f"len({of})", "-1", f"len({of}) - 1"):
                    yield LIKELY, hint, f"{self._text} if {NUMPY}.any({of}) else {none}"
            case "setdiff1d", [whole, part]:
                yield LIKELY, BY_VALUE, f"{NUMPY}.array({without(whole, part)})"
            case "fromkeys", [keys, value] if self._definition.kind(value) in (
                "list",
                "set",
                "dict",
            ):
                hint = "`{}` gives every key the very same object: a change to one shows in all."
                yield TELLING, hint, f"{{_k: {ast.unparse(value)} for _k in {ast.unparse(keys)}}}"
            case "merge", _ if subject:
                hint = "`{}` numbers its rows afresh, so their old labels are lost."
                yield LIKELY, hint, f"{self._text}.set_axis(({of}).index)"
            case "var" | "std", _ if subject:
                hint = "`{}` measures from the mean of what it is given. Look at whether it should."
                power = 1 if name == "var" else 0.5
                yield PLAUSIBLE, hint, f"{NUMPY}.mean({NUMPY}.square({of})) ** {power}"
            case "unique", [items] if not self._is_method(node):
                hint = "`{}` sorts what it gives, so the order of first appearance is lost."
                yield PLAUSIBLE, hint, f"{NUMPY}.array(list(dict.fromkeys({ast.unparse(items)})))"
            case "reshape", _ if held == "matrix":
                yield (
                    PLAUSIBLE,
                    "`{}` keeps the entries in their order. It swaps no axes.",
                    f"({of}).T",
                )
            case "sum" | "max" | "min" | "mean", [] if held == "frame" and not node.keywords:
                hint = "`{}` gives one value for each column, and not one for the whole table."
                yield LIKELY, hint, f"{self._text}.{name}()"
            case "norm" | "dist", _:
                yield PLAUSIBLE, related_names.SCALE, f"{self._text} ** 2"
            case "concat" | "concatenate" | "hstack", [pieces, *_]:
                hint = "`{}` puts the pieces end to end. Look at whether that is the rows' order."
                for table in (*self._of("series"), *self._of("frame"))[:2]:
                    joined = f"{PANDAS}.concat({ast.unparse(pieces)})"
                    yield LIKELY, hint, f"{joined}.loc[{table}.index]"
            case "max" | "min" | "sorted" | "sort", _ if held in ("list", "iterator"):
                hint = "Look at how `{}` settles a tie."
                rest = [k for k in node.keywords if k.arg != "key"]
                for key in (
                    ("x[0]", "(x[0], -x[1])", "(-x[0], x[1])") if rest == node.keywords else ()
                ):
                    keyed = [*rest, ast.keyword("key", ast.Name(f"lambda x: {key}"))]
                    yield PLAUSIBLE, hint, but(node, keywords=keyed)
                for order in ("sorted({})", "list({})[::-1]") if rest != node.keywords else ():
                    yield PLAUSIBLE, hint, but(node, args=[ast.Name(order.format(of))])

    def _options(self, node: ast.Call, name: str) -> Iterator[Change]:
        given = {keyword.arg for keyword in node.keywords}
        for keyword in node.keywords:
            rest = [other for other in node.keywords if other is not keyword]
            hint = AXIS if keyword.arg == "axis" else f"Look at the option `{keyword.arg}`."
            yield LIKELY, hint, but(node, keywords=rest)
            for axis in (0, 1, -1) if keyword.arg == "axis" else ():
                turned = ast.keyword("axis", ast.Constant(axis))
                yield LIKELY, hint, but(node, keywords=[*rest, turned])
        is_plain_python = isinstance(node.func, ast.Name) and name in ("sum", "min", "max", "any")
        for option in [] if is_plain_python else related_names.OPTIONS.get(name, []):
            key, _, value = option.partition("=")
            hint = f"Look at the options of `{name}`: one of its defaults does not suit here."
            if key == "axis":
                hint = AXIS
            elif key == "dtype":
                hint = "Look at the type of number that `{}` holds: integers drop fractions."
            is_flat = self._definition.kind(self._subject(node) or node) in ("array", "series")
            if key not in given and not (is_flat and key in ("axis", "keepdims")):
                added = [*node.keywords, ast.keyword(key, ast.Name(value))]
                yield LIKELY, hint, but(node, keywords=added)
                if (
                    option in ("axis=0", "axis=-1")
                    and "keepdims=True" in related_names.OPTIONS[name]
                ):
                    kept = [*added, ast.keyword("keepdims", ast.Constant(True))]
                    yield PLAUSIBLE, hint, but(node, keywords=kept)
        if name in ("Series", "DataFrame"):
            others = [keyword for keyword in node.keywords if keyword.arg != "index"]
            for table in (*self._of("series"), *self._of("frame")):
                added = [*others, ast.keyword("index", ast.Name(f"{table}.index"))]
                yield LIKELY, "Look at the index that `{}` gets.", but(node, keywords=added)

    def _subscript(self, node: ast.Subscript) -> Iterator[Change]:
        index, whole = node.slice, ast.unparse(node.value)
        held, hint = self._definition.kind(node.value), "Look at which part `{}` picks."
        if isinstance(index, ast.Slice):
            yield (LIKELY, hint, but(node, slice=but(index, lower=index.upper, upper=index.lower)))
            for end in ("lower", "upper", "step"):
                other = None if getattr(index, end) else ast.Constant(1 if end == "lower" else -1)
                yield PLAUSIBLE, hint, but(node, slice=but(index, **{end: other}))
        elif isinstance(index, ast.Tuple):
            yield LIKELY, hint, but(node, slice=but(index, elts=index.elts[::-1]))
        else:
            yield POSSIBLE, POSITION, index
        inside = ast.unparse(but(node, value=ast.Name("")))[1:-1]
        if held == "function":
            yield LIKELY, "Look at the kind of brackets in `{}`.", f"{whole}({inside})"
        if isinstance(index, ast.Name) and called(self._behind(index)) == "argsort":
            hint = f"`{index.id}` sorts the items. Look at whether `{{}}` is to undo that."
            yield LIKELY, hint, f"({whole})[{NUMPY}.argsort({index.id})]"
        if held == "matrix":
            yield LIKELY, "Look at whether `{}` picks rows or columns.", f"({whole})[:, {inside}]"
        picks = [self._definition.kind(pick) for pick in getattr(index, "elts", [index])]
        if held == "matrix" and len(picks) == 2 and {*picks} <= {"array", "list", "mask"}:
            hint = "`{}` pairs the rows with the columns one by one. It does not pick a block."
            yield LIKELY, hint, f"({whole})[{NUMPY}.ix_({inside})]"
        if inside == "::-1" and called(sort := self._behind(node.value)) == "argsort":
            hint, keys = (
                "`{}` turns round the order of ties too.",
                ast.unparse(self._subject(sort) or sort),
            )
            yield LIKELY, hint, f"{NUMPY}.argsort(-{NUMPY}.asarray({keys}), kind='stable')"
        if held in ("series", "frame") and picks[0] not in ("str", "mask"):
            hint = "Look at whether `{}` goes by label or by position."
            rank = PLAUSIBLE if isinstance(index, ast.Slice) else LIKELY
            yield from ((rank, hint, f"({whole}).{by}[{inside}]") for by in ("iloc", "loc"))
        if isinstance(node.ctx, ast.Load) and held != "indexer":
            yield PLAUSIBLE, TOO_MUCH, node.value
            if held == "dict":
                hint = "Look at what `{}` does with a key that is not there yet."
                yield PLAUSIBLE, hint, f"({whole}).get({inside}, 0)"

    def _may_have(self, owner: ast.expr, attribute: str) -> bool:
        kind, pandas = self._definition.kind(owner), sys.modules.get("pandas")
        known = np if ast.unparse(owner) == "np" else _TYPES.get(kind)
        if kind in ("series", "frame") and pandas:
            known = pandas.Series if kind == "series" else pandas.DataFrame
        if known is None:
            return kind == "module" or not attribute.startswith("nan")
        return hasattr(known, attribute) if isinstance(known, type) else attribute in vars(known)
