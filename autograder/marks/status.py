"""A submission's status: final only when no doubt is open and no mark is awaited."""

from collections.abc import Iterable

from autograder.grading.doubts import Doubt
from autograder.marks.hand_marks import EARLIER_MARK
from autograder.store.decisions import Decisions
from autograder.store.records import Record

UNREADABLE = "unreadable"
_ABOUT_UNSEEN_WORK = ("misplaced", "partial", "left-out", "unused-files")
_ABOUT_FAILED_TESTS = ("missing-library", "test-score", "shared-helper")


def conclude(record: Record, doubts: Iterable[Doubt], decisions: Decisions) -> Record:
    """Give the record its doubts, status and score. One with no run behind it has no work."""
    record.all_doubts = [
        doubt.model_copy(update={"choice": decisions.choice(record.student, doubt)})
        for doubt in doubts
        if _could_change_the_score(doubt, record)
    ]
    holding = [doubt.text for doubt in record.open_doubts if doubt.cause != EARLIER_MARK]
    record.attention = " ".join(filter(None, [record.attention, *holding]))
    if record.attention:
        record.status = "needs-attention"
    elif record.marks or record.unreadable:
        record.status = "needs-marking" if record.awaits_marking else "graded"
        record.score = record.score_so_far
    else:
        record.status = "missing"
    return record


def _could_change_the_score(doubt: Doubt, record: Record) -> bool:
    if record.excused:
        return doubt.cause == UNREADABLE
    scores = {key: s for key, s in record.scores.items() if key not in record.mark_again}
    short = {key for key, points in record.points.items() if scores.get(key, 0) < points}
    if doubt.cause == "partial" and not record.score_so_far:  # Another attempt may be on time.
        return True
    if doubt.cause in _ABOUT_UNSEEN_WORK:
        return bool(short) or not record.marks
    if doubt.cause in _ABOUT_FAILED_TESTS:
        return bool(short - set(record.by_hand).difference(record.mark_again))
    return True
