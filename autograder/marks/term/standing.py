"""Where each student stands in the term: each homework's entry, and the total."""

from dataclasses import dataclass
from typing import Literal

from autograder.grading.assignment import Assignment
from autograder.marks.term.best_total import Total, best_total
from autograder.marks.term.weighting import Weighting
from autograder.store.records import Record


@dataclass(frozen=True)
class Entry:
    """One student's result on one homework."""

    status: Literal["graded", "missing", "excused", "awaited"]
    shares: tuple[float, ...] = ()
    """Of its points, with no slip day spent, with one, and so on. Empty if it does not count."""
    awaits: str = ""
    """What must happen first, such as "a mark"."""
    made_up_by: str = ""
    record: Record | None = None

    @property
    def so_far(self) -> float | None:
        """The score of work that awaits its marks. It is shown, and does not count."""
        return self.record.score if self.record and self.awaits else None


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    has_left: bool
    entries: dict[str, Entry]
    """By homework."""
    total: Total | None

    @property
    def awaited(self) -> dict[str, str]:
        return {name: entry.awaits for name, entry in self.entries.items() if entry.awaits}

    @property
    def status(self) -> str:
        return "left" if self.has_left else "provisional" if self.awaited else "final"

    def score(self, name: str, weighting: Weighting) -> float | None:
        """On one homework, with the slip days that are spent on it."""
        days = self.total.slip_days.get(name, 0) if self.total else 0
        return (
            shares[days] * weighting.points[name] if (shares := self.entries[name].shares) else None
        )


@dataclass(frozen=True)
class Term:
    weighting: Weighting
    standings: list[Standing]
    assignments: dict[str, Assignment]
    """Those whose results are current."""
    unreleased: list[str]
    notes: list[str]
    """What the instructor should see to."""


def awaiting(what: str, record: Record | None = None) -> Entry:
    return Entry("awaited", awaits=what, record=record)


def entry_of(record: Record, points: float) -> Entry:
    """For work that was handed in, or that is in doubt."""
    if record.status != "graded" or record.score is None:
        return awaiting("a mark" if record.status == "needs-marking" else "a decision", record)
    before_penalty = record.score + record.late_penalty
    scores = (record.score, *(before_penalty - penalty for penalty in record.slipped_penalties))
    return Entry("graded", tuple(score / (points or 1) for score in scores), record=record)


def total_of(entries: dict[str, Entry], weighting: Weighting) -> Total | None:
    scores = {
        name: [share * weighting.points[name] for share in entry.shares]
        for name, entry in entries.items()
        if entry.shares
    }
    return best_total(scores, weighting)
