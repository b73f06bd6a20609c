"""Whose a piece of work is, as the instructor says it: with `course settle`, or in owners.csv."""

import re
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.names import folded
from autograder.files.sheets import as_text, csv_text
from autograder.files.text import some
from autograder.files.writing import write_changed
from autograder.grading.doubts import Doubt
from autograder.lms.csv_tables import Table
from autograder.lms.models import Imported, load
from autograder.lms.rosters import places_in
from autograder.lms.students.directory import Directory
from autograder.store.decisions import Decisions
from autograder.store.homework import Homework
from autograder.store.register import Member, read_register

FILE = "owners.csv"
OWNER, GROUP = "owner", "group"
"""The causes of doubts that are settled by naming students."""
_NOBODY = "nobody"


def whose(label: str, text: str = "") -> Doubt:
    """The answer holds for the sender, and so for their later attempts too."""
    return Doubt(cause=OWNER, text=text, about=digest(label))


def owners_named(homework: Homework, text: str) -> str:
    """The choice to store for what was typed: students' ids, or "nobody"."""
    return _choice(text, everyone_known(homework))


def students_in(choice: str) -> list[str]:
    return [] if choice == _NOBODY else choice.splitlines()


def chosen_owners(decisions: Decisions, label: str) -> list[str] | None:
    choice = decisions.choice(label, whose(label))
    return students_in(choice) if choice else None


def store(decisions: Decisions, chosen: dict[str, list[str]]) -> None:
    for label, students in chosen.items():
        decisions.decide(label, whose(label), "\n".join(students) or _NOBODY)


def are_choices(table: Table) -> bool:
    return places_in(table.header[:2]).keys() == {"work", "student"}


def read_choices(homework: Homework, table: Table, imported: Imported) -> dict[str, list[str]]:
    """The owners of each piece of work whose row is filled in."""
    places, known = places_in(table.header), everyone_known(homework)
    labels = {folded(label): label for label in imported.work}
    chosen: dict[str, list[str]] = {}
    for line, cells in table.rows.items():
        work, text = cells[places["work"]], cells[places["student"]]
        if not (label := labels.get(folded(work.removeprefix("'")))):
            raise table.fault(line, f"This homework has no work called {work!r}.")
        if text:
            try:
                students = students_in(_choice(text, known))
            except CannotRun as fault:
                raise table.fault(line, str(fault)) from None
            chosen[label] = sorted({*chosen.get(label, []), *students})
    return chosen


def everyone_known(homework: Homework) -> Directory:
    by_hand = {student: Member() for student in homework.students_who_submitted()}
    listed = read_register(homework.course).members | load(homework, Imported).participants
    return Directory(by_hand | listed)


def _choice(text: str, known: Directory) -> str:
    """Each line of the text names one student, or several by their ids."""
    if folded(text.strip()) == _NOBODY:
        return _NOBODY
    students = set()
    for line in map(str.strip, text.splitlines()):
        for word in [line] if known.called(line) else filter(None, re.split(r"[\s,;]+", line)):
            if len(found := known.called(word)) != 1:
                problem = f"could be any of {some(sorted(found))}" if found else "is on no roster"
                raise CannotRun(f"{word!r} {problem}. Write an id from grades.csv.")
            students |= found
    if not students:
        raise CannotRun(f"Name a student, or write {_NOBODY}.")
    return "\n".join(sorted(students))


def write_choices(file: Path, imported: Imported, open_cases: list[str], moved: list[str]) -> None:
    """Written anew only for a new case or owner; what had been typed is kept beside it."""
    content = file.read_bytes() if file.exists() else b""
    is_complete = all(label.encode() in content for label in open_cases)
    if is_complete and not any(label.encode() in content for label in moved):
        return
    if content:
        file.with_name("owners-before.csv").write_bytes(content)
    rows = [["work", "student"]]
    for label, work in imported.work.items():
        if work.chosen is not None:
            rows.append([as_text(label), " ".join(work.chosen) or _NOBODY])
        elif label in open_cases:
            rows.append([as_text(label), ""])
    write_changed(file, "\ufeff" + csv_text(rows))
