"""What a class's records add up to: the spread of scores, pass rates and common mistakes."""

import statistics
from collections import Counter
from dataclasses import dataclass
from math import ceil, floor

from autograder.checks.running.master import MasterCell
from autograder.files.notebooks import cell_key
from autograder.grading.assignment import Assignment
from autograder.store.records import Record

_MOST_BARS = 12
_MOST_MISTAKES = 10
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Distribution:
    counts: dict[float, int]
    """By the lowest score of each bar. The last starts at full marks."""
    size: int
    mean: float
    median: float
    lowest: float
    highest: float


@dataclass(frozen=True)
class Part:
    """How the class did on one cell with points."""

    title: str
    points: float
    lesson: str
    marked: int
    passed: int
    blank: int
    awaiting: int
    mean: float | None


@dataclass(frozen=True)
class CommonMistake:
    students: int
    exercise: str
    advice: str
    lesson: str


def counted(records: list[Record]) -> list[Record]:
    return [record for record in records if record.score is not None and not record.excused]


def distribution(records: list[Record], max_score: float) -> Distribution | None:
    scores = [record.score for record in records if record.score is not None]
    if not scores:
        return None
    steps = (digit * 10**power for power in range(309) for digit in (1, 2, 3, 5))
    step = next(step for step in steps if max_score <= step * _MOST_BARS)
    below_full = ceil(max_score / step - _ROUNDING)
    bars = Counter(
        below_full if score >= max_score - _ROUNDING else max(0, floor(score / step))
        for score in scores
    )
    return Distribution(
        counts={min(bar * step, max_score): bars[bar] for bar in range(below_full + 1)},
        size=len(scores),
        mean=statistics.fmean(scores),
        median=statistics.median(scores),
        lowest=min(scores),
        highest=max(scores),
    )


def parts(assignment: Assignment, records: list[Record]) -> list[Part]:
    lessons = {name: teaching.lesson for name, teaching in assignment.teaching.items()}
    # A mark for an answer since replaced says nothing of the present one.
    marks = [{k: s for k, s in r.scores.items() if k not in r.mark_again} for r in records]
    blanks = Counter(key for record in records for key in record.unanswered)

    def part(notebook: str, cell: MasterCell, points: float) -> Part:
        key, title = cell_key(notebook, cell.grade_id), cell.exercise or cell.grade_id
        scores = [mark[key] for mark in marks if key in mark]
        blank, awaiting = blanks[cell_key(notebook, title)], len(records) - len(scores)
        if awaiting and len(scores) <= blank:  # Blanks get their 0 before any marking has begun.
            scores = []
        return Part(
            title=cell_key(notebook, title) if len(assignment.notebooks) > 1 else title,
            points=points,
            lesson=lessons.get(cell.exercise, ""),
            marked=len(scores),
            passed=sum(score >= points - _ROUNDING for score in scores),
            blank=blank,
            awaiting=awaiting,
            mean=statistics.fmean(scores) if scores else None,
        )

    return [
        part(master.name, cell, cell.points)
        for master in assignment.notebooks
        for cell in master.cells
        if cell.points
    ]


def common_mistakes(assignment: Assignment, records: list[Record]) -> list[CommonMistake]:
    made = Counter(
        (exercise, mistake)
        for record in records
        for exercise, mistakes in record.mistakes.items()
        for mistake in set(mistakes)
    )
    found = [
        CommonMistake(count, exercise, advice, teaching.lesson)
        for exercise, teaching in assignment.teaching.items()
        for mistake, advice in teaching.advice.items()
        if (count := made[exercise, mistake])
    ]
    return sorted(found, key=lambda mistake: -mistake.students)[:_MOST_MISTAKES]
