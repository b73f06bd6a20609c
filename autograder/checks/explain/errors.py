"""Tell an error, an endless loop or a warning in terms of the student's own lines."""

import ast
from collections.abc import Collection, Iterator
from typing import Any

from autograder.checks.explain.bench import Run
from autograder.checks.explain.definition import Definition, names_in
from autograder.checks.explain.edits import quoted
from autograder.checks.explain.instrument import span
from autograder.checks.verdict import Finding, Place

_MOST_VALUES = 7
_MEANINGS = {
    "RecursionError": "The calls never end: look at the case that should stop them.",
    "UnboundLocalError": "A variable is read before this call has given it a value.",
    "NameError": "A name is misspelt, or the line that defines or imports it has not run.",
}
_WARNINGS_THAT_MATTER = {
    "ChainedAssignmentError": "pandas warned that this changes a copy, and not the table itself.",
    "SettingWithCopyWarning": "pandas warned that this changes a copy, and not the table itself.",
    "RuntimeWarning": "This line gave a warning: {}.",
    "ComplexWarning": "This line gave a warning: {}.",
}


def where_it_raised(
    run: Run, definitions: dict[str, Definition], trusted: Collection[str]
) -> Iterator[Finding]:
    frames = [frame for frame in run.notes["frames"] if frame["name"] in definitions]
    error, text = str(run.notes.get("error"))[:50], "The error arose here."
    if len(frames) > 1:
        text = "These calls led to the error, which arose on the last line shown."
    if right := next((f["name"] for f in frames[1:] if f["name"] in trusted), None):
        frames = frames[: [frame["name"] for frame in frames].index(right)]
        text = f"`{right}` passes its own check, so look at what this call gives it."
    elif error in _MEANINGS:
        text = _MEANINGS[error]
    if frames:
        yield Finding(error, text, [_place(definitions[f["name"]], f) for f in frames])


def where_it_loops(run: Run, definitions: dict[str, Definition]) -> Iterator[Finding]:
    for frame in (f for f in run.notes["frames"] if f["name"] in definitions):
        definition = definitions[frame["name"]]
        loops = [
            node
            for node in ast.walk(definition.tree)
            if isinstance(node, ast.While | ast.For)
            and node.lineno <= frame["line"] <= (node.end_lineno or 0)
            and definition.reached.get(node.body[0].lineno, 0)
            > 30 * definition.reached[node.lineno]
        ]
        if loops:
            place = definition.place(loops[0].lineno, _values(names_in(loops[0]), frame["names"]))
            text = "It was still going round this loop. Look at what should end it."
            yield Finding("A loop that does not end", text, [place])
            return


def where_it_ended(run: Run, definitions: dict[str, Definition]) -> Iterator[Finding]:
    """The last resort: the line that gave the result, and what the variables held by then."""
    if not (ended := run.notes.get("ended")) or ended["name"] not in definitions:
        return
    definition = definitions[ended["name"]]
    statements = [n for n in ast.walk(definition.tree) if getattr(n, "lineno", 0) == ended["line"]]
    returns = [node for node in statements if isinstance(node, ast.Return)]
    names = [*(names_in(returns[0]) if returns else ()), *names_in(definition.tree, ast.Store)]
    place = definition.place(ended["line"], _values(names, ended["names"]))
    if not returns:
        text = "On this input, this was the last line to run, and no `return` came after it."
        yield Finding("No `return`", text, [place])
    else:
        text = "On this input, the result came from this line. Work these values out by hand."
        yield Finding("", text, [place])


def warnings_given(run: Run, definitions: dict[str, Definition]) -> Iterator[Finding]:
    """The first, since the others often follow from it."""
    for category, message, name, line in run.notes["warnings"]:
        if category in _WARNINGS_THAT_MATTER and name in definitions:
            text = _WARNINGS_THAT_MATTER[category].format(str(message)[:200].rstrip("."))
            yield Finding(category, text, [definitions[name].place(line)])
            return


def _place(definition: Definition, frame: dict[str, Any]) -> Place:
    nodes = [n for n in ast.walk(definition.tree) if isinstance(n, ast.expr | ast.stmt)]
    failing = next((n for n in reversed(nodes) if span(n) == frame["span"]), None)
    if isinstance(failing, ast.If | ast.While | ast.For):
        failing = failing.iter if isinstance(failing, ast.For) else failing.test
    on_the_line = [n for n in nodes if isinstance(n, ast.expr) and n.lineno == frame["line"]]
    operands = [failing, *ast.iter_child_nodes(failing)] if failing else []
    operands += [n.value for n in operands if isinstance(n, ast.Attribute | ast.keyword)]
    parts = [n for n in on_the_line if isinstance(n, ast.Name)]
    parts += [n for n in operands if isinstance(n, ast.expr) and not isinstance(n, ast.Tuple)]
    held = {quoted(definition, part): frame["parts"].get(span(part), "") for part in parts}
    held |= {name: value for name, value in frame["names"].items() if name in held}
    held.pop("self", None)
    return definition.place(frame["line"], _values(list(held), held))


def _values(names: list[str], held: dict[str, str]) -> list[str]:
    known = [name for name in dict.fromkeys(names) if held.get(name)]
    return [f"{name} is {str(held[name])[:300]}" for name in known[:_MOST_VALUES]]
