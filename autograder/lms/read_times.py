"""Read when each student handed in, from a sheet or from an LMS's own list of submissions."""

import re
from datetime import datetime, tzinfo
from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.layout import SETTINGS_FILE
from autograder.files.text import some
from autograder.lms.csv_tables import Table, read_table, read_text
from autograder.lms.platforms import every_platform
from autograder.lms.platforms.interface import HandIn
from autograder.lms.rosters import people_in, understood
from autograder.store.times import read_time

_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?[ a-z.]*", re.IGNORECASE)
_DATED = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d\d|\w \d{4}\b")
_YEAR_LAST = re.compile(r"\A(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")
_OTHER_TIME = re.compile(r"due|deadline|graded|posted|birth", re.IGNORECASE)
_THIS_TIME = re.compile(r"submi|hand|turn", re.IGNORECASE)
_ZONE_COLUMN = re.compile(r"zone|\btz\b", re.IGNORECASE)
_ZONE_NAME = re.compile(
    r"(?<![A-Za-z])((?i:utc|gmt)(?: ?[+-][\d:]+)?"
    r"|(?!LAST|POST|LIST|TEST|BEST)[A-Z]{1,2}[SD]T|[CEW]ET|[CEMP]T"
    r"|(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[\w/]+)(?![A-Za-z])"
)
_NO_TIME = ("", "-", "n/a", "na", "none", "null", "missing", "not submitted")


def read_times(file: Path, zone: tzinfo | None) -> list[HandIn]:
    text = read_text(file)
    for platform in every_platform():
        if (listed := platform.read_times(text, file.name)) is not None:
            return listed
    table = read_table(file, understood)
    places, found = _time_columns(table), []
    people = people_in(table)
    cells = [" ".join(table.rows[line][place] for place in places) for line in people]
    times = _year_first([cell.strip().removeprefix("'") for cell in cells])
    for (line, person), typed in zip(people.items(), times, strict=True):
        if typed.lower() not in _NO_TIME:
            try:
                time = _moment(typed, _zone_stated(table, line, places), zone)
                found.append(HandIn(person, time, f"{file.name}, line {line}"))
            except ValueError as fault:
                raise table.fault(line, f"{fault}.") from None
    return found


def _time_columns(table: Table) -> list[int]:
    """One column, or one for the day and one for the clock."""
    columns = {
        place: [cells[place] for cells in table.rows.values()]
        for place, heading in enumerate(table.header)
        if not _OTHER_TIME.search(heading)
    }
    clocks = [place for place, cells in columns.items() if any(map(_CLOCK.fullmatch, cells))]
    days = [p for p, cells in columns.items() if p not in clocks and any(map(_DATED.search, cells))]
    days = [place for place in days if _THIS_TIME.search(table.header[place])] or days
    if len(days) != 1 or len(clocks) > 1:
        found = some(repr(table.header[place]) for place in days + clocks) or "none"
        raise CannotRun(
            f"{table.file} needs one column with the date and time of handing in, and has {found}."
        )
    return days + clocks


def _year_first(times: list[str]) -> list[str]:
    """A spreadsheet writes all its dates in one order, which any day past the 12th shows."""
    dates = [found for time in times if (found := _YEAR_LAST.match(time))]
    days = [part for part in (1, 2) if any(int(found[part]) > 12 for found in dates)]
    if len(days) != 1:
        return times
    day, month = days[0], 3 - days[0]
    return [_YEAR_LAST.sub(lambda d: f"{d[3]}-{d[month]:0>2}-{d[day]:0>2}", t) for t in times]


def _zone_stated(table: Table, line: int, places: list[int]) -> str:
    """In a column of its own, or in the heading of the times."""
    own = (p for p, text in enumerate(table.header) if _ZONE_COLUMN.search(text))
    stated = [table.rows[line][place].strip() for place in own if place not in places]
    stated += _ZONE_NAME.findall(" ".join(table.header[place] for place in places))
    return next(filter(None, stated), "")


def _moment(typed: str, stated: str, zone: tzinfo | None) -> datetime:
    if not isinstance(time := read_time(typed, places=[zone] if zone else []), datetime):
        raise ValueError(f"{typed!r} has no time of day")
    if stated and not time.tzinfo:
        return _moment(f"{typed} {stated}", "", zone)
    if not time.tzinfo and not zone:
        raise ValueError(
            f'{typed!r} has no zone. Put, say, time_zone = "Europe/London" at the top of '
            f"{SETTINGS_FILE}"
        )
    return time
