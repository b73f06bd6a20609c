"""Find the table in a CSV file, whatever its separator and whatever lies above its header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from autograder.files.errors import CannotRun

LARGEST_MB = 50
_LINES_ABOVE = 30


@dataclass(frozen=True)
class Table:
    file: str
    header: list[str]
    rows: dict[int, list[str]]
    """By line number, each as wide as the header."""

    def fault(self, line: int, what: str) -> CannotRun:
        return CannotRun(f"{self.file}, line {line}: {what}")


def read_table(file: Path, understood: Callable[[list[str]], int]) -> Table:
    """The header is the first row of which the most cells are `understood`."""
    text = read_text(file)
    try:
        openings = [
            (understood(cells), -line, len(cells), separator)
            for separator in ",;\t|"
            for line, cells in islice(_rows(text, separator, strict=False), _LINES_ABOVE)
        ]
        score, line, _, separator = max(openings, default=(0, 0, 0, ""), key=lambda o: o[:3])
        if not score:
            raise CannotRun(
                f"{file.name} has no header that names students. Give the LMS's gradebook export, "
                "or a CSV file with a column headed id, username, email or name."
            )
        rows = {number: cells for number, cells in _rows(text, separator) if number >= -line}
    except csv.Error as error:
        raise CannotRun(f"{file.name} is not valid CSV ({error}). Check its quotes.") from None
    header = rows.pop(-line)
    while not header[-1]:
        header.pop()
    table = Table(file.name, header, {})
    for number, cells in rows.items():
        if any(cells[len(header) :]):
            raise table.fault(
                number, f"It has more cells than the header. Quote any that holds {separator!r}."
            )
        if cells[: len(header)] != header and not _is_remark(cells):
            table.rows[number] = (cells + [""] * len(header))[: len(header)]
    return table


def _is_remark(cells: list[str]) -> bool:
    """A comment, or a footer such as "Total: 30 students"."""
    is_alone = not any(cells[1:])
    return bool(re.match(r"# |```|totals?$", cells[0], re.IGNORECASE)) or (
        is_alone and ": " in cells[0]
    )


def read_text(file: Path) -> str:
    if not file.is_file():
        raise CannotRun(f"There is no file {file}.")
    if file.stat().st_size > LARGEST_MB * 2**20:
        raise CannotRun(f"{file.name} is over {LARGEST_MB} MB, the limit for a roster.")
    content = file.read_bytes()
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CannotRun(f"{file.name} is a workbook or a zip. Save the roster as CSV.")
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    # A worksheet holds whole text entries.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return text.rstrip("\x1a")


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    stream = io.StringIO(re.sub(r'(?<=") +(?=[\r\n]|\Z)', "", text), newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    for row in reader:
        # ="007" is how a sheet is told to keep a cell as text.
        cells = [re.sub(r'^="(.*)"$', r"\1", cell.strip().strip("\ufeff\u200b")) for cell in row]
        if any(cells):
            yield reader.line_num, cells
