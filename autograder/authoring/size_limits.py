"""Refuse a notebook that the grader would find too large when it comes back answered."""

import json
from collections.abc import Iterator

from autograder.authoring.staging import Staged
from autograder.checks.packing import pack, unpack
from autograder.checks.running.master import Master
from autograder.checks.running.student_cells import Unreadable
from autograder.grading.handed_in.read_cells import read_cells
from autograder.homework.generated_cells import packed_checks
from autograder.homework.sources import read_notebook
from autograder.sandbox.limits import MB, Limits

_ROOM = 0.05
"""The share of the limit on text that is kept for what a student writes."""


def size_faults(staged: Staged, limits: Limits) -> Iterator[str]:
    for master in staged.masters:
        notebook = read_notebook(file := staged.folder / master.file_name)
        answers = "".join(cell.solution for cell in master.cells)
        room = "#" * int(_ROOM * limits.notebook_text_mb * MB)
        notebook.cells.append({"cell_type": "code", "source": answers + room})
        try:
            read_cells(file.name, json.dumps(notebook).encode(), limits)
        except Unreadable as reason:
            yield (
                f"With answers in it, {file.name} {reason}, so nobody's work could be graded. "
                f"Its largest part is {_largest_part(master)}. Make it smaller, or raise the limit "
                "in course.toml."
            )


def _largest_part(master: Master) -> str:
    packed = packed_checks(master)
    sizes = {
        f"cell {number}": len(cell.released.replace(packed, "")) + len(str(cell.attachments))
        for number, cell in enumerate(master.cells, start=1)
    }
    for check in unpack(packed) if packed else ():
        sizes[f"the visible inputs and results of the exercise {check.name}"] = len(pack([check]))
    return max(sizes, key=sizes.__getitem__)
