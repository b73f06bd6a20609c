"""Compare vectors that are fixed only up to a sign, a factor, or the space that they span."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from autograder.checks.compare import Mismatch, Numbers

Floats = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class _Vectors(Numbers):
    """One vector, or a matrix with a vector in `each` column or row."""

    each: Literal["column", "row"] = "column"

    def __post_init__(self) -> None:
        if self.each not in ("column", "row") or isinstance(self.tolerance, str):
            raise ValueError(f'{type(self).__name__} takes each="column" or each="row"')

    def require_same(self, expected: Any, got: Any) -> None:
        got, expected = self.read(got), self.read(expected)
        is_usual = got.shape == expected.shape and got.ndim in (1, 2) and got.size
        if not (is_usual and np.isfinite(expected).all() and np.isfinite(got).all()):
            return super().require_same(expected, got)
        wanted, found = (a.T if self.each == "column" else a for a in (expected, got))
        return self.require_alike(np.atleast_2d(wanted), np.atleast_2d(found))

    def require_alike(self, expected: Floats, got: Floats) -> None:
        """Both hold one vector a row."""
        raise NotImplementedError

    def named(self, index: int, among: Floats) -> str:
        return f"{self.each.capitalize()} {index}" if len(among) > 1 else "The vector"

    def is_close(self, expected: Floats, got: Floats) -> bool:
        allowed = self.floor + self.tolerance * np.abs(expected).max()
        return bool(np.abs(got - expected).max() <= allowed)


@dataclass(frozen=True, kw_only=True)
class UpToSign(_Vectors):
    """Each vector may point the other way, as an eigenvector may."""

    def require_alike(self, expected: Floats, got: Floats) -> None:
        for i, (wanted, found) in enumerate(zip(expected, got, strict=True)):
            if self.is_close(wanted, found) or self.is_close(wanted, -found):
                continue
            if found.any() and any(self.is_close(_unit(wanted), s * _unit(found)) for s in (1, -1)):
                ratio = np.linalg.norm(found) / np.linalg.norm(wanted)
                how = f"has the right direction, but is {ratio:.4g} times as long as it should be"
            elif any(self.is_close(other, s * found) for other in expected for s in (1, -1)):
                how = "is one of the expected ones, but in the wrong place. Look at their order"
            else:
                how = "is neither the expected one nor its negative"
            raise Mismatch(f"{self.named(i, got)} {how}.")


@dataclass(frozen=True, kw_only=True)
class UpToScale(_Vectors):
    """Each vector may be any multiple but 0 of the expected one; with `positive`, above 0."""

    positive: bool = False

    def require_alike(self, expected: Floats, got: Floats) -> None:
        for i, (wanted, found) in enumerate(
            zip(map(_unit, expected), map(_unit, got), strict=True)
        ):
            is_reversed = self.is_close(wanted, -found)
            if not (self.is_close(wanted, found) or (is_reversed and not self.positive)):
                how = "points the opposite way" if is_reversed else "has the wrong direction"
                raise Mismatch(f"{self.named(i, got)} {how}. Its length does not matter.")


@dataclass(frozen=True, kw_only=True)
class Span(_Vectors):
    """As many vectors, which span the same space; with `orthonormal`, an orthonormal basis."""

    orthonormal: bool = False

    def require_alike(self, expected: Floats, got: Floats) -> None:
        wanted, found = self._basis(expected), self._basis(got)
        for i, vector in enumerate(map(_unit, got)):
            if not self.is_close(vector, vector @ wanted.T @ wanted):
                raise Mismatch(f"{self.named(i, got)} does not lie in the expected space.")
        if len(found) < len(wanted):
            raise Mismatch(f"Your vectors span {len(found)} dimensions, not {len(wanted)}.")
        if self.orthonormal and not self.is_close(np.eye(len(got)), got @ got.T):
            raise Mismatch(
                f"The space is right, but each {self.each} must have length 1, and be at right "
                "angles to the others."
            )

    def _basis(self, vectors: Floats) -> Floats:
        _, lengths, rows = np.linalg.svd(list(map(_unit, vectors)), full_matrices=False)
        return rows[lengths > max(self.tolerance, 1e-12)]


def _unit(vector: Floats) -> Floats:
    """Scaled first, so that neither huge nor tiny entries are lost in squaring."""
    if not vector.any():
        return vector
    scaled = vector / np.abs(vector).max()
    return scaled / np.linalg.norm(scaled)
