"""Compare results by meaning.

A comparison first reads a result into a canonical form, in which two results that mean
the same are equal. Complaints come in the order that helps: type, shape, value.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from autograder.checks.codec import Opaque, unlabelled
from autograder.checks.describe import kind_of, show
from autograder.checks.raising import error_names, unlike_error


class Mismatch(Exception):
    """A result differs from the expected one; the message says how."""


class Comparison(Protocol):
    def require_same(self, expected: Any, got: Any) -> None:
        """Raise `Mismatch` unless the two mean the same."""


@dataclass(frozen=True)
class Numbers:
    """A number or an array of numbers, of any numeric type.

    `tolerance` is relative to the largest expected entry; `floor` is what may pass for 0.
    """

    tolerance: float = 1e-6
    floor: float = 1e-9

    def read(self, value: Any) -> NDArray[np.float64]:
        try:
            array = np.array(unlabelled(value))
        except ValueError:
            raise Mismatch("Expected an array, but got rows of different lengths.") from None
        if array.dtype.kind == "b":
            raise Mismatch("Expected numbers, but got True or False.")
        if array.dtype.kind == "O" and any(map(_is_complex, array.flat)):
            raise Mismatch(
                "Expected real numbers, but got complex numbers. `eig` can return those; "
                "for a symmetric matrix use `np.linalg.eigh`."
            )
        if array.dtype.kind not in "iuf":
            holding = " that holds something else" if array.ndim else ""
            raise Mismatch(f"Expected numbers, but got {kind_of(value)}{holding}.")
        return array.astype(np.float64)

    def require_same(self, expected: Any, got: Any) -> None:
        got, expected = self.read(got), self.read(expected)
        if got.shape != expected.shape:
            raise Mismatch(self.shape_complaint(expected, got))
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        allowed = self.floor + self.tolerance * scale
        with np.errstate(invalid="ignore", over="ignore"):  # `isclose` takes three times as long.
            close = np.abs(got - expected) <= allowed
        if close.all():
            return
        close = close | (got == expected) | (np.isnan(got) & np.isnan(expected))
        if not close.all():
            raise Mismatch(self.value_complaint(expected, got, tuple(np.argwhere(~close)[0])))

    def shape_complaint(self, expected: NDArray[Any], got: NDArray[Any]) -> str:
        wanted, found = (kind_of(a) if a.ndim else "a single number" for a in (expected, got))
        return f"Expected {wanted}, but got {found}."

    def value_complaint(self, expected: Any, got: Any, at: tuple[int, ...]) -> str:
        if expected.ndim == 0:
            return "The value is not the expected one."
        place = ", ".join(map(str, at))
        return f"Entry [{place}] should be {show(expected[at])}, not {show(got[at])}."


@dataclass(frozen=True)
class Points(Numbers):
    """A point, or one point a row. Pictures mark them with crosses."""


@dataclass(frozen=True)
class Labels(Numbers):
    """For each point, the index of a given center. The numbers themselves matter."""


@dataclass(frozen=True)
class Partition(Numbers):
    """A label for each point, where only the grouping matters and not the labels' names."""

    def read(self, value: Any) -> NDArray[np.float64]:
        labels = super().read(value)
        if labels.ndim != 1:
            return labels
        # Name each group after its first point.
        _, first, group = np.unique(labels, return_index=True, return_inverse=True)
        return first[group].astype(np.float64)

    def value_complaint(self, expected: Any, got: Any, at: tuple[int, ...]) -> str:
        together = expected[at] != at[0]
        other = int(expected[at] if together else got[at])
        verdict = "the same cluster" if together else "different clusters"
        return f"Points {other} and {at[0]} should be in {verdict}."


@dataclass(frozen=True)
class Rows(Numbers):
    """Row numbers, in a given order. Pictures ring those rows."""


@dataclass(frozen=True)
class RowSet(Numbers):
    """Row numbers, in any order."""

    def read(self, value: Any) -> NDArray[np.float64]:
        rows = super().read(list(value) if isinstance(value, set | frozenset) else value)
        return np.sort(rows) if rows.ndim == 1 else rows

    def shape_complaint(self, expected: NDArray[Any], got: NDArray[Any]) -> str:
        if got.ndim != 1:
            return f"Expected a flat list of row numbers, but got shape {got.shape}."
        return self.value_complaint(expected, got, ())

    def value_complaint(self, expected: Any, got: Any, at: tuple[int, ...]) -> str:
        if len(missing := np.setdiff1d(expected, got)):
            return f"Row {show(missing[0])} is missing."
        if len(extra := np.setdiff1d(got, expected)):
            return f"Row {show(extra[0])} should not be there."
        return "A row is listed more than once."


@dataclass(frozen=True)
class Embedding(Numbers):
    """One point a row, where only the distances between the points matter.

    So it may be turned, mirrored or shifted. `tolerance` is relative to the largest distance.
    """

    def require_same(self, expected: Any, got: Any) -> None:
        got, expected = self.read(got), self.read(expected)
        if got.shape != expected.shape:
            raise Mismatch(self.shape_complaint(expected, got))
        if expected.ndim != 2:  # A named mistake can be what is expected, and have any shape.
            super().require_same(expected, got)
            return
        if np.isfinite(expected).all() and not np.isfinite(got).all():
            row = np.argwhere(~np.isfinite(got))[0, 0]
            raise Mismatch(f"Point {row} is at {show(got[row])}. Coordinates must be finite.")
        super().require_same(_distances(expected), _distances(got))

    def value_complaint(self, expected: Any, got: Any, at: tuple[int, ...]) -> str:
        if expected.ndim != 2:
            return super().value_complaint(expected, got, at)
        factor = got.max() / expected.max()
        if np.allclose(got / factor, expected, rtol=0, atol=self.tolerance * expected.max()):
            return f"The shape is right, but every distance is {show(factor)} times the right one."
        i, j = np.unravel_index(np.abs(got - expected).argmax(), expected.shape)
        return (
            f"Points {i} and {j} should be {show(expected[i, j])} apart, not {show(got[i, j])}. "
            "Only distances are compared, so your map may be turned, mirrored or shifted."
        )


def _is_complex(item: Any) -> bool:
    """Complex numbers are not plain data, so only their description arrives."""
    return isinstance(item, Opaque) and "of type complex" in item.description


def _distances(points: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.linalg.norm(points[:, None] - points, axis=2)


@dataclass(frozen=True, init=False)
class Together:
    """Several results returned as one tuple: `Together(centers=Points(), labels=Labels())`."""

    parts: dict[str, Comparison]

    def __init__(self, **parts: Comparison) -> None:
        object.__setattr__(self, "parts", parts)

    def split(self, value: Any) -> list[Any]:
        if not isinstance(value, list | tuple) or len(value) != len(self.parts):
            names = ", ".join(self.parts)
            raise Mismatch(f"Expected the tuple ({names}), but got {kind_of(value)}.")
        return list(value)

    def require_same(self, expected: Any, got: Any) -> None:
        got, expected = self.split(got), self.split(expected)
        for (name, part), wanted, found in zip(self.parts.items(), expected, got, strict=True):
            try:
                part.require_same(wanted, found)
            except Mismatch as mismatch:
                raise Mismatch(f"In {name}: {mismatch}") from None


def difference(comparison: Comparison, expected: Any, got: Any) -> str | None:
    """Say how `got` differs from `expected`, or None when they mean the same."""
    if error_names(expected) or error_names(got):
        return unlike_error(expected, got)
    if got is None:
        return "Your function returned None. Is a `return` missing?"
    try:
        with np.errstate(all="ignore"):
            comparison.require_same(expected, got)
    except Mismatch as mismatch:
        return str(mismatch)
    return None
