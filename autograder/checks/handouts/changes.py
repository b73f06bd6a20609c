"""Say what a correction changed in a notebook, cell by cell."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from autograder.checks.handouts.documents import Cell, roles, source
from autograder.checks.running.master import LOADER_ID

_WORDS = re.compile(r"\s+|\w+|.")
_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
_CONTEXT = 24
"""How many words, spaces and signs are shown on each side of a change."""


@dataclass(frozen=True)
class CellChange:
    what: str
    """One of changed, added, removed, checks, and contested: the student changed it too."""
    number: int
    """Its place in the notebook, from 1."""
    heading: str
    pieces: list[tuple[str, str]]
    """The text, each piece marked "same", "old" or "new"."""


@dataclass(frozen=True)
class Note:
    """One thing to tell the student. A correction comes with the cells that it changed."""

    text: str
    changes: list[CellChange] = field(default_factory=list)


def describe_change(what: str, old: Cell | None, new: Cell | None, above: list[Cell]) -> CellChange:
    prose = [source(c) for c in (*above, *filter(None, [new])) if c["cell_type"] == "markdown"]
    heading = ["", *_HEADING.findall("\n".join(prose))][-1]
    if roles(new or old or {}).get("grade_id") == LOADER_ID:
        return CellChange("checks", len(above) + 1, "", [])
    before, after = (_WORDS.findall(source(cell)) if cell else [] for cell in (old, new))
    return CellChange(what, len(above) + 1, heading, _difference(before, after))


def _difference(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    pieces = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            pieces += [("old", "".join(before[i:j])), ("new", "".join(after[k:m]))]
            continue
        head = before[i : i + _CONTEXT] if i or k else []
        tail = before[max(i, j - _CONTEXT) : j] if j < len(before) or m < len(after) else []
        is_long = j - i > len(head) + len(tail)
        pieces.append(("same", "".join([*head, " … ", *tail] if is_long else before[i:j])))
    return [piece for piece in pieces if piece[1]]
