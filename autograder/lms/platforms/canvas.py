"""Canvas. Files are named NAME_[LATE_]USER_ATTACHMENT_FILE; NAME and FILE may hold numbers too."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import islice

from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from autograder.files.errors import CannotRun
from autograder.files.people import spellings, squeezed
from autograder.lms.archives import Entry
from autograder.lms.csv_tables import Table
from autograder.lms.models import Imported, Row, Sender, Sheet, Work
from autograder.lms.numbers import is_same_grade
from autograder.lms.platforms.interface import Address, Column, HandIn, Piece, Platform, Sorted
from autograder.lms.students.directory import Directory
from autograder.lms.students.match_sender import Owners, Ruling
from autograder.store.homework import Homework
from autograder.store.register import Member

_ANONYMOUS = r"(?P<late>(?i:late)_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<file>\d+)_)?(?P<path>[^/]+)"
_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_POINTS = "pointspossible"
_TEST_NAMES = ("studenttest", "teststudent")


class _File(BaseModel):
    id: int


class _Submission(BaseModel, coerce_numbers_to_str=True):
    """As its API lists one. Whoever has handed nothing in has no time."""

    user_id: str
    submitted_at: AwareDatetime | None = None
    attachments: list[_File] | None = None


class CanvasOwners(Owners):
    @cached_property
    def _has_canvas_ids(self) -> bool:
        return any("canvas" in self.known.members[student].ids for student in self.enrolled)

    @cached_property
    def _named_serials(self) -> set[int | None]:
        return {a.serial for work in self._from("canvas") for a in work.attempts} - {None}

    @cached_property
    def _since_replaced(self) -> list[Work]:
        """What an anonymous download no longer holds may have been replaced by any work in it."""
        hidden = {work.attempts[-1].serial for work in self._from("anonymous")}
        return [work for work in self._from("canvas") if work.attempts[-1].serial not in hidden]

    def _from(self, lms: str) -> list[Work]:
        return [work for work in self.imported.work.values() if work.sender.lms == lms]

    def is_test_account(self, sender: Sender) -> bool:
        named = squeezed(sender.name) in _TEST_NAMES and not self.known.with_name(sender.name)
        return sender.lms == "canvas" and (named or sender.ids[0] in self.register.test_accounts)

    def suspects(self, work: Work, ruling: Ruling) -> set[str]:
        if work.sender.lms == "anonymous":
            return {student for other in self._since_replaced for student in other.owners}
        return ruling.suspects

    def of(self, work: Work) -> Ruling:
        if work.sender.lms == "canvas":
            return self.best_match(work)
        if work.attempts[-1].serial in self._named_serials:
            return Ruling()
        return Ruling(
            doubt="Canvas hid the student's name. Take in a download made with anonymous "
            "grading turned off."
        )

    def best_match(self, work: Work) -> Ruling:
        sender = work.sender
        found = {s for user in sender.ids for s in self.known.with_id(user, "canvas")}
        if found := self.on_a_roster(found):
            ruling = self.only(found)
            name = self.known.members[min(found)].name
            if ruling.owners and name and squeezed(sender.name) not in spellings(name):
                note = f"Canvas names this work {sender.name!r}, so it may be a group's."
                return Ruling(ruling.owners, note=note)
            return ruling
        if self._has_canvas_ids:
            return self.only(set())
        if self.enrolled:
            # A plain roster's ids need not be Canvas's, so a name must not speak against them.
            found = {s for user in sender.ids for s in self.known.with_id(user)}
            named = self.known.with_name(sender.name)
            found = {s for s in found if s in named or not self.known.members[s].name}
            return self.only(found) if found else self.by_name(work, sender.name)
        if len(sender.ids) > 1:
            return Ruling(doubt="Its name holds several numbers. Give Canvas's gradebook export.")
        member = Member(name=sender.name, ids={"canvas": sender.ids[0]})
        return self.admit(member, f"{sender.name}_{sender.ids[0]}")


class Canvas(Platform):
    name = "canvas"
    file_pattern = re.compile(rf"[^/]*?_\d+_(?:\d+_[^/]+|(?:text|link)\.html)|{_ANONYMOUS}")
    column_pattern = r"(?P<title>.+) \((?P<id>\d+)\)"
    has_loose_pattern = True
    other_senders = ("anonymous",)
    owners = CanvasOwners
    key_ids = ()
    excused = "EX"
    # It reads an upload's Points Possible only for a new column.
    points_note = "They are out of {points:g}, as in the roster. Check that Canvas's still is."
    zip_note = ""
    returns_one_file = True
    repeats_feedback = True

    def recognise_roster(self, table: Table, places: dict[str, int]) -> dict[str, int] | None:
        """A plain roster may have Student, ID and Section too, but its ids are not Canvas's."""
        if not {"section", "id"} <= places.keys():
            return None
        places["canvas"] = places.pop("id")
        if "student" in places:
            places.setdefault("name", places.pop("student"))
        has_points = any(_POINTS in map(squeezed, row) for row in islice(table.rows.values(), 3))
        has_login = "sisloginid" in map(squeezed, table.header)
        return places if has_points or has_login else super().recognise_roster(table, places)

    def read_row(self, row: Row, sheet: Sheet, table: Table, line: int) -> bool:
        if user := row.person.ids.get("canvas"):
            super().read_row(row, sheet, table, line)
            if not user.isdecimal():
                raise table.fault(line, f"{user!r} is no Canvas ID. Use the original file.")
        elif squeezed(row.person.name) == _POINTS:
            sheet.points_row = row.cells
        elif row.person.name:
            raise table.fault(line, f"{row.person.name!r} has no ID. Export the sheet again.")
        return bool(user)

    def is_test_student(self, person: Member, is_last_row: bool) -> bool:
        # In another language it is known by its place, and by the login that Canvas makes up.
        is_made_up = is_last_row and bool(re.fullmatch("[0-9a-f]{40}", person.ids.get("login", "")))
        return "number" not in person.ids and (squeezed(person.name) in _TEST_NAMES or is_made_up)

    def sort_files(self, entries: list[Entry], homework: Homework, known: Directory) -> Sorted:
        fits = self.file_pattern.fullmatch
        readings = [_readings(entry, known) for entry in entries if fits(entry.path)]
        certain = {(r[0].sender.name, *r[0].sender.ids) for r in readings if len(r) == 1}
        pieces = [_choose(options, certain, known) for options in readings]
        return Sorted(pieces, [entry for entry in entries if not fits(entry.path)])

    def read_times(self, text: str, file: str) -> list[HandIn] | None:
        # Some sites put this guard before what a browser asks of the API.
        if not (listing := text.strip().removeprefix("while(1);")).startswith(("[", "{")):
            return None
        try:
            submissions = TypeAdapter(list[_Submission]).validate_json(listing)
        except ValidationError as error:
            first = error.errors()[0]
            fault = " ".join([*map(str, first["loc"][-1:]), f"({first['msg']})"])
            raise CannotRun(
                f"{file} is not Canvas's list of submissions: {fault}. "
                "Log in, and save each page of the list as a file of its own."
            ) from None
        return [
            HandIn(
                Member(ids={"canvas": one.user_id}),
                one.submitted_at,
                f"{file}, user {one.user_id}",
                max((attachment.id for attachment in one.attachments or ()), default=None),
            )
            for one in submissions
            if one.submitted_at
        ]

    def present_grade(self, cell: str) -> str:
        return "" if cell.upper() == "N/A" else super().present_grade(cell)

    def automatic_zeros(self, sheet: Sheet, column: Column, imported: Imported) -> set[str]:
        """Its policy enters a 0 at the due date for whoever has nothing there."""
        works = (work for work in imported.work.values() if work.sender.lms == "canvas")
        on_time = {s for w in works if not all(a.late for a in w.attempts) for s in w.owners}
        zeros = {row.student for row in sheet.rows if is_same_grade(row.cells[column.place], "0")}
        return zeros - on_time

    def obstacle(self, sheet: Sheet, row: Row, column: Column, grade: str, points: float) -> str:
        if row.cells[column.place].upper() != "N/A":
            return ""
        return (
            "Canvas takes no grade: the homework is not assigned to this student, or is anonymous "
            f"and not yet posted. Ours is {grade}. Change that, and give the roster again."
        )

    def upload_places(self, sheet: Sheet, column: Column) -> list[int]:
        headings = [squeezed(heading) for heading in sheet.header]
        identity = [headings.index(h) for h in map(squeezed, _IDENTITY) if h in headings]
        return [*identity, column.place]

    def finish_upload(self, rows: list[list[str]], sheet: Sheet, column: Column) -> list[list[str]]:
        proper = {squeezed(text): text for text in _IDENTITY}  # It minds the case of its headings.
        header = [proper.get(squeezed(heading), heading) for heading in rows[0]]
        points = ["    Points Possible", *[""] * (len(header) - 2), column.points]
        return [header, *([points] if sheet.points_row else []), *rows[1:]]

    def addresses(self, sheet: Sheet, imported: Imported) -> dict[str, Address]:
        """A file goes to the whole group. Members graded singly share an attachment's id."""
        students = {row.person.ids["canvas"]: row.student for row in sheet.rows}
        readers: dict[object, set[str]] = defaultdict(set)
        for label, work in imported.work.items():
            if work.sender.lms == "canvas":
                bearer = students.get(work.sender.ids[0], label)
                readers[_attachment(work)] |= {bearer, *work.owners}
        addresses: dict[str, Address] = {}
        for work in imported.owned_work(self.name):
            latest = work.attempts[-1]
            # It is shown under the name of what was handed in, so it must be of that kind.
            names = [
                n for end in (".ipynb", ".zip") for n in latest.return_to if n.lower().endswith(end)
            ]
            if names and latest.serial:
                # Canvas takes a last part that starts with "link" for a link, and skips the file.
                name = re.sub(r"_(?=link[^_]*$)", "_feedback-", names[0])
                addresses |= dict.fromkeys(
                    work.owners, Address(name, frozenset(readers[_attachment(work)]))
                )
        return addresses


def _attachment(work: Work) -> tuple[int | None, str]:
    return work.attempts[-1].serial, work.attempts[-1].digest


def _readings(entry: Entry, known: Directory) -> list[Piece]:
    found = re.fullmatch(_ANONYMOUS, entry.path)
    if found and not (found["file"] and known.with_id(found["id"], "canvas")):
        serial = int(found["file"]) if found["file"] else None
        sender = Sender(lms="anonymous", ids=[found["id"]])
        return [Piece(sender, entry, found["path"], serial=serial, late=bool(found["late"]))]
    parts = entry.path.split("_")
    readings: list[Piece] = []
    for place in range(1, len(parts) - 1):
        user, following, *rest = parts[place:]
        is_file = following.isdecimal() and bool(rest)
        if user.isdecimal() and (is_file or (not rest and following in ("text.html", "link.html"))):
            late = place > 1 and parts[place - 1].casefold() == "late"
            name = "_".join(parts[: place - late])
            path = "_".join(rest) or following
            # Canvas takes the first two numbers in a returned file's name for the ids.
            start = "group" if any(map(str.isdecimal, parts[:place])) else "_".join(parts[:place])
            readings.append(
                Piece(
                    Sender(lms="canvas", ids=[user], name=name),
                    entry,
                    path,
                    serial=int(following) if is_file else None,
                    late=late,
                    return_to="_".join([start, *parts[place:]]) if is_file else "",
                )
            )
        elif readings:  # What follows is the student's own name for the file.
            break
    return readings


def _choose(options: list[Piece], certain: set[tuple[str, ...]], known: Directory) -> Piece:
    def owners(piece: Piece) -> set[str]:
        return known.with_id(piece.sender.ids[0], "canvas")

    for likely in (
        options,
        [piece for piece in options if piece.late],
        [piece for piece in options if (piece.sender.name, *piece.sender.ids) in certain],
        [piece for piece in options if owners(piece) & known.with_name(piece.sender.name)],
        [piece for piece in options if owners(piece)],
    ):
        if len(likely) == 1:
            return likely[0]
    ids = [piece.sender.ids[0] for piece in options]
    sender = Sender(lms="canvas", ids=ids, name=options[0].sender.name)
    return replace(options[0], sender=sender, serial=None, return_to="")


PLATFORM = Canvas()
