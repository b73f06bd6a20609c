"""Which column of a gradebook export is this homework's."""

import re

from autograder.files.errors import CannotRun
from autograder.files.people import squeezed
from autograder.files.text import some
from autograder.lms.models import Exports, Sheet, load
from autograder.lms.platforms import platform_of
from autograder.lms.platforms.interface import Column
from autograder.store.homework import Homework


def choose_column(homework: Homework, sheet: Sheet, wanted: str | None, title: str) -> Column:
    if column := platform_of(sheet.lms).fixed_column(sheet, homework):
        return column
    if wanted:
        return _named_column(sheet, homework, wanted)
    others = {
        other.name: load(other, Exports).columns.get(sheet.lms, "")
        for other in Homework.all_in(homework.course)
        if other.name != homework.name and other.name not in homework.settings.make_ups
    }
    return _own_column(sheet, homework, title, others)


def _named_column(sheet: Sheet, homework: Homework, wanted: str) -> Column:
    """The instructor's choice: a whole header, a title or an id."""
    columns = platform_of(sheet.lms).columns(sheet)
    found = [c for c in columns if wanted.strip() in (sheet.header[c.place], c.key)]
    found = found or [c for c in columns if squeezed(c.title) == squeezed(wanted)]
    if len(found) != 1:
        raise _ask(
            sheet, homework, found, f"{'several columns' if found else 'no column'} {wanted!r}"
        )
    return found[0]


def _own_column(sheet: Sheet, homework: Homework, title: str, others: dict[str, str]) -> Column:
    """`others` are the course's other homeworks, each with its column's key or none."""
    columns = [
        column
        for column in platform_of(sheet.lms).columns(sheet)
        if column.key not in others.values()
    ]
    for exact in filter(None, map(squeezed, (title, homework.name))):
        if len(found := [c for c in columns if squeezed(c.title) == exact]) == 1:
            return found[0]
    # "Homework 2" and "HW 2: k-means" are hw2_kmeans, unless there is any other second homework.
    number, topic = _numbered(homework.name)
    found = [column for column in columns if number and _numbered(column.title)[0] == number]
    shared = any(_numbered(other)[0] == number for other in others)
    if len(found) == 1 and _numbered(found[0].title)[1] in ((topic,) if shared else (topic, "")):
        return found[0]
    raise _ask(sheet, homework, found, f"no column that is plainly {title or homework.name}")


def _numbered(title: str) -> tuple[str, str]:
    match = re.fullmatch(r"(?:hw|homework)[\W_]*0*(\d+(?:\.\d+)?)(.*)", title, re.IGNORECASE)
    return (match[1], squeezed(match[2])) if match else ("", "")


def _ask(sheet: Sheet, homework: Homework, likely: list[Column], problem: str) -> CannotRun:
    platform = platform_of(sheet.lms)
    headers = some((repr(sheet.header[c.place]) for c in likely or platform.columns(sheet)), 30)
    choose = f"Choose with --column among {headers}. " if headers else ""
    return CannotRun(
        f"The {platform.title} gradebook that was given has {problem}. {choose}"
        f"For a newer column, export the gradebook again and run: {homework.roster_command}"
    )
