"""Read and keep a roster: an LMS's gradebook export, a homework's worksheet or a plain list."""

import re
from collections import Counter
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.names import folded
from autograder.files.people import squeezed
from autograder.lms.csv_tables import Table
from autograder.lms.models import COMMON_IDS, Row, Sheet, load, save
from autograder.lms.platforms import every_platform, platform_of
from autograder.lms.platforms.interface import Platform
from autograder.store.homework import Homework
from autograder.store.register import Member

_HEADINGS = {
    "login": "username login loginid sisloginid netid user benutzername anmeldename",
    "id": "id userid",
    "email": "email emailaddress mail emailadresse",
    "number": "studentid studentnumber studentno idnumber sisuserid orgdefinedid sid "
    "matrikelnummer",
    "name": "name fullname studentname",
    "student": "student",
    "first": "firstname givenname forename first vorname prenom",
    "last": "lastname surname familyname last nachname",
    "section": "section",
    "work": "work",
}
_KINDS = {heading: kind for kind, text in _HEADINGS.items() for heading in text.split()}


def understood(header: list[str]) -> int:
    return len(places_in(header)) + sum(p.header_signs(header) for p in every_platform())


def places_in(header: list[str]) -> dict[str, int]:
    kinds = [_KINDS.get(squeezed(cell[:40]), "") for cell in header]
    return {kind: kinds.index(kind) for kind in kinds if kind}


def read_sheet(table: Table) -> Sheet:
    sheet = _recognise(table)
    platform = platform_of(sheet.lms)
    rows: dict[str, tuple[int, Row]] = {}
    for line, cells in table.rows.items():
        row = Row(cells=cells, person=_person(sheet, cells))
        if not platform.read_row(row, sheet, table, line):
            continue
        key = row.participant or next(iter(row.person.ids.values()), squeezed(row.person.name))
        if platform.is_test_student(row.person, line == next(reversed(table.rows))):
            sheet.test_accounts.append(key)
            continue
        first_line, first = rows.setdefault(folded(key), (line, row))
        # One student may be listed once for each section.
        if first is not row and (first.person != row.person or not row.person.ids):
            raise table.fault(
                line, f"{key!r} is also on line {first_line}. Give each student an id of their own."
            )
    sheet.rows = [row for _, row in rows.values()]
    if not sheet.rows:
        raise CannotRun(f"{table.file} lists no students.")
    _drop_shared_ids(sheet.rows)
    return sheet


def people_in(table: Table) -> dict[int, Member]:
    """By line, whom each row names."""
    sheet = _recognise(table)
    people = {line: _person(sheet, cells) for line, cells in table.rows.items()}
    return {line: person for line, person in people.items() if person.ids or person.name}


def load_sheet(homework: Homework, platform: Platform) -> Sheet:
    return load(homework, Sheet, _file(homework, platform))


def load_worksheet(homework: Homework) -> Sheet:
    """This homework's own roster, or an empty sheet."""
    sheets = (load_sheet(homework, p) for p in every_platform() if p.has_worksheet)
    return next((sheet for sheet in sheets if sheet.rows), Sheet())


def save_sheet(homework: Homework, sheet: Sheet) -> None:
    save(homework, sheet, _file(homework, platform_of(sheet.lms)))


def _file(homework: Homework, platform: Platform) -> Path:
    folder = homework.attempts if platform.has_worksheet else homework.attempts.parent
    return folder / f"{platform.name}.json"


def _recognise(table: Table) -> Sheet:
    sheet = Sheet(header=table.header, places=places_in(table.header))
    for platform in every_platform():
        if (found := platform.recognise_roster(table, places_in(table.header))) is not None:
            sheet.lms, sheet.places = platform.name, found
            break
    places = sheet.places
    if not sheet.lms and "number" in places and "id" not in places:
        places["id"] = places.pop("number")
    if (column := places.pop("student", None)) is not None:
        has_spaces = any(" " in cells[column] for cells in table.rows.values())
        places.setdefault("name" if has_spaces or "id" in places else "id", column)
    if not places.keys() & {sheet.lms, *COMMON_IDS, "name", "last", "participant"}:
        raise CannotRun(f"{table.file} needs a column headed id, username, email or name.")
    return sheet


def _person(sheet: Sheet, cells: list[str]) -> Member:
    given = {kind: cells[place].removeprefix("'") for kind, place in sheet.places.items()}
    name = given.get("name", "")
    if "first" in given or not name:
        name = f"{given.get('first', '')} {given.get('last', name)}"
    kinds = (sheet.lms, *COMMON_IDS)  # The first that a row has is its key.
    # An LMS may write #1234, and a sheet that went through pandas may have 1234.0.
    ids = {kind: re.sub(r"^(\d+)\.0$", r"\1", given.get(kind, "").lstrip("#")) for kind in kinds}
    ids = {kind: value for kind, value in ids.items() if folded(value) not in ("", "-", "n/a")}
    return Member(name=" ".join(name.split()), ids=ids, listed=True)


def _drop_shared_ids(rows: list[Row]) -> None:
    """An address that two students share tells neither from the other."""
    uses = Counter(value for row in rows for value in set(map(folded, row.person.aliases)))
    for row in rows:
        ids = row.person.ids
        for kind in list(ids)[0 if row.participant else 1 :]:
            if uses[folded(ids[kind])] > 1:
                del ids[kind]
