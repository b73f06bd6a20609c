"""Moodle. Its roster is a homework's grading worksheet, whose headings may be in any language."""

import re
from collections import defaultdict
from functools import cached_property

from autograder.files.errors import CannotRun
from autograder.files.hashing import digest
from autograder.files.names import file_name
from autograder.files.people import spellings, squeezed
from autograder.grading.doubts import Doubt
from autograder.lms.archives import Entry
from autograder.lms.csv_tables import Table
from autograder.lms.models import Attempt, Imported, Row, Sender, Sheet, Work
from autograder.lms.numbers import read_number, read_time
from autograder.lms.platforms.interface import Address, Column, Piece, Platform
from autograder.lms.students.match_sender import Owners, Ruling
from autograder.store.homework import Homework

_ENGLISH = {
    "identifier": "participant",
    "fullname": "name",
    "emailaddress": "email",
    "username": "login",
    "idnumber": "number",
    "status": "status",
    "group": "group",
    "grade": "grade",
    "maximumgrade": "points",
    "gradecanbechanged": "open",
    "lastmodifiedsubmission": "submitted",
    "lastmodifiedgrade": "modified",
}
_PARTICIPANT = re.compile(r"\D+(\d+)")
_NOT_DOWNLOADED = "Moodle has work that no download held. Take in a newer download."


class MoodleOwners(Owners):
    advice = " Give this homework's grading worksheet with --roster."

    @cached_property
    def _rows(self) -> dict[str, Row]:
        return {row.participant: row for row in self.worksheet.rows}

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        return _teams(self.worksheet)

    def best_match(self, work: Work) -> Ruling:
        return self.by_name(work, work.sender.name)

    def of(self, work: Work) -> Ruling:
        if not self._rows:
            return super().of(work)
        sender = work.sender
        row, name = self._rows.get(sender.ids[0]), squeezed(sender.name)
        # A team's folder has the group's id, which may be a participant's number by chance.
        if not sender.ids[0].isdecimal():
            ungrouped = {*self._groups.get(name, self._groups.get("", []))}
            if len(ungrouped) == 1:
                return Ruling(list(ungrouped))
            return Ruling(doubt="It is from those who are in no group.", suspects=ungrouped)
        if name and name in self._groups:
            return Ruling(self._groups[name])
        if not row:
            return Ruling(doubt="It is not in this homework's worksheet. Give a newer one.")
        hidden = squeezed(next(cell for cell in row.cells if row.participant in cell))
        own = {hidden, hidden.removesuffix(row.participant), *spellings(row.person.name)}
        if not row.person.name or {name, name.removeprefix(squeezed(row.group))} & own:
            return Ruling([row.student])
        doubt = f"The worksheet gives its number to {row.person.name!r}, which is another name."
        return Ruling(doubt=doubt, suspects={row.student})


class Moodle(Platform):
    name = "moodle"
    file_pattern = re.compile(
        r"(?P<return_to>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_?/|_))"
        r"(?P<path>.+)",
        re.DOTALL,
    )
    has_worksheet = True
    owners = MoodleOwners
    key_ids = ()
    repeat_note = (
        "Moodle skips grades that changed after the worksheet was downloaded. If you have "
        "uploaded since, download it again and run: {command}"
    )
    zip_note = "Upload the grades first: once it has the feedback zip, Moodle skips them as older."

    def header_signs(self, header: list[str]) -> int:
        is_english = {"identifier", "grade"} <= {squeezed(cell[:40]) for cell in header}
        return 2 if is_english or (len(header) >= 6 and len(_dated(header)) >= 2) else 0

    def recognise_roster(self, table: Table, places: dict[str, int]) -> dict[str, int] | None:
        return _places_in(table) or None

    def read_row(self, row: Row, sheet: Sheet, table: Table, line: int) -> bool:
        given = {kind: row.cells[place] for kind, place in sheet.places.items()}
        if not (found := _PARTICIPANT.fullmatch(given["participant"])):
            raise table.fault(line, f"{given['participant']!r} is not like 'Participant 7731'.")
        row.participant, row.group = found[1], given.get("group", "")
        if squeezed(row.person.name) == squeezed(given["participant"]):
            row.person.name = ""
        if (when := given.get("submitted", "")).lstrip("'") not in ("", "-"):
            row.time = read_time(when)
            if not row.time:
                raise table.fault(
                    line,
                    f"The time {when!r} is unreadable or ambiguous. Write it as 2031-02-03 14:05, "
                    "or download the worksheet again with Moodle in English.",
                )
        status = _status(sheet, row)
        if status.startswith(("submitted", "draft")) and re.search(r"\blate\b", status):
            row.late = True
        elif status.startswith("submitted"):
            row.late = False
        return True

    def piece(self, entry: Entry, part: dict[str, str]) -> Piece:
        # The team of those who are in no group has no number, so nothing can be returned to it.
        unnumbered = {} if part["id"] else {"id": part["name"], "return_to": ""}
        return super().piece(entry, part | unnumbered)

    def check_senders(self, sheet: Sheet, senders: list[Sender]) -> None:
        """Moodle numbers its participants anew for each assignment."""
        moodle = [s for s in senders if s.lms == "moodle" and s.ids[0].isdecimal()]
        numbers, groups = {r.participant for r in sheet.rows}, {r.group for r in sheet.rows} - {""}
        if moodle and numbers and not any(s.ids[0] in numbers or s.name in groups for s in moodle):
            raise CannotRun(
                "The Moodle worksheet and the download have no participant in common, so they are "
                "of different assignments. Download both from this one, and give them together."
            )

    def doubts(self, sheet: Sheet, row: Row, latest: Attempt | None, counts: bool) -> list[Doubt]:
        status, found = _status(sheet, row), {}
        # In any language a draft has words in brackets, as in "Draft (not submitted)".
        is_draft = bool(re.match(r"draft|[^(（-]+[(（]", status))
        if not latest:
            seems_submitted = row.time and not is_draft and not _is_english(sheet)
            if status.startswith("submitted") or seems_submitted:
                found["download"] = _NOT_DOWNLOADED
        elif latest.time and row.time and latest.time < row.time:
            found["download"] = "Moodle has later work than was graded. Take in a newer download."
        if counts and is_draft:
            found["draft"] = "Moodle has it as a draft, which was never submitted."
        elif counts and status.startswith("no submission"):
            found["draft"] = (
                "Moodle's worksheet has no submission, so this may be a draft, or withdrawn. "
                "Give a newer worksheet with --roster."
            )
        about = digest(latest and latest.folder, row.time)
        return [Doubt(cause=cause, text=text, about=about) for cause, text in found.items()]

    def fixed_column(self, sheet: Sheet, homework: Homework) -> Column:
        if "points" not in sheet.places:
            raise CannotRun("The worksheet has no maximum grade. In Moodle, grade it by points.")
        points = sheet.rows[0].cells[sheet.places["points"]]
        return Column(sheet.places["grade"], homework.name, homework.name, points)

    def obstacle(self, sheet: Sheet, row: Row, column: Column, grade: str, points: float) -> str:
        if "open" in sheet.places and row.cells[sheet.places["open"]].casefold() == "no":
            return f"The grade is locked or overridden in Moodle; ours is {grade}."
        if not 0 <= float(grade) <= points:
            return f"Moodle skips {grade}, which is not from 0 to {points:g}. Enter it by hand."
        return ""

    def upload_places(self, sheet: Sheet, column: Column) -> list[int]:
        # Without the column of comments, Moodle cannot overwrite one.
        before = sheet.places.get("submitted", column.place)
        return sorted({*range(before + 1), *sheet.places.values()})

    def addresses(self, sheet: Sheet, imported: Imported) -> dict[str, Address]:
        """Where students work in teams, the number in a folder's name is read as a group's."""
        works = imported.owned_work(self.name)
        students = {row.participant: row.student for row in sheet.rows}
        has_teams = "group" in sheet.places or any(
            work.owners != [students.get(work.sender.ids[0])] for work in works
        )
        addresses = {}
        for row in () if has_teams else sheet.rows:
            person = file_name(row.person.name or "Participant").replace("_", " ").lstrip(".~")
            made = f"{person}_{row.participant}_assignsubmission_file/"
            addresses[row.student] = Address(made, frozenset([row.student]))
        teams = {name: team for name, team in _teams(sheet).items() if name}
        for work in works:
            # Moodle's word on who will read it counts too, whomever the instructor has named.
            team = teams.get(squeezed(work.sender.name))
            readers = {*work.owners, *(team or filter(None, [students.get(work.sender.ids[0])]))}
            names = [n for n in work.attempts[-1].return_to if "_assignsubmission_file" in n]
            for name in names[:1]:
                addresses |= dict.fromkeys(work.owners, Address(name, frozenset(readers)))
        return addresses


def _teams(sheet: Sheet) -> dict[str, list[str]]:
    """The members of each group, by its squeezed name. That of no group is empty."""
    teams = defaultdict(list)
    for row in sheet.rows:
        teams[squeezed(row.group)].append(row.student)
    return teams


def _places_in(table: Table) -> dict[str, int]:
    """Empty if this is no worksheet."""
    headings = [squeezed(cell) for cell in table.header]
    places = {_ENGLISH[text]: place for place, text in enumerate(headings) if text in _ENGLISH}
    if {"participant", "grade", "modified"} <= places.keys():
        return places
    if {"participant", "grade"} <= places.keys() and _has_participants(table):
        raise CannotRun(f"{table.file} lacks the column Last modified (grade). Download it again.")
    if len(_dated(table.header)) < 2 or not _has_participants(table):
        return {}
    columns = list(zip(*table.rows.values(), strict=True))
    submitted, modified = _dated(table.header)[:2]
    places = {"participant": 0, "submitted": submitted, "modified": modified}
    # The maximum is the last number before the dates, and follows the grade.
    for place in range(2, submitted):
        if len(set(columns[place])) == 1 and read_number(columns[place][0]) is not None:
            places |= {"grade": place - 1, "points": place}
    before = range(1, places.get("grade", submitted))
    if emails := [place for place in before if any("@" in cell for cell in columns[place])]:
        places["email"] = emails[-1]
    # A blind worksheet has the status where the name would be.
    if (emails and emails[-1] > 1) or (len(before) > 1 and _are_distinct(columns[1])):
        places["name"] = 1
    after_the_person = max(places.get("email", 0), places.get("name", 0)) + 1
    status = headings.index("status") if "status" in headings else after_the_person
    if status in before:
        places["status"] = status
    return places


def _status(sheet: Sheet, row: Row) -> str:
    return row.cells[sheet.places["status"]].casefold() if "status" in sheet.places else ""


def _is_english(sheet: Sheet) -> bool:
    return squeezed(sheet.header[sheet.places["participant"]]) == "identifier"


def _dated(header: list[str]) -> list[int]:
    """Both "Last modified" columns end in words in brackets."""
    return [place for place, cell in enumerate(header) if re.search(r"[(（]\D+[)）]$", cell[-60:])]


def _has_participants(table: Table) -> bool:
    firsts = [cells[0] for cells in table.rows.values()]
    prefixes = {text.rstrip("0123456789") for text in firsts}
    return len(prefixes) == 1 and all(_PARTICIPANT.fullmatch(text) for text in firsts)


def _are_distinct(cells: tuple[str, ...]) -> bool:
    return len(set(cells)) > 0.8 * len(cells) and not any(" - " in cell for cell in cells)


PLATFORM = Moodle()
