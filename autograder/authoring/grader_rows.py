"""Find the rows of the grader's own data files in a release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks.cases import Check
from autograder.checks.codec import is_pandas
from autograder.checks.kinds.data import GRADER_FOLDER
from autograder.files.litter import files_in

_Row = frozenset[float | str]
"""Its values, so that the order of the columns and the way numbers are written do not matter."""
_SEPARATOR = re.compile(r"[,;\t]")
_FEWEST_INPUTS = 3


class GraderRows:
    def __init__(self, homework: Path) -> None:
        files = (f for f in files_in(homework / GRADER_FOLDER) if f.suffix not in (".py", ".pyc"))
        self._contents = {f.relative_to(homework).as_posix(): f.read_bytes() for f in files}
        self._rows = {name: _rows_of(content) for name, content in self._contents.items()}

    def __bool__(self) -> bool:
        return bool(self._contents)

    def in_file(self, content: bytes) -> Iterator[str]:
        """The files of which this is a copy, or holds most of the rows whole.

        Where rows could agree by chance, as in a table of categories, only a copy counts.
        """
        found = _rows_of(content) if self._rows else []
        for name, rows in self._rows.items():
            is_telling = sum(map(_is_rare, set(rows))) > 0.8 * len(rows) > _FEWEST_INPUTS
            is_copy = bool(content) and content == self._contents[name]
            if is_copy or (is_telling and _count_within(rows, found) > 0.8 * len(rows)):
                yield name

    def in_inputs(self, check: Check) -> Iterator[str]:
        """The files from whose rows, or parts of them, a function's visible inputs were taken."""
        cases = (case for group in check.groups for case in group.cases)
        shown = {row for case in cases for row in _rows_in(case.arguments) if _is_rare(row)}
        for name, rows in self._rows.items():
            if _count_within(shown, rows) >= _FEWEST_INPUTS:
                yield name


def _count_within(parts: Iterable[_Row], rows: list[_Row]) -> int:
    """How many of the parts lie within some row."""
    holding: dict[float | str, set[int]] = defaultdict(set)
    for number, row in enumerate(rows):
        for value in row:
            holding[value].add(number)
    places = (sorted((holding[value] for value in part), key=len) for part in parts if part)
    return sum(bool(set.intersection(*sets)) for sets in places)


def _row(values: Iterable[Any]) -> _Row:
    def read(value: Any) -> float | str:
        with suppress(ValueError, TypeError):
            return round(number, 9) if np.isfinite(number := float(value)) else ""
        return str(value).strip(' "')

    return frozenset(map(read, values)) - {""}


def _rows_of(content: bytes) -> list[_Row]:
    lines = [] if b"\0" in content else content.decode(errors="replace").splitlines()
    return [_row(_SEPARATOR.split(line)) for line in lines if line.strip()]


def _rows_in(value: Any) -> Iterator[_Row]:
    if isinstance(value, tuple):
        yield from (row for part in value for row in _rows_in(part))
    elif is_pandas(value, "DataFrame", "Series") or getattr(value, "ndim", 0) in (1, 2):
        yield from map(_row, np.atleast_2d(value).tolist())


def _is_rare(row: _Row) -> bool:
    """A few words or whole numbers could stand in any table."""
    fractions = sum(isinstance(value, float) and not value.is_integer() for value in row)
    return len(row) >= 3 and fractions >= 2
