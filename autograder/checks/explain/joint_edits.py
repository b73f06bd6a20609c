"""Edits to several places at once, for one slip that shows in each of them."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from autograder.checks.explain import related_names
from autograder.checks.explain.definition import Definition, called
from autograder.checks.explain.edits import LIKELY, TELLING, Context, Edit, quoted
from autograder.checks.explain.expression_edits import AMONG_SOME, PLACES, expressions
from autograder.checks.explain.site import NUMPY, but

_AND_ELSEWHERE = "here and where else it is used."


def joint_edits(definition: Definition, _: Context) -> Iterator[Edit]:
    words, calls = defaultdict(list), defaultdict(list)
    for node in expressions(definition):
        if isinstance(node, ast.Constant) and node.value in related_names.WORDS:
            words[node.value].append(node)
        elif called(node):
            calls[called(node)].append(node)
        elif isinstance(node, ast.BinOp):
            yield from _operator_throughout(definition, node)
    for word, nodes in (item for item in words.items() if len(item[1]) > 1):
        yield from _renamed(definition, word, nodes[0], is_call=False)
    for name, uses in calls.items():
        if len(uses) > 1:
            yield from _renamed(definition, name, uses[0], is_call=True)
            yield from _with_an_option(definition, name, uses)
        for call in uses if name in PLACES else ():
            yield from _before_the_filter(definition, call)


def _renamed(definition: Definition, word: str, first: Any, is_call: bool) -> Iterator[Edit]:
    hint = f"Look at whether you need `{word}`, {_AND_ELSEWHERE}"
    use = rf"\b{word}(?=\()" if is_call else rf"(?<=['\"]){word}(?=['\"])"
    for other in (related_names.FUNCTIONS if is_call else related_names.WORDS).get(word, ()):
        source = re.sub(use, other, definition.source)
        yield Edit(definition, source, first.lineno, hint, LIKELY if is_call else TELLING, "")


def _operator_throughout(definition: Definition, node: ast.BinOp) -> Iterator[Edit]:
    """`^` for every power in the function, or `*` for every product of matrices in a line."""
    hint = f"Look at the operator in `{quoted(definition, node)}`, {_AND_ELSEWHERE}"
    source, count = "", 0
    if isinstance(node.op, ast.BitXor):
        source, count = re.subn(r"(?<=[\w)\] ])\^", "**", definition.source)
    elif isinstance(node.op, ast.Mult) and definition.kind(node) == "matrix":
        text, count = re.subn(r"(?<=[A-Za-z)\]] )\*(?= [A-Za-z(])", "@", definition.text(node))
        source = definition.with_text(node, text)
    if count > 1:
        yield Edit(definition, source, node.lineno, hint, LIKELY, "")


def _with_an_option(definition: Definition, name: str, calls: list[ast.Call]) -> Iterator[Edit]:
    outer = [call for call in calls if not set(definition.around(call, ast.Call)) & set(calls)]
    for key, _, value in (option.partition("=") for option in related_names.OPTIONS.get(name, ())):
        lacking = [call for call in outer if all(k.arg != key for k in call.keywords)]
        added = ast.keyword(key, ast.Name(value))
        texts = {c: ast.unparse(but(c, keywords=[*c.keywords, added])) for c in lacking}
        if len(texts) > 1:
            what = f"which axis `{name}` works along" if key == "axis" else f"`{name}`'s options"
            hint, source = f"Look at {what}, {_AND_ELSEWHERE}", definition.with_texts(texts)
            yield Edit(definition, source, lacking[0].lineno, hint, LIKELY, "")


def _before_the_filter(definition: Definition, call: ast.Call) -> Iterator[Edit]:
    """Positions in a variable that has been cut down to some of its items."""
    for node in ast.walk(definition.tree):
        match node:
            case ast.Assign([ast.Name(name)], ast.Subscript(ast.Name(whole), mask)):
                is_used = re.search(rf"\b{name}\b", definition.text(call))
                if name == whole and definition.kind(mask) == "mask" and is_used:
                    kept = f"_kept = {NUMPY}.flatnonzero({ast.unparse(mask)}); {ast.unparse(node)}"
                    texts = {node: kept, call: f"_kept[{definition.text(call)}]"}
                    hint = AMONG_SOME.format(quoted(definition, call))
                    source = definition.with_texts(texts)
                    yield Edit(definition, source, call.lineno, hint, TELLING, "")
