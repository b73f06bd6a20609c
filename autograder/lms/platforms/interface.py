"""What the rest of lms/ asks of an LMS.

A platform's module subclasses `Platform`, and ends with `PLATFORM = ItsClass()`. It must set
`name`, `file_pattern` and `column_pattern`. All else has a default, to override where it differs.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime

from autograder.files.errors import CannotRun
from autograder.grading.doubts import Doubt
from autograder.lms.archives import Entry
from autograder.lms.csv_tables import Table
from autograder.lms.models import COMMON_IDS, Attempt, Imported, Row, Sender, Sheet
from autograder.lms.numbers import read_time
from autograder.lms.students.directory import Directory
from autograder.lms.students.match_sender import Owners
from autograder.store.homework import Homework
from autograder.store.register import Member


@dataclass(frozen=True)
class Piece:
    """One file of a download, with what its name tells."""

    sender: Sender
    entry: Entry
    path: str
    """Within the attempt."""
    time: datetime | None = None
    serial: int | None = None
    late: bool | None = None
    return_to: str = ""
    may_set_time: bool = False


@dataclass(frozen=True)
class Sorted:
    pieces: list[Piece]
    rest: list[Entry] = field(default_factory=list)
    """The files that belong to no attempt."""
    title: str = ""
    """The LMS's name for the homework."""


@dataclass(frozen=True)
class HandIn:
    """When someone handed in."""

    person: Member
    time: datetime
    place: str
    """Where that stands, for a message."""
    serial: int | None = None
    """That of the attempt, if it is known."""


@dataclass(frozen=True)
class Column:
    """A column of grades in a gradebook export."""

    place: int
    title: str
    key: str
    """What stays the same from one export to the next."""
    points: str = ""
    shown_as: str = ""


@dataclass(frozen=True)
class Address:
    name: str
    """In the feedback zip: the start of each page's name, or with `returns_one_file` all of it."""
    readers: frozenset[str]
    """All to whom the LMS shows what is sent there."""


class Platform:
    name: str
    """As its module is called, and as `course export --to` takes it."""

    @property
    def title(self) -> str:
        return self.name.title()

    # The roster

    column_pattern: str
    """The heading of a column of grades, with the groups title and, if any, id, points, shown."""
    has_worksheet = False
    """Whether a roster is for one homework, and holds the times that the download lacks."""

    def columns(self, sheet: Sheet) -> list[Column]:
        columns = []
        for place, text in enumerate(sheet.header):
            if len(text) < 500 and (match := re.fullmatch(self.column_pattern, text, re.I)):
                part = match.groupdict("")
                points = sheet.points_row[place] if sheet.points_row else part.get("points", "")
                key = part.get("id", part["title"])
                columns.append(Column(place, part["title"], key, points, part.get("shown", "")))
        return columns

    def header_signs(self, header: list[str]) -> int:
        """How much, besides the usual headings, shows that this line is a roster's header."""
        return 0

    def recognise_roster(self, table: Table, places: dict[str, int]) -> dict[str, int] | None:
        """Where its columns are, given those with the usual headings. None if it is another's."""
        return places if self.columns(Sheet(header=table.header)) else None

    def read_row(self, row: Row, sheet: Sheet, table: Table, line: int) -> bool:
        """Check and complete a row of the roster. Returns whether it is a person's at all."""
        ids, name = row.person.ids, row.person.name
        for value in ids.values():
            if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
                raise table.fault(
                    line, f"A spreadsheet rounded the id {value}. Use the original file."
                )
        if sheet.lms and name and not ids:
            raise table.fault(line, f"{name!r} has no username or id. Use the original file.")
        return bool(ids or name)

    def is_test_student(self, person: Member, is_last_row: bool) -> bool:
        return False

    # The download

    file_pattern: re.Pattern[str]
    """A file's path, with the groups id, path and, if any, name, time, return_to."""
    has_loose_pattern = False
    """Whether other LMSes' files may fit it too, so that it is tried last."""
    added_files: tuple[str, ...] = ()
    """What `sort_files` adds to an attempt that is about the work, and no part of it."""
    other_senders: tuple[str, ...] = ()
    """What it writes in `Sender.lms`, besides its name."""
    owners = Owners
    """Finds the student whom a sender means."""

    def is_sure_sign(self, file: str) -> bool:
        """Whether this file shows that a download is this LMS's, whatever the others are called."""
        return False

    def sort_files(self, entries: list[Entry], homework: Homework, known: Directory) -> Sorted:
        matches = [(entry, self.file_pattern.fullmatch(entry.path)) for entry in entries]
        pieces = [self.piece(entry, match.groupdict("")) for entry, match in matches if match]
        return Sorted(pieces, [entry for entry, match in matches if not match])

    def piece(self, entry: Entry, part: dict[str, str]) -> Piece:
        time, return_to = None, part.get("return_to", "")
        if "time" in part and not (time := read_time(part["time"])):
            raise CannotRun(
                f"The time in {return_to or entry.path!r} cannot be read. "
                f"Download again with {self.title} in English."
            )
        sender = Sender(lms=self.name, ids=[part["id"]], name=part.get("name", ""))
        return Piece(sender, entry, part["path"], time=time, return_to=return_to)

    def read_times(self, text: str, file: str) -> list[HandIn] | None:
        """From its own list of a homework's submissions. None if this is no such list."""
        return None

    def check_senders(self, sheet: Sheet, senders: list[Sender]) -> None:
        """Refuse a worksheet that is not of the homework which these senders handed in."""

    def doubts(self, sheet: Sheet, row: Row, latest: Attempt | None, counts: bool) -> list[Doubt]:
        """Where the worksheet speaks against the student's `latest` attempt in any download."""
        return []

    # The grade upload

    key_ids: tuple[str, ...] = COMMON_IDS
    """The ids by which it finds a student's row. They are written back just as they came."""
    excused = ""
    """Its word for an excused student, if it has one."""
    may_omit_points = False
    """Whether its roster may leave out what a column is out of."""
    has_local_decimals = False
    """Whether it reads a grade in the way that its headings write their points."""
    points_note = ""
    """Said with each export; it may hold {points}."""
    repeat_note = ""
    """Said with each export after the first; it may hold the {command} that takes a roster."""

    def fixed_column(self, sheet: Sheet, homework: Homework) -> Column | None:
        """The column for the grades, where there is no choice."""
        return None

    def present_grade(self, cell: str) -> str:
        """The grade that a cell of the roster holds, which an upload must not overwrite."""
        return "" if cell.lstrip("'") == "-" else cell

    def automatic_zeros(self, sheet: Sheet, column: Column, imported: Imported) -> set[str]:
        """The students whose 0 the LMS itself may have entered for missing work."""
        return set()

    def obstacle(self, sheet: Sheet, row: Row, column: Column, grade: str, points: float) -> str:
        """Why the LMS would not take this grade, if it would not."""
        return ""

    def key_places(self, sheet: Sheet) -> list[int]:
        return [sheet.places[kind] for kind in self.key_ids if kind in sheet.places]

    def upload_places(self, sheet: Sheet, column: Column) -> list[int]:
        """The roster's columns that the upload keeps."""
        return [*self.key_places(sheet), column.place]

    def finish_upload(self, rows: list[list[str]], sheet: Sheet, column: Column) -> list[list[str]]:
        """`rows` start with the header."""
        return rows

    # The feedback zip

    zip_note = "{title} takes no feedback zip: attach each student's page from this one."
    returns_one_file = False
    """Whether all of a student's pages must go back as one file, of the kind that they sent."""
    repeats_feedback = False
    """Whether a file that is uploaded twice is shown twice."""

    def addresses(self, sheet: Sheet, imported: Imported) -> dict[str, Address]:
        """Where each student's feedback goes."""
        return {r.student: Address(f"{r.student}/", frozenset([r.student])) for r in sheet.rows}
