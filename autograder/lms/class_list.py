"""One homework's class, as rosters and downloads have told it. Grading reads this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.litter import is_litter
from autograder.grading.doubts import Doubt
from autograder.lms.earlier_term import from_an_earlier_term
from autograder.lms.import_times import given_times
from autograder.lms.models import FOLDER, Imported, load
from autograder.store.homework import Homework
from autograder.store.register import read_register

IDENTITY = "identity"


@dataclass(frozen=True)
class Person:
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Logins, e-mail addresses and other ids, by which course.toml may name the student."""


@dataclass(frozen=True)
class ClassList:
    roster: dict[str, Person] = field(default_factory=dict)
    """Everyone who is expected to hand in, by the name of their folder in submitted/."""
    enrolled: dict[str, Person] = field(default_factory=dict)
    """The course's latest roster, which a worksheet that is blind or older need not match."""
    marked_late: dict[str, bool] = field(default_factory=dict)
    """The LMS's own word on each student's latest attempt, where it gives one."""
    handed_in: dict[str, datetime] = field(default_factory=dict)
    """When each student's latest attempt came, on the LMS's clock unless it has a zone."""
    timed_in_bulk: frozenset[str] = frozenset()
    """The students whose time is from a list that the instructor gave."""
    attempts: dict[str, str] = field(default_factory=dict)
    """A name for the attempt that counts, by student. Work put there by hand has none."""
    unowned: dict[str, str] = field(default_factory=dict)
    """Work that could not be given to one student: a label that is no student's id, and why."""
    doubts: dict[str, list[Doubt]] = field(default_factory=dict)
    """By student, or by the label of unowned work. Settled ones are listed too."""
    other_attempts: dict[str, Doubt] = field(default_factory=dict)
    """By student, a choice among their attempts, to offer if the latest can earn nothing."""
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Sentences for the instructor, by student."""
    real_ids: dict[str, str] = field(default_factory=dict)
    """For each folder of work that was marked blind, its student, or "" while that is hidden."""
    here_since: Callable[[str], datetime | None] = field(default=lambda _: None, compare=False)
    """A time, in UTC, by which a student's work was surely in submitted/."""

    @property
    def everyone(self) -> list[str]:
        """Each student, and each label of unowned work, who needs a row in the report."""
        return [*self.roster, *self.unowned, *self.doubts]


def read_class_list(homework: Homework) -> ClassList:
    register, imported = read_register(homework.course), load_finished(homework)
    expected = imported.expected(register)
    known = register.members | imported.participants
    members = {student: known[student] for student in imported.placed if student in known}
    latest = {
        student: placed.attempt
        for student, placed in imported.placed.items()
        # A plain folder's time is in its timestamp.txt, with its zone.
        if placed.label and imported.work[placed.label].sender.lms != FOLDER
    }
    doubts, given = dict(imported.doubts), given_times(homework, imported)
    for student, text in register.doubts.get(homework.name, {}).items():
        if homework.path("submitted", student).is_dir():
            doubt = Doubt(cause=IDENTITY, text=text, about=digest(text))
            doubts[student] = [*doubts.get(student, []), doubt]
    for student, doubt in from_an_earlier_term(homework, register, imported).items():
        doubts[student] = [*doubts.get(student, []), doubt]
    return ClassList(
        roster={s: Person(m.name, m.aliases) for s, m in (expected | members).items()},
        enrolled={s: Person(known[s].name, known[s].aliases) for s in register.enrolled},
        marked_late={s: attempt.late for s, attempt in latest.items() if attempt.late is not None},
        handed_in={s: attempt.time for s, attempt in latest.items() if attempt.time} | given,
        timed_in_bulk=frozenset(given),
        attempts={s: p.attempt.folder for s, p in imported.placed.items() if p.label},
        unowned=imported.unowned,
        doubts=doubts,
        other_attempts=imported.other_attempts,
        notes=imported.notes,
        real_ids={
            folder: member.ids.get("folder", "")
            for folder, member in imported.participants.items()
            if folder not in register.members
        },
        here_since=lambda student: _last_touched(homework.path("submitted", student)),
    )


def _last_touched(folder: Path) -> datetime | None:
    """By the system's own record, which no date inside a zip or a copy can set back."""
    times = [
        file.lstat().st_ctime
        for file in folder.rglob("*")
        if not is_litter(file.relative_to(folder).as_posix())
    ]
    return datetime.fromtimestamp(max(times), UTC).replace(tzinfo=None) if times else None


def load_finished(homework: Homework) -> Imported:
    imported = load(homework, Imported)
    if imported.unfinished:
        raise CannotRun(
            f"Taking in {homework.name} was interrupted. Nothing is lost: "
            "run course grade again with the same download or roster."
        )
    return imported
