"""Compare two copies of a notebook by what could be scored in them."""

import re
from collections.abc import Iterable

from autograder.checks.running.master import Master
from autograder.checks.running.match_cells import match_cells
from autograder.checks.running.student_cells import StudentCell

OWN_CELL = -1
"""In place of an answer cell's position: the student wrote in a cell of their own."""

_ADDED_BY_EXPORT = ("get_ipython()", "from IPython import get_ipython")
_PROSE_IN_QUOTES = re.compile(r'^r?""".*?"""', re.MULTILINE | re.DOTALL)


def work_in(cells: list[StudentCell], master: Master) -> list[object]:
    """What the student wrote that could be scored. Prose counts only where a person marks."""
    own = [cells[s] for s in _written(cells, master)]
    if master.has_hand_marks:
        return [(_lines(cell.source), cell.attachments) for cell in own]
    # An answer cell whose type was changed still runs.
    answers = {cell.grade_id for cell in master.cells if cell.role == "answer"}
    code = (_code_lines([c.source]) for c in own if c.kind == "code" or c.grade_id in answers)
    return [lines for lines in code if lines]


def answers_in(cells: list[StudentCell], master: Master) -> set[int]:
    """The positions of the master's answer cells that were filled in, and perhaps OWN_CELL."""
    identity = match_cells(cells, master).identity
    places = {identity.get(s, OWN_CELL) for s in _written(cells, master)}
    return {m for m in places if m == OWN_CELL or master.cells[m].role == "answer"}


def adds_code(script: list[StudentCell], texts: Iterable[str]) -> bool:
    """Whether a script has a line of code that these cells lack. An export of them has none."""
    code = _PROSE_IN_QUOTES.sub("", "\n".join(cell.source for cell in script))
    known = set(_code_lines(texts))
    return any(
        line not in known and not line.lstrip().startswith(_ADDED_BY_EXPORT)
        for line in _code_lines([code])
    )


def _written(cells: list[StudentCell], master: Master) -> list[int]:
    return [s for s, c in enumerate(cells) if not master.gave(c.source) and not c.untouched]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _code_lines(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in _lines(text) if not line.lstrip().startswith("#")]
