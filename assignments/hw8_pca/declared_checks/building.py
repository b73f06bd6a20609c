"""Part 1: covariance_matrix, principal_axes and fewest_layers."""

import numpy as np
from numpy.random import Generator

from autograder.checks import Exercise, Numbers, UpToSign, draw
from course_lib.arrays import FloatArray
from course_lib.pca import covariance_matrix, principal_axes

from .inputs import cloud, columns


def table(rng: Generator, size: int) -> FloatArray:
    """At size 5 the first column is constant. At size 7 the columns' means cancel."""
    X = cloud(rng, size)
    return {5: np.insert(X, 0, 3, axis=1), 7: X - X.mean()}.get(size, X)


def tall_or_wide(rng: Generator, size: int) -> FloatArray:
    return cloud(rng, size, n=2) if size == 4 else table(rng, size)


COVARIANCE = Exercise(covariance_matrix, tall_or_wide, Numbers(), points=2)
COVARIANCE.edge_case("a single column", lambda rng, size: cloud(rng, size, d=1), points=0.25)
COVARIANCE.edge_case("huge, close values", lambda rng, size: cloud(rng, size) + 1e8, points=0.25)
COVARIANCE.feedback("""
    hint: Subtract each column's mean first. `X.mean(axis=0)` has them all.
    hint: For a centred table, one matrix product gives every sum of products.
    not_centred: X - X.mean(axis=0) => X
        These are the mean products of the raw columns. Subtract each column's mean first.
    one_less: len(X) => (len(X) - 1)
        You divided by n − 1, as `np.cov` does by default. Here we divide by n.
    of_the_rows: centred.T @ centred => centred @ centred.T
        This has an entry for each pair of rows. We want one for each pair of columns.
    centres_last: centred.T @ centred / len(X) => X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0))
        This is right in algebra, but rounding ruins a difference of two huge numbers. Centre first.
    sums_of_products: / len(X) =>
        These are sums of products, which grow with the number of rows. A covariance is their mean.
""")


@COVARIANCE.also_right
def by_numpy(X: FloatArray) -> FloatArray:
    return np.atleast_2d(np.cov(X, rowvar=False, bias=True))


def cloud_and_count(rng: Generator, size: int) -> tuple[FloatArray, int]:
    d = columns(size)
    return table(rng, size), d if size % 4 == 0 else int(rng.integers(1, d))


def wide(rng: Generator, size: int) -> tuple[FloatArray, int]:
    n = 1 + columns(size)
    return cloud(rng, size, n, d=n + 2), int(rng.integers(1, n))


def too_many(rng: Generator, size: int) -> tuple[FloatArray, int]:
    X = wide(rng, size)[0] if size % 2 else cloud(rng, size)
    return X, min(X.shape) + 1


AXES = Exercise(
    principal_axes, cloud_and_count, UpToSign(each="row"), points=3, builds_on=[COVARIANCE]
)
AXES.edge_case("more columns than rows", wide, points=0.5)
AXES.edge_case("k is too large", too_many, points=0.25, raises=ValueError)
AXES.edge_case(
    "k is less than 1", lambda rng, size: (cloud(rng, size), -(size % 2)), 0.25, raises=ValueError
)
AXES.feedback("""
    hint: `np.linalg.eigh` returns the eigenvectors as columns, with the smallest eigenvalue first.
    hint: Transpose them, reverse the rows with `[::-1]`, and keep `k`. Check `k` before all that.
    smallest_first: [::-1][:k] => [:k]
        These directions have the least variance. `eigh` puts the largest eigenvalue last.
    rows_of_eigh: vectors.T[::-1] => vectors[::-1]
        The eigenvectors are the columns of what `eigh` returns. You took its rows.
    not_centred: covariance_matrix(X) => X.T @ X
        The first of these points from the origin towards the cloud. Centre the table first.
    standardised: covariance_matrix(X) => np.corrcoef(X.T)
        These are the components of the standardised table. Only centre it.
    limit_is_d: min(X.shape) => X.shape[1]
        You let `k` exceed the number of rows. A wide table has no more components than rows.
""")


@AXES.also_right
def by_svd(X: FloatArray, k: int) -> list[list[float]]:
    if k not in range(1, min(X.shape) + 1):
        raise ValueError(k)
    return (-np.linalg.svd(X - X.mean(axis=0)).Vh[:k]).tolist()


def table_and_allowance(
    rng: Generator, size: int, rank: int | None = None
) -> tuple[FloatArray, float]:
    """The allowance lies between the errors of two ranks, often just inside one of them."""
    d = 1 + columns(size)
    X = rng.integers(-3, 9, (d, d + size // 2)).astype(float)
    if size == 5:  # Each singular value comes twice.
        X = np.kron(np.eye(2), X[:2, :3])
    errors = np.append(np.cumsum(np.linalg.svd(X).S[::-1] ** 2)[::-1], 0)
    rank = int(rng.integers(1, d + 1)) if rank is None else rank
    low, high = errors[rank], errors[rank - 1] if rank else 2 * errors[0]
    draw.assume(high - low > 1)
    allowed = low + (high - low) * (0.9 if size % 2 else 0.1)
    return X.T if size % 3 else X, round(float(allowed), 2)


LAYERS = Exercise("fewest_layers", table_and_allowance, Numbers(), points=2)
LAYERS.edge_case("rank 0 will do", lambda rng, size: table_and_allowance(rng, size, 0), points=0.5)
LAYERS.feedback("""
    hint: By the Eckart–Young theorem, the best `Z` of each rank is the first layers of the SVD.
    hint: Its error is the sum of the squares of the singular values that were dropped.
    not_squared: compute_uv=False) ** 2 => compute_uv=False)
        The error is the sum of the squares of the dropped singular values. Square them.
    one_at_a_time: np.cumsum(squares[::-1]) => squares
        Each layer that you drop is small enough, but their errors add up.
    at_least_one: (errors > allowed).sum() => max(1, (errors > allowed).sum())
        Here even the table of zeros is close enough, and its rank is 0.
    centred: svd(X, => svd(X - X.mean(axis=0),
        You centred the table. Here `Z` must be close to `X` itself.
    root_of_the_error: errors > allowed => np.sqrt(errors) > allowed
        You compare the length of `X - Z` with `allowed`, which limits the sum of its squares.
""")


@LAYERS.also_right
def by_rebuilding(X: FloatArray, allowed: float) -> int:
    U, sizes, Vt = np.linalg.svd(X, full_matrices=False)
    rank = 0
    while ((X - U[:, :rank] * sizes[:rank] @ Vt[:rank]) ** 2).sum() > allowed:
        rank += 1
    return rank
