"""Tell an error, an endless loop or a warning in terms of the student's own lines."""

import ast
import re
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
    "NameError": "This name is not known here: look at its spelling, and at where it is set.",
}
_COPY_WARNINGS = dict.fromkeys(
    ("ChainedAssignmentError", "SettingWithCopyWarning"),
    "pandas warned that this changes a copy, and not the table itself.",
)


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
    rounds = (
        n.target for n in ast.walk(definition.tree) if isinstance(n, ast.For | ast.comprehension)
    )
    stale = {name for target in rounds for name in names_in(target, ast.Store)}
    names = [name for name in names_in(definition.tree, ast.Store) if name not in stale]
    names = [*(names_in(returns[0]) if returns else ()), *names]
    place = definition.place(ended["line"], _values(names, ended["names"]))
    if not returns:
        text = "On this input, this was the last line to run, and no `return` came after it."
        yield Finding("No `return`", text, [place])
    else:
        text = "To trace it by hand: on this input it returned here, with these values."
        yield Finding("", text, [place])


def where_it_began(definition: Definition, line: int, held: dict[str, str], entry: str) -> Finding:
    """The line that gave an entry its value."""
    place = _in_its_round(definition, line, held)
    text = f"To trace it by hand: {entry} got its value here, and kept it."
    text += " The values are from just before." if place.values else ""
    return Finding("", text, [place])


def where_it_turned(
    definition: Definition, node: Any, made: dict[str, Any], is_whole: bool
) -> Finding:
    what = "the result" if is_whole else "a wrong entry"
    text = f"On this input {what} comes right if, just once, `{quoted(definition, node)}` is "
    text += f"{str(made['words'])[:80]}. The cause may be on this line, or in what leads to it."
    return Finding("", text, [_in_its_round(definition, node.lineno, made["names"])])


def _in_its_round(definition: Definition, line: int, held: dict[str, str]) -> Place:
    """A line, with its variables and the round of each loop."""
    here = [n for n in ast.walk(definition.tree) if isinstance(n, ast.expr) and n.lineno == line]
    loops = definition.around(here[0], ast.For) if here else ()
    names = [name for loop in loops for name in names_in(loop.target, ast.Store)][::-1]
    names += [name for node in here for name in names_in(node) if name != "self"]
    # A comprehension's variable is not the function's of the same name.
    inner = (n for node in here for n in ast.walk(node) if isinstance(n, ast.comprehension))
    hidden = {name for n in inner for name in names_in(n.target, ast.Store)}
    return definition.place(line, _values([name for name in names if name not in hidden], held))


def warnings_given(
    run: Run, definitions: dict[str, Definition], has_new_gaps: bool
) -> Iterator[Finding]:
    """numpy's warnings are often harmless. They matter when the result has NaN, and should not."""
    for category, message, places in run.notes["warnings"]:
        text = _COPY_WARNINGS.get(category)
        if category == "RuntimeWarning" and has_new_gaps:
            text = f"This line gave a warning: {str(message)[:200].rstrip('.')}."
        if text:
            yield from _at_the_first(places, definitions, category, text)


def first_gap(run: Run, definitions: dict[str, Definition]) -> Iterator[Finding]:
    """For an input with no missing values, and a result that should have none."""
    text = "The input has no missing values. The first NaN appears on this line."
    for found in _at_the_first(
        run.notes.get("first_gap", ()), definitions, "NaN from nowhere", text
    ):
        if not re.search(r"\bnan\b|\bNone\b|empty", found.places[0].code, re.IGNORECASE):
            yield found


def _at_the_first(
    places: list[Any], definitions: dict[str, Definition], kind: str, text: str
) -> Iterator[Finding]:
    for name, line in [place for place in places if place[0] in definitions][:1]:
        yield Finding(kind, text, [definitions[name].place(line)])


def _place(definition: Definition, frame: dict[str, Any]) -> Place:
    nodes = [n for n in ast.walk(definition.tree) if isinstance(n, ast.expr | ast.stmt)]
    failing = next((n for n in reversed(nodes) if span(n) == frame["span"]), None)
    if isinstance(failing, ast.If | ast.While | ast.For):
        failing = failing.iter if isinstance(failing, ast.For) else failing.test
    on_the_line = [n for n in nodes if isinstance(n, ast.expr) and n.lineno == frame["line"]]
    operands = [failing, *ast.iter_child_nodes(failing)] if failing else []
    operands += [n.value for n in operands if isinstance(n, ast.Attribute | ast.keyword)]
    parts: list[ast.expr] = [n for n in on_the_line if isinstance(n, ast.Name)]
    parts += [n for n in operands if isinstance(n, ast.expr) and not isinstance(n, ast.Tuple)]
    held = {quoted(definition, part): frame["parts"].get(span(part), "") for part in parts}
    held |= {name: value for name, value in frame["names"].items() if name in held}
    held.pop("self", None)
    return definition.place(frame["line"], _values(list(held), held))


def _values(names: list[str], held: dict[str, str]) -> list[str]:
    known = [name for name in dict.fromkeys(names) if held.get(name)]
    return [f"{name} is {str(held[name])[:300]}" for name in known[:_MOST_VALUES]]
