"""The instructor's copy of a notebook."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from autograder.checks.running.source_code import bound_names, defined_functions

Role = Literal["answer", "test", "task", "locked", "free"]

LOADER_ID = "load_checks"
_SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def check_cell_id(exercise: str) -> str:
    return f"test_{exercise}"


def role_of(tags: Mapping[str, Any], kind: str) -> Role:
    """By nbgrader's metadata on a cell, and the cell's type."""
    if tags.get("solution"):
        return "answer"
    if tags.get("grade") and kind == "code":
        return "test"
    if tags.get("task") or tags.get("grade"):
        return "task"
    return "locked" if tags.get("locked") else "free"


@dataclass(frozen=True, eq=False)
class MasterCell:
    role: Role
    kind: str
    released: str
    """The text that students were given."""
    source: str
    """The text that counts, with its hidden tests or marking scheme."""
    id: str = ""
    grade_id: str = ""
    points: float | None = None
    exercise: str = ""
    """For a generated test cell, the declared exercise that it checks."""
    solution: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    in_header: bool = False
    """Whether it comes from the header or footer that all of a course's notebooks share."""

    @property
    def checksum(self) -> str:
        return self.metadata.get("nbgrader", {}).get("checksum", "")

    @property
    def is_instructors(self) -> bool:
        return self.role in ("test", "task", "locked")

    @property
    def bare_solution(self) -> str:
        """The instructor's answer, less the lines that mark where it begins and ends."""
        return _SOLUTION_MARKER.sub("", self.solution).strip()

    @cached_property
    def functions(self) -> frozenset[str]:
        """The functions that an answer cell asks for."""
        if self.role != "answer" or self.kind != "code":
            return frozenset()
        return defined_functions(self.released) or defined_functions(self.solution)

    @cached_property
    def names(self) -> frozenset[str]:
        """All that an answer cell is meant to define, variables too."""
        if self.role != "answer" or self.kind != "code":
            return frozenset()
        return bound_names(self.released) | bound_names(self.solution)


@dataclass(frozen=True)
class Master:
    """The instructor's copy of one notebook."""

    name: str
    cells: list[MasterCell]
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def file_name(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def has_hand_marks(self) -> bool:
        return any(cell.points is not None and cell.role != "test" for cell in self.cells)

    def gave(self, source: str) -> bool:
        """Whether a cell with this text holds no work: it is blank, or was released so."""
        return source.strip() in self._released

    @cached_property
    def _released(self) -> set[str]:
        return {cell.released.strip() for cell in self.cells} | {""}

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(name for cell in self.cells for name in cell.functions)
