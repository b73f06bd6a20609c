"""Tell a typed-in answer from one worked out on a copy of the data that grading cannot vary."""

import ast
import re
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.checks.kinds.data import Version
from autograder.checks.running.source_code import Names, bound_names, names_in, statements

_LOADS = re.compile(r"^(load|read|fetch|open)(_|$)|^(loadtxt|genfromtxt|fromfile|datasets)$")
_Line = tuple[ast.stmt, Names]


def loads_other_data(wanted: set[str], sources: list[str], version: Version) -> str:
    """The start of a statement by which these names get data other than those varied, if any."""
    lines = [(line, names_in(line)) for source in sources for line in statements(source)]
    varied = {PurePosixPath(file).name for file in version.files}
    firsts = {
        next((i for i, (_, names) in enumerate(lines) if variable in names.bound), -1)
        for variable, *_ in version.swaps
    }
    # Such as `wine` in `X = wine.data`, which stays as it is when `X` is varied.
    origins = {i for first in firsts - {-1} for i in behind(lines[first][1].read, lines[:first])}
    reading_ours = {
        i
        for i, (_, names) in enumerate(lines)
        if varied & {PurePosixPath(text).name for text in names.strings}
    }
    # Such as `penguins` in `birds = penguins().dropna()`.
    loaders = {
        _called(call)[-1]
        for place in origins | firsts - {-1}
        for call in _calls(lines[place][0])
        if all(isinstance(given, ast.Constant) for given in call.args)
        and _called(call)[0] in _imported(lines)
    }
    for place in behind(wanted, lines, firsts | reading_ours):
        line, names = lines[place]
        words = {word for call in _calls(line) for word in _called(call)}
        loads = words & loaders or any(map(_LOADS.search, words))
        if not names.is_import and (place in origins or loads):
            return ast.unparse(line).partition("\n")[0][:80]
    return ""


def drawn_from(name: str, sources: list[str]) -> set[str]:
    """What the calls in a figure's cell and below it read. They seldom name the figure itself."""
    first = max((i for i, s in enumerate(sources) if name in bound_names(s)), default=len(sources))
    calls = (line for s in sources[first:] for line in statements(s) if isinstance(line, ast.Expr))
    return {read for line in calls for read in names_in(line).read}


def _calls(line: ast.stmt) -> list[ast.Call]:
    return [node for node in ast.walk(line) if isinstance(node, ast.Call)]


def _called(call: ast.Call) -> list[str]:
    """The parts of a dotted name such as `datasets.penguins`, as far back as they go."""
    parts, node = list[str](), call.func
    while isinstance(node, ast.Attribute):
        parts, node = [node.attr, *parts], node.value
    return [node.id if isinstance(node, ast.Name) else "", *parts]


def _imported(lines: list[_Line]) -> set[str]:
    return {bound for _, names in lines if names.is_import for bound in names.bound}


def behind(wanted: set[str], lines: list[_Line], ends: Collection[int] = ()) -> list[int]:
    """The statements that these names rest on, last first, short of the `ends`."""
    modules, wanted, found = _imported(lines), set(wanted), []
    for place in reversed(range(len(lines))):
        line, names = lines[place]
        # A call that is given a figure's axes draws on them.
        touched = names.changed | (names.read if isinstance(line, ast.Expr) else set())
        if wanted & (names.bound | touched - modules):
            wanted -= names.bound if isinstance(line, ast.Assign) else set()
            if place not in ends:
                wanted |= names.read | names.read_when_called
                found.append(place)
    return found
