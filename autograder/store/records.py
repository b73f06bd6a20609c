"""One record a submission, written last: what was graded, what was found, and its marks.

A cell is named by its key, "notebook/grade_id".
"""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from autograder.files.errors import CannotRun
from autograder.files.notebooks import cell_key
from autograder.files.writing import write_whole
from autograder.grading.doubts import Doubt
from autograder.store.course import Course
from autograder.store.gradebook.markings import RubricItem
from autograder.store.gradebook.models import Answer, work_digest
from autograder.store.homework import Homework

Status = Literal["graded", "needs-marking", "needs-attention", "missing"]
M = TypeVar("M", bound=BaseModel)


class Findings(BaseModel):
    """What running the work showed. It holds while the work and the basis stay the same."""

    basis: str = ""
    """A hash of all that it was graded against. Empty where another run might end otherwise."""
    confined: bool = True
    input_hashes: dict[str, str] = {}
    chosen: list[str] = []
    """The files that a person picked, where there were several versions."""
    imports: list[str] = []
    libraries: str = ""
    """A hash of the installed versions of what the work imports."""
    unreadable: str = ""
    """Why it has no scores, if it has none."""
    repairs: list[str] = []
    doubts: list[Doubt] = []
    mistakes: dict[str, list[str]] = {}
    causes: dict[str, list[str]] = {}
    """By exercise, the general kinds of slip that were found in it."""
    failures: dict[str, str] = {}
    """For each test that lost points, a hash of how it failed."""
    auto_scores: dict[str, float | None] = {}
    """None where a person must mark the cell."""
    points: dict[str, float] = {}
    unanswered: list[str] = []
    answer_hashes: dict[str, str] = {}
    """So that a mark given to an answer since replaced is noticed."""
    code: dict[str, str] = {}
    """Each code answer, with the student's own cells that follow it."""

    @property
    def work(self) -> str:
        return work_digest(self.input_hashes, self.chosen)

    def answer(self, key: str) -> Answer:
        return Answer(work=self.work, content=self.answer_hashes[key], points=self.points[key])


class Explanation(BaseModel):
    """How a person arrived at a score."""

    start: float | None = None
    """The points that the items add to. None where the score was set outright."""
    items: list[RubricItem] = []
    reason: str = ""
    """For a test cell, which has no comment."""


class NotebookMarks(BaseModel):
    """A notebook's marks as the gradebook has them, by grade_id."""

    scores: dict[str, float] = {}
    """A cell that awaits its mark has no entry."""
    by_hand: list[str] = []
    extra_credit: dict[str, float] = {}
    """It is part of the score."""
    comments: dict[str, str] = {}
    explanations: dict[str, Explanation] = {}
    late_penalty: float = 0
    awaits_marking: bool = False

    @property
    def total(self) -> float:
        return round(sum(self.scores.values()) - self.late_penalty, 6)


class Record(Findings):
    format: Literal[2, 3] = 3
    student: str
    name: str = ""
    """As the roster spells it."""
    status: Status
    score: float | None = None
    attention: str = ""
    """Why a person must look, in sentences for the instructor."""
    all_doubts: list[Doubt] = []
    """Those of the run, and those about its attempts, time and marks; settled ones too."""
    excused: bool = False
    not_named: bool = False
    """Whether it was set only for others. Work that came in all the same has no grade to export."""
    made_up_by: str = ""
    """The make-up whose score counts in its place. The student is then excused from this one."""
    marks: dict[str, NotebookMarks] = {}
    mark_again: list[str] = []
    lateness: str = ""
    """A sentence for student and instructor, if the work was late."""
    slipped_penalties: list[float] = []
    """What the late penalty would be with one slip day spent, with two, and so on."""
    intake_notes: list[str] = []
    handed_in: datetime | None = None
    timed_attempt: str = ""
    """The attempt for which course.toml gave that time, if it did."""
    extension: timedelta | None = None
    pages: dict[str, str] = {}
    """A hash of each file that was written to the student's feedback folder."""

    @property
    def has_feedback(self) -> bool:
        return bool(self.pages)

    @property
    def open_doubts(self) -> list[Doubt]:
        return [doubt for doubt in self.all_doubts if doubt.choice is None]

    @property
    def awaits_marking(self) -> bool:
        return any(marks.awaits_marking for marks in self.marks.values())

    @property
    def by_hand(self) -> list[str]:
        """The keys of the cells whose score a person set."""
        return [cell_key(nb, cell) for nb, marks in self.marks.items() for cell in marks.by_hand]

    @property
    def score_so_far(self) -> float:
        return round(sum(marks.total for marks in self.marks.values()), 6)

    @property
    def scores(self) -> dict[str, float]:
        """Each marked cell's score, by key, before any late penalty."""
        return {cell_key(nb, c): s for nb, m in self.marks.items() for c, s in m.scores.items()}

    @property
    def late_penalty(self) -> float:
        return round(sum(marks.late_penalty for marks in self.marks.values()), 6)


def read_record(homework: Homework, student: str) -> Record | None:
    return read_stored(homework.course, _path(homework, student), Record)


def write_record(homework: Homework, record: Record) -> None:
    write_stored(_path(homework, record.student), record)


def read_stored(course: Course, file: Path, shape: type[M], remedy: str = "delete") -> M | None:
    """Any model that is kept as a JSON file. One that cannot be made again must be restored."""
    try:
        return shape.model_validate_json(file.read_bytes()) if file.exists() else None
    except ValidationError:
        raise CannotRun(
            f"{course.shown(file)} is damaged or from a newer version. Upgrade, or {remedy} it."
        ) from None


def write_stored(file: Path, stored: BaseModel) -> None:
    write_whole(file, stored.model_dump_json(indent=1))


def draft_path(homework: Homework, student: str) -> Path:
    return homework.reports / "drafts" / f"{student}.json"


def _path(homework: Homework, student: str) -> Path:
    return homework.reports / "records" / f"{student}.json"
