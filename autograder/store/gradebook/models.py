"""What the gradebook remembers of a homework and of each submission, beside nbgrader's rows."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Table, delete, insert

from autograder.files.hashing import digest


class Answer(BaseModel):
    """What a marker had before them. With no fields set, that is unknown."""

    work: str = ""
    """A hash of all that was handed in."""
    content: str = ""
    """A hash of the part that bears on this cell."""
    points: float | None = None

    def is_same(self, other: "Answer") -> bool:
        is_unchanged = self.work == other.work or self.content == other.content
        return is_unchanged and self.points == other.points


class MarkedCell(BaseModel):
    shown: Answer
    """What Formgrader has shown since the last run, and so what a new mark is for."""
    given_for: Answer = Answer()
    mark: tuple[float | None, float | None] = (None, None)
    """The score and extra credit by hand, as the last run found them."""
    changes: int = 0
    """How often a mark had been typed by then."""


class Memory(BaseModel):
    """Of one submission. It outlives unreadable work, and the removal of a cell."""

    cells: dict[str, MarkedCell] = {}
    handed_in: datetime | None = None
    timed_attempt: str = ""
    """The attempt for which course.toml gave that time, if it did."""
    timestamp: datetime | None = None
    extension: timedelta | None = None
    """These two are what we put in nbgrader's rows, to tell them from what nbgrader put there."""


class KeptMark(BaseModel):
    manual_score: float | None = None
    extra_credit: float | None = None
    manual_comment: str | None = None


class Standing(BaseModel):
    """As much of a record as it takes to explain a change."""

    score: float | None
    work: str
    cells: dict[str, float | None]
    by_hand: list[str]
    late_penalty: float


class Move(BaseModel):
    student: str
    before: float
    after: float | None
    reasons: list[str]


class State(BaseModel):
    """Of one homework."""

    released_source: str = ""
    """A hash of all that went into the last release."""
    proved: str = ""
    """A hash of all that the last release's proof rests on, if it found no fault."""
    outside_files: list[str] = []
    """The files outside its folder that its checks have been seen to read."""
    kept_marks: dict[str, dict[str, KeptMark]] = {}
    """Marks by hand on cells since removed, by student and key. They return with their cell."""
    rehearsed: str = ""
    """The basis on which the instructor's solution was last graded."""
    rehearsal_warnings: list[str] = []
    due: datetime | None = None
    """What we put in nbgrader's row, to tell it from what nbgrader put there."""
    reported: dict[str, Standing] = {}
    """The scores in the last report."""
    moves: list[Move] = []
    """From the last run in which a score moved."""
    roster: str = ""
    """A hash of the roster last given with this homework."""
    exported: str = ""
    """A hash of all that went into the last export."""
    last_scores: str = ""
    """The same hash for the last grading, so that a change withdraws the term's export."""
    held_back: list[str] = []
    """Those who had a final score then, and were not in the upload."""


def work_digest(input_hashes: dict[str, str], chosen: list[str]) -> str:
    return digest(sorted(input_hashes.items()), *chosen)


def put_row(db: Any, table: Table, **values: Any) -> None:
    """Add a row, in place of any with its key. The caller commits."""
    db.execute(delete(table).where(*(key == values[key.name] for key in table.primary_key)))
    db.execute(insert(table).values(values))
