"""Compare tables, columns and mappings by label, and their cells by meaning.

A number equals a number of any type, any gap equals any gap, and times are instants.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from autograder.checks.codec import is_pandas
from autograder.checks.compare import Mismatch
from autograder.checks.describe import kind_of, show

_Key = tuple[Hashable, int]
"""A label, and how often it stood before."""


@dataclass(frozen=True)
class _Cells:
    """`tolerance` is relative to a column's largest expected number; `floor` may pass for 0."""

    tolerance: float = 1e-6
    floor: float = 1e-9

    def same(self, expected: Any, got: Any, scale: float = 0) -> bool:
        if type(expected) is type(got) in (int, float, str) and expected == got:
            return True
        expected, got = _meaning(expected), _meaning(got)
        if isinstance(expected, list) and isinstance(got, list):
            return len(expected) == len(got) and all(map(self.same, expected, got))
        if isinstance(expected, int | float) and isinstance(got, int | float):
            allowed = self.floor + self.tolerance * scale
            return math.isclose(expected, got, rel_tol=self.tolerance, abs_tol=allowed)
        return _label(expected) == _label(got)

    def require_cells(self, expected: dict[_Key, Any], got: dict[_Key, Any], place: str) -> None:
        numbers = (cell for cell in expected.values() if isinstance(cell, int | float))
        scale = max((abs(number) for number in numbers if math.isfinite(number)), default=0)
        for key, wanted in expected.items():
            if not self.same(wanted, got[key], scale):
                where = place.replace("{}", show(key[0]), 1)
                raise Mismatch(f"{where} should be {_cell(wanted)}, not {_cell(got[key])}.")


@dataclass(frozen=True)
class Table(_Cells):
    """A DataFrame. Rows and columns may come in any order, unless the columns are `ordered`."""

    ordered: bool = False

    def require_same(self, expected: Any, got: Any) -> None:
        for table in (got, expected):
            if not is_pandas(table, "DataFrame"):
                raise Mismatch(f"Expected a DataFrame, but got {kind_of(table)}.")
        if are_identical(expected, got):
            return
        wanted, found = (_keyed(t.columns, (c for _, c in t.items())) for t in (expected, got))
        _require_labels(wanted, found, "column")
        if self.ordered and list(wanted) != list(found):
            raise Mismatch(f"The columns should be in the order {show(list(expected.columns))}.")
        _require_rows(expected, got)
        for key, column in wanted.items():
            place = f"Row {{}} of column {show(key[0])}"
            self.require_cells(_by_label(column), _by_label(found[key]), place)


@dataclass(frozen=True)
class Column(_Cells):
    """One value for each row: a Series by its index, or a list or array by position."""

    def require_same(self, expected: Any, got: Any) -> None:
        if are_identical(expected, got) and expected.ndim == 1:
            return
        found, wanted = _flat(got), _flat(expected)
        if is_pandas(expected, "Series") and is_pandas(got, "Series"):
            _require_rows(expected, got)
            self.require_cells(_by_label(expected), _by_label(got), "Row {}")
            return
        if len(found) != len(wanted):
            raise Mismatch(f"Expected {len(wanted)} values, one a row, but got {len(found)}.")
        labels = [side.index for side in (expected, got) if is_pandas(side, "Series")]
        rows, place = (labels[0], "Row {}") if labels else (range(len(wanted)), "Position {}")
        self.require_cells(_keyed(rows, wanted), _keyed(rows, found), place)


@dataclass(frozen=True)
class Lookup(_Cells):
    """A value for each key: a dict or a Series, in any order."""

    def require_same(self, expected: Any, got: Any) -> None:
        found, wanted = map(_mapping, (got, expected))
        _require_labels(wanted, found, "key")
        self.require_cells(wanted, found, "The value for {}")


@dataclass(frozen=True)
class Values(_Cells):
    """One value of any kind, or a list of values or of tuples."""

    ordered: bool = True

    def require_same(self, expected: Any, got: Any) -> None:
        wanted, found = self._read(expected), self._read(got)
        if not isinstance(wanted, list):
            if not self.same(wanted, found):
                raise Mismatch(f"The result should be {_cell(expected)}, not {_cell(got)}.")
        elif not isinstance(found, list):
            raise Mismatch(f"Expected a list, but got {kind_of(got)}.")
        elif not self.ordered:
            self._require_members(wanted, found)
        elif len(wanted) != len(found):
            raise Mismatch(f"Expected a list of length {len(wanted)}, not {len(found)}.")
        else:
            for i, pair in enumerate(zip(wanted, found, strict=True)):
                if not self.same(*pair):
                    raise Mismatch(f"Item {i} should be {_cell(pair[0])}, not {_cell(pair[1])}.")

    def _read(self, value: Any) -> Any:
        if isinstance(value, set | frozenset) and not self.ordered:
            return sorted(value, key=repr)
        return _flat(value) if is_pandas(value, "Series") else _meaning(value)

    def _require_members(self, wanted: list[Any], found: list[Any]) -> None:
        left = list(found)
        for item in wanted:
            at = next((i for i, other in enumerate(left) if self.same(item, other)), None)
            if at is None:
                raise Mismatch(f"{_cell(item)} is missing.")
            del left[at]
        if left:
            repeated = any(self.same(item, left[0]) for item in wanted)
            fault = "is listed too often" if repeated else "should not be there"
            raise Mismatch(f"{_cell(left[0])} {fault}.")


def are_identical(expected: Any, got: Any) -> bool:
    """Most right answers are, and need not be compared cell by cell."""
    if not is_pandas(expected, "DataFrame", "Series") or type(got) is not type(expected):
        return False
    with suppress(TypeError, ValueError):  # Cells that hold arrays can be past comparing so.
        return got.equals(expected)
    return False


def _meaning(value: Any) -> Any:
    """Gaps become None, and sequences lists."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple):
        return list(value)
    is_gap = type(value).__name__ in ("NAType", "NaTType")
    return None if is_gap or (isinstance(value, float) and math.isnan(value)) else value


def _label(value: Any) -> Hashable:
    """A form that can be a key, whatever was handed in."""
    if type(value) in (int, str):
        return value
    value = _meaning(value)
    if isinstance(value, list):
        return tuple(map(_label, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(_label, value))
    if isinstance(value, dict):
        return frozenset((_label(key), _label(item)) for key, item in value.items())
    simple = value is None or isinstance(value, int | float | str | datetime | timedelta)
    return value if simple else (type(value).__name__, show(value))


def _keyed(labels: Iterable[Any], values: Iterable[Any]) -> dict[_Key, Any]:
    seen: defaultdict[Hashable, int] = defaultdict(int)
    keyed = {}
    for label, value in zip(map(_label, labels), values, strict=True):
        keyed[label, seen[label]] = value
        seen[label] += 1
    return keyed


def _by_label(series: Any) -> dict[_Key, Any]:
    return _keyed(series.index, series.tolist())


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    if is_pandas(value, "Series") or (isinstance(value, np.ndarray) and value.ndim == 1):
        return list(value.tolist())
    raise Mismatch(f"Expected a Series with one value a row, but got {kind_of(value)}.")


def _mapping(value: Any) -> dict[_Key, Any]:
    if isinstance(value, dict):
        return _keyed(value, value.values())
    if is_pandas(value, "Series"):
        return _by_label(value)
    raise Mismatch(f"Expected a dict or a Series, but got {kind_of(value)}.")


def _require_rows(expected: Any, got: Any) -> None:
    wanted, found = (_keyed(t.index, t.index) for t in (expected, got))
    renumbered = list(found) == [(number, 0) for number in range(len(wanted))]
    if renumbered and wanted.keys() != found.keys():
        raise Mismatch(
            f"The rows should be labelled {show(list(expected.index))}, but yours are numbered "
            "from 0. Keep the index: pandas matches rows by it."
        )
    _require_labels(wanted, found, "row")


def _require_labels(wanted: dict[_Key, Any], found: dict[_Key, Any], noun: str) -> None:
    missing = [label for label, count in wanted if (label, count) not in found]
    extra = [(label, count) for label, count in found if (label, count) not in wanted]
    faults = [f"The {noun} {_cell(missing[0])} is missing."] if missing else []
    if extra:
        fault = "is there too often" if extra[0][1] else "should not be there"
        faults.append(f"The {noun} {_cell(extra[0][0])} {fault}.")
    if faults:
        raise Mismatch(" ".join(faults))


def _cell(value: Any) -> str:
    return "NaN" if isinstance(value, float) and math.isnan(value) else show(value)
