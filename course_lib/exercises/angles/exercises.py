"""The exercises of lecture 01. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers

Arrays = tuple[np.ndarray, ...]


def _vectors(rng: np.random.Generator, size: int, count: int) -> np.ndarray:
    """Rows of whole numbers other than 0; the small inputs lie in the plane."""
    shape = (count, 2 + size // 4)
    return (rng.integers(1, 7, shape) * rng.choice([-1, 1, 1], shape)).astype(float)


def _two_vectors(rng: np.random.Generator, size: int) -> Arrays:
    return tuple(_vectors(rng, size, 2))


def _table(rng: np.random.Generator, size: int) -> Arrays:
    return (_vectors(rng, size, size + 1),)


def _table_with_zero_row(rng: np.random.Generator, size: int) -> Arrays:
    return (np.insert(_vectors(rng, size, size), rng.integers(size + 1), 0, axis=0),)


def _sides(rng: np.random.Generator, size: int) -> tuple[float, ...]:
    a, b = rng.choice(np.arange(2, 6 + 2 * size), 2, replace=False)
    return float(a), float(b), float(rng.integers(abs(a - b) + 1, a + b))


def _two_columns(rng: np.random.Generator, size: int) -> Arrays:
    """Neither is constant, so that each still has a direction once it is centred."""
    return tuple(rng.choice(9 + size, size + 2, replace=False).astype(float) for _ in "uv")


# Exercise 1


def split(u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    p = (u @ v) / (u @ u) * u
    return p, v - p


SPLIT = Exercise(split, _two_vectors, Numbers())
SPLIT.feedback("""
    hint: First find the number $t^*$. The inner product of two arrays is `u @ v`.
    hint: The projection is `t * u`, and the remainder is what you must add to it to get `v`.
    divides_by_the_length: (u @ u) => np.linalg.norm(u)
        Your projection is ‖u‖ times too long. Divide by the squared length of `u`.
    projects_the_other_way: p = => u, v = v, u; p =
        This splits `u` along `v`. The projection should be a multiple of `u`.
    reverses_the_remainder: v - p => p - v
        The remainder points the wrong way. The two parts should add up to `v`.
""")


@SPLIT.also_right
def with_a_unit_vector(u: np.ndarray, v: np.ndarray) -> list[np.ndarray]:
    direction = u / np.sqrt(sum(entry**2 for entry in u))
    p = sum(direction * v) * direction
    return [p, v - p]


# Exercise 2


def corner_degrees(a: float, b: float, c: float) -> float:
    cosine = (a**2 + b**2 - c**2) / (2 * a * b)
    return np.degrees(np.arccos(cosine))


CORNER_DEGREES = Exercise(corner_degrees, _sides, Numbers())
CORNER_DEGREES.feedback("""
    hint: Solve the law of cosines for $\\cos\\theta$.
    hint: `np.arccos` gives radians, and `np.degrees` turns them into degrees.
    in_radians: np.degrees =>
        This is the angle in radians. Turn it into degrees.
    flips_the_sign: arccos(cosine) => arccos(-cosine)
        This is 180° minus the angle. Check the sign of your cosine.
    stops_at_the_cosine: np.degrees(np.arccos(cosine)) => cosine
        This is the cosine of the angle. Is `np.arccos` missing?
""")


@CORNER_DEGREES.also_right
def by_half_the_angle(a: float, b: float, c: float) -> float:
    s = (a + b + c) / 2
    return 360 / np.pi * np.arctan(np.sqrt((s - a) * (s - b) / (s * (s - c))))


# Exercise 3


def unit_rows(X: np.ndarray) -> np.ndarray:
    lengths = np.sqrt((X**2).sum(axis=1))
    lengths[lengths == 0] = 1
    return X / lengths[:, None]


UNIT_ROWS = Exercise(unit_rows, _table, Numbers())
UNIT_ROWS.edge_case("a row of zeros", _table_with_zero_row)
UNIT_ROWS.feedback("""
    hint: Find the length of each row, and divide the row by it. A loop over the rows will do.
    hint: Where a length is 0, divide by 1 instead, or skip the row.
    divides_by_zero: lengths[lengths == 0] = 1 => pass
        A row of zeros became NaN, which is 0 / 0. Leave such a row as it is.
    scales_the_columns: lengths[:, None] => np.linalg.norm(X, axis=0)
        Your columns have length 1. For the rows' lengths, add along `axis=1`.
    one_length_for_all: lengths[:, None] => np.linalg.norm(X)
        This divides the whole table by one number. Each row has its own length.
""")


@UNIT_ROWS.also_right
def row_by_row(X: np.ndarray) -> list[np.ndarray]:
    return [x / np.linalg.norm(x) if x.any() else x for x in X]


# Exercise 4


def centred_cosine(u: np.ndarray, v: np.ndarray) -> float:
    u, v = u - u.mean(), v - v.mean()
    return (u @ v) / np.sqrt((u @ u) * (v @ v))


CENTRED_COSINE = Exercise(centred_cosine, _two_columns, Numbers())
CENTRED_COSINE.feedback("""
    hint: `u - u.mean()` subtracts the mean of `u` from each of its entries.
    hint: Use the centred vectors everywhere in formula (3), in the lengths too.
    never_centres: u, v = u - u.mean(), v - v.mean() => pass
        This is the plain cosine. Subtract each vector's own mean first.
    keeps_the_old_lengths: u, v = => a, b =
    and: (u @ v) => (a @ b)
        The inner product is right. Divide by the lengths of the centred vectors.
""")


@CENTRED_COSINE.also_right
def as_a_correlation(u: np.ndarray, v: np.ndarray) -> float:
    return np.corrcoef(u, v)[0, 1]


EXERCISES = [SPLIT, CORNER_DEGREES, UNIT_ROWS, CENTRED_COSINE]
