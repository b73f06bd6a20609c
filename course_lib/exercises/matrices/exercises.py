"""The exercises of primer 01. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers, draw

Arrays = tuple[np.ndarray, ...]


def _map_and_points(rng: np.random.Generator, size: int) -> Arrays:
    """The map's entries all differ, so that it is never its own transpose."""
    d = 2 + size // 4
    M = rng.choice(np.arange(-3.0, d * d + 2), (d, d), replace=False)
    return M, rng.integers(-3, 6, (d + 1 + size // 2, d)).astype(float)


@draw.retrying
def _symmetric(rng: np.random.Generator, d: int) -> np.ndarray:
    """Whole numbers, with positive eigenvalues that lie well apart."""
    factor = rng.integers(-2, 4, (d, d))
    A = factor @ factor.T + np.eye(d)
    draw.assume(A.all() and np.diff(np.linalg.eigvalsh(A)).min() > 0.5)
    return A


def _covariance_and_direction(rng: np.random.Generator, size: int) -> Arrays:
    d = 2 + size // 4
    return _symmetric(rng, d), rng.integers(1, 5, d) * rng.choice([-1.0, 1.0], d)


def _symmetric_and_count(rng: np.random.Generator, size: int) -> tuple[np.ndarray, int]:
    d = min(2 + size // 2, 5)
    return _symmetric(rng, d), int(rng.integers(1, d))


# Exercise 1


def map_rows(M: np.ndarray, X: np.ndarray) -> np.ndarray:
    return X @ M.T


MAP_ROWS = Exercise(map_rows, _map_and_points, Numbers())
MAP_ROWS.feedback("""
    hint: For one row `x`, the answer is `M @ x`.
    hint: `M @ X.T` moves every point at once, but leaves one point a column. Transpose that.
    applies_the_transpose: M.T => M
        This applies the transpose of `M`. Each point should meet the rows of `M`.
    leaves_points_as_columns: X @ M.T => M @ X.T
        These are the right points, but one a column. Transpose the result.
""")


@MAP_ROWS.also_right
def row_by_row(M: np.ndarray, X: np.ndarray) -> list[np.ndarray]:
    return [M @ x for x in X]


# Exercise 2


def variance_along(S: np.ndarray, u: np.ndarray) -> float:
    v = u / np.linalg.norm(u)
    return v @ (S @ v)


VARIANCE_ALONG = Exercise(variance_along, _covariance_and_direction, Numbers())
VARIANCE_ALONG.feedback("""
    hint: Formula (1) is for a unit vector. Divide `u` by its length first.
    hint: `S @ v` is a vector. Take its inner product with `v`.
    keeps_the_length: / np.linalg.norm(u) =>
        This grows with the length of `u`. Make it a unit vector first.
    divides_once: S @ v => S @ u
        The vector appears twice in (1), so its length must be divided out twice.
    takes_the_root: v @ (S @ v) => np.sqrt(v @ S @ v)
        This is the standard deviation. The variance needs no square root.
""")


@VARIANCE_ALONG.also_right
def by_mixing_eigenvalues(S: np.ndarray, u: np.ndarray) -> float:
    values, vectors = np.linalg.eigh(S)
    return values @ (u @ vectors) ** 2 / (u @ u)


# Exercise 3


def largest_terms(A: np.ndarray, k: int) -> np.ndarray:
    values, vectors = np.linalg.eigh(A)
    total = np.zeros(A.shape)
    for j in range(len(A) - k, len(A)):  # the largest come last
        total += values[j] * np.outer(vectors[:, j], vectors[:, j])
    return total


LARGEST_TERMS = Exercise(largest_terms, _symmetric_and_count, Numbers())
LARGEST_TERMS.feedback("""
    hint: `values, vectors = np.linalg.eigh(A)` puts the largest eigenvalues last.
    hint: With `v = vectors[:, j]`, one term is `values[j] * np.outer(v, v)`. Add up `k` of them.
    keeps_the_smallest: len(A) - k, len(A) => k
        These are the smallest terms. `eigh` puts the largest eigenvalues last.
    takes_rows: vectors[:, j], vectors[:, j] => vectors[j], vectors[j]
        The eigenvectors are the columns, `vectors[:, j]`. You took the rows.
    drops_the_eigenvalues: values[j] * =>
        Multiply each outer product by its eigenvalue.
""")


@LARGEST_TERMS.also_right
def by_projecting(A: np.ndarray, k: int) -> np.ndarray:
    kept = np.linalg.eigh(A)[1][:, -k:]
    return A @ kept @ kept.T


EXERCISES = [MAP_ROWS, VARIANCE_ALONG, LARGEST_TERMS]
