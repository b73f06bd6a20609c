"""A cell of a student's notebook: its text, type and identity, whichever editor saved it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.checks.running.source_code import bound_names, defined_functions


class Unreadable(Exception):
    """The message finishes a sentence that starts with the file's name."""


@dataclass(frozen=True, eq=False)
class StudentCell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    checksum: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)
    is_test: bool = False
    untouched: bool = False
    """Whether it is as some release gave it, be that an earlier one than today's."""

    @cached_property
    def functions(self) -> frozenset[str]:
        return defined_functions(self.source) if self.kind == "code" else frozenset()

    @cached_property
    def names(self) -> frozenset[str]:
        return bound_names(self.source) if self.kind == "code" else frozenset()


def student_cell(cell: Any) -> StudentCell:
    lines = cell.get("source", "") if isinstance(cell, dict) else None
    lines = [lines] if isinstance(lines, str) else lines
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise Unreadable("has a cell whose text is damaged")
    metadata = field_of(cell, "metadata", dict)
    nbgrader = field_of(metadata, "nbgrader", dict)
    # JSON can spell half a surrogate pair, which no file or database can hold.
    source = "".join(lines).replace("\r\n", "\n").encode(errors="replace").decode()
    return StudentCell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=source,
        id=field_of(cell, "id", str) or field_of(metadata, "id", str),
        grade_id=field_of(nbgrader, "grade_id", str),
        checksum=field_of(nbgrader, "checksum", str),
        attachments=field_of(cell, "attachments", dict),
        is_test=bool(nbgrader.get("grade") and not nbgrader.get("solution")),
        untouched=_fits_checksum(source + field_of(cell, "cell_type", str), nbgrader),
    )


def _fits_checksum(text_and_type: str, nbgrader: dict[str, Any]) -> bool:
    """nbgrader stamps each cell that it releases with an MD5 of its text, type and role."""
    grade, solution = bool(nbgrader.get("grade")), bool(nbgrader.get("solution"))
    locked = not solution and (grade or bool(nbgrader.get("locked")))
    try:
        points = float(nbgrader["points"]) if grade else ""
        stamped = f"{text_and_type}{grade}{solution}{locked}{nbgrader['grade_id']}{points}".encode()
        return bool(hashlib.md5(stamped, usedforsecurity=False).hexdigest() == nbgrader["checksum"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return False


def field_of(holder: Any, key: str, kind: type) -> Any:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()
