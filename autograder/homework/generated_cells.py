"""Name and read the cells that a release adds to a homework with declared checks."""

import base64
import zlib

from autograder.checks.running.master import LOADER_ID, Master

CLOSING_ID = "sum_up"
LOADER_IMPORT = "from autograder.checks import check, hint, load_checks"
SCREENED_LATER = "screened_later"
"""In the resources where the caller looks for leaks itself, and lists them all."""
EXAM = "exam"
"""In those resources, whether it is one. In the metadata of the released loader, that it was."""


def is_exam(masters: list[Master]) -> bool:
    cells = (cell for master in masters for cell in master.cells)
    return any(cell.grade_id == LOADER_ID and cell.metadata.get(EXAM) for cell in cells)


def packed_checks(master: Master) -> str:
    """The visible checks, as the released notebook carries them."""
    loaders = (cell.released for cell in master.cells if cell.grade_id == LOADER_ID)
    has_exercises = any(cell.exercise for cell in master.cells)
    return next(loaders).split('"""')[1] if has_exercises else ""


def as_json(packed: str) -> bytes:
    return zlib.decompress(base64.b64decode(packed))
