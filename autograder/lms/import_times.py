"""Tie each time of handing in to the attempt that it is for, so that it never dates another."""

from datetime import datetime

from autograder.files.errors import CannotRun
from autograder.files.text import some
from autograder.lms.assign.owners_csv import everyone_known
from autograder.lms.assign.submitted_folder import digest_in_place
from autograder.lms.models import Imported, Times, load, save
from autograder.lms.platforms.interface import HandIn
from autograder.lms.students.directory import Directory, series_of
from autograder.store.homework import Homework
from autograder.store.register import Member

_MOST_DAYS_FROM_DUE = 300


def take_in_times(homework: Homework, listed: list[HandIn]) -> list[str]:
    """Returns sentences for the instructor. Times that were given before stay, unless replaced."""
    known, imported = everyone_known(homework), load(homework, Imported)
    new: dict[tuple[str, str], datetime] = {}
    unmatched = []
    for entry in listed:
        _require_near(entry, homework.settings.due)
        student = _student(entry, known)
        if not (attempt := student and _attempt(homework, imported, student, entry.serial)):
            unmatched.append(student or entry.person.name or entry.person.aliases[0])
        elif new.setdefault((student, attempt), entry.time) != entry.time:
            raise CannotRun(
                f"{entry.place}: {student} has two times. Keep that of the last attempt."
            )
    if not new:
        raise CannotRun(
            f"None of the {len(listed)} times fits any work for {homework.name}. "
            "Check that they are this homework's, and give the roster and the latest download."
        )
    times = load(homework, Times)
    for (student, attempt), time in new.items():
        times.given.setdefault(student, {})[attempt] = time
    save(homework, times)
    said = [f"Times of handing in: {len(new)}."]
    return said + [f"These times fit no work that is here: {some(unmatched)}."] * bool(unmatched)


def given_times(homework: Homework, imported: Imported) -> dict[str, datetime]:
    """By student, the time of the attempt that counts, where one was given."""
    return {
        student: times[attempt]
        for student, times in load(homework, Times).given.items()
        if (attempt := _attempt(homework, imported, student)) in times
    }


def _require_near(entry: HandIn, due: datetime | None) -> None:
    if due and abs((entry.time.date() - due.date()).days) > _MOST_DAYS_FROM_DUE:
        raise CannotRun(
            f"{entry.place}: {entry.time:%Y-%m-%d} is over {_MOST_DAYS_FROM_DUE} days from the due "
            "date. Check the year. If it is right, give it under `handed_in` in course.toml."
        )


def _student(entry: HandIn, known: Directory) -> str:
    """Empty if nobody fits. All that an entry tells of its student must agree."""
    person = entry.person
    fits = list(filter(None, _fitting(person, known)))
    if fits and len(found := set.intersection(*fits)) != 1:
        either = some(sorted(found or set.union(*fits)))
        raise CannotRun(
            f"{entry.place}: This could be any of {either}. Write an id from grades.csv."
        )
    return min(found) if fits else ""


def _fitting(person: Member, known: Directory) -> list[set[str]]:
    by_id = (
        known.with_id(v, k) if series_of(k) else known.called(v) for k, v in person.ids.items()
    )
    return [*by_id, known.called(person.name) if person.name else set()]


def _attempt(
    homework: Homework, imported: Imported, student: str, serial: int | None = None
) -> str:
    """The digest of the attempt with this number, or else of that which counts."""
    if serial is None:
        placed = imported.placed.get(student)
        return placed.attempt.digest if placed else digest_in_place(homework, student)
    own = (a for work in imported.work.values() if student in work.owners for a in work.attempts)
    return next((attempt.digest for attempt in own if attempt.serial == serial), "")
