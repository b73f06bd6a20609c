"""Ready-made inputs for exercises, and the one way to draw again until an input is suitable.

Each takes the generator and the size that `inputs` is given. Small sizes give whole numbers in
the plane, which a student can check by hand and a failure can draw.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")
T = TypeVar("T")
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ATTEMPTS = 100_000
CLEAR = 1e-4
"""Right answers round differently, but by far less than this share."""


class _Unsuitable(Exception):
    def __str__(self) -> str:
        return "draw.assume() works only while inputs are drawn, or under @draw.retrying"


def assume(condition: object) -> None:
    """Unless this holds, give up the input that is being drawn, and draw another."""
    if not condition:
        raise _Unsuitable


def retrying(draw: Callable[P, T]) -> Callable[P, T]:
    """Call `draw` until all that it assumes holds. An exercise does this for its own inputs."""

    @wraps(draw)
    def until_suitable(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(ATTEMPTS):
            try:
                return draw(*args, **kwargs)
            except _Unsuitable:
                continue
        raise ValueError(f"none of {ATTEMPTS:,} draws met all that is assumed. Assume less")

    return until_suitable


def clear_least(values: ArrayLike, by: float = CLEAR) -> bool:
    """Whether the least value, of each row, is below the next by this share of their size."""
    two = np.sort(np.atleast_2d(values), axis=1)[:, :2]
    return two.shape[1] < 2 or bool((np.diff(two)[:, 0] > by * np.abs(two).max(axis=1)).all())


def apart(values: ArrayLike, by: float = CLEAR) -> bool:
    """Whether every two values differ by more than `by`."""
    return bool((np.diff(np.sort(np.ravel(values))) > by).all())


def one(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def some(rng: Generator, choices: Sequence[T], count: int) -> list[T]:
    """Up to `count` different choices, in a random order."""
    return [choices[i] for i in rng.permutation(len(choices))[:count]]


def dimensions(size: int) -> int:
    return {6: 3, 7: 1, 8: 4, 10: 3, 11: 5, 12: 8}.get(size, 2)


def numbers(rng: Generator, size: int, shape: int | tuple[int, ...] | None = None) -> Floats:
    """Whole numbers up to size 4, and then decimals: large at size 9, and small at 10."""
    shape = 1 + 2 * size if shape is None else shape
    if size <= 4:
        return rng.integers(-3, 10, shape).astype(float)
    return {9: 1000.0, 10: 0.01}.get(size, 1.0) * rng.normal(1, 4, shape).round(2)


def points(rng: Generator, size: int, count: int | None = None, dims: int | None = None) -> Floats:
    """One point a row. Two may coincide."""
    return numbers(rng, size, (1 + 2 * size if count is None else count, dims or dimensions(size)))


def distinct_points(
    rng: Generator, size: int, count: int | None = None, dims: int | None = None
) -> Floats:
    """No two coincide, and above size 4 no two share a coordinate."""
    count, dims = count or 1 + 2 * size, dims or dimensions(size)
    if size <= 4:
        side = max(12, int(count ** (1 / dims)) + 1)
        cells = rng.choice(side**dims, count, replace=False)
        return np.column_stack(np.unravel_index(cells, (side,) * dims)).astype(float) - 2
    ticks = [rng.choice(max(150, count), count, replace=False) - 60 for _ in range(dims)]
    return (np.column_stack(ticks) * (1000 if size == 10 else 1) + 0.5) / 5


def labels(rng: Generator, size: int, count: int | None = None, k: int | None = None) -> Integers:
    """Each of 0 to k - 1 at least once."""
    count, k = count or 2 + 2 * size, k or 2 + size // 3
    return rng.permutation(np.concatenate([np.arange(k), rng.integers(k, size=count - k)]))


def labelled_points(rng: Generator, size: int) -> tuple[Floats, Integers]:
    """The labels have nothing to do with where the points are."""
    drawn = labels(rng, size)
    return points(rng, size, len(drawn)), drawn


@retrying
def points_and_centers(rng: Generator, size: int) -> tuple[Floats, Floats]:
    """Every point has one nearest centre, and every centre has a point."""
    X, centers = points(rng, size, 2 + 2 * size), points(rng, size, 2 + size // 3)
    squares = ((X[:, None] - centers) ** 2).sum(axis=2)
    assume(clear_least(squares) and len(set(squares.argmin(axis=1))) == len(centers))
    return X, centers


def clusters(rng: Generator, size: int, k: int | None = None) -> tuple[Floats, Integers]:
    """Points and their labels. Any two of one cluster are nearer than any two of different ones."""
    k = k or 2 + size // 3
    drawn, dims = labels(rng, size, 2 * (k + size), k), dimensions(size)
    spread = rng.uniform(-2, 2, (len(drawn), dims)).round(0 if size <= 4 else 2)
    return 25 * distinct_points(rng, 1, k, dims)[drawn] + spread, drawn


def distances_between(X: Floats) -> Floats:
    return np.linalg.norm(X[:, None] - X, axis=2)


@retrying
def distances(rng: Generator, size: int, count: int | None = None) -> Floats:
    """The distance matrix of some points. No two pairs are equally far apart."""
    count = count or 2 + size
    D = distances_between(rng.uniform(0, 10 * count, (count, max(2, dimensions(size)))).round(1))
    assume(apart([0, *D[np.triu_indices(count, 1)]]))
    return D


def dissimilarities(rng: Generator, size: int, count: int | None = None) -> Floats:
    """A symmetric matrix with no ties, which need not obey the triangle inequality."""
    count = count or 2 + size
    upper, pairs = np.zeros((count, count)), count * (count - 1) // 2
    upper[np.triu_indices(count, 1)] = 1 + rng.choice(2 * pairs + 6, pairs, replace=False)
    return (upper + upper.T) * (1 if size <= 4 else 0.125)


def shuffled(rng: Generator, columns: Any) -> "pd.DataFrame":
    """A table of these columns, its rows in a random order under labels that are no positions."""
    import pandas as pd

    rows = pd.DataFrame(columns)
    first = max(100, len(rows))
    index = rng.choice(np.arange(first, 2 * first), len(rows), replace=False)
    return rows.iloc[rng.permutation(len(rows))].set_axis(index)


def column(rng: Generator, values: Any) -> "pd.Series":
    """A Series of these values, shuffled likewise."""
    return shuffled(rng, {"values": values})["values"].rename(None)


def table(rng: Generator, size: int, count: int | None = None, gaps: float = 0) -> "pd.DataFrame":
    """Columns of distinct numbers (`weight`, `seats`), text (`origin`) and levels (`plane`).

    With `gaps`, about that share of each column is missing: one value at least, and never all.
    """
    import pandas as pd

    count, levels = count or 3 + 2 * size, ["small", "medium", "large"]
    columns = {
        "weight": rng.choice(10 * count, count, replace=False) / (1 if size <= 4 else 8),
        "seats": 1 + rng.choice(3 * count, count, replace=False),
        "origin": np.array(["EWR", "JFK", "LGA"])[labels(rng, size, count, min(3, count))],
        "plane": pd.Categorical(rng.choice(levels, count), levels, ordered=True),
    }
    missing = min(count - 1, max(1, round(gaps * count))) if gaps else 0
    hidden = np.column_stack([rng.permutation(count) < missing for _ in columns])
    return shuffled(rng, columns).mask(hidden)
