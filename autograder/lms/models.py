"""What is remembered under attempts/, as JSON files that are written whole."""

from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

from autograder.files.writing import write_changed
from autograder.grading.doubts import Doubt
from autograder.store.homework import Homework
from autograder.store.records import read_stored
from autograder.store.register import Member, Register

FOLDER, STRAY, BY_HAND = "folder", "stray", "by-hand"
"""Where work comes from, if from no LMS. A stray is a file that fits no pattern of its download."""
BLIND = "participant-"
"""How the folder of work that was marked blind begins. It is one homework's alone."""
COMMON_IDS = ("login", "id", "email", "number")


class Stored(BaseModel):
    format: Literal[1] = 1


class Row(BaseModel):
    cells: list[str]
    person: Member
    student: str = ""
    participant: str = ""
    """This and what follows are only in a worksheet, which is one homework's roster."""
    group: str = ""
    time: datetime | None = None
    late: bool | None = None


class Sheet(Stored):
    """A roster as it was given, so that an upload can be made from it."""

    lms: str = ""
    header: list[str] = []
    rows: list[Row] = []
    places: dict[str, int] = {}
    """Where the columns are that we understand."""
    points_row: list[str] = []
    test_accounts: list[str] = []


class Sender(BaseModel):
    """Who handed in, in the download's words."""

    lms: str
    """Or FOLDER, STRAY, or one of a platform's `other_senders`."""
    ids: list[str]
    """Several where a file's name can be read in several ways."""
    name: str = ""


class Attempt(BaseModel):
    folder: str = ""
    digest: str = ""
    packed: datetime
    """The date of its files in the download. It orders attempts, and never makes one late."""
    arrival: int = 0
    """The number of the last download that held it."""
    first_packed: datetime | None = None
    first_arrival: int = 0
    """These two are of the first such download, where there were several."""
    replaces: list[str] = []
    """The folders of the attempts that it was made from, or put over by hand."""
    time: datetime | None = None
    serial: int | None = None
    """The highest id of its files, where the LMS numbers them as they come."""
    late: bool | None = None
    return_to: list[str] = []
    """The names in the download by which the LMS will recognise feedback."""
    notes: list[str] = []


class Work(BaseModel):
    sender: Sender
    attempts: list[Attempt] = []
    """The one that counts is last."""
    owners: list[str] = []
    chosen: list[str] | None = None
    """The owners whom the instructor named, which may be nobody, as the gradebook last had them."""


class Placed(BaseModel):
    label: str
    """Empty for work put there by hand over no other."""
    attempt: Attempt
    stamp: datetime | None = None
    """Of work put there by hand with a timestamp.txt of its own."""


class Imported(Stored):
    format: Literal[1, 2] = 2  # type: ignore[assignment]
    unfinished: bool = False
    resumable: bool = False
    """Whether an unfinished run had no download or roster, and so can be finished without."""
    basis: str = ""
    """A hash of the class list and the decisions from which all below `work` was worked out."""
    downloads: list[str] = []
    title: str = ""
    """The LMS's name for the homework, where the download gives it."""
    work: dict[str, Work] = {}
    by_hand: dict[str, list[Placed]] = {}
    """What was found in a student's folder when other work was about to take its place."""
    placed: dict[str, Placed] = {}
    """What was last copied to each student's folder in submitted/."""
    participants: dict[str, Member] = {}
    """The class according to this homework's worksheet."""
    unowned: dict[str, str] = {}
    notes: dict[str, list[str]] = {}
    doubts: dict[str, list[Doubt]] = {}
    other_attempts: dict[str, Doubt] = {}

    def owned_work(self, lms: str) -> list[Work]:
        settled = (work for label, work in self.work.items() if label not in self.unowned)
        return [work for work in settled if work.sender.lms == lms and work.owners]

    def expected(self, register: Register) -> dict[str, Member]:
        """The class of this homework: its worksheet's, or else the latest roster's."""
        return self.participants or {s: register.members[s] for s in register.enrolled}


class Exports(Stored):
    columns: dict[str, str] = {}
    """By LMS, the key of the homework's column."""
    given: dict[str, dict[str, list[str]]] = {}
    """By LMS and student, every grade that we have written into an upload."""
    returned: dict[str, str] = {}
    """A hash of each file that was last put in a zip for an LMS that repeats feedback, by name."""


class Times(Stored):
    given: dict[str, dict[str, datetime]] = {}
    """By student, when each of their attempts came in. An attempt is named by its digest."""


_Kind = TypeVar("_Kind", bound=Stored)
_FILES = {Imported: "intake.json", Exports: "exports.json", Times: "times.json"}


def export_files(homework: Homework, lms: str) -> list[Path]:
    ends = ("grades.csv", "feedback.zip", "feedback-changed.zip")
    return [homework.reports / f"{lms}-{end}" for end in ends]


def load(homework: Homework, kind: type[_Kind], file: Path | None = None) -> _Kind:
    file = file or homework.attempts / _FILES[kind]
    return read_stored(homework.course, file, kind, remedy="restore") or kind()


def save(homework: Homework, state: Stored, file: Path | None = None) -> None:
    write_changed(file or homework.attempts / _FILES[type(state)], state.model_dump_json())
