"""The exercises of lecture 04. A solution is shown as it stands, so it needs nothing but `np`."""

import numpy as np

from autograder.checks import Exercise, Numbers, draw

Arrays = tuple[np.ndarray, ...]


def _points(rng: np.random.Generator, size: int) -> np.ndarray:
    """Distinct points with whole coordinates; the small inputs lie in the plane."""
    shape = (10,) * (2 if size < 8 else 3)
    cells = rng.choice(np.prod(shape), size + 2, replace=False)
    return np.column_stack(np.unravel_index(cells, shape)).astype(float)


def _table_and_map(rng: np.random.Generator, size: int) -> Arrays:
    return np.ceil(draw.distances_between(_points(rng, size))), _points(rng, size)


def _inner_products(rng: np.random.Generator, size: int) -> Arrays:
    X = _points(rng, size) - 3
    return (X @ X.T,)


def _spectrum(rng: np.random.Generator, size: int) -> tuple[np.ndarray, float]:
    """A matrix with some negative eigenvalues, and a share that no running total is near."""
    half = rng.integers(-3, 4, (size + 2, size + 2))
    B = (half + half.T + np.diag(rng.integers(0, 6, size + 2))).astype(float)
    values, share = np.linalg.eigvalsh(B)[::-1], rng.choice([0.5, 0.7, 0.8, 0.9, 0.95])
    totals = np.cumsum(values[values > 0])
    draw.assume(len(totals) and np.abs(totals / totals[-1] - share).min() > 1e-3)
    return B, float(share)


# Exercise 1


def stress_by_point(D: np.ndarray, X: np.ndarray) -> np.ndarray:
    shares = np.zeros(len(X))
    for i in range(len(X)):
        errors = np.linalg.norm(X - X[i], axis=1) - D[i]
        shares[i] = (errors**2).sum() / 2
    return shares


STRESS_BY_POINT = Exercise(stress_by_point, _table_and_map, Numbers())
STRESS_BY_POINT.feedback("""
    hint: `np.linalg.norm(X - X[i], axis=1)` holds the map's distances from point `i`, and `D[i]`
        the given ones.
    hint: Subtract those, square, add up, and halve.
    charges_both_ends_in_full: / 2 =>
        These add up to twice the stress. Each end of a pair takes only half.
    adds_everything: return shares => return shares.sum()
        This is the whole stress. Give one share for each point.
    leaves_errors_signed: errors**2 => errors
        These errors are not squared, so the long ones cancel the short ones.
    squares_map_distances: - D[i] => ** 2 - D[i]
        You compared `D` with squared map distances. Is a square root missing?
""")


@STRESS_BY_POINT.also_right
def pair_by_pair(D: np.ndarray, X: np.ndarray) -> list[float]:
    shares = [0.0] * len(X)
    for i, j in zip(*np.triu_indices(len(X), k=1), strict=True):
        for end in (i, j):
            shares[end] += 0.5 * (D[i, j] - np.sqrt(sum((X[i] - X[j]) ** 2))) ** 2
    return shares


# Exercise 2


def best_scale(D: np.ndarray, X: np.ndarray) -> float:
    mapped = np.linalg.norm(X[:, None] - X, axis=2)
    # Both sums count each pair twice, which cancels.
    return (mapped * D).sum() / (mapped**2).sum()


BEST_SCALE = Exercise(best_scale, _table_and_map, Numbers())
BEST_SCALE.feedback("""
    hint: If a pair is `e` apart on the map `X`, it adds (s·e − D)² to the stress of `s * X`. Expand
        that, and add over the pairs.
    hint: You get a·s² − 2b·s + c, where a is the sum of e² and b is the sum of e·D. That parabola
        is lowest at s = b / a.
    matches_the_means: (mapped * D).sum() / (mapped**2).sum() => D.sum() / mapped.sum()
        This makes the mean distance right, which is close but not best. Write the stress as a
        parabola in s, and find its lowest point.
    scales_the_table: mapped**2 => D**2
        This is the best factor for `D`. It is the map that is scaled.
    inverts_the_factor: (mapped * D) => (mapped**2)
    and: (mapped**2) => (mapped * D)
        The fraction is upside down: a map that is too small needs s above 1.
""")


@BEST_SCALE.also_right
def by_least_squares(D: np.ndarray, X: np.ndarray) -> float:
    pairs = np.triu_indices(len(X), k=1)
    return float(np.linalg.lstsq(draw.distances_between(X)[pairs][:, None], D[pairs])[0][0])


# Exercise 3


def distances_from_gram(B: np.ndarray) -> np.ndarray:
    squared_lengths = np.diag(B)
    return np.sqrt(squared_lengths[:, None] + squared_lengths - 2 * B)


DISTANCES_FROM_GRAM = Exercise(distances_from_gram, _inner_products, Numbers())
DISTANCES_FROM_GRAM.feedback("""
    hint: Equation (3) gives each squared distance from three entries of `B`.
    hint: Fill an n × n array in two loops, from `B[i, i]`, `B[j, j]` and `B[i, j]`. Then take the
        square root.
    leaves_them_squared: np.sqrt =>
        These are the squared distances. Take the square root.
    drops_the_two: 2 * B => B
        The inner product is subtracted twice in (3). Is the 2 missing?
    takes_rows_for_points: squared_lengths = => B = B @ B.T; squared_lengths =
        This treats the rows of `B` as the points. They hold inner products.
""")


@DISTANCES_FROM_GRAM.also_right
def by_way_of_points(B: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(B)
    return draw.distances_between(vectors * np.sqrt(values.clip(0)))


# Exercise 4


def dimensions_needed(B: np.ndarray, share: float) -> int:
    values = np.linalg.eigvalsh(B)[::-1]
    positive = values[values > 0]
    count = 1
    while positive[:count].sum() < share * positive.sum():
        count += 1
    return count


DIMENSIONS_NEEDED = Exercise(dimensions_needed, _spectrum, Numbers())
DIMENSIONS_NEEDED.feedback("""
    hint: `np.linalg.eigvalsh(B)` gives the eigenvalues, smallest first. Reverse them, and keep the
        positive ones.
    hint: Take more and more of them, until their sum reaches `share` times the sum of all of them.
    starts_from_the_smallest: [::-1] =>
        You began with the smallest eigenvalue. Begin with the largest.
    keeps_negative_eigenvalues: values[values > 0] => values
        Your total includes the negative eigenvalues. Leave them out.
    returns_the_index: return count => return count - 1
        One too few. Is this the index of the last eigenvalue, not the count?
""")


def _count_until(values: np.ndarray, goal: float) -> int:
    return int((np.cumsum(values) >= goal).argmax()) + 1


@DIMENSIONS_NEEDED.also_right
def by_running_totals(B: np.ndarray, share: float) -> int:
    values = np.sort(np.linalg.eigvals(B).real.clip(0))[::-1]
    return _count_until(values / values.sum(), share)


EXERCISES = [STRESS_BY_POINT, BEST_SCALE, DISTANCES_FROM_GRAM, DIMENSIONS_NEEDED]
