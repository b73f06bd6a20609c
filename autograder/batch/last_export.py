"""Whether the last export still says what the records say."""

from pathlib import Path

from autograder.files.hashing import digest, file_digest
from autograder.lms.models import export_files
from autograder.lms.platforms import NAMES
from autograder.store.course import Course
from autograder.store.gradebook.models import State
from autograder.store.homework import TERM, Homework
from autograder.store.records import Record
from autograder.store.state import read_state, write_state


def export_stamp(homework: Homework, records: list[Record], state: State) -> str:
    """Changes with anything that could change an upload."""
    settings = homework.settings
    # As JSON, since a record that was read back has 0.0 where a new one has 0.
    unseen = {"basis", "confined"}  # A run that changes nothing else changes no upload.
    graded = sorted(r.model_dump_json(exclude=unseen) for r in records if r.status == "graded")
    return digest(graded, vars(settings) | {"limits": None}, state.roster)


def note_roster(homework: Homework, roster: Path) -> None:
    """Its columns, points and grades go into the next upload."""
    state = read_state(homework)
    state.roster = file_digest(roster)
    write_state(homework, state)


def withdraw_stale_export(homework: Homework, records: list[Record], state: State) -> list[str]:
    """An old upload must not be sent for the present scores. Returns what to say."""
    if not _uploads(homework) or state.exported == export_stamp(homework, records, state):
        return []
    state.exported = ""
    return _withdraw(homework, "The last export")


def withdraw_term_export(course: Course) -> list[str]:
    """For when a score has changed. Returns what to say."""
    return _withdraw(Homework(course, TERM), "The export of the term's totals")


def _uploads(homework: Homework) -> list[Path]:
    return [file for lms in NAMES for file in export_files(homework, lms) if file.exists()]


def _withdraw(homework: Homework, what: str) -> list[str]:
    for file in (files := _uploads(homework)):
        file.unlink()
    return [f"{what} is out of date, so its files were deleted. Export again."] if files else []
