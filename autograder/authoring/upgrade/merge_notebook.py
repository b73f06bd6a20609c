"""Merge an instructor's edits into a newer notebook, as a student's answers are merged."""

from collections.abc import Iterable

from autograder.checks.handouts.documents import STAMP, Cell, Document, as_given, key, stamped
from autograder.checks.handouts.merging import merge
from autograder.store.material import cell_digest


def merge_edits(
    theirs: Document, new: Document, given: dict[str, str]
) -> tuple[Document, list[str]]:
    """`given` is the edition that theirs began as. Also returns the cells that both changed.

    A cell that the instructor deleted stays deleted.
    """
    present = {key(cell): cell_digest(cell) for cell in theirs["cells"]}
    there = {*present, *(name for name, was in given.items() if was in present.values())}
    wanted = [cell for cell in new["cells"] if key(cell) in there or key(cell) not in given]
    original = stamped(_boxed((name, was, {}) for name, was in given.items()), "")
    edited = _with_cells(theirs["cells"]) | {"metadata": {STAMP: {"cells": as_given(original)}}}
    merged = merge(edited, stamped(_with_cells(wanted), ""))
    cells = [box["cell"] for box in merged.document["cells"]]
    kept = {key(cell) for cell in cells} - {key(cell) for cell in new["cells"]}
    # A cell that was edited here and removed there may no longer fit its neighbours.
    contested = [*merged.contested, *(name for name in given if name in kept)]
    return new | {"cells": cells, "metadata": new["metadata"] | theirs["metadata"]}, contested


def _with_cells(cells: list[Cell]) -> Document:
    return _boxed((key(cell), cell_digest(cell), cell) for cell in cells)


def _boxed(cells: Iterable[tuple[str, str, Cell]]) -> Document:
    """A student's merge minds only text. With its digest for text, a cell's points count too."""
    boxes = [
        {"id": name, "cell_type": "raw", "source": digest, "metadata": {}, "cell": cell}
        for name, digest, cell in cells
    ]
    return {"cells": boxes, "metadata": {}, "nbformat_minor": 5}
