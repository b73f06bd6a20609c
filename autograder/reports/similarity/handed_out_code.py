"""The code that every student was given: the homework as released, the lessons and course_lib."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.files.layout import our_packages
from autograder.files.litter import files_in
from autograder.files.notebooks import skim_cells
from autograder.grading.assignment import Assignment
from autograder.reports.similarity.fingerprints import GIVEN_RUN, fingerprints, shape_of

_FENCE = re.compile(r"^[ \t]*```.*\n", re.MULTILINE)


def teaching_files(root: Path) -> list[Path]:
    """The solutions to the lessons' exercises are part of course_lib."""
    files = (file for folder in (root / "lectures", our_packages()[1]) for file in files_in(folder))
    return sorted(file for file in files if file.suffix in (".ipynb", ".py"))


def code_in_file(file: Path) -> list[str]:
    try:
        content = file.read_bytes()
    except OSError:  # No student could read it either.
        return []
    if file.suffix == ".py":
        return [content.decode("utf-8-sig", "replace")]
    return [code for cell in skim_cells(content) for code in _code_in(cell.kind, cell.source)]


def released_code(assignment: Assignment) -> list[str]:
    cells = (cell for master in assignment.notebooks for cell in master.cells)
    modules = (file for _, file in sorted(assignment.files.items()) if file.suffix == ".py")
    return [
        *(code for cell in cells for code in _code_in(cell.kind, cell.released)),
        *(code for file in modules for code in code_in_file(file)),
    ]


def fingerprints_in(pieces: Iterable[str]) -> set[int]:
    return {found for code in pieces for found in fingerprints(shape_of(code), GIVEN_RUN)}


def _code_in(kind: str, text: str) -> Iterator[str]:
    if kind == "code":
        yield text
    else:
        yield from map(textwrap.dedent, _FENCE.split(f"{text}\n")[1::2])
