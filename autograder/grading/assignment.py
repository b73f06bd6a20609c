"""An assignment as the grader needs it: the instructor's cells, data files and checks."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from autograder.checks.cases import Check, draw_examples
from autograder.checks.exercise import Exercise
from autograder.checks.running.master import Master, MasterCell
from autograder.checks.running.source_code import worth_preloading
from autograder.sandbox.limits import Limits

FOR_COMPLETION = "graded_for_completion"
"""In a notebook's metadata, it marks a lesson that was made a homework."""


@dataclass(frozen=True)
class Declared:
    exercise: Exercise
    visible: Check
    hidden: Check = field(repr=False)
    _examples: dict[str, Check] = field(default_factory=dict, init=False, repr=False, compare=False)

    def examples(self, title: str) -> Check:
        """Small cases of one group, drawn when a submission first needs them."""
        if title not in self._examples:
            drawn = draw_examples(self.exercise, tuple(self.visible.banned), only=title)
            groups = [group for group in drawn.groups if group.title == title]
            self._examples[title] = replace(drawn, groups=groups)
        return self._examples[title]


class Teaching(NamedTuple):
    """What the reports say of an exercise."""

    lesson: str
    advice: dict[str, str]
    """For each named mistake."""


@dataclass(frozen=True)
class Assignment:
    name: str
    notebooks: list[Master]
    limits: Limits
    files: dict[str, Path] = field(default_factory=dict)
    """The instructor's data files, by path relative to the notebooks."""
    editable_files: frozenset[str] = frozenset()
    """Files of which a student's version is used, if one was handed in."""
    shared_folders: tuple[Path, ...] = ()
    """Further folders that students' code may read."""
    ignored_stderr: str = ""
    """A regular expression. What matches it on stderr fails no test."""
    teaching: dict[str, Teaching] = field(default_factory=dict)
    """By the exercise's name."""
    exercises: list[Exercise] = field(default_factory=list)
    """In an outline, this and `withheld` may be empty. Loading takes a second, for the imports."""
    seed: str = field(default="", repr=False)
    """What the hidden inputs are drawn from."""
    declared: dict[str, Declared] = field(default_factory=dict)
    """Empty until the checks are drawn, which only running work calls for."""
    basis: str = ""
    """A hash of all that a score depends on, other than the work."""
    withheld: dict[str, list[str]] = field(default_factory=dict)
    linked_folders: tuple[str, ...] = ()
    """Links to folders that lie among the data files. They are not followed."""

    @property
    def cells(self) -> list[MasterCell]:
        return [cell for master in self.notebooks for cell in master.cells]

    @property
    def code_cells(self) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def is_for_completion(self) -> bool:
        return any(master.metadata.get(FOR_COMPLETION) for master in self.notebooks)

    @property
    def max_score(self) -> float:
        return sum(cell.points or 0 for cell in self.cells)

    @property
    def preload(self) -> list[str]:
        """The slow imports among those of the instructor's notebooks."""
        return worth_preloading(cell.solution or cell.source for cell in self.code_cells)
