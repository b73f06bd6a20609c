"""Positions among some items, such as `argmin` gives, that are taken for positions among others."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.checks.explain.definition import Definition, called, names_in
from autograder.checks.explain.edits import LIKELY, PLAUSIBLE, TELLING, Edit, quoted, variables
from autograder.checks.explain.site import NUMPY

CAUSE = "A position among the wrong items"
_PLACES = {"argmin", "argmax", "argsort", "nanargmin", "nanargmax", "argpartition", "index"}
_PLACES |= {"flatnonzero", "nonzero", "where", "unravel_index"}
_PASSING_ON = {"int", "list", "array", "asarray", "sorted", "tolist", "item"}
_AMONG_SOME = (
    "`{}` gives positions in what it is given. "
    "Look at whether those are the row numbers or labels that they are taken for."
)


def position_edits(definition: Definition) -> Iterator[Edit]:
    """Look each position up in whatever may list the items that it counts."""
    for node in _places(definition):
        hint, text = _AMONG_SOME.format(quoted(definition, node)), definition.text(node)
        for rank, items, before in _listings(definition, node):
            listed = f"{NUMPY}.asarray(list({items}))"
            found = f"{listed}[{text}]"
            if definition.kind(node) == "tuple":
                found = f"tuple({listed}[_p] for _p in {text})"
            source = definition.with_texts({**before, node: found})
            yield Edit(definition, source, node.lineno, hint, rank, CAUSE)


def misplaced(definition: Definition) -> Iterator[tuple[Any, str]]:
    """Where a position was seen to pick from more items than it was found among."""
    for place in _places(definition):
        is_method = definition.kind(getattr(place.func, "value", place)) != "module"
        among = getattr(place.func, "value", None) if is_method else next(iter(place.args), None)
        for use, whole, axis in _uses(definition, place) if among else ():
            if counts := _miscount(definition, among, whole, axis):
                text = (
                    f"`{quoted(definition, place)}` counts positions among {counts[0]} items "
                    f"here, but `{quoted(definition, use)}` picks with them from {counts[1]}. "
                    "Look at whether the two are numbered alike."
                )
                yield place, text
                return


def _miscount(definition: Definition, among: Any, whole: Any, axis: int) -> tuple[int, int] | None:
    spells = definition.shapes(among)
    for _, when, shape in definition.shapes(whole):
        if among.lineno == whole.lineno:  # In `a[b.argmin()]`, `a` is worked out first.
            then = [sides for _, last, sides in spells if last > when][:1]
        else:
            then = [sides for first, _, sides in spells if first < when][-1:]
        if then and len(then[0]) == 1 and axis < len(shape) and 0 < then[0][0] < shape[axis]:
            return then[0][0], shape[axis]
    return None


def _places(definition: Definition) -> Iterator[Any]:
    calls: Iterator[Any] = (n for n in ast.walk(definition.tree) if called(n) in _PLACES)
    return (n for n in calls if definition.kind(n) and (called(n) != "where" or len(n.args) == 1))


def _listings(definition: Definition, call: Any) -> Iterator[tuple[int, str, dict[Any, str]]]:
    """A rank, the items as code, and any change that is needed to keep them."""
    for node in _sources(definition, call):
        if isinstance(node, ast.ListComp) and len(node.generators) == 1:
            yield TELLING, ast.unparse(ast.ListComp(node.generators[0].target, node.generators)), {}
        elif isinstance(node, ast.Subscript):
            for mask in (pick for pick in _picks(node) if definition.kind(pick) == "mask"):
                kept, line = f"{NUMPY}.flatnonzero({ast.unparse(mask)})", definition.parents[node]
                if isinstance(line, ast.Assign):  # What the mask is made of may be set anew.
                    yield TELLING, "_kept", {line: f"_kept = {kept}; {definition.text(line)}"}
                else:
                    yield TELLING, kept, {}
    for name, held in variables(definition, call).items():
        if held in ("array", "list", "index", "dict"):
            yield LIKELY, name, {}
        elif held in ("mask", "series", "frame"):
            items = f"{NUMPY}.flatnonzero({name})" if held == "mask" else f"{name}.index"
            yield PLAUSIBLE, items, {}


def _sources(definition: Definition, node: Any) -> list[Any]:
    """Every part of an expression, and of what its variables were worked out from."""
    lines = [n for n in ast.walk(definition.tree) if isinstance(n, ast.Assign)]
    parts, names = list(ast.walk(node)), set(names_in(node))
    for line in sorted(lines, key=lambda line: -line.lineno):
        if line.lineno < node.lineno and names & set(names_in(line.targets[0], ast.Store)):
            parts += ast.walk(line.value)
            names.update(names_in(line.value))
    return parts


def _uses(definition: Definition, node: Any, depth: int = 3) -> Iterator[tuple[Any, Any, int]]:
    """The subscripts that these positions reach: each with what it picks from, and the axis."""
    parent = definition.parents[node]
    use = definition.parents[parent] if isinstance(parent, ast.Tuple | ast.Attribute) else parent
    if isinstance(use, ast.Subscript) and node in _picks(use):
        whole: Any = use.value
        if getattr(whole, "attr", "") == "iloc":
            yield use, whole.value, _picks(use).index(node)
        elif definition.kind(whole) in ("list", "array", "matrix", "index"):
            yield use, whole, _picks(use).index(node)
    elif isinstance(use, ast.Subscript) or called(use) in _PASSING_ON:
        yield from _uses(definition, use, depth)
    elif depth and (holder := _holder(parent)):
        names = [n for n in ast.walk(definition.tree) if isinstance(n, ast.Name) and n.id == holder]
        reads = [name for name in names if isinstance(name.ctx, ast.Load)]
        if len(names) - len(reads) == 1:  # Set again, it may have been put right.
            for read in reads:
                yield from _uses(definition, read, depth - 1)


def _holder(node: ast.AST) -> str:
    """The variable that a line puts its value into, or ""."""
    match node:
        case ast.Assign([ast.Name(name)]) | ast.For(ast.Name(name)):
            return name
        case ast.comprehension(ast.Name(name)) | ast.Call(ast.Attribute(ast.Name(name), "append")):
            return name
    return ""


def _picks(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
