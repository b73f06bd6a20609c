"""Carry a student's work into a corrected notebook, a whole cell at a time."""

from dataclasses import dataclass
from uuid import uuid4

from autograder.checks.handouts.changes import CellChange, describe_change
from autograder.checks.handouts.documents import (
    STAMP,
    Cell,
    Document,
    as_given,
    fingerprint,
    key,
    roles,
)


@dataclass(frozen=True)
class Merged:
    document: Document
    contested: list[str]
    """The cells that the student and the correction both changed. The student's text is kept."""
    changes: list[CellChange]


def merge(theirs: Document, handout: Document) -> Merged:
    """The handout's cells in its order, with all that the student typed."""
    before, now = as_given(theirs), as_given(handout)
    places = _places(theirs["cells"], before, now)

    def is_untouched(cell: Cell, name: str) -> bool:
        if name in before:
            return fingerprint(cell) in (before[name], now.get(name))
        # This copy lost its stamp, or came by another way than the kit.
        return fingerprint(cell) == now.get(name) or _is_read_only(cell)

    # A cell of the student's own stays just above the given cell that it stood above.
    kept: dict[str, tuple[list[Cell], Cell]] = {}
    own: list[Cell] = []
    removed: list[CellChange] = []
    for position, cell in enumerate(theirs["cells"]):
        name = places.get(position)
        if name is None:
            own.append(_as_own(cell) if key(cell) in now else cell)
        elif name in now:
            kept[name], own = (own, cell), []
        elif not is_untouched(cell, name):
            own.append(_as_own(cell))
        else:
            removed.append(describe_change("removed", cell, None, theirs["cells"][:position]))

    cells: list[Cell] = []
    contested, changes = [], []
    for given in handout["cells"]:
        name = key(given)
        is_new = name not in kept and name not in before
        above, cell = kept.pop(name, ([], given))
        cells += above
        if is_new:
            changes.append(describe_change("added", None, given, cells))
        if fingerprint(cell) == fingerprint(given):
            cells.append(given | {k: cell[k] for k in ("outputs", "execution_count") if k in cell})
        elif is_untouched(cell, name):
            changes.append(describe_change("changed", cell, given, cells))
            cells.append(given)
        elif before.get(name, now.get(name)) == now.get(name):
            cells.append(_in_place_of(given, cell))
        else:
            contested.append(name)
            changes.append(describe_change("contested", None, given, cells))
            is_ours = _is_read_only(given)
            cells += [_as_own(cell), given] if is_ours else [_in_place_of(given, cell)]
    cells += [cell for above, last in kept.values() for cell in (*above, last)] + own
    metadata = theirs["metadata"] | {STAMP: handout["metadata"][STAMP]}
    document = _with_valid_ids(handout | {"cells": cells, "metadata": metadata})
    return Merged(document, contested, changes + removed)


def _places(cells: list[Cell], before: dict[str, str], now: dict[str, str]) -> dict[int, str]:
    """Which given cell each of the student's is, by position. Of two copies, the first is it."""
    by_text = {text: name for name, text in (*before.items(), *now.items())}
    positions: dict[str, int] = {}
    for position, cell in enumerate(cells):
        if key(cell) in before or key(cell) in now or roles(cell).get("grade_id"):
            positions.setdefault(key(cell), position)
    for position, cell in enumerate(cells):
        if position not in positions.values() and fingerprint(cell) in by_text:
            positions.setdefault(by_text[fingerprint(cell)], position)
    return {position: name for name, position in positions.items()}


def _is_read_only(cell: Cell) -> bool:
    return cell.get("metadata", {}).get("editable") is False


def _in_place_of(given: Cell, cell: Cell) -> Cell:
    return cell | {field: given[field] for field in ("id", "metadata") if field in given}


def _as_own(cell: Cell) -> Cell:
    return {field: value for field, value in cell.items() if field != "id"} | {"metadata": {}}


def _with_valid_ids(document: Document) -> Document:
    """Format 4.5 wants an id on each cell, each unlike the rest, and older formats want none."""
    seen: set[str] = set()
    cells = [dict(cell) for cell in document["cells"]]
    for cell in cells:
        name = cell.pop("id", None)
        if document["nbformat_minor"] >= 5:
            cell["id"] = name if name and name not in seen else uuid4().hex[:8]
            seen.add(cell["id"])
    return document | {"cells": cells}
