"""Edits to whole lines: their indentation, their order, and what becomes of their result."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from autograder.checks.explain.definition import Definition, called, changes, names_in
from autograder.checks.explain.edits import (
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    TELLING,
    Context,
    Edit,
    function_of,
    quoted,
    unused,
    variables,
)
from autograder.checks.explain.loop_edits import LoopEdits
from autograder.checks.explain.operator_edits import OPERATORS
from autograder.checks.explain.site import NUMPY
from autograder.checks.explain.statement import LOOPS, Change, indent_of

DISCARDED = "The result of `{}` is thrown away: it makes a new value, and leaves the old as it was."
GIVES_NONE = "`{}` gives None: it changes its object in place, and returns nothing."
PRINTED = "This prints the result. The check sees only what a function returns."
RETURN_IN_LOOP = (
    "This `return` is inside the loop, so it ends the function before the loop is done."
)
_CAUSES = {PRINTED: "`print` for `return`", RETURN_IN_LOOP: "`return` inside a loop"}
_WORD = re.compile(r"(?<![\w.])\w+")
_ROWS = ("list", "array", "matrix", "series", "index")


def statement_edits(definition: Definition, context: Context) -> Iterator[Edit]:
    for parent in ast.walk(definition.tree):
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            if isinstance(block, list) and not isinstance(parent, ast.Module | ast.ClassDef):
                for node in block:
                    made = _Changes(definition, context, node, block).all()
                    for rank, hint, source in made:
                        cause = _CAUSES.get(hint, "")
                        yield Edit(definition, source, node.lineno, hint, rank, cause)


def _renewed(node: ast.stmt) -> set[str]:
    """The variables that a line works out anew from their old values."""
    stored = (
        set(names_in(node, ast.Store)) if isinstance(node, ast.Assign | ast.AugAssign) else set()
    )
    return stored if isinstance(node, ast.AugAssign) else stored & set(names_in(node))


def _with_names(text: str, names: dict[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text)


class _Changes(LoopEdits):
    def all(self) -> Iterator[Change]:
        """These, like `_moves`, give the whole source once changed."""
        node = self._node
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return
        if self._definition.ran(self._parent):
            yield from self._moves()
        # An `elif` that was not reached may be the very one that should have been.
        is_passed_over = self._text.startswith("elif") and self._definition.ran(self._parent)
        if self._definition.ran(node) or is_passed_over:
            make = getattr(self, f"_{type(node).__name__.lower()}", None)
            for rank, hint, text in [*(make(node) if make else ()), *self._any(node)]:
                text = text.replace("\0", f"\n{self._indent}")
                yield rank, hint, self._definition.with_text(node, text)

    def _any(self, node: Any) -> Iterator[Change]:
        if not isinstance(node, ast.FunctionDef | ast.Pass | ast.Import | ast.ImportFrom):
            yield PLAUSIBLE, "Look at whether this step belongs here.", "pass"
        yield from self._renamed(node)
        yield from self._half_renamed(node)
        if node is not self._block[-1] or isinstance(node, ast.Return | ast.Break | ast.Continue):
            return
        if isinstance(self._parent, ast.If) and self._loop:
            hint = "Look at whether the loop should go on after this line."
            yield from ((PLAUSIBLE, hint, f"{self._text}\0{to}") for to in ("break", "continue"))

    def _renamed(self, node: Any) -> Iterator[Change]:
        """A wrong name, or two that have changed places, throughout a simple statement."""
        if hasattr(node, "body"):
            return
        held = variables(self._definition, node)
        names = [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in held]
        is_write = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and self._loop
        for name in (n for n in names_in(node, ast.Store) if is_write and n in names_in(node)):
            for other in (o for o in held if o not in names and held[o] in _ROWS):
                hint = f"This changes `{name}`. Look at what else must be kept in step with it."
                twin = _with_names(self._text, {name: other})
                yield PLAUSIBLE, hint, f"{self._text}\0{twin}"
        for name in dict.fromkeys(names):
            for other in (o for o in held if o != name and held[o] == held[name]):
                pair = {name: other, other: name}
                if other in names and name < other:
                    hint = f"Look at the parts that `{name}` and `{other}` play on this line."
                    yield (PLAUSIBLE, hint, _with_names(self._text, pair))
                    if is_write:
                        hint = f"Look at whether `{name}` and `{other}` need this both ways round."
                        yield PLAUSIBLE, hint, f"{self._text}\0{_with_names(self._text, pair)}"
                if names.count(name) > 1:
                    hint = f"Look at whether `{name}` is the variable that you mean on this line."
                    yield (POSSIBLE, hint, _with_names(self._text, {name: other}))

    def _half_renamed(self, node: Any) -> Iterator[Change]:
        """A copy of the line above, in which a name was changed in only some of its places."""
        if not self._place or hasattr(node, "body"):
            return
        above = _WORD.findall(self._definition.text(self._block[self._place - 1]))
        if len(words := _WORD.findall(self._text)) == len(above):
            for old, new in dict.fromkeys(zip(above, words, strict=True)):
                if old != new and old in words and new.isidentifier():
                    hint = f"This is like the line above. Look at each `{old}` that is left in it."
                    yield TELLING, hint, _with_names(self._text, {old: new})

    def _moves(self) -> Iterator[Change]:
        node, parent, place = self._node, self._parent, self._place
        indented = "Look at how far this line is indented: which block does it belong to?"
        rest = self._block[place:]
        for outer in [] if isinstance(parent, ast.FunctionDef) else self._outwards():
            hint = indented
            if isinstance(node, ast.Return) and isinstance(outer, LOOPS):
                hint = RETURN_IN_LOOP
            rank = LIKELY if node is self._block[-1] else PLAUSIBLE
            if place or not isinstance(parent, ast.If):  # Or the fault would be the condition's.
                yield rank, hint, self._moved(rest, outer.end_lineno, outer)
            if isinstance(outer, LOOPS) and isinstance(node, ast.Assign):
                hint = "This line is inside the loop, so it is done again in every round."
                yield LIKELY, hint, self._moved([node], outer.lineno - 1, outer)
        if place and (inner := self._last_block(self._block[place - 1])):
            # A whole loop is seldom misplaced, and its many more rounds can hide a slip above.
            ranks = (POSSIBLE, POSSIBLE) if isinstance(node, LOOPS) else (LIKELY, PLAUSIBLE)
            yield ranks[0], indented, self._moved([node], inner[-1].end_lineno, inner[-1])
            if deeper := self._last_block(inner[-1]):
                yield ranks[1], indented, self._moved([node], deeper[-1].end_lineno, deeper[-1])
        for loop in (n for n in rest[1:] if isinstance(n, LOOPS) and isinstance(node, ast.Assign)):
            hint = "This line is done only once, before the loop. Look at whether that is enough."
            # What the loop changes, and nothing after it reads, was likely meant for one round.
            read_later = {name for n in rest[rest.index(loop) + 1 :] for name in names_in(n)}
            names = names_in(node, ast.Store) or [ast.unparse(node.targets[0])]
            is_changed = any(n in names_in(loop, ast.Store) or changes(loop, n) for n in names)
            rank = TELLING if is_changed and read_later.isdisjoint(names) else PLAUSIBLE
            yield rank, hint, self._moved([node], loop.body[0].lineno - 1, loop.body[0])
        for distance, later in enumerate(rest[1:4]):
            # To put a step behind all that reads its result is only to drop it.
            read = {name for n in rest[distance + 2 :] for name in names_in(n)}
            is_dropped = not self._loop and _renewed(node) and not _renewed(node) & read
            if not isinstance(later, ast.Return) and not is_dropped:
                hint = f"Look at the order of this step and `{quoted(self._definition, later)}`."
                rank = (
                    LIKELY
                    if _renewed(node) & set(names_in(later))
                    else POSSIBLE
                    if distance
                    else PLAUSIBLE
                )
                yield rank, hint, self._moved([node], later.end_lineno, node)
        for earlier in self._block[max(0, place - 3) : max(0, place - 1)]:
            if not isinstance(node, ast.Return):
                hint = f"Look at the order of `{quoted(self._definition, earlier)}` and this step."
                rank = LIKELY if _renewed(earlier) & set(names_in(node)) else POSSIBLE
                yield rank, hint, self._moved([node], earlier.lineno - 1, node)
        if getattr(parent, "name", "") == "__init__" and isinstance(node, ast.Assign):
            hint = "This is set up once, when the object is made, so it outlasts each `fit`."
            methods = self._definition.parents[parent].body
            for fit in (m for m in methods if getattr(m, "name", "") == "fit"):
                if not isinstance(node.value, ast.Name | ast.Tuple):
                    yield TELLING, hint, self._moved([node], fit.body[0].lineno - 1, fit.body[0])

    def _outwards(self) -> Iterator[Any]:
        for outer in self._definition.around(self._node, ast.stmt):
            if isinstance(outer, ast.FunctionDef):
                return
            yield outer

    def _last_block(self, node: Any) -> list[Any]:
        return (node.orelse or node.body) if isinstance(node, (*LOOPS, ast.If)) else []

    def _moved(self, nodes: list[Any], after: int, level_with: Any) -> str:
        """The source with these statements after a line, and indented as another is."""
        lines, indent = list(self._definition.lines), indent_of(self._definition, level_with)
        first, last = nodes[0].lineno - 1, nodes[-1].end_lineno
        moved = "".join(indent + line.removeprefix(self._indent) for line in lines[first:last])
        lines[first:last] = [f"{self._indent}pass\n", *[""] * (last - first - 1)]
        lines.insert(after, moved)
        return "".join(lines)

    def _assign(self, node: ast.Assign) -> Iterator[Change]:
        target, value = ast.unparse(node.targets[0]), ast.unparse(node.value)
        if self._definition.kind(node.value) == "none" and called(node.value):
            yield LIKELY, GIVES_NONE.format(quoted(self._definition, node.value)), value
        if not isinstance(node.targets[0], ast.Name) or self._is_set_elsewhere(target):
            yield from self._accumulated(node, target, value)
        added_to = (n.target for n in ast.walk(self._parent) if isinstance(n, ast.AugAssign))
        if target in {ast.unparse(part).partition("[")[0] for part in added_to}:
            start = f"Look at what `{target}` holds before anything is added to it."
            yield LIKELY, start, f"{target} = 0.0 * ({value})"
        match node.targets[0]:
            case ast.Subscript(ast.Subscript(table, a), b) if self._has_a_table():
                hint = (
                    "This assigns to a copy: two pairs of brackets in a row never change a table."
                )
                whole, one, other = map(ast.unparse, (table, a, b))
                for rows, column in ((one, other), (other, one)):
                    yield LIKELY, hint, f"{whole}.loc[{rows}, {column}] = {value}"
            case ast.Subscript(ast.Name(name), key) if self._loop:
                hint = f"This replaces what `{name}` already holds for that key."
                forms = "{0}[{1}] = {0}.get({1}, 0) + {2}", "{0}.setdefault({1}, {2})"
                yield from (
                    (PLAUSIBLE, hint, f.format(name, ast.unparse(key), value)) for f in forms
                )
            case ast.Name(name) if name in unused(self._definition, node):
                yield LIKELY, f"`{name}` is set here, and never used.", f"self.{name} = {value}"

    def _accumulated(self, node: ast.Assign, target: str, value: str) -> Iterator[Change]:
        hint = f"This replaces `{target}`. Look at what should become of the value that it had."
        held = variables(self._definition, node).get(target, "")
        forms = ["{0} += {1}"] + (["{0}.append({1})"] if held in ("list", "") else [])
        forms += (
            ["{0} &= {1}", "{0} |= {1}"]
            if held in ("mask", "bool")
            else ["{0} -= {1}", "{0} *= {1}"]
        )
        rank = LIKELY if self._loop else POSSIBLE
        yield from ((rank, hint, form.format(target, value)) for form in forms)
        for pick in (f"{NUMPY}.maximum", f"{NUMPY}.minimum") if self._loop else ():
            yield PLAUSIBLE, hint, f"{target} = {pick}({target}, {value})"

    def _is_set_elsewhere(self, name: str) -> bool:
        nodes = ast.walk(function_of(self._definition, self._node) or self._node)
        stores = (n for n in nodes if not isinstance(getattr(n, "ctx", None), ast.Load))
        return sum(name == getattr(n, "id", getattr(n, "arg", "")) for n in stores) > 1

    def _has_a_table(self) -> bool:
        return "frame" in variables(self._definition, self._node).values()

    def _augassign(self, node: ast.AugAssign) -> Iterator[Change]:
        target, value = ast.unparse(node.target), ast.unparse(node.value)
        for other in OPERATORS.get(type(node.op), []):
            changed = ast.AugAssign(node.target, other(), node.value)
            yield LIKELY, "Look at the operator on this line.", ast.unparse(changed)
        yield LIKELY, f"Look at whether this should add to `{target}`.", f"{target} = {value}"
        if isinstance(node.target, ast.Subscript):
            owner, key = ast.unparse(node.target.value), ast.unparse(node.target.slice)
            hint = f"Look at what happens when `{owner}` does not hold this key yet."
            yield LIKELY, hint, f"{owner}.setdefault({key}, 0)\0{self._text}"
            picks = getattr(node.target.slice, "elts", [node.target.slice])
            if {self._definition.kind(pick) for pick in picks} & {"array", "list", "series"}:
                hint = "Where the index holds a position twice, this still changes it only once."
                how = "subtract" if isinstance(node.op, ast.Sub) else "add"
                yield TELLING, hint, f"{NUMPY}.{how}.at({owner}, {NUMPY}.s_[{key}], {value})"
        anew = ast.unparse(ast.BinOp(node.target, node.op, node.value))
        hint = (
            f"This changes `{target}` in place: it keeps its type, and its other names change too."
        )
        yield PLAUSIBLE, hint, f"{target} = {anew}"
        hint = f"Look at whether this adds one item to `{target}`, or several."
        yield PLAUSIBLE, hint, f"{target} += ({value},)"
        yield PLAUSIBLE, "Look at which end this adds to.", f"{target} = ({value}) + {target}"

    def _expr(self, node: ast.Expr) -> Iterator[Change]:
        value, quote = node.value, quoted(self._definition, node.value)
        match value:
            case ast.Call(ast.Name("print" | "display"), [*shown]) if shown:
                yield LIKELY, PRINTED, f"return {', '.join(map(ast.unparse, shown))}"
                yield LIKELY, PRINTED, f"return {ast.unparse(shown[-1])}"
                return
            case ast.Compare(left, [ast.Eq()], [right]):
                hint = "`==` compares, and assigns nothing."
                yield LIKELY, hint, f"{ast.unparse(left)} = {ast.unparse(right)}"
            case ast.Call(ast.Attribute(owner), keywords=options) if options:
                rest = [k for k in options if k.arg != "inplace"]
                hint = "`inplace=True` here changes a copy, or data that is not yours to change."
                call = ast.unparse(ast.Call(value.func, value.args, rest))
                if rest != options:
                    yield LIKELY, hint, f"{ast.unparse(owner)} = {call}"
        if self._definition.kind(value) != "none":
            rank = LIKELY if node is self._block[-1] else PLAUSIBLE
            yield rank, f"The result of `{quote}` is not returned.", f"return {self._text}"
            owners = [ast.unparse(n) for n in ast.walk(value) if isinstance(n, ast.Subscript)]
            for name in [*names_in(value), *owners]:
                yield LIKELY, DISCARDED.format(quote), f"{name} = {self._text}"

    def _return(self, node: ast.Return) -> Iterator[Change]:
        match node.value:
            case ast.Call(ast.Name("print"), [*_, shown]):
                yield LIKELY, PRINTED, f"return {ast.unparse(shown)}"
            case ast.Call(ast.Attribute(owner)) as call if self._definition.kind(call) == "none":
                hint = GIVES_NONE.format(quoted(self._definition, call))
                yield LIKELY, hint, f"{ast.unparse(call)}\0return {ast.unparse(owner)}"
            case None:
                for result in [*variables(self._definition, node), *self._context.results]:
                    yield PLAUSIBLE, "This `return` gives None.", f"return {result}"
        if self._loop:
            hint = RETURN_IN_LOOP
            yield from ((PLAUSIBLE, hint, leave) for leave in ("continue", "break"))

    def _break(self, node: ast.Break | ast.Continue) -> Iterator[Change]:
        other = "continue" if isinstance(node, ast.Break) else "break"
        yield LIKELY, "Look at whether this should end the loop, or only this round of it.", other

    _continue = _break

    def _if(self, node: ast.If) -> Iterator[Change]:
        text = self._text
        if text.startswith("elif"):
            hint = "This is tested only when the conditions above it are false."
            yield LIKELY, hint, text.removeprefix("el")
            return
        if self._place and isinstance(self._block[self._place - 1], ast.If):
            yield PLAUSIBLE, "This is tested even when the `if` above it was true.", f"el{text}"
        if not node.orelse:
            yield POSSIBLE, "Look at whether doing this once is enough.", f"while{text[2:]}"
            inner = f"\n{indent_of(self._definition, node.body[0])}"
            hint = "Look at this condition: does it let through all that it should, and no more?"
            yield PLAUSIBLE, hint, self._definition.text_with(self._node, {node.test: "True"})
            for first in (n for n in node.body[:1] if isinstance(n, ast.Assign) and self._loop):
                old, new = ast.unparse(first.targets[0]), ast.unparse(first.value)
                for test in (f"({new}) < ({old})", f"({new}) > ({old})"):
                    yield PLAUSIBLE, hint, self._definition.text_with(self._node, {node.test: test})
            for a, b in self._compared(node.test):
                hint = f"`{a}` is compared here, but is not brought up to date."
                yield PLAUSIBLE, hint, f"{text}{inner}{a} = {b}"

    def _compared(self, test: ast.expr) -> Iterator[tuple[str, str]]:
        """Each variable that a test compares, with what it is compared to."""
        for node in ast.walk(test):
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            for a, b in (sides, sides[::-1]) if len(sides) == 2 else ():
                if isinstance(a, ast.Name) and not isinstance(b, ast.Constant):
                    yield a.id, ast.unparse(b)
