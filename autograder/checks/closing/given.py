"""The notebook as it was given out, and the time that grading allows it."""

from dataclasses import dataclass, replace

from autograder.checks.handouts.documents import STAMP, Cell, Document, roles, source
from autograder.checks.running.master import Master, MasterCell, role_of
from autograder.checks.running.times import TimeLimits


@dataclass(frozen=True)
class Given:
    master: Master
    limits: TimeLimits


def from_handout(handout: Document) -> Given:
    limits = TimeLimits(**handout["metadata"][STAMP].get("limits", {}))
    return Given(Master("", list(map(_master_cell, handout["cells"]))), limits)


def from_own_copy(copy: Document) -> Given:
    """Outside a kit, only the copy's own metadata tells which cells were given."""
    cells: dict[str, MasterCell] = {}
    for cell in map(_master_cell, copy["cells"]):
        if cell.role == "answer":
            cell = replace(cell, released="", kind="code" if cell.points is None else cell.kind)
        if cell.role != "free":
            cells.setdefault(cell.grade_id, cell)
    return Given(Master("", list(cells.values())), TimeLimits())


def _master_cell(cell: Cell) -> MasterCell:
    tags, text = roles(cell), source(cell)
    role = role_of(tags, cell["cell_type"])
    return MasterCell(
        role=role,
        kind=cell["cell_type"],
        released=text,
        source=text,
        id=cell.get("id", ""),
        grade_id=tags.get("grade_id", "") if role != "free" else "",
        points=tags.get("points", 0) if tags.get("grade") or tags.get("task") else None,
    )
