"""The files that lie beside a notebook when grading starts."""

import json
from typing import Any

from autograder.checks.running.master import Master
from autograder.checks.running.rebuild import Cell
from autograder.grading.assignment import Assignment
from autograder.sandbox.scratch import Files


def data_files(theirs: dict[str, bytes], assignment: Assignment) -> Files:
    """The student's files, under the instructor's versions of the data."""
    ours = {
        name: path
        for name, path in assignment.files.items()
        if name not in assignment.editable_files or name not in theirs
    }
    return theirs | ours


def notebook_file(master: Master, cells: list[Cell]) -> bytes:
    """A rebuilt notebook, in which the instructor's cells are as students were given them."""
    nodes = []
    for cell in cells:
        nodes += [_node("code", prelude) for prelude in cell.preludes if prelude]
        slot = cell.master
        source = slot.released if slot and slot.is_instructors else cell.source
        node = _node(cell.kind if cell.runs or cell.kind != "code" else "raw", source)
        nodes.append(node | {"metadata": slot.metadata if slot else {}})
    # From minor version 5 on, each cell would need an id.
    document = {"cells": nodes, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document, indent=1).encode()


def _node(kind: str, source: str) -> dict[str, Any]:
    node = {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}
    return node | {"execution_count": None, "outputs": []} if kind == "code" else node
