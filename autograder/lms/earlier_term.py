"""Notice work that may be left over from an earlier term, so that no upload takes it unasked."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from autograder.files.hashing import digest
from autograder.grading.doubts import Doubt
from autograder.lms.assign.submitted_folder import digest_in_place
from autograder.lms.models import FOLDER, STRAY, Imported
from autograder.store.homework import Homework
from autograder.store.register import Register

EARLIER_TERM = "earlier-term"
_A_TERM = timedelta(days=90)
_ADVICE = "It may be an earlier term's. A new term starts with: course new-term DIR"


def from_an_earlier_term(
    homework: Homework, register: Register, imported: Imported
) -> dict[str, Doubt]:
    """By student. A student who takes the course again has the same id as before."""
    causes = dict.fromkeys(
        _came_with_another_class(homework, register, imported),
        "It came with work of a class that is mostly not on the latest roster.",
    )
    due = homework.settings.due
    for student, placed in imported.placed.items() if due else ():
        is_from_an_lms = placed.label and imported.work[placed.label].sender.lms not in (
            FOLDER,
            STRAY,
        )
        # An LMS dates its files by the download, so the work is at least that old.
        time = placed.attempt.time or (placed.attempt.packed if is_from_an_lms else None)
        if due and time and time.year > 1980 and time < due.replace(tzinfo=None) - _A_TERM:
            causes[student] = (
                f"It is from {time:%Y-%m-%d}, over {_A_TERM.days} days before it was due."
            )
    return {
        student: Doubt(
            cause=EARLIER_TERM,
            text=f"{cause} {_ADVICE}",
            about=digest(digest_in_place(homework, student)),
        )
        for student, cause in causes.items()
        if homework.path("submitted", student).is_dir()
    }


def _came_with_another_class(
    homework: Homework, register: Register, imported: Imported
) -> Iterator[str]:
    """Most of those who came together are strangers, and most of the roster is not among them."""
    if not (enrolled := set(register.enrolled)):
        return
    enrolled |= {folder for folder in imported.participants if folder not in register.members}
    by_hand = set(homework.students_who_submitted()) - imported.placed.keys()
    together: dict[int | None, set[str]] = defaultdict(set, {None: by_hand})
    for label, work in imported.work.items():
        for attempt in work.attempts if work.sender.lms != STRAY else ():
            for number in range(attempt.first_arrival or attempt.arrival, attempt.arrival + 1):
                together[number].update([label] if label in imported.unowned else work.owners)
    for download, came in together.items():
        ours = came & enrolled
        if len(came - ours) > max(len(ours), 1) and 2 * len(ours) <= len(enrolled):
            placed = imported.placed
            yield from (
                s
                for s in ours
                if download is None or (s in placed and placed[s].attempt.arrival == download)
            )
